//! The HTML report's grid of crash kind against speed, with a small heatmap in each cell.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::{Heatmap, Outlines, Report};
use crate::{
    document::{Action, Crash, CrashKind, Force, Front},
    figures::compact,
    sections::Channel,
};

/// One grid for each vehicle. A run has a place in it if one crash is all that happens.
pub(super) fn crash_grids(report: &Report<'_>) -> Markup {
    let mut vehicles: BTreeMap<String, Vec<(usize, &Crash)>> = BTreeMap::new();
    for (index, (outcome, _)) in report.runs.iter().enumerate() {
        let scenario = &outcome.case.scenario;
        if let [Force { action: Action::Crash(crash), .. }] =
            *Vec::from_iter(scenario.live_forces())
        {
            vehicles.entry(scenario.family.asset.name()).or_default().push((index, crash));
        }
    }
    html! { @for (vehicle, crashes) in &vehicles { (grid(report, vehicle, crashes)) } }
}

/// Each crash comes with the position of its run.
fn grid(report: &Report<'_>, vehicle: &str, crashes: &[(usize, &Crash)]) -> Markup {
    let mut speeds = Vec::from_iter(crashes.iter().map(|(_, it)| it.speed));
    speeds.sort_by(f64::total_cmp);
    speeds.dedup();
    let kinds = CrashKind::ALL.into_iter().filter(|&it| crashes.iter().any(|run| run.1.kind == it));
    let top = crashes
        .iter()
        .map(|&(index, _)| report.runs[index].0.top_of_scale(Channel::Collision))
        .fold(0.0, f64::max);
    let first = &report.runs[crashes[0].0].0;
    let outlines = Outlines::new(&first.asset, first.setup.front().unwrap_or(Front::MinusY));
    let cell = |index: usize| {
        let run @ (outcome, _) = &report.runs[index];
        let has_failed = !report.passes(run);
        html! {
            a.crash.failed[has_failed] href={ "#run" (index) } title=(outcome.name()) {
                @if let Some(it) = outcome.end().sections() { (Heatmap::of(it, Channel::Collision, top, &outlines).thumbnail()) }
                span { @if has_failed { "✗ " } (outcome.severity().map_or("", |it| it.name())) }
            }
        }
    };
    html! {
        section {
            h2 { "Crashes: " (vehicle) }
            p.weak {
                "Collision damage from above, with the nose to the left; each tile has the worst of its three cells. "
                "All share one scale, up to " (compact(top)) "."
            }
            table.grid {
                tr { th {} @for speed in &speeds { th { (speed) " km/h" } } }
                @for kind in kinds {
                    tr {
                        th { (kind.label()) }
                        @for &speed in &speeds {
                            td {
                                @for (index, crash) in crashes {
                                    @if (crash.kind, crash.speed) == (kind, speed) { (cell(*index)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
