//! Runs as text for a terminal.

use blastlab_runtime::Source;

use super::{Report, balance::targets_text, counted, location_name};
use crate::{
    document::{CrashFigure, debris_settings},
    study::{Comparison, Outcome, VehicleImpact, impacts_in},
};

/// More differences than this are left to the JSON and the HTML report.
const MOST_DIFFERENCES: usize = 8;

/// The summary, what has changed since the baseline, each run, each run's comparison, and how many passed.
pub fn runs_text(report: &Report<'_>) -> String {
    let mut paragraphs = Vec::from_iter(report.summary());
    let causes = report.causes();
    if !causes.is_empty() {
        paragraphs.push(format!("Changed since the baseline\n  {}", causes.join("\n  ")));
    }
    paragraphs.extend(report.outcomes().into_iter().map(run_text));

    let mut comparisons = Vec::new();
    for position in report.order() {
        if let (outcome, Some(comparison)) = &report.runs[position] {
            let text = comparison_text(comparison, report.tolerance);
            comparisons.push(format!("{}: {text}", outcome.name()));
        }
    }
    if !comparisons.is_empty() {
        paragraphs.push(comparisons.join("\n"));
    }

    paragraphs.extend(targets_text(&report.targets));
    if report.count() != 1 {
        let passed = report.runs.iter().filter(|run| report.verdict_of(run) == Some(true)).count();
        paragraphs.push(
            match (report.count() - report.unchecked_count(), report.unchecked_count()) {
                (checked, 0) => format!("{passed} of {checked} passed"),
                (0, unchecked) => format!("{unchecked} runs with nothing to check"),
                (checked, unchecked) => {
                    format!("{passed} of {checked} passed, {unchecked} more with nothing to check")
                }
            },
        );
    }
    paragraphs.join("\n\n")
}

fn run_text(outcome: &Outcome) -> String {
    let end = outcome.end();
    let mut lines = overview_lines(outcome);

    if end.vehicle.is_none() {
        lines.push(format!("  cover   {:.1} % left", 100.0 * outcome.cover_left()));
    }
    lines.extend(outcome.case.scenario.idle_forces().map(|reason| format!("  idle    {reason}")));
    if outcome.most_moving() > 0 {
        let pieces = counted(outcome.most_moving(), "piece");
        lines.push(format!(
            "  debris  up to {pieces} moving at once; budget: {}",
            debris_settings::describe(&outcome.setup.debris)
        ));
    }
    for source in Source::ALL {
        let damage = end.damage.by(source);
        if damage > 0.0 {
            lines.push(format!("  damage  {damage:.0} from {}", source.label().to_lowercase()));
        }
    }

    if end.solver.ticks_cut_short > 0 {
        let ticks = counted(end.solver.ticks_cut_short as usize, "tick");
        lines.push(format!("  solver  cut short in {ticks}; raise stress_solver_iterations"));
    }
    if outcome.case.scenario.is_scene() {
        for object in outcome.by_object() {
            let title = object.case.scenario.object().title();
            lines.push(format!("  object  {title}: {}", fate_text(&object)));
        }
    }
    lines.push(format!("  hash    {:016x}", outcome.latest().hash));
    for (expectation, result) in &outcome.findings {
        let verdict = if result.passed() { "pass" } else { "FAIL" };
        lines.push(format!("  {verdict}    {expectation}: {}", result.observed));
    }
    lines.join("\n")
}

