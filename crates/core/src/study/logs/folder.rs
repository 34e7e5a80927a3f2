//! Sums up the logs of a folder, such as those of a playtest.

use std::{cmp::Reverse, path::PathBuf};

use super::DamageLog;
use crate::{
    sections::{Channel, Location, Severity, Snapshot},
    study::{Headline, Scoring},
};

/// All that is kept of one log among many.
#[derive(Clone, Debug, PartialEq)]
pub struct LogSummary {
    /// Relative to the folder.
    pub path: PathBuf,
    /// The damage at the end of the log.
    pub sections: Snapshot,
    pub severity: Severity,
    /// The location with the highest score of all damage together.
    pub most_damaged: Option<Location>,
    pub headline: Headline,
    /// The number of impacts. `None` for a lone snapshot.
    pub impacts: Option<usize>,
    /// Each warning names the file.
    pub warnings: Vec<String>,
}

impl LogSummary {
    pub fn of(path: PathBuf, log: &DamageLog, warnings: Vec<String>, scoring: &Scoring) -> Self {
        Self {
            path,
            sections: *log.total(),
            severity: scoring.severity_of(log.total()),
            most_damaged: scoring.assess(log.total()).most_damaged(),
            headline: log.headline(scoring),
            impacts: log.impacts.as_ref().map(Vec::len),
            warnings,
        }
    }

    pub fn overall_damage(&self) -> f64 {
        self.sections.total(Channel::Beam)
    }
}

/// The logs of a folder, summed up.
#[derive(Clone, Debug, PartialEq)]
pub struct LogFolder {
    pub logs: Vec<LogSummary>,
    /// Each cell's mean damage over the logs.
    pub mean: Snapshot,
    /// Each cell's largest damage in any log.
    pub worst: Snapshot,
    /// How many logs have their worst impact at each location, the commonest first. No count is 0.
    pub locations: Vec<(Location, usize)>,
    /// How many logs have each severity, the mildest first. No count is 0.
    pub severities: Vec<(Severity, usize)>,
}

impl LogFolder {
    pub fn new(logs: Vec<LogSummary>) -> Self {
        let mut sum = Snapshot::default();
        let mut worst = Snapshot::default();
        for log in &logs {
            sum = sum.joined(&log.sections, |a, b| a + b);
            worst = worst.joined(&log.sections, f64::max);
        }
        let mean = sum.joined(&sum, |sum, _| sum / logs.len().max(1) as f64);

        let mut locations = count_by(&logs, &Location::ALL, |log| log.headline.location);
        locations.sort_by_key(|&(_, count)| Reverse(count));
        let severities = count_by(&logs, &Severity::ALL, |log| Some(log.severity));
        Self { logs, mean, worst, locations, severities }
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.logs.iter().flat_map(|log| &log.warnings)
    }
}

/// The number of logs of each of the `kinds`. Kinds that no log has are left out.
fn count_by<T: Copy + PartialEq>(
    logs: &[LogSummary],
    kinds: &[T],
    kind_of: fn(&LogSummary) -> Option<T>,
) -> Vec<(T, usize)> {
    let count = |&kind: &T| (kind, logs.iter().filter(|log| kind_of(log) == Some(kind)).count());
    kinds.iter().map(count).filter(|&(_, count)| count > 0).collect()
}
