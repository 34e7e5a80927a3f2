//! One page with everything in it: it has no scripts, and refers to no other file.

use base64::{Engine, engine::general_purpose::STANDARD};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Heatmap, Report, counted, crash_summary, plot::plot};
use crate::{
    formats::xml_text,
    material::{Material, Property},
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
    let runs = || report.order().into_iter().map(|index| (index, &report.runs[index]));
    let failed = report.runs.iter().filter(|run| !report.passes(run)).count() + report.errors.len();
    let summary = html! {
        (titles(["", "Scenario", "Bonds broken", "Pieces", "Vehicle", "Baseline"]))
        @for (index, run) in runs() {
            @let (outcome, comparison) = run;
            tr {
                (verdict(report.passes(run)))
                td { a href={ "#run" (index) } { (outcome.name()) } }
                td { (format!("{:.1} %", outcome.end().percent_broken())) }
                td { (outcome.end().pieces) }
                td { (crash_summary(outcome).unwrap_or_default()) }
                td { @if let Some(it) = comparison { (it.summary(report.tolerance)) } }
            }
        }
        @for (name, cause) in &report.errors { tr { (verdict(false)) td { (name) } td { (cause) } } }
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                title { "Blastlab report" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { "Blastlab report" }
                p.weak {
                    (counted(report.runs.len() + report.errors.len(), "run")) ", " (failed)
                    " failed. Blastlab " (env!("CARGO_PKG_VERSION")) "."
                }
                section { table { (summary) } }
                @for (index, (outcome, comparison)) in runs() {
                    section id={ "run" (index) } {
                        (details(outcome))
                        @if let Some(it) = comparison { (differences(it, report.tolerance)) }
                        div.figures { (figures(outcome, comparison.as_ref(), pictures(outcome))) }
                    }
                }
            }
        }
    };
    xml_text(&page.0) + "\n"
}

fn verdict(passed: bool) -> Markup {
    html! { td { @if passed { span.pass { "✓ Pass" } } @else { span.fail { "✗ Fail" } } } }
}

fn titles<'a>(titles: impl IntoIterator<Item = &'a str>) -> Markup {
    html! { tr { @for title in titles { th { (title) } } } }
}

fn details(outcome: &Outcome) -> Markup {
    let (scenario, configuration) = (&outcome.case.scenario, &outcome.case.configuration);
    let mut materials: Vec<&Material> = Vec::new();
    for material in outcome.setup.materials() {
        materials.extend((!materials.contains(&material)).then_some(material));
    }
    html! {
        h2 { (outcome.name()) }
        p { (scenario.description) }
        p.weak {
            (configuration.rules.key()) " rules, " (configuration.stress_solver_iterations)
            " iterations, seed " (scenario.seed) ", "
            (counted(outcome.asset.support_chunks().len(), "chunk")) ", "
            (counted(outcome.end().bonds, "bond")) (format!(", hash {:016x}", outcome.latest().hash))
        }
        @if !outcome.findings.is_empty() {
            table {
                (titles(["", "Expectation", "Observed"]))
                @for (expectation, finding) in &outcome.findings {
                    tr { (verdict(finding.passed())) td { (expectation) } td { (finding.observed) } }
                }
            }
        }
        table {
            (titles(["Material"].into_iter().chain(Property::ALL.iter().map(|it| it.label()))))
            @for material in materials {
                tr { td { (material.name) } @for &it in Property::ALL { td { (material.get(it).to_string()) } } }
            }
        }
    }
}

fn differences(comparison: &Comparison, tolerance: f64) -> Markup {
    html! {
        @if !comparison.differences.is_empty() {
            table {
                (titles(["", "Against the baseline", "Was", "Is", "Change"]))
                @for it in comparison.differences.iter().take(MOST_DIFFERENCES) {
                    tr {
                        (verdict(it.change <= tolerance))
                        td { (it.what) } td { (it.old) } td { (it.new) }
                        td { (format!("{:.1} %", it.change)) }
                    }
                }
            }
        }
    }
}

fn figures(
    outcome: &Outcome,
    comparison: Option<&Comparison>,
    pictures: Option<[Vec<u8>; 2]>,
) -> Markup {
    let end = outcome.end();
    let over_time =
        |value: &dyn Fn(&Totals) -> f64| Vec::from_iter(outcome.history.iter().map(value));
    let marks = Vec::from_iter(outcome.case.scenario.forces.iter().map(|it| (it.time, it.title())));
    let health = [
        ("Mean", over_time(&|it| 100.0 * it.mean_health)),
        ("Weakest", over_time(&|it| 100.0 * it.weakest_health)),
        ("Bonds intact", over_time(&|it| 100.0 - it.percent_broken())),
    ];
    let sources = Source::ALL.into_iter().filter(|&source| end.damage.by(source) > 0.0);
    let damage = Vec::from_iter(sources.map(|of| (of.label(), over_time(&|it| it.damage.by(of)))));
    let figure =
        |caption: &str, content: Markup| html! { figure { figcaption { (caption) } (content) } };
    let heatmap = |caption: &str, channel: Channel, values: Vec<f64>, is_signed: bool| {
        let top = values.iter().map(|it| it.abs()).fold(0.0, f64::max);
        let svg = Heatmap { values, top, is_signed, ..Heatmap::default() }.svg([460.0, 200.0]);
        figure(&format!("{caption}: {} damage", channel.name()), svg)
    };
    html! {
        @for (caption, png) in ["At the start", "At the end"].into_iter().zip(pictures.into_iter().flatten()) {
            (figure(caption, html! { img alt=(caption) src={ "data:image/png;base64," (STANDARD.encode(png)) }; }))
        }
        (figure("Bond health, %", plot(end.time, &health, &marks)))
        (figure("Damage by source", plot(end.time, &damage, &marks)))
        @if let Some(sections) = end.sections() {
            @for channel in Channel::ALL {
                (heatmap("Sections", channel, Cell::all().map(|it| sections.get(channel, it)).collect(), false))
            }
        }
        @for (channel, values) in comparison.iter().filter(|it| !it.differences.is_empty()).flat_map(|it| &it.sections) {
            (heatmap("Change from the baseline", *channel, values.to_vec(), true))
        }
    }
}
