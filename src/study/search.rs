//! Finds the values of a material property at which a scenario's expectations hold.
//!
//! Outcomes need not rise or fall with a value, so there is no single bisection. A grid covers the
//! whole span, and every gap whose two ends do not fail alike is halved until it is narrow. That
//! also finds a thin window between "too weak" and "too strong" that no grid point fell into.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{Case, Evidence, Miss, Span, batch::side_by_side, examine, span::tidy};
use crate::{
    asset::Asset,
    material::{Library, Property},
    progress::Progress,
    sim::{Setup, SetupError, Simulation},
};

const POINTS_PER_DECADE: f64 = 4.0;
const FEWEST_POINTS: usize = 17;
/// A gap is narrow once its ends are within this factor.
const NARROW: f64 = 1.005;
/// A gap that passes at both ends is split until it is within this factor, to look for a hole.
const SOLID: f64 = 1.5;
/// A chaotic outcome has edges without end.
const MOST_SAMPLES: usize = 240;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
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
pub(crate) struct Map {
    pub properties: [Property; 2],
    pub values: [Vec<f32>; 2],
    /// Row by row of the second property.
    pub misses: Vec<Option<Miss>>,
}

/// A case whose materials are about to be varied.
pub(crate) struct Search<'a> {
    case: &'a Case,
    /// The positions of the materials that take the values.
    materials: Vec<usize>,
    /// One for each seed. A value must hold for all.
    assets: Vec<Arc<Asset>>,
    progress: &'a Progress,
}

impl<'a> Search<'a> {
    pub const MOST_SEEDS: u32 = 32;
    pub const MAP_STEPS: usize = 13;

    /// It uses the scenario's seed, and those that follow it.
    pub fn new(
        case: &'a Case,
        materials: Vec<usize>,
        seeds: u32,
        progress: &'a Progress,
    ) -> Result<Self, SetupError> {
        let reseeded = case.scenario.reseeded(seeds.clamp(1, Self::MOST_SEEDS)).into_iter();
        let reseeded: Vec<Case> =
            reseeded.map(|scenario| Case { scenario, ..case.clone() }).collect();
        let assets = side_by_side(&reseeded, |case| case.asset(progress))
            .into_iter()
            .collect::<Result<_, _>>()?;
        Ok(Self { case, materials, assets, progress })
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
        values.extend((from_zero && self.setup(&[(span.property, 0.0)]).is_ok()).then_some(0.0));

        let mut found = Found { span, samples: Vec::new() };
        while !values.is_empty()
            && found.samples.len() < MOST_SAMPLES
            && !self.progress.is_cancelled()
        {
            let changes: Vec<_> =
                values.iter().map(|&value| vec![(span.property, value)]).collect();
            let misses =
                self.try_all(&changes, if found.samples.is_empty() { 0.5 } else { 0.25 })?;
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
        let row = |&y: &f32| values[0].iter().map(move |&x| vec![(first, x), (second, y)]);
        let changes: Vec<_> = values[1].iter().flat_map(row).collect();
        Ok(Map { properties: [first, second], misses: self.try_all(&changes, 1.0)?, values })
    }

    /// They count for `share` of the progress that is left.
    fn try_all(
        &self,
        changes: &[Vec<(Property, f32)>],
        share: f64,
    ) -> Result<Vec<Option<Miss>>, SetupError> {
        let (start, done, count) =
            (f64::from(self.progress.share()), AtomicUsize::new(0), changes.len() as f64);
        let try_one = |changes: &Vec<(Property, f32)>| {
            let setup = self.setup(changes)?;
            let miss = self.assets.iter().find_map(|asset| self.first_miss(asset, &setup));
            self.progress.reach(
                start + (1.0 - start) * share * (done.fetch_add(1, Relaxed) + 1) as f64 / count,
            );
            Ok(miss)
        };
        side_by_side(changes, try_one).into_iter().collect()
    }

    fn setup(&self, changes: &[(Property, f32)]) -> Result<Setup, SetupError> {
        let mut library = Library::clone(&self.case.library);
        for (&index, &(property, value)) in
            self.materials.iter().flat_map(|it| changes.iter().map(move |change| (it, change)))
        {
            library.materials[index].set(property, value);
        }
        Setup::new(&self.case.scenario, &library, &self.case.configuration)
    }

    /// The run stops as soon as anything fails, which spares the long collapses of weak values.
    fn first_miss(&self, asset: &Arc<Asset>, setup: &Setup) -> Option<Miss> {
        let (scenario, bands) = (&self.case.scenario, self.case.configuration.severity_bands);
        let mut open: Vec<_> = scenario.expectations.iter().collect();
        let mut simulation = (!self.progress.is_cancelled())
            .then(|| Simulation::start(asset.clone(), setup.clone()))?;
        let mut history = vec![simulation.totals()];
        while !open.is_empty() && !self.progress.is_cancelled() {
            let evidence = Evidence {
                history: &history,
                scenario,
                setup,
                effects: simulation.effects(),
                bands,
            };
            let mut miss = None;
            open.retain(|it| {
                examine(it, &evidence).inspect(|finding| miss = miss.or(finding.miss)).is_none()
            });
            if miss.is_some() {
                return miss;
            }
            simulation.step();
            history.push(simulation.totals());
        }
        None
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
