//! An assessment of sections as JSON, CSV and text. The JSON has BeamNG's names.

use serde_json::{Map, Value, json};

use super::csv_bytes;
use crate::{
    sections::{Assessment, Cell, Channel, Location, Metrics, Severity, SeverityBands, Snapshot},
    study::{Headline, Scoring},
};

pub(super) fn sections_json(sections: &Snapshot) -> Value {
    let section =
        |cell| Value::from_iter(Channel::ALL.map(|it| (it.key(), sections.get(it, cell))));
    Cell::all().map(section).collect()
}

pub fn assessment_json(assessment: &Assessment, bands: &SeverityBands) -> Value {
    let overall = assessment.rises().total(Channel::Beam);
    let location = |location| {
        let metrics = Metrics::KEYS.into_iter().zip(assessment.metrics(location).values());
        (location.name().to_owned(), metrics.collect::<Value>())
    };
    json!({
        "channel": assessment.channel().name(),
        "sections": sections_json(assessment.rises()),
        "damagedLocations": assessment.ranking().map(location).into_iter().collect::<Map<_, _>>(),
        "mostDamagedLocation": assessment.most_damaged().map(|location| location.name()),
        "mostDamagedBy": assessment.channel().name(),
        "totalDamage": assessment.total(),
        "overallDamage": overall,
        "damageName": bands.severity_of(overall).name(),
        "damageSeverity": bands.severity_of(overall).level(),
    })
}

/// The scores are those of collision damage, unless a channel was chosen. Only the most damaged
/// location falls back on beam damage where there is no other.
pub(super) fn scores_json(rises: &Snapshot, scoring: &Scoring) -> Value {
    let scored = scoring.assess_on(scoring.channel.unwrap_or(Channel::Collision), rises);
    let located = scoring.assess(rises);
    let mut json = assessment_json(&scored, &scoring.bands);
    json["mostDamagedLocation"] = located.most_damaged().map(Location::name).into();
    json["mostDamagedBy"] = located.channel().name().into();
    json
}

pub fn sections_csv(assessment: &Assessment) -> Result<Vec<u8>, csv::Error> {
    csv_bytes(|writer| {
        let channels = [Channel::Beam, Channel::Collision];
        writer
            .serialize((["cell", "lengthwise", "across", "height"], channels.map(Channel::key)))?;
        Cell::all().try_for_each(|cell| {
            writer.serialize((
                cell.index(),
                cell.place(),
                channels.map(|it| assessment.rises().get(it, cell)),
            ))
        })
    })
}

pub fn locations_csv(assessment: &Assessment) -> Result<Vec<u8>, csv::Error> {
    csv_bytes(|writer| {
        writer.serialize((["rank", "location", "channel"], Metrics::KEYS))?;
        (1..).zip(assessment.ranking()).try_for_each(|(rank, location)| {
            let values = assessment.metrics(location).values();
            writer.serialize((rank, location.name(), assessment.channel().name(), values))
        })
    })
}

pub fn location_name(location: Option<Location>) -> &'static str {
    location.map_or("none", Location::name)
}

/// The totals, and a table of the damaged locations.
pub(super) fn scores_text(assessment: &Assessment, bands: &SeverityBands) -> String {
    let (channel, total) = (assessment.channel().name(), assessment.total());
    let overall = assessment.rises().total(Channel::Beam);
    let severity = format!("Severity: {} ({overall:.0})", bands.severity_of(overall).name());
    let mut lines = vec![format!("Total {channel} damage: {total:.1}"), severity];

    let row = |name: &str, cells: [String; 6]| {
        format!("{name:13}{}", cells.map(|it| format!(" {it:>11}")).concat())
    };
    let damaged = assessment.ranking().into_iter().filter(|&it| assessment.metrics(it).total > 0.0);
    for (rank, location) in damaged.enumerate() {
        if rank == 0 {
            let titles = ["total", "maximum", "average", "variation", "intensity", "score"];
            lines.extend([String::new(), row("location", titles.map(str::to_owned))]);
        }
        let figure =
            |value: f64| if value < 10.0 { format!("{value:.4}") } else { format!("{value:.1}") };
        lines.push(row(location.name(), assessment.metrics(location).values().map(figure)));
    }
    lines.join("\n")
}

/// The `headline` of several impacts. For one, it is the severity, the most damaged location and
/// the place that was struck hardest.
pub fn damage_sentence(headline: &Headline, rises: &Snapshot, scoring: &Scoring) -> String {
    if headline.has_several_impacts() {
        return format!("{headline}.");
    }
    let assessment = scoring.assess_on(headline.channel, rises);
    let blow = |cell: &Cell| rises.get(Channel::Collision, *cell);
    // Where beam damage leads, the collisions are only those of the vehicle landing.
    let hardest = Cell::all()
        .max_by(|a, b| blow(a).total_cmp(&blow(b)))
        .filter(|cell| blow(cell) > 0.0 && assessment.channel() == Channel::Collision);
    let struck = hardest.map(|cell| {
        // A square crash strikes both sides alike.
        let is_mirror = |it: &Cell| {
            it.coordinates()
                == [2 - cell.coordinates()[0], cell.coordinates()[1], cell.coordinates()[2]]
        };
        let is_even = Cell::all().filter(is_mirror).all(|it| blow(&it) > 0.9 * blow(&cell));
        let ([along, across, _], height) =
            (cell.place(), ["low down", "at mid height", "high up"][cell.coordinates()[2]]);
        let place = match (along, is_even) {
            ("middle", false) => format!("{across} side"),
            (_, false) => format!("{along} {across}"),
            (_, true) => along.to_owned(),
        };
        format!("struck hardest at the {place}, {height}")
    });
    match (scoring.severity_of(rises), struck) {
        (Severity::NoDamage, None) => "No damage, and nothing has struck it.".to_owned(),
        (Severity::NoDamage, Some(struck)) => format!("No damage, but {struck}."),
        (severity, struck) => {
            let most = assessment.most_damaged().map(|it| format!(", mostly {}", it.name()));
            let struck = struck.map(|it| format!("; {it}"));
            format!(
                "{} damage{}{}.",
                severity.name(),
                most.unwrap_or_default(),
                struck.unwrap_or_default()
            )
        }
    }
}
