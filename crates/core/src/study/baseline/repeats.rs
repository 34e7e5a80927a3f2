//! Runs a case again with its materials a hair off, to find how far its figures vary by themselves.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Comparison, Figures, RunRecord};
use crate::{
    material::Property,
    study::{Case, Runner, runner::side_by_side},
};

/// The share by which each value is moved at most. It is twice an edit that should raise no alarm.
const NUDGE: f64 = 0.002;
/// The first repeats, with every value at the strong end and at the weak end.
const PROBES: u32 = 2;
/// A run is smooth if no figure of its probes is off by more than this many percent.
const SMOOTH: f64 = 1.0;

/// How often a run is repeated at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeats(pub u32);

impl Repeats {
    /// With the run itself, that is eight a side. By chance alone, two such ranges lie apart once
    /// in 6435 times, which leaves room for a vehicle's sixty figures.
    pub const USUAL: Self = Self(7);
    pub const MOST: Self = Self(100);

    /// For a baseline. A run that breaks nothing gets none, and a smooth one only its probes.
    pub fn as_needed(self, runs: &mut [(&Case, &mut RunRecord)], runner: &Runner<'_>) {
        Self(self.0.min(PROBES)).add(runs, |it| it.figures.has_broken_bonds(), runner, 0.3);
        self.add(runs, is_rough, runner, 1.0);
    }

    /// For runs that differ from their baseline, where each may spare a false alarm.
    pub fn in_full(self, runs: &mut [(&Case, &mut RunRecord)], runner: &Runner<'_>) {
        self.add(runs, |_| true, runner, 1.0);
    }

    /// To the records that `picks`. They count for `share` of the progress that is left.
    fn add(
        self,
        runs: &mut [(&Case, &mut RunRecord)],
        picks: fn(&RunRecord) -> bool,
        runner: &Runner<'_>,
        share: f64,
    ) {
        let mut wanted = Vec::new();
        for (index, (case, record)) in runs.iter().enumerate().filter(|(_, it)| picks(it.1)) {
            wanted.extend((record.repeats.len() as u32..self.0).map(|it| (index, *case, it)));
        }
        let steps = runner.progress.steps(wanted.len(), share);
        // Values at the edge of what the rules allow may be nudged over it, and give no repeat.
        let repeat = |&(index, case, number): &(usize, &Case, u32)| {
            let outcome = runner.outcome(&nudged(case, number), None);
            steps.take_one();
            Some((index, Figures::of(&outcome.ok()?)))
        };
        for (index, figures) in side_by_side(&wanted, repeat).into_iter().flatten() {
            runs[index].1.repeats.push(figures);
        }
    }
}

fn is_rough(record: &RunRecord) -> bool {
    let alone = |figures: &Figures| RunRecord {
        figures: figures.clone(),
        repeats: Vec::new(),
        inputs: None,
        ..record.clone()
    };
    let own = alone(&record.figures);
    record.repeats.iter().any(|it| Comparison::of(&own, &alone(it)).largest() > SMOOTH)
}

/// The same `number` gives the same values.
fn nudged(case: &Case, number: u32) -> Case {
    let (mut nudged, mut random) = (case.clone(), Pcg64::seed_from_u64(number.into()));
    let library = Arc::make_mut(&mut nudged.library);
    for position in case.scenario.materials_in(&case.library) {
        let material = &mut library.materials[position];
        for &property in Property::ALL {
            use Property::{ForceDivider, Health, MinDamageThreshold};
            let strengthens = matches!(property, Health | ForceDivider | MinDamageThreshold);
            let share = match number {
                PROBES.. => random.random_range(-NUDGE..NUDGE),
                _ if strengthens == (number == 0) => NUDGE,
                _ => -NUDGE,
            };
            material.set(property, material.get(property) * (1.0 + share) as f32);
        }
    }
    nudged
}
