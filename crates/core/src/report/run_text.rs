use super::{counted, location_name};
use crate::{
    document::CrashFigure,
    sim::{Source, Tick},
    study::{Comparison, Outcome, impacts_in},
};

/// More differences than this are left to the JSON and the HTML report.
const MOST_DIFFERENCES: usize = 8;

pub fn run_text(outcome: &Outcome) -> String {
    let end = outcome.end();
    let first =
        outcome.first_break().map(Tick::seconds).map(|time| format!(", the first at {time:.2} s"));
    let mut lines = vec![
        format!(
            "{}: {:.2} s, {}, {}",
            outcome.name(),
            end.time,
            counted(outcome.asset.support_chunks().len(), "chunk"),
            if outcome.setup.crumples() {
                "crumpling".to_owned()
            } else {
                format!("{} rules", outcome.case.rules().key())
            }
        ),
        format!(
            "  broken  {} of {} ({:.1} %){}",
            end.bonds_broken,
            counted(end.bonds, "bond"),
            end.percent_broken(),
            first.unwrap_or_default(),
        ),
        format!("  pieces  {}, with {:.1} % of the mass loose", end.pieces, 100.0 * end.mass_loose),
        format!("  health  {:.1} % on average", 100.0 * end.mean_health),
    ];
    lines.extend(outcome.case.scenario.idle_forces().map(|it| format!("  idle    {it}")));
    if outcome.most_moving() > 0 {
        let (most, budget) = (counted(outcome.most_moving(), "piece"), outcome.setup.debris);
        let budget = crate::document::debris_settings::describe(&budget);
        lines.push(format!("  debris  up to {most} moving at once; budget: {budget}"));
    }
    for source in Source::ALL.into_iter().filter(|&source| end.damage.by(source) > 0.0) {
        lines.push(format!(
            "  damage  {:.0} from {}",
            end.damage.by(source),
            source.label().to_lowercase()
        ));
    }
    if let (Some(vehicle), Some(headline)) = (end.vehicle, outcome.headline()) {
        lines
            .push(format!("  vehicle {headline} (overall damage {:.0})", vehicle.overall_damage()));
    }
    for impact in impacts_in(&outcome.history) {
        let (time, place) = (impact.first.seconds(), location_name(impact.location()));
        let (speed, damage) = (impact.speed, impact.damage());
        let severity = outcome.case.configuration.severity_bands.severity_of(damage).name();
        lines.push(format!(
            "  impact  {time:.2} s, {speed:.0} km/h, {place}, {severity} ({damage:.0})"
        ));
        let figure = |it: CrashFigure| {
            Some(format!(
                "{} {}",
                it.label().to_lowercase(),
                it.text(impact.figures.as_ref()?.get(it)?)
            ))
        };
        let figures = Vec::from_iter(CrashFigure::ALL.into_iter().filter_map(figure));
        lines.extend(figures.chunks(3).map(|it| format!("          {}", it.join(", "))));
    }
    if end.solver.ticks_cut_short > 0 {
        let ticks = counted(end.solver.ticks_cut_short as usize, "tick");
        lines.push(format!("  solver  cut short in {ticks}; raise stress_solver_iterations"));
    }
    lines.push(format!("  hash    {:016x}", outcome.latest().hash));
    for (expectation, finding) in &outcome.findings {
        let verdict = if finding.passed() { "pass" } else { "FAIL" };
        lines.push(format!("  {verdict}    {expectation}: {}", finding.observed));
    }
    lines.join("\n")
}

/// The differences that fail it, or else its summary.
pub fn comparison_text(comparison: &Comparison, tolerance: f64) -> String {
    let lines = comparison.beyond(tolerance).take(MOST_DIFFERENCES).map(|it| format!("\n  {it}"));
    let more = comparison.beyond(tolerance).skip(MOST_DIFFERENCES).count();
    match String::from_iter(lines.chain((more > 0).then(|| format!("\n  and {more} more")))) {
        lines if lines.is_empty() => comparison.summary(tolerance),
        lines => format!("Differs from the baseline{lines}"),
    }
}

/// Where a vehicle was struck and how badly, as in "Front, Severe; then Rear, Moderate".
pub fn crash_summary(outcome: &Outcome) -> Option<String> {
    outcome.headline().map(|headline| headline.to_string())
}
