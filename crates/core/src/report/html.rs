//! The HTML report: one page with everything in it, which has no scripts and refers to no other file.

use std::time::SystemTime;

use chrono::{DateTime, Utc};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    Report,
    crash_grid::crash_grids,
    run_section::{header_row, run_section, verdict_cell},
    run_text::crash_story,
};
use crate::{
    formats::replace_invalid_xml_chars,
    study::{HitTable, Outcome},
};

/// `pictures` gives the PNGs of a run's start and end, if they can be drawn.
pub fn html(
    report: &Report<'_>,
    mut pictures: impl FnMut(&Outcome) -> Option<[Vec<u8>; 2]>,
) -> String {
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
                @if let Some(title) = report.targets_title() {
                    section { h2 { (title) } (table_of_targets(&report.targets)) }
                }
                (crash_grids(report))
                section { h2 { "All runs" } (table_of_runs(report)) }
                @for position in report.order() {
                    @let (outcome, comparison) = &report.runs[position];
                    section id={ "run" (position) } {
                        (run_section(outcome, comparison.as_ref(), report.tolerance, pictures(outcome)))
                    }
                }
            }
        }
    };
    replace_invalid_xml_chars(&page.into_string()) + "\n"
}

/// The verdict, the summary, what has changed, and the failures.
fn opening(report: &Report<'_>) -> Markup {
    let failures = report.failures();
    let causes = report.causes();
    let today = DateTime::<Utc>::from(SystemTime::now()).date_naive();
    html! {
        @if !report.has_failed() { h1.pass { "✓ " (report.verdict()) } }
        @else { h1.fail { "✗ " (report.verdict()) } }
        @if let Some(summary) = report.summary() { p.summary { (summary) } }
        p.weak { (report.subject()) " " (today) "." }
        @if !causes.is_empty() {
            section { h2 { "What changed" } ul { @for cause in causes { li { (cause) } } } }
        }
        @if !failures.is_empty() {
            section {
                h2 { "Failures" }
                table {
                    @for failure in &failures {
                        @let link = failure.position.map(|position| format!("#run{position}"));
                        tr {
                            td { a href=[link] { (failure.name) } }
                            td { @for reason in &failure.reasons { div { (reason) } } }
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

/// The misses come first.
fn table_of_targets(table: &HitTable) -> Markup {
    let mut cells = Vec::from_iter(table.targeted());
    cells.sort_by_key(|cell| cell.is_met());
    html! {
        @for cause in &table.errors { p.fail { (cause) } }
        table {
            (header_row(["", "Material", "Weapon", "Asset", "Until", "Wanted", "Counted"]))
            @for cell in cells {
                tr {
                    (verdict_cell(cell.is_met() == Some(true)))
                    td { (cell.material) }
                    td { (cell.weapon) }
                    td { (cell.scenario) }
                    td { (cell.question.goal) }
                    td { @if let Some(target) = cell.target { (target) } }
                    td { (cell.tally.range()) }
                }
            }
        }
    }
}

fn table_of_runs(report: &Report<'_>) -> Markup {
    html! {
        table {
            (header_row(["", "Scenario", "Bonds broken", "Pieces", "Vehicle", "Baseline"]))
            @for position in report.order() {
                @let run = &report.runs[position];
                @let (outcome, comparison) = run;
                tr {
                    (verdict_cell(report.verdict_of(run)))
                    td { a href={ "#run" (position) } { (outcome.name()) } }
                    td { (format!("{:.1} %", outcome.end().percent_broken())) }
                    td { (outcome.end().pieces) }
                    td { (crash_story(outcome).unwrap_or_default()) }
                    td { @if let Some(comparison) = comparison { (comparison.summary(report.tolerance)) } }
                }
            }
            @for (name, cause) in &report.errors { tr { (verdict_cell(false)) td { (name) } td { (cause) } } }
        }
    }
}
