//! Finds the values of a material property at which a scenario's expectations hold.
//!
//! Outcomes need not rise or fall with a value, so there is no single bisection. A grid covers the
//! whole span, and every gap whose two ends do not fail alike is halved until it is narrow. That
//! also finds a thin window between "too weak" and "too strong" that no grid point fell into.

use blastlab_geometry::Progress;

use super::{Case, Experiment, ExperimentAxis, Miss, Runner, Span, span::tidy};
use crate::{material::Property, sim::SetupError};

const POINTS_PER_DECADE: f64 = 4.0;
const FEWEST_POINTS: usize = 17;
/// A gap is narrow once its ends are within this factor.
const NARROW: f64 = 1.005;
/// A gap that passes at both ends is split until it is within this factor, to look for a hole.
const SOLID: f64 = 1.5;
/// A chaotic outcome has edges without end.
const MOST_SAMPLES: usize = 240;

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub span: Span,
    /// Each value that was tried, in rising order, and how it failed.
    pub samples: Vec<(f32, Option<Miss>)>,
}

impl Found {
    fn passing_runs(&self) -> impl Iterator<Item = &[(f32, Option<Miss>)]> {
        self.samples
            .chunk_by(|a, b| a.1.is_none() == b.1.is_none())
            .filter(|run| run[0].1.is_none())
    }

    /// Whether the value makes no difference to the expectations.
    pub fn always_holds(&self) -> bool {
        self.samples.iter().all(|it| it.1.is_none())
    }

    /// Both ends of each were tried and passed, as did every value tried between them.
    pub fn ranges(&self) -> Vec<[f32; 2]> {
        self.passing_runs().map(|run| [run[0].0, run[run.len() - 1].0]).collect()
    }

    /// For each range, the value that was tried nearest to its middle.
    pub fn choices(&self) -> Vec<f32> {
        let middle = |run: &[(f32, Option<Miss>)]| {
            let log = |value: f32| f64::from(value.max(self.span.low)).ln();
            let wanted = log(run[0].0).midpoint(log(run[run.len() - 1].0));
            run.iter()
                .map(|it| it.0)
                .min_by(|&a, &b| (log(a) - wanted).abs().total_cmp(&(log(b) - wanted).abs()))
        };
        self.passing_runs().filter_map(middle).collect()
    }
}

/// How every pair of values of two properties fared.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub properties: [Property; 2],
    pub values: [Vec<f32>; 2],
    /// Row by row of the second property.
    pub misses: Vec<Option<Miss>>,
}

/// A case whose materials are about to be varied.
pub struct Search<'a> {
    case: &'a Case,
    /// The positions of the materials that take the values.
    materials: Vec<usize>,
    /// A value must hold for all of these.
    seeds: ExperimentAxis,
    runner: Runner<'a>,
}

impl<'a> Search<'a> {
    pub const MOST_SEEDS: u32 = 32;
    pub const MAP_STEPS: usize = 13;

    /// It uses the scenario's seed, and those that follow it.
    pub fn new(case: &'a Case, materials: Vec<usize>, seeds: u32, progress: &'a Progress) -> Self {
        let seeds = ExperimentAxis::Seeds(seeds.clamp(1, Self::MOST_SEEDS));
        Self { case, materials, seeds, runner: Runner::new(progress) }
    }

    fn experiment(&self, axes: &[(Property, &[f32])]) -> Experiment {
        let axis = |&(property, values): &(Property, &[f32])| ExperimentAxis::Property {
            materials: self.materials.clone(),
            property,
            values: values.to_vec(),
        };
        Experiment::of(self.case, &Vec::from_iter(axes.iter().map(axis)))
    }

    /// With `from_zero`, 0 is tried too if the rules allow it.
    pub fn along(&self, span: Span, from_zero: bool) -> Result<Found, SetupError> {
        let decades = (f64::from(span.high) / f64::from(span.low)).log10();
        let mut values = span
            .grid(((decades * POINTS_PER_DECADE) as usize).clamp(FEWEST_POINTS, MOST_SAMPLES / 3));
        let present = self
            .materials
            .iter()
            .map(|&index| self.case.library.materials[index].get(span.property));
        values.extend(present.filter(|value| (span.low..span.high).contains(value)));
        let has_a_minimum =
            |&index: &usize| self.case.library.materials[index].min_damage_threshold > 0.0;
        let from_zero = from_zero
            && !(span.property == Property::MaxDamageThreshold
                && self.materials.iter().any(has_a_minimum));
        let can_be_zero =
            self.experiment(&[(span.property, &[0.0])]).cases().all(|it| it.setup().is_ok());
        values.extend((from_zero && can_be_zero).then_some(0.0));

        let mut found = Found { span, samples: Vec::new() };
        while !values.is_empty()
            && found.samples.len() < MOST_SAMPLES
            && !self.runner.progress.is_cancelled()
        {
            let share = if found.samples.is_empty() { 0.5 } else { 0.25 };
            let experiment = self.experiment(&[(span.property, &values)]);
            let misses = experiment.misses(&self.seeds, &self.runner, share)?;
            found.samples.extend(values.into_iter().zip(misses));
            found.samples.sort_by(|a, b| a.0.total_cmp(&b.0));
            found.samples.dedup_by_key(|it| it.0);
            values = found
                .samples
                .array_windows()
                .filter_map(|&[below, above]| between(below, above))
                .collect();
            if values.is_empty() {
                // So that the value which is offered is well away from the edges.
                let middles = found
                    .ranges()
                    .into_iter()
                    .map(|[low, high]| tidy((f64::from(low) * f64::from(high)).sqrt()));
                values = middles
                    .filter(|&middle| middle > 0.0 && found.samples.iter().all(|it| it.0 != middle))
                    .collect();
            }
        }
        Ok(found)
    }

    pub fn across(&self, spans: [Span; 2]) -> Result<Map, SetupError> {
        let ([first, second], values) =
            (spans.map(|it| it.property), spans.map(|it| it.grid(Self::MAP_STEPS)));
        let experiment = self.experiment(&[(second, &values[1]), (first, &values[0])]);
        let misses = experiment.misses(&self.seeds, &self.runner, 1.0)?;
        Ok(Map { properties: [first, second], misses, values })
    }
}

/// The value to try in a gap, if anything is still to be learnt there.
fn between((low, below): (f32, Option<Miss>), (high, above): (f32, Option<Miss>)) -> Option<f32> {
    let enough = match (below, above) {
        (None, None) => SOLID,
        _ if below == above => return None,
        _ => NARROW,
    };
    let middle = tidy((f64::from(low) * f64::from(high)).sqrt());
    (f64::from(high) > enough * f64::from(low) && low < middle && middle < high).then_some(middle)
}
