//! An assessment of a vehicle's sections as CSV and as text.

use super::{ReportError, csv_bytes};
use crate::{
    sections::{Assessment, Cell, Channel, Location, Metrics, Severity, SeverityBands, Snapshot},
    study::{Headline, Scoring},
};

/// One row for each cell, with its damage on both channels.
pub fn sections_csv(assessment: &Assessment) -> Result<Vec<u8>, ReportError> {
    const CHANNELS: [Channel; 2] = [Channel::Beam, Channel::Collision];
    csv_bytes(|writer| {
        writer
            .serialize((["cell", "lengthwise", "across", "height"], CHANNELS.map(Channel::key)))?;
        for cell in Cell::all() {
            let damage = CHANNELS.map(|channel| assessment.rises().get(channel, cell));
            writer.serialize((cell.index(), cell.place(), damage))?;
        }
        Ok(())
    })
}

/// One row for each location with its metrics, from the highest score down.
pub fn locations_csv(assessment: &Assessment) -> Result<Vec<u8>, ReportError> {
    csv_bytes(|writer| {
        writer.serialize((["rank", "location", "channel"], Metrics::KEYS))?;
        for (rank, location) in (1..).zip(assessment.ranking()) {
            let values = assessment.metrics(location).values();
            writer.serialize((rank, location.name(), assessment.channel().name(), values))?;
        }
        Ok(())
    })
}

pub fn location_name(location: Option<Location>) -> &'static str {
    location.map_or("none", Location::name)
}

/// The totals, and a table of the damaged locations.
pub(super) fn scores_text(assessment: &Assessment, bands: &SeverityBands) -> String {
    let overall = assessment.rises().total(Channel::Beam);
    let mut lines = vec![
        format!("Total {} damage: {:.1}", assessment.channel().name(), assessment.total()),
        format!("Severity: {} ({overall:.0})", bands.severity_of(overall).name()),
    ];

    let row = |name: &str, cells: [String; 6]| {
        format!("{name:13}{}", cells.map(|cell| format!(" {cell:>11}")).concat())
    };
    let number =
        |value: f64| if value < 10.0 { format!("{value:.4}") } else { format!("{value:.1}") };
    let mut damaged = assessment.ranking().to_vec();
    damaged.retain(|&location| assessment.metrics(location).total > 0.0);
    if !damaged.is_empty() {
        let titles = ["total", "maximum", "average", "variation", "intensity", "score"];
        lines.extend([String::new(), row("location", titles.map(str::to_owned))]);
    }
    for location in damaged {
        lines.push(row(location.name(), assessment.metrics(location).values().map(number)));
    }
    lines.join("\n")
}

/// A vehicle's damage in one sentence. For several impacts that is the `headline`. For one, it is the
/// severity, the most damaged location and the place that was struck hardest.
pub fn damage_sentence(headline: &Headline, rises: &Snapshot, scoring: &Scoring) -> String {
    if headline.has_several_impacts() {
        return format!("{headline}.");
    }
    // Where beam damage leads, the collisions are only those of the vehicle landing.
    let struck = match headline.channel {
        Channel::Collision => hardest_blow_text(rises),
        Channel::Beam => None,
    };

    let severity = scoring.severity_of(rises);
    if severity == Severity::NoDamage {
        return match struck {
            Some(struck) => format!("No damage, but {struck}."),
            None => "No damage, and nothing has struck it.".to_owned(),
        };
    }
    let mut sentence = format!("{} damage", severity.name());
    if let Some(location) = scoring.assess_on(headline.channel, rises).most_damaged() {
        sentence += &format!(", mostly {}", location.name());
    }
    if let Some(struck) = struck {
        sentence += &format!("; {struck}");
    }
    sentence + "."
}

/// As in "struck hardest at the front left, low down". `None` if nothing has collided.
fn hardest_blow_text(rises: &Snapshot) -> Option<String> {
    let blow = |cell: Cell| rises.get(Channel::Collision, cell);
    let struck = Cell::all().filter(|&cell| blow(cell) > 0.0);
    let hardest = struck.max_by(|&a, &b| blow(a).total_cmp(&blow(b)))?;
    let [across, along, height] = hardest.coordinates();
    let [along_name, across_name, _] = hardest.place();

    // A square crash strikes both sides alike, and then neither side is named.
    let mirrored = Cell::all().find(|cell| cell.coordinates() == [2 - across, along, height])?;
    let is_square = blow(mirrored) > 0.9 * blow(hardest);
    let is_between_the_ends = along == 1;
    let place = if is_square {
        along_name.to_owned()
    } else if is_between_the_ends {
        format!("{across_name} side")
    } else {
        format!("{along_name} {across_name}")
    };
    Some(format!(
        "struck hardest at the {place}, {}",
        ["low down", "at mid height", "high up"][height]
    ))
}
