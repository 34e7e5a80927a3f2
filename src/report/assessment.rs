//! An assessment of sections as JSON, CSV and text. The JSON has BeamNG's names.

use serde_json::{Map, Value, json};

#[cfg(any(feature = "gui", test))]
use super::csv_bytes;
use crate::sections::{Assessment, Cell, Channel, Location, Metrics, SeverityBands, Snapshot};

pub(super) fn sections_json(sections: &Snapshot) -> Value {
    let section =
        |cell| Value::from_iter(Channel::ALL.map(|it| (it.key(), sections.get(it, cell))));
    Cell::all().map(section).collect()
}

pub(crate) fn assessment_json(assessment: &Assessment, bands: &SeverityBands) -> Value {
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
        "totalDamage": assessment.total(),
        "overallDamage": overall,
        "damageName": bands.severity_of(overall).name(),
        "damageSeverity": bands.severity_of(overall).level(),
    })
}

#[cfg(any(feature = "gui", test))]
pub(crate) fn sections_csv(assessment: &Assessment) -> Result<Vec<u8>, csv::Error> {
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

#[cfg(any(feature = "gui", test))]
pub(crate) fn locations_csv(assessment: &Assessment) -> Result<Vec<u8>, csv::Error> {
    csv_bytes(|writer| {
        writer.serialize((["rank", "location", "channel"], Metrics::KEYS))?;
        (1..).zip(assessment.ranking()).try_for_each(|(rank, location)| {
            let values = assessment.metrics(location).values();
            writer.serialize((rank, location.name(), assessment.channel().name(), values))
        })
    })
}

pub(crate) fn location_name(location: Option<Location>) -> &'static str {
    location.map_or("none", Location::name)
}

pub(crate) fn assessment_text(assessment: &Assessment, bands: &SeverityBands) -> String {
    let (channel, total) = (assessment.channel().name(), assessment.total());
    let most = location_name(assessment.most_damaged());
    let overall = assessment.rises().total(Channel::Beam);
    let severity = format!("Severity: {} ({overall:.0})", bands.severity_of(overall).name());
    let mut lines = vec![
        format!("Most damaged: {most}"),
        format!("Total {channel} damage: {total:.1}"),
        severity,
    ];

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
