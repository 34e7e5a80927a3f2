//! A game's logs of damage, as text.

use super::{
    assessment::{location_name, scores_text},
    counted,
};
use crate::{
    sections::Channel,
    study::{DamageLog, LogFolder, Scoring},
};

/// The text of a folder names this many of its worst logs.
const WORST_NAMED: usize = 10;

/// The scores of one snapshot or series, and a line for each impact of a series.
pub fn log_text(log: &DamageLog, scoring: &Scoring) -> String {
    let headline = log.headline(scoring);
    let assessment = scoring.assess_on(scoring.channel.unwrap_or(headline.channel), log.total());
    let scores = scores_text(&assessment, &scoring.bands);
    let Some(impacts) = &log.impacts else {
        return format!("Most damaged: {}\n{scores}", location_name(assessment.most_damaged()));
    };

    let mut text = format!("{headline}\n{scores}\n\n{}", counted(impacts.len(), "impact"));
    if log.repairs > 0 {
        text += &format!(" and {}; what was repaired still counts", counted(log.repairs, "repair"));
    }
    for impact in impacts {
        text += &format!(
            "\n{:10.2} s  {:13} {} ({:.0})",
            impact.time,
            location_name(impact.location(scoring)),
            scoring.severity_of(&impact.sections).name(),
            impact.sections.total(Channel::Beam),
        );
        if let Some(speed) = impact.speed {
            text += &format!(" at {speed:.0} km/h");
        }
    }
    text
}

/// Counts a folder's logs by severity and by location, and names the worst.
pub fn logs_text(folder: &LogFolder) -> String {
    let mut text = counted(folder.logs.len(), "log");

    text += "\n\nSeverity";
    for (severity, count) in &folder.severities {
        text += &format!("\n  {:13}{count:7}", severity.name());
    }

    text += "\n\nMost damaged, by the worst impact of each";
    for (location, count) in &folder.locations {
        text += &format!("\n  {:13}{count:7}", location.name());
    }

    text += "\n\nThe worst";
    let mut by_damage = Vec::from_iter(folder.logs.iter().map(|log| (log.overall_damage(), log)));
    by_damage.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    for (damage, log) in by_damage.into_iter().take(WORST_NAMED) {
        let location = location_name(log.headline.location);
        text += &format!("\n  {location:13}{damage:7.0}  {}", log.path.display());
    }
    text
}
