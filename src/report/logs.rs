//! A game's logs of damage, as JSON and as text.

use serde_json::{Value, json};

use super::{
    assessment::{assessment_json, assessment_text, location_name, sections_json},
    counted,
};
use crate::{
    formats::FileError,
    sections::{Channel, Snapshot},
    study::{DamageLog, LogFolder, LogImpact, LogSummary, Scoring},
};

/// So many of the worst logs are named in the text.
const WORST: usize = 10;

/// Its damage since `old`, with all its impacts.
pub(crate) fn log_json(log: &DamageLog, old: &Snapshot, scoring: &Scoring) -> Value {
    let impact = |impact: &LogImpact| {
        let severity = scoring.severity_of(&impact.sections);
        json!({
            "time": impact.time,
            "end": impact.end,
            "speed": impact.speed,
            "location": impact.location().map(|it| it.name()),
            "overallDamage": impact.sections.total(Channel::Beam),
            "damageName": severity.name(),
            "damageSeverity": severity.level(),
        })
    };
    let mut json = assessment_json(&scoring.assess(old, log.total()), &scoring.bands);
    if let Some(impacts) = &log.impacts {
        json["impacts"] = impacts.iter().map(impact).collect();
        json["repairs"] = log.repairs.into();
    }
    json
}

pub(crate) fn log_text(log: &DamageLog, old: &Snapshot, scoring: &Scoring) -> String {
    let mut text = assessment_text(&scoring.assess(old, log.total()), &scoring.bands);
    let Some(impacts) = &log.impacts else { return text };
    text += &format!("\n\n{}", counted(impacts.len(), "impact"));
    if log.repairs > 0 {
        text += &format!(" and {}; what was repaired still counts", counted(log.repairs, "repair"));
    }
    for impact in impacts {
        text += &format!(
            "\n{:10.2} s  {:13} {} ({:.0}){}",
            impact.time,
            location_name(impact.location()),
            scoring.severity_of(&impact.sections).name(),
            impact.sections.total(Channel::Beam),
            impact.speed.map(|it| format!(" at {it:.0} km/h")).unwrap_or_default()
        );
    }
    text
}

pub(crate) fn logs_json(folder: &LogFolder, errors: &[FileError]) -> Value {
    let file = |log: &LogSummary| {
        json!({
            "file": log.path.to_string_lossy(),
            "overallDamage": log.overall_damage(),
            "damageName": log.severity.name(),
            "damageSeverity": log.severity.level(),
            "mostDamagedLocation": log.most_damaged.map(|it| it.name()),
            "impacts": log.impacts,
        })
    };
    let error =
        |it: &FileError| json!({ "file": it.path().to_string_lossy(), "error": it.to_string() });
    json!({
        "count": folder.logs.len(),
        "locations": folder.locations.iter().map(|&(it, count)| (it.name(), count)).collect::<Value>(),
        "severities": folder.severities.iter().map(|&(it, count)| (it.name(), count)).collect::<Value>(),
        "mean": sections_json(&folder.mean),
        "worst": sections_json(&folder.worst),
        "files": folder.logs.iter().map(file).collect::<Value>(),
        "errors": errors.iter().map(error).collect::<Value>(),
    })
}

pub(crate) fn logs_text(folder: &LogFolder) -> String {
    let row = |name: &str, count: usize| format!("\n  {name:13}{count:7}");
    let severities = folder.severities.iter().map(|&(it, count)| row(it.name(), count));
    let locations = folder.locations.iter().map(|&(it, count)| row(it.name(), count));
    let mut logs = Vec::from_iter(folder.logs.iter().map(|it| (it.overall_damage(), it)));
    logs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst = logs.into_iter().take(WORST).map(|(damage, log)| {
        format!("\n  {:13}{damage:7.0}  {}", location_name(log.most_damaged), log.path.display())
    });
    format!(
        "{}\n\nSeverity{}\n\nMost damaged{}\n\nThe worst{}",
        counted(folder.logs.len(), "log"),
        String::from_iter(severities),
        String::from_iter(locations),
        String::from_iter(worst)
    )
}
