//! What becomes of an asset, over several of its fractures.

use std::ops::ControlFlow;

use super::{seeded, seeds_for};
use crate::{
    document::Action,
    figures::Spread,
    sim::{Recording, SetupError, Stand, Tick},
    study::{Case, Runner, runner::side_by_side},
};

/// A run is over once its forces are, and no more has come loose for this many seconds.
const QUIET_TIME: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Showing {
    pub seeds: usize,
    /// How many of them carry their own weight.
    pub stood: usize,
    pub margin: Spread,
    /// The share of the mass that is loose at the end.
    pub loose: Spread,
}

impl Showing {
    pub(super) fn new(stands: &[Stand], loose: &[f64]) -> Self {
        Self {
            seeds: stands.len(),
            stood: stands.iter().filter(|it| it.holds()).count(),
            margin: Spread::of(stands.iter().map(|it| it.margin)),
            loose: Spread::of(loose.iter().copied()),
        }
    }
}

/// By seed. They count for `share` of the progress that is left.
pub(super) fn loose_masses(
    case: &Case,
    runner: &Runner<'_>,
    share: f64,
) -> Result<Vec<f64>, SetupError> {
    let cases = seeded(case, seeds_for(case));
    let steps = runner.progress.steps(cases.len(), share);
    let loose = |case: &Case| loose_mass(case, runner).inspect(|_| steps.take_one());
    side_by_side(&cases, loose).into_iter().collect()
}

/// It stops early, as rubble takes far longer to settle than to come loose.
fn loose_mass(case: &Case, runner: &Runner<'_>) -> Result<f64, SetupError> {
    let ends = case.scenario.live_forces().map(|force| match &force.action {
        Action::Wind(wind) => force.time + wind.duration,
        _ => force.time,
    });
    let (calm, quiet) = (ends.fold(0.0, f64::max), Tick::nearest(QUIET_TIME).0 as usize);
    let watch = |run: &Recording| {
        let now = run.latest().totals;
        let is_settled = now.time > calm + QUIET_TIME
            && run
                .history
                .iter()
                .rev()
                .nth(quiet)
                .is_some_and(|it| it.mass_loose == now.mass_loose);
        if is_settled || now.mass_loose >= 0.999 {
            ControlFlow::Break(None::<()>)
        } else {
            ControlFlow::Continue(())
        }
    };
    Ok(runner.run(case, watch)?.0.latest().totals.mass_loose)
}
