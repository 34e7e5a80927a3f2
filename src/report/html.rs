//! One page with everything in it: it has no scripts, and refers to no other file.

use base64::Engine;

use super::{Report, counted, crash_summary, svg};
use crate::{
    formats::escape,
    material::Property,
    sections::{Cell, Channel},
    sim::{Source, Totals},
    study::{Comparison, Outcome},
};

const MOST_DIFFERENCES: usize = 15;

/// `pictures` gives the PNGs of a run's start and end, if they can be drawn.
pub(crate) fn html(
    report: &Report<'_>,
    mut pictures: impl FnMut(&Outcome) -> Option<[Vec<u8>; 2]>,
) -> String {
    let order = report.order();
    let failed = report.runs.iter().filter(|run| !report.passes(run)).count() + report.errors.len();
    let (mut rows, mut sections) = (Vec::new(), String::new());
    for &index in &order {
        let run @ (outcome, comparison) = &report.runs[index];
        let end = outcome.end();
        rows.push(vec![
            verdict(report.passes(run)),
            format!("<a href=\"#run{index}\">{}</a>", escape(outcome.name())),
            format!("{:.1} %", end.percent_broken()),
            end.pieces.to_string(),
            crash_summary(outcome).unwrap_or_default(),
            comparison.as_ref().map(|it| it.summary(report.tolerance)).unwrap_or_default(),
        ]);
        sections += &format!(
            "<section id=\"run{index}\">{}{}",
            details(outcome),
            comparison.as_ref().map(|it| differences(it, report.tolerance)).unwrap_or_default()
        );
        sections += &format!(
            "<div class=\"figures\">{}</div></section>\n",
            figures(outcome, comparison.as_ref(), pictures(outcome))
        );
    }
    rows.extend(
        report.errors.iter().map(|(name, cause)| vec![verdict(false), escape(name), escape(cause)]),
    );
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/><title>Blastlab report</title><style>{}</style></head>\n\
         <body><h1>Blastlab report</h1><p class=\"weak\">{}, {failed} failed. Blastlab {}.</p>\n<section>{}</section>\n{sections}</body></html>\n",
        include_str!("report.css"),
        counted(rows.len(), "run"),
        env!("CARGO_PKG_VERSION"),
        table(&["", "Scenario", "Bonds broken", "Pieces", "Vehicle", "Baseline"], &rows),
    )
}

fn verdict(passed: bool) -> String {
    if passed {
        "<span class=\"pass\">✓ Pass</span>"
    } else {
        "<span class=\"fail\">✗ Fail</span>"
    }
    .to_owned()
}

/// The cells are HTML already.
fn table(titles: &[&str], rows: &[Vec<String>]) -> String {
    let row = |cells: &Vec<String>| {
        format!("<tr>{}</tr>", cells.iter().map(|it| format!("<td>{it}</td>")).collect::<String>())
    };
    let titles: String = titles.iter().map(|title| format!("<th>{title}</th>")).collect();
    if rows.is_empty() {
        String::new()
    } else {
        format!("<table><tr>{titles}</tr>{}</table>", rows.iter().map(row).collect::<String>())
    }
}

fn details(outcome: &Outcome) -> String {
    let (scenario, configuration, end) =
        (&outcome.case.scenario, &outcome.case.configuration, outcome.end());
    let settings = format!(
        "{} rules, {} iterations, seed {}, {}, {}, hash {:016x}",
        configuration.rules.key(),
        configuration.stress_solver_iterations,
        scenario.seed,
        counted(outcome.asset.support_chunks().len(), "chunk"),
        counted(end.bonds, "bond"),
        outcome.latest().hash,
    );
    let findings = outcome.findings.iter().map(|(it, finding)| {
        vec![verdict(finding.passed()), escape(&it.to_string()), escape(&finding.observed)]
    });
    let mut materials = Vec::new();
    for material in outcome.setup.materials() {
        let row: Vec<String> = std::iter::once(escape(&material.name))
            .chain(Property::ALL.iter().map(|&it| material.get(it).to_string()))
            .collect();
        materials.extend((!materials.contains(&row)).then_some(row));
    }
    let titles: Vec<&str> =
        std::iter::once("Material").chain(Property::ALL.iter().map(|it| it.label())).collect();
    format!(
        "<h2>{}</h2><p>{}</p><p class=\"weak\">{settings}</p>{}{}",
        escape(outcome.name()),
        escape(&scenario.description),
        table(&["", "Expectation", "Observed"], &findings.collect::<Vec<_>>()),
        table(&titles, &materials),
    )
}

fn differences(comparison: &Comparison, tolerance: f64) -> String {
    let rows = comparison.differences.iter().take(MOST_DIFFERENCES).map(|it| {
        vec![
            verdict(it.change <= tolerance),
            escape(&it.what),
            escape(&it.old.to_string()),
            escape(&it.new.to_string()),
            format!("{:.1} %", it.change),
        ]
    });
    table(&["", "Against the baseline", "Was", "Is", "Change"], &rows.collect::<Vec<_>>())
}

fn figures(
    outcome: &Outcome,
    comparison: Option<&Comparison>,
    pictures: Option<[Vec<u8>; 2]>,
) -> String {
    let (mut html, end) = (String::new(), outcome.end());
    for (caption, png) in
        ["At the start", "At the end"].into_iter().zip(pictures.into_iter().flatten())
    {
        let data = base64::engine::general_purpose::STANDARD.encode(png);
        html += &format!(
            "<figure><figcaption>{caption}</figcaption><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"/></figure>"
        );
    }
    let over_time =
        |value: &dyn Fn(&Totals) -> f64| outcome.history.iter().map(value).collect::<Vec<_>>();
    let marks: Vec<(f64, &str)> =
        outcome.case.scenario.forces.iter().map(|it| (it.time, it.title())).collect();
    let health = [
        ("Mean", over_time(&|it| 100.0 * it.mean_health)),
        ("Weakest", over_time(&|it| 100.0 * it.weakest_health)),
        ("Bonds intact", over_time(&|it| 100.0 - it.percent_broken())),
    ];
    html += &svg::plot("Bond health, %", end.time, &health, &marks);
    let sources = Source::ALL.into_iter().filter(|&source| end.damage.by(source) > 0.0);
    let damage: Vec<_> =
        sources.map(|source| (source.label(), over_time(&|it| it.damage.by(source)))).collect();
    html += &svg::plot("Damage by source", end.time, &damage, &marks);

    for (sections, channel) in
        end.sections().into_iter().flat_map(|it| Channel::ALL.map(|channel| (it, channel)))
    {
        let values = std::array::from_fn(|index| {
            Cell::new(index).map_or(0.0, |cell| sections.get(channel, cell))
        });
        html += &svg::heatmap(&format!("Sections: {} damage", channel.name()), &values, false);
    }
    for (channel, values) in
        comparison.iter().filter(|it| !it.differences.is_empty()).flat_map(|it| &it.sections)
    {
        html += &svg::heatmap(
            &format!("Change from the baseline: {} damage", channel.name()),
            values,
            true,
        );
    }
    html
}
