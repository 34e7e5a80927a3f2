//! Runs a case again with its materials' values slightly off, to find how far its figures vary by chance.

use std::{slice, sync::Arc};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Comparison, RunRecord, figures::Figures};
use crate::{
    material::Property,
    study::{Case, Runner, runner::parallel_map},
};

/// The largest share by which a value is moved. It is twice an edit that should raise no alarm.
const NUDGE: f64 = 0.002;
/// The first repeats are probes: one with every value at its strong end, and one at its weak end.
const PROBES: u32 = 2;
/// A run is smooth if no figure of its probes is off by more than this many percent.
const SMOOTH_PERCENT: f64 = 1.0;

/// How often a run is repeated at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeats(pub u32);

impl Repeats {
    /// With the run itself, that is eight a side. By chance alone, two such ranges lie apart once
    /// in 6435 times, which leaves room for a vehicle's sixty figures.
    pub const USUAL: Self = Self(7);
    pub const MOST: Self = Self(100);

    /// Adds the repeats that a saved baseline needs. A run that breaks nothing gets none, and a smooth
    /// one only its probes.
    pub fn add_as_needed(self, runs: &mut [(&Case, &mut RunRecord)], runner: &Runner<'_>) {
        let probes = Self(self.0.min(PROBES));
        probes.fill_up(runs, |record| record.figures().has_broken_bonds(), runner, 0.3);
        self.fill_up(runs, is_chaotic, runner, 1.0);
    }

    /// Adds all repeats. This is for runs that differ from their baseline, where each may spare a false alarm.
    pub fn add_all(self, runs: &mut [(&Case, &mut RunRecord)], runner: &Runner<'_>) {
        self.fill_up(runs, |_| true, runner, 1.0);
    }

    /// Brings each record that `needs_repeats` up to this number of repeats.
    fn fill_up(
        self,
        runs: &mut [(&Case, &mut RunRecord)],
        needs_repeats: fn(&RunRecord) -> bool,
        runner: &Runner<'_>,
        progress_share: f64,
    ) {
        struct RepeatJob<'a> {
            position: usize,
            case: &'a Case,
            number: u32,
        }

        let mut jobs = Vec::new();
        for (position, (case, record)) in runs.iter().enumerate() {
            if needs_repeats(record) {
                let numbers = record.repeats.len() as u32..self.0;
                jobs.extend(numbers.map(|number| RepeatJob { position, case, number }));
            }
        }

        let steps = runner.progress.steps(jobs.len(), progress_share);
        let repeats = parallel_map(&jobs, |job| {
            let outcome = runner.outcome(&nudged(job.case, job.number), None);
            steps.take_one();
            // A value at the edge of what the rules allow may be nudged over it, and then gives no repeat.
            Some((job.position, Figures::of(&outcome.ok()?)))
        });
        for (position, figures) in repeats.into_iter().flatten() {
            let (_, record) = &mut runs[position];
            record.repeats.push(figures);
        }
    }
}

/// True if some repeat is too far from the run for it to count as smooth.
fn is_chaotic(record: &RunRecord) -> bool {
    let own = [record.figures()];
    let distance = |repeat| Comparison::of_figures(&own, slice::from_ref(repeat)).largest();
    record.repeats.iter().any(|repeat| distance(repeat) > SMOOTH_PERCENT)
}

/// The case for the repeat with this `number`. The same number always gives the same values.
fn nudged(case: &Case, number: u32) -> Case {
    use Property::{ForceDivider, Health, MinDamageThreshold};

    let mut random = Pcg64::seed_from_u64(number.into());
    let mut nudged = case.clone();
    let library = Arc::make_mut(&mut nudged.library);
    for position in case.scenario.materials_in(&case.library) {
        let material = &mut library.materials[position];
        for &property in Property::ALL {
            let is_stronger_if_larger =
                matches!(property, Health | ForceDivider | MinDamageThreshold);
            let strengthening = if is_stronger_if_larger { NUDGE } else { -NUDGE };
            let share = match number {
                0 => strengthening,
                1 => -strengthening,
                PROBES.. => random.random_range(-NUDGE..NUDGE),
            };
            material.set(property, material.get(property) * (1.0 + share) as f32);
        }
    }
    nudged
}
