//! The HTML report's grid of crash kind against speed, with a small heatmap in each cell.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::{Heatmap, Outlines, Report};
use crate::{
    document::{Action, Crash, CrashKind, Force, Front},
    figures::compact,
    sections::Channel,
    study::Outcome,
};

/// A run in which one crash is all that happens.
struct CrashRun<'a> {
    /// The run's position in the report, which its section is linked by.
    position: usize,
    outcome: &'a Outcome,
    crash: &'a Crash,
    passes: bool,
}

/// One grid for each vehicle.
pub(super) fn crash_grids(report: &Report<'_>) -> Markup {
    let mut by_vehicle: BTreeMap<String, Vec<CrashRun<'_>>> = BTreeMap::new();
    for (position, run @ (outcome, _)) in report.runs.iter().enumerate() {
        let scenario = &outcome.case.scenario;
        let forces = Vec::from_iter(scenario.unmuted_forces());
        if let [Force { action: Action::Crash(crash), .. }] = *forces {
            let run = CrashRun { position, outcome, crash, passes: report.passes(run) };
            by_vehicle.entry(scenario.family().asset.name()).or_default().push(run);
        }
    }
    html! { @for (vehicle, runs) in &by_vehicle { (grid(vehicle, runs)) } }
}

/// `runs` is not empty.
fn grid(vehicle: &str, runs: &[CrashRun<'_>]) -> Markup {
    let mut speeds = Vec::from_iter(runs.iter().map(|run| run.crash.speed));
    speeds.sort_by(f64::total_cmp);
    speeds.dedup();
    let kinds =
        CrashKind::ALL.into_iter().filter(|&kind| runs.iter().any(|run| run.crash.kind == kind));

    let top_of_scale =
        runs.iter().map(|run| run.outcome.top_of_scale(Channel::Collision)).fold(0.0, f64::max);
    let first = runs[0].outcome;
    let outlines = Outlines::new(&first.asset, first.setup.front().unwrap_or(Front::MinusY));
    html! {
        section {
            h2 { "Crashes: " (vehicle) }
            p.weak {
                "Collision damage from above, with the nose to the left; each tile has the worst of its three cells. "
                "All share one scale, up to " (compact(top_of_scale)) "."
            }
            table.grid {
                tr { th {} @for speed in &speeds { th { (speed) " km/h" } } }
                @for kind in kinds {
                    tr {
                        th { (kind.label()) }
                        @for &speed in &speeds {
                            td {
                                @for run in runs {
                                    @if run.crash.kind == kind && run.crash.speed == speed {
                                        (thumbnail_link(run, top_of_scale, &outlines))
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn thumbnail_link(run: &CrashRun<'_>, top_of_scale: f64, outlines: &Outlines) -> Markup {
    let outcome = run.outcome;
    html! {
        a.crash.failed[!run.passes] href={ "#run" (run.position) } title=(outcome.name()) {
            @if let Some(sections) = outcome.end().sections() {
                (Heatmap::of(sections, Channel::Collision, top_of_scale, outlines).thumbnail())
            }
            span {
                @if !run.passes { "✗ " }
                @if let Some(severity) = outcome.severity() { (severity.name()) }
            }
        }
    }
}
