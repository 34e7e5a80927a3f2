//! One page with everything in it: it has no scripts, and refers to no other file.

use std::time::SystemTime;

use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{DateTime, Utc};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    Heatmap, Outlines, Report, counted, crash_grid::crash_grids, crash_summary, damage_sentence,
    plot::plot,
};
use crate::{
    document::CrashFigure,
    formats::xml_text,
    material::{Material, Property},
    sections::Channel,
    sim::{Source, Totals},
    study::{Comparison, Outcome, Scoring, SectionChange, VehicleImpact, impacts_in},
};

const MOST_DIFFERENCES: usize = 15;

/// `pictures` gives the PNGs of a run's start and end, if they can be drawn.
pub fn html(
    report: &Report<'_>,
    mut pictures: impl FnMut(&Outcome) -> Option<[Vec<u8>; 2]>,
) -> String {
    let runs = || report.order().into_iter().map(|index| (index, &report.runs[index]));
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
                meta name="viewport" content="width=device-width";
                title { "Blastlab: " (report.verdict()) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                (opening(report))
                (crash_grids(report))
                section { h2 { "All runs" } table { (summary) } }
                @for (index, (outcome, comparison)) in runs() {
                    section id={ "run" (index) } {
                        (details(outcome))
                        @if let Some(it) = comparison { (differences(it, report.tolerance)) }
                        (figures(outcome, comparison.as_ref(), pictures(outcome)))
                    }
                }
            }
        }
    };
    xml_text(&page.0) + "\n"
}

/// The verdict, its cause and the failures.
fn opening(report: &Report<'_>) -> Markup {
    let (failures, causes) = (report.failures(), report.causes());
    let today = DateTime::<Utc>::from(SystemTime::now()).date_naive();
    let link = |name: &str| {
        let index = report.runs.iter().position(|(it, _)| it.name() == name);
        index.map(|it| format!("#run{it}"))
    };
    html! {
        @if failures.is_empty() { h1.pass { "✓ " (report.verdict()) } }
        @else { h1.fail { "✗ " (report.verdict()) } }
        p.weak { (report.subject()) " " (today) "." }
        @if !causes.is_empty() {
            section { h2 { "What changed" } ul { @for cause in causes { li { (cause) } } } }
        }
        @if !failures.is_empty() {
            section {
                h2 { "Failures" }
                table {
                    @for (name, reasons) in &failures {
                        tr {
                            td { a href=[link(name)] { (name) } }
                            td { @for reason in reasons { div { (reason) } } }
                        }
                    }
                }
            }
        }
        @if !report.outdated.is_empty() {
            section {
                h2 { "Variants to fit again" }
                ul { @for line in report.outdated_lines() { li { (line) } } }
            }
        }
        @if !report.not_run.is_empty() {
            section { h2 { "In the baseline, but not run" } p { (report.not_run.join("; ")) } }
        }
    }
}

fn verdict(passed: bool) -> Markup {
    html! { td.verdict { @if passed { span.pass { "✓ Pass" } } @else { span.fail { "✗ Fail" } } } }
}

fn titles<'a>(titles: impl IntoIterator<Item = &'a str>) -> Markup {
    html! { tr { @for title in titles { th { (title) } } } }
}

fn details(outcome: &Outcome) -> Markup {
    let scenario = &outcome.case.scenario;
    let mut materials: Vec<&Material> = Vec::new();
    for material in outcome.setup.materials() {
        materials.extend((!materials.contains(&material)).then_some(material));
    }
    html! {
        h2 { (outcome.name()) }
        p { (scenario.description) }
        p.weak {
            (outcome.case.conditions()) ", "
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
        @if !comparison.causes.is_empty() { ul { @for cause in &comparison.causes { li { (cause) } } } }
        @if !comparison.differences.is_empty() {
            table {
                (titles(["", "Against the baseline", "Was", "Is", "Change"]))
                @for it in comparison.differences.iter().take(MOST_DIFFERENCES) {
                    tr {
                        (verdict(it.change <= tolerance))
                        td { (it.what) } td { (it.old) } td { (it.new) }
                        td { (it.signed_change().unwrap_or_default()) }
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
    let marks = Vec::from_iter(outcome.case.scenario.live_forces().map(|it| (it.time, it.title())));
    let health = [
        ("Mean", over_time(&|it| 100.0 * it.mean_health)),
        ("Weakest", over_time(&|it| 100.0 * it.weakest_health)),
        ("Bonds intact", over_time(&|it| 100.0 - it.percent_broken())),
    ];
    let sources = Source::ALL.into_iter().filter(|&source| end.damage.by(source) > 0.0);
    let damage = Vec::from_iter(sources.map(|of| (of.label(), over_time(&|it| it.damage.by(of)))));
    let figure =
        |caption: &str, content: Markup| html! { figure { figcaption { (caption) } (content) } };
    let heatmap = |caption: &str, channel: Channel, heatmap: Heatmap<'_>| {
        figure(&format!("{caption}: {} damage", channel.name()), heatmap.svg([320.0, 400.0]))
    };
    let changes = comparison.filter(|it| it.is_identical == Some(false)).map(|it| &it.sections);
    let changes = changes.filter(|it| !it.is_empty());
    let own_outlines = outcome.setup.front().map(|it| Outlines::new(&outcome.asset, it));
    let outlines = || own_outlines.as_ref().unwrap_or_else(|| Outlines::usual());
    let impacts = impacts_in(&outcome.history);
    let hardest = VehicleImpact::hardest(&impacts).and_then(|it| it.figures.as_ref());
    html! {
        @if let (Some(headline), Some(sections)) = (outcome.headline(), end.sections()) {
            @let scoring = Scoring::with_bands(outcome.case.configuration.severity_bands);
            p { b { (damage_sentence(&headline, sections, &scoring)) } }
        }
        @if hardest.is_some() {
            table {
                (titles(["Impact"].into_iter().chain(CrashFigure::ALL.map(CrashFigure::label))))
                @for impact in &impacts {
                    tr {
                        td { (format!("{:.2} s, {:.0} km/h", impact.first.seconds(), impact.speed)) }
                        @for it in CrashFigure::ALL { td { (impact.figure_text(it)) } }
                    }
                }
            }
        }
        @for change @ SectionChange { channel, old, new } in changes.into_iter().flatten() {
            div.heatmaps {
                @for (caption, values) in [("Before", old), ("After", new)] {
                    (heatmap(caption, *channel, Heatmap::new(values.clone(), change.largest().max(outcome.top_of_scale(*channel)), outlines())))
                }
                (heatmap("Change", *channel, Heatmap::signed(change.rises(), outlines())))
            }
        }
        @if let (None, Some(sections)) = (changes, end.sections()) {
            div.heatmaps {
                @for channel in Channel::ALL {
                    (heatmap("Sections", channel, Heatmap::of(sections, channel, outcome.top_of_scale(channel), outlines())))
                }
            }
        }
        div.figures {
            @for (caption, png) in ["At the start", "At the end"].into_iter().zip(pictures.into_iter().flatten()) {
                (figure(caption, html! { img alt=(caption) src={ "data:image/png;base64," (STANDARD.encode(png)) }; }))
            }
            @if let Some(pulse) = hardest.map(|it| it.main_pulse()) {
                @let values = [("Cabin", Vec::from_iter(pulse.iter().map(|it| it[1].max(0.0))))];
                (figure("Deceleration in the hardest impact, g", plot(pulse[pulse.len() - 1][0], &values, &[])))
            }
            (figure("Bond health, %", plot(end.time, &health, &marks)))
            (figure("Damage by source", plot(end.time, &damage, &marks)))
        }
    }
}
