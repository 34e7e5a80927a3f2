//! Measures what becomes of an asset over several seeds: whether it stands, and how much comes loose.

use std::ops::ControlFlow;

use blastlab_runtime::{Stand, Tick};

use super::seed_count;
use crate::{
    document::Action,
    figures::MedianAndRange,
    sim::{SceneRecording, SetupError},
    study::{Case, Runner, runner::parallel_map},
};

/// A run is over once its forces have ended, and no more has come loose for this many seconds.
const QUIET_TIME: f64 = 1.5;

/// How an asset behaves over several seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeedSummary {
    /// The number of seeds that were tried.
    pub seeds: usize,
    /// The number of seeds on which the asset carries its own weight.
    pub stood: usize,
    /// See [`Stand::margin`].
    pub margin: MedianAndRange,
    /// The share of the mass that is loose at the end.
    pub loose: MedianAndRange,
}

impl SeedSummary {
    pub(super) fn new(stands: &[Stand], loose: &[f64]) -> Self {
        Self {
            seeds: stands.len(),
            stood: stands.iter().filter(|stand| stand.holds()).count(),
            margin: MedianAndRange::of(stands.iter().map(|stand| stand.margin)),
            loose: MedianAndRange::of(loose.iter().copied()),
        }
    }
}

/// The share of the mass that comes loose on each seed.
pub(super) fn loose_masses(
    case: &Case,
    runner: &Runner<'_>,
    progress_share: f64,
) -> Result<Vec<f64>, SetupError> {
    let cases = case.on_seeds(seed_count(case));
    let steps = runner.progress.steps(cases.len(), progress_share);
    let masses = parallel_map(&cases, |case| {
        let loose = loose_mass(case, runner)?;
        steps.take_one();
        Ok(loose)
    });
    masses.into_iter().collect()
}

/// Stops the run early, because rubble takes far longer to settle than to come loose.
fn loose_mass(case: &Case, runner: &Runner<'_>) -> Result<f64, SetupError> {
    let force_ends = case.scenario.unmuted_forces().map(|force| match &force.action {
        Action::Wind(wind) => force.time + wind.duration,
        _ => force.time,
    });
    let last_force_end = force_ends.fold(0.0, f64::max);
    let quiet_ticks = Tick::nearest(QUIET_TIME).0 as usize;

    let watch = |scene: &SceneRecording| {
        let run = &scene.objects[0];
        let now = run.latest().totals;
        let earlier = run.history.iter().rev().nth(quiet_ticks);
        let is_settled = now.time > last_force_end + QUIET_TIME
            && earlier.is_some_and(|earlier| earlier.mass_loose == now.mass_loose);
        if is_settled || now.mass_loose >= 0.999 {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    Ok(runner.run(case, watch)?.recording.objects[0].latest().totals.mass_loose)
}
