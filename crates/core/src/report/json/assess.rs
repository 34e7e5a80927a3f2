//! The output of `assess --json`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    diagnostic::FileError,
    formats::OpenedLog,
    sections::{Channel, Location},
    study::{
        AssessmentJson, LogFolder, LogImpact, LogSummary, Scoring, SectionsJson, SeverityJson,
        location_names,
    },
};

/// The keys depend on what is assessed: a series of snapshots, one snapshot, or a folder of either.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum AssessJson {
    Series(Box<SeriesJson>),
    Snapshot(Box<AssessmentJson>),
    Folder(Box<FolderJson>),
}

impl AssessJson {
    pub fn of_log(opened: &OpenedLog, scoring: &Scoring) -> Self {
        match SeriesJson::of(opened, scoring) {
            Some(series) => Self::Series(series.into()),
            None => Self::Snapshot(AssessmentJson::of_damage(opened.log.total(), scoring).into()),
        }
    }

    /// `errors` are the files that could not be read.
    pub fn of_folder(folder: &LogFolder, errors: &[FileError]) -> Self {
        let locations = folder.locations.iter().map(|&(location, count)| (location.name(), count));
        let severities =
            folder.severities.iter().map(|&(severity, count)| (severity.name(), count));
        let errors = errors.iter().map(|error| UnreadableLogJson {
            file: error.path().to_string_lossy().into_owned(),
            error: error.to_string(),
        });
        Self::Folder(Box::new(FolderJson {
            count: folder.logs.len(),
            locations: locations.collect(),
            severities: severities.collect(),
            mean: SectionsJson::of(&folder.mean),
            worst: SectionsJson::of(&folder.worst),
            files: folder.logs.iter().map(LogSummaryJson::of).collect(),
            warnings: folder.warnings().map(ToString::to_string).collect(),
            errors: errors.collect(),
        }))
    }
}

/// A series of snapshots: the score of all its damage together, and its impacts.
#[derive(Serialize, JsonSchema)]
pub struct SeriesJson {
    #[serde(flatten)]
    assessment: AssessmentJson,
    /// The impacts, in order of time.
    impacts: Vec<LogImpactJson>,
    /// How often the vehicle was repaired. Damage that was repaired still counts.
    repairs: usize,
    /// The damage impact by impact, as in "Front, Severe; then Rear, Moderate".
    summary: String,
    /// What was left out of the log, and why its figures may be off.
    warnings: Vec<String>,
}

impl SeriesJson {
    /// `None` for a lone snapshot.
    pub(super) fn of(
        OpenedLog { log, warnings: remarks }: &OpenedLog,
        scoring: &Scoring,
    ) -> Option<Self> {
        let impacts = log.impacts.as_ref()?;
        Some(Self {
            assessment: AssessmentJson::of_damage(log.total(), scoring),
            impacts: impacts.iter().map(|impact| LogImpactJson::of(impact, scoring)).collect(),
            repairs: log.repairs,
            summary: log.headline(scoring).to_string(),
            warnings: remarks.iter().map(ToString::to_string).collect(),
        })
    }
}

/// The damage that one crash added, with its aftermath.
#[derive(Serialize, JsonSchema)]
struct LogImpactJson {
    /// The time of the impact's first snapshot with new damage, in seconds by the game's clock.
    time: f64,
    /// The time of its last snapshot with new damage, in seconds.
    end: f64,
    /// The speed in the last snapshot before the impact, in km/h, or `null` if the log has none.
    speed: Option<f64>,
    /// Where the impact struck, or `null` if no location has a score.
    #[schemars(extend("enum" = location_names()))]
    location: Option<&'static str>,
    #[serde(flatten)]
    severity: SeverityJson,
}

impl LogImpactJson {
    fn of(impact: &LogImpact, scoring: &Scoring) -> Self {
        Self {
            time: impact.time,
            end: impact.end,
            speed: impact.speed,
            location: impact.location(scoring).map(Location::name),
            severity: SeverityJson::of(impact.sections.total(Channel::Beam), &scoring.bands),
        }
    }
}

/// The logs of a folder, summed up.
#[derive(Serialize, JsonSchema)]
pub struct FolderJson {
    /// The number of logs that could be read.
    count: usize,
    /// For each location, the number of logs whose worst impact struck there. No count is 0.
    locations: BTreeMap<&'static str, usize>,
    /// For each severity, the number of logs that end with it. No count is 0.
    severities: BTreeMap<&'static str, usize>,
    /// Each cell's mean damage over the logs.
    mean: SectionsJson,
    /// Each cell's largest damage in any log.
    worst: SectionsJson,
    /// The logs that could be read.
    files: Vec<LogSummaryJson>,
    /// The warnings of all logs. Each names its file.
    warnings: Vec<String>,
    /// The files that could not be read.
    errors: Vec<UnreadableLogJson>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LogSummaryJson {
    /// The log's path, relative to the folder.
    file: String,
    #[serde(flatten)]
    severity: SeverityJson,
    /// The location with the highest score of all damage together, or `null` if all scores are 0.
    #[schemars(extend("enum" = location_names()))]
    most_damaged_location: Option<&'static str>,
    /// Where the worst impact struck, or `null` if no location has a score.
    #[schemars(extend("enum" = location_names()))]
    worst_impact_location: Option<&'static str>,
    /// The damage impact by impact, as in "Front, Severe; then Rear, Moderate".
    summary: String,
    /// The number of impacts, or `null` for a lone snapshot.
    impacts: Option<usize>,
}

impl LogSummaryJson {
    fn of(log: &LogSummary) -> Self {
        Self {
            file: log.path.to_string_lossy().into_owned(),
            severity: SeverityJson::new(log.overall_damage(), log.severity),
            most_damaged_location: log.most_damaged.map(Location::name),
            worst_impact_location: log.headline.location.map(Location::name),
            summary: log.headline.to_string(),
            impacts: log.impacts,
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct UnreadableLogJson {
    /// The file's path.
    file: String,
    /// The message, with the file, the line if there is one, and the cause.
    error: String,
}