/// The lines that every run has: its name, and its bonds, pieces and health at the end. A vehicle's
/// impacts come before those figures.
fn overview_lines(outcome: &Outcome) -> Vec<String> {
    let end = outcome.end();
    let chunks = counted(outcome.asset.support_chunks().len(), "chunk");
    let model = if outcome.setup.crumples() {
        "crumpling".to_owned()
    } else {
        format!("{} rules", outcome.case.rules().key())
    };

    let bonds = counted(end.bonds, "bond");
    let mut broken =
        format!("  broken  {} of {bonds} ({:.1} %)", end.bonds_broken, end.percent_broken());
    if let Some(tick) = outcome.first_break() {
        broken += &format!(", the first at {:.2} s", tick.seconds());
    }

    let name = outcome.case.name_with_object();
    let mut lines = vec![format!("{name}: {:.2} s, {chunks}, {model}", end.time)];
    if let (Some(vehicle), Some(headline)) = (end.vehicle, outcome.headline()) {
        let damage = vehicle.overall_damage();
        lines.push(format!("  vehicle {headline} (overall damage {damage:.0})"));
    }
    for impact in impacts_in(&outcome.history) {
        lines.extend(impact_lines(&impact, outcome));
    }
    lines.extend([
        broken,
        format!("  pieces  {}, with {:.1} % of the mass loose", end.pieces, 100.0 * end.mass_loose),
        format!("  health  {:.1} % on average", 100.0 * end.mean_health),
    ]);
    lines
}

/// What has become of the active object, in a few words.
pub(super) fn fate_text(outcome: &Outcome) -> String {
    let end = outcome.end();
    if outcome.setup.is_scenery {
        "fixed".to_owned()
    } else if let Some(story) = crash_story(outcome) {
        story
    } else if end.bonds_broken == 0 {
        "whole".to_owned()
    } else {
        let loose = 100.0 * end.mass_loose;
        format!("{:.1} % of its bonds broken, {loose:.1} % of its mass loose", end.percent_broken())
    }
}

/// A line on the impact, and under it what was lost and the figures of a crash test, three to a line.
fn impact_lines(impact: &VehicleImpact, outcome: &Outcome) -> Vec<String> {
    let damage = impact.damage();
    let mut lines = vec![format!(
        "  impact  {:.2} s, {:.0} km/h, {}, {} ({damage:.0})",
        impact.first.seconds(),
        impact.speed,
        location_name(impact.location()),
        outcome.case.configuration.severity_bands.severity_of(damage).name()
    )];
    lines.push(format!("          {}", impact.lost));

    let mut figures = Vec::new();
    for figure in CrashFigure::ALL {
        if let Some(value) = impact.crash_figures().and_then(|figures| figures.get(figure)) {
            figures.push(format!("{} {}", figure.label().to_lowercase(), figure.text(value)));
        }
    }
    lines.extend(figures.chunks(3).map(|three| format!("          {}", three.join(", "))));
    lines
}

/// The differences that fail the run, or the comparison's summary if there are none.
pub(super) fn comparison_text(comparison: &Comparison, tolerance: f64) -> String {
    let failing = Vec::from_iter(comparison.beyond(tolerance));
    if failing.is_empty() {
        return comparison.summary(tolerance);
    }
    let mut text = "Differs from the baseline".to_owned();
    for difference in failing.iter().take(MOST_DIFFERENCES) {
        text += &format!("\n  {difference}");
    }
    if failing.len() > MOST_DIFFERENCES {
        text += &format!("\n  and {} more", failing.len() - MOST_DIFFERENCES);
    }
    text
}

/// Where a vehicle was struck and how badly, as in "Front, Severe; then Rear, Moderate".
pub fn crash_summary(outcome: &Outcome) -> Option<String> {
    outcome.headline().map(|headline| headline.to_string())
}

/// The [`crash_summary`], and what each impact has lost.
pub(super) fn crash_story(outcome: &Outcome) -> Option<String> {
    let summary = crash_summary(outcome)?;
    let bands = outcome.case.configuration.severity_bands;
    let stories = match impacts_in(&outcome.history).as_slice() {
        [] => return Some(summary),
        [only] => vec![only.lost.to_string()],
        several => several.iter().map(|impact| impact.story(&bands)).collect(),
    };
    Some(format!("{summary}. {}", stories.join(" ")))
}
