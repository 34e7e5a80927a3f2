//! A game's logs of damage, as JSON and as text.

use serde_json::{Value, json};

use super::{
    assessment::{location_name, scores_json, scores_text, sections_json},
    counted,
};
use crate::{
    diagnostic::FileError,
    formats::OpenedLog,
    sections::{Channel, Location},
    study::{DamageLog, LogFolder, LogImpact, LogSummary, Scoring},
};

/// So many of the worst logs are named in the text.
const WORST: usize = 10;

pub fn log_json(OpenedLog { log, remarks }: &OpenedLog, scoring: &Scoring) -> Value {
    let impact = |impact: &LogImpact| {
        let severity = scoring.severity_of(&impact.sections);
        json!({
            "time": impact.time,
            "end": impact.end,
            "speed": impact.speed,
            "location": impact.location(scoring).map(Location::name),
            "overallDamage": impact.sections.total(Channel::Beam),
            "damageName": severity.name(),
            "damageSeverity": severity.level(),
        })
    };
    let mut json = scores_json(log.total(), scoring);
    if let Some(impacts) = &log.impacts {
        json["impacts"] = impacts.iter().map(impact).collect();
        json["repairs"] = log.repairs.into();
        json["summary"] = log.headline(scoring).to_string().into();
        json["warnings"] = remarks.iter().map(ToString::to_string).collect();
    }
    json
}

pub fn log_text(log: &DamageLog, scoring: &Scoring) -> String {
    let headline = log.headline(scoring);
    let assessment = scoring.assess_on(scoring.channel.unwrap_or(headline.channel), log.total());
    let scores = scores_text(&assessment, &scoring.bands);
    let Some(impacts) = &log.impacts else {
        return format!("Most damaged: {}\n{scores}", location_name(assessment.most_damaged()));
    };
    let mut text = format!("{headline}\n{scores}");
    text += &format!("\n\n{}", counted(impacts.len(), "impact"));
    if log.repairs > 0 {
        text += &format!(" and {}; what was repaired still counts", counted(log.repairs, "repair"));
    }
    for impact in impacts {
        text += &format!(
            "\n{:10.2} s  {:13} {} ({:.0}){}",
            impact.time,
            location_name(impact.location(scoring)),
            scoring.severity_of(&impact.sections).name(),
            impact.sections.total(Channel::Beam),
            impact.speed.map(|it| format!(" at {it:.0} km/h")).unwrap_or_default()
        );
    }
    text
}

pub fn logs_json(folder: &LogFolder, errors: &[FileError]) -> Value {
    let file = |log: &LogSummary| {
        json!({
            "file": log.path.to_string_lossy(),
            "overallDamage": log.overall_damage(),
            "damageName": log.severity.name(),
            "damageSeverity": log.severity.level(),
            "mostDamagedLocation": log.most_damaged.map(|it| it.name()),
            "worstImpactLocation": log.headline.location.map(Location::name),
            "summary": log.headline.to_string(),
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
        "warnings": Vec::from_iter(folder.warnings()),
        "errors": errors.iter().map(error).collect::<Value>(),
    })
}

pub fn logs_text(folder: &LogFolder) -> String {
    let row = |name: &str, count: usize| format!("\n  {name:13}{count:7}");
    let severities = folder.severities.iter().map(|&(it, count)| row(it.name(), count));
    let locations = folder.locations.iter().map(|&(it, count)| row(it.name(), count));
    let mut logs = Vec::from_iter(folder.logs.iter().map(|it| (it.overall_damage(), it)));
    logs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst = logs.into_iter().take(WORST).map(|(damage, log)| {
        format!(
            "\n  {:13}{damage:7.0}  {}",
            location_name(log.headline.location),
            log.path.display()
        )
    });
    format!(
        "{}\n\nSeverity{}\n\nMost damaged, by the worst impact of each{}\n\nThe worst{}",
        counted(folder.logs.len(), "log"),
        String::from_iter(severities),
        String::from_iter(locations),
        String::from_iter(worst)
    )
}
