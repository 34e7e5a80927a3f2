//! Finds the values of a material property at which a scenario's expectations hold.
//!
//! Outcomes need not rise or fall with a value, so there is no single bisection. A grid covers the
//! whole span, and every gap whose two ends do not fail alike is halved until it is narrow. That
//! also finds a thin window between "too weak" and "too strong" that no grid point fell into.

use super::{SearchSpan, span::to_four_figures};
use crate::{
    material::Property,
    sim::SetupError,
    study::{Case, Experiment, ExperimentAxis, Miss, Runner},
};

const GRID_POINTS_PER_DECADE: f64 = 4.0;
const FEWEST_GRID_POINTS: usize = 17;
/// A gap whose ends have different results is split until they are within this factor.
const EDGE_RESOLUTION: f64 = 1.005;
/// A gap that passes at both ends is split until they are within this factor, to look for a hole.
const HOLE_RESOLUTION: f64 = 1.5;
/// The search stops after this many values, because a chaotic outcome has edges without end.
const MOST_SAMPLES: usize = 240;

/// A value that was tried, and the way in which it failed, or `None` if it passed.
type SearchSample = (f32, Option<Miss>);

/// The result of a search along one property.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchResult {
    pub span: SearchSpan,
    /// A value has passed only if it held on this many seeds.
    pub seeds: u32,
    /// In rising order of value.
    pub samples: Vec<SearchSample>,
    /// The value that the solver has chosen, which has held on further seeds too.
    pub offered: Option<f32>,
}

impl SearchResult {
    /// The values of each unbroken sequence of samples that passed. No sequence is empty.
    fn passing_sequences(&self) -> impl Iterator<Item = Vec<f32>> {
        let sequences = self.samples.split(|(_, miss)| miss.is_some());
        sequences
            .filter(|sequence| !sequence.is_empty())
            .map(|sequence| sequence.iter().map(|&(value, _)| value).collect())
    }

    /// True if the property makes no difference to the expectations.
    pub fn always_holds(&self) -> bool {
        self.samples.iter().all(|(_, miss)| miss.is_none())
    }

    /// The lowest value that was tried. It is 0, and below the span, if the search started from zero.
    pub fn lowest_tried(&self) -> f32 {
        self.samples.first().map_or(self.span.low, |&(value, _)| value)
    }

    /// The ranges in which the expectations hold. Both ends of each were tried and passed, as did
    /// every value tried between them.
    pub fn ranges(&self) -> Vec<[f32; 2]> {
        self.passing_sequences().map(|values| [values[0], values[values.len() - 1]]).collect()
    }

    /// Every value that passed, the furthest from the edges of its range first.
    pub(super) fn safest_values(&self) -> Vec<f32> {
        let log = |value: f32| f64::from(value.max(self.span.low)).ln();
        let mut by_room = Vec::new();
        for values in self.passing_sequences() {
            let (low, high) = (log(values[0]), log(values[values.len() - 1]));
            by_room.extend(
                values.iter().map(|&value| ((log(value) - low).min(high - log(value)), value)),
            );
        }
        by_room.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        by_room.into_iter().map(|(_, value)| value).collect()
    }

    /// For each range, the value that is offered, or else the tried one that is nearest to its middle on a
    /// logarithmic scale.
    pub fn suggested_values(&self) -> Vec<f32> {
        let log = |value: f32| f64::from(value.max(self.span.low)).ln();
        let nearest_to_middle = |values: Vec<f32>| {
            if self.offered.is_some_and(|offered| values.contains(&offered)) {
                return self.offered;
            }
            let middle = log(values[0]).midpoint(log(values[values.len() - 1]));
            let distance = |value: f32| (log(value) - middle).abs();
            values.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        };
        self.passing_sequences().filter_map(nearest_to_middle).collect()
    }

    /// The middles of the gaps that are still too wide. Once there are none, the middle of each
    /// range, so that the suggested value is well away from the edges.
    fn next_values(&self) -> Vec<f32> {
        let gaps = self.samples.array_windows();
        let mut values = Vec::from_iter(gaps.filter_map(|&[below, above]| split_gap(below, above)));
        if values.is_empty() {
            for [low, high] in self.ranges() {
                let middle = geometric_mean(low, high);
                if middle > 0.0 && self.samples.iter().all(|&(tried, _)| tried != middle) {
                    values.push(middle);
                }
            }
        }
        values
    }
}

/// The result of every pair of values of two properties.
#[derive(Clone, Debug, PartialEq)]
pub struct PassMap {
    pub properties: [Property; 2],
    /// The values that were tried for each property.
    pub values: [Vec<f32>; 2],
    /// One row per value of the second property, with one entry per value of the first. `None` is a pass.
    pub misses: Vec<Option<Miss>>,
}

/// Varies properties of a case's materials.
pub struct PropertySearch<'a> {
    case: &'a Case,
    /// The library positions of the materials that take the values.
    materials: Vec<usize>,
    /// A value must hold on this many consecutive seeds, starting with the scenario's.
    seeds: u32,
    runner: &'a Runner<'a>,
}

impl<'a> PropertySearch<'a> {
    /// The number of values that a map tries for each property.
    pub const MAP_STEPS: usize = 13;

    pub fn new(case: &'a Case, materials: Vec<usize>, seeds: u32, runner: &'a Runner<'a>) -> Self {
        let seeds = seeds.clamp(1, Experiment::MOST_SEEDS);
        Self { case, materials, seeds, runner }
    }

    /// Searches one property. With `from_zero`, 0 is tried too if the rules allow it.
    pub fn search_one(
        &self,
        span: SearchSpan,
        from_zero: bool,
    ) -> Result<SearchResult, SetupError> {
        let mut values = self.first_values(span, from_zero);
        let mut found =
            SearchResult { span, seeds: self.seeds, samples: Vec::new(), offered: None };
        while !values.is_empty()
            && found.samples.len() < MOST_SAMPLES
            && !self.runner.progress.is_cancelled()
        {
            let progress_share = if found.samples.is_empty() { 0.5 } else { 0.25 };
            let experiment = Experiment::of(self.case, &[self.axis(span.property, &values)]);
            let misses = experiment.first_misses(self.seeds, self.runner, progress_share)?;

            found.samples.extend(values.into_iter().zip(misses));
            found.samples.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            found.samples.dedup_by_key(|&mut (value, _)| value);
            values = found.next_values();
        }
        Ok(found)
    }

    /// Tries a coarse grid of two properties.
    pub fn map_two(&self, [columns, rows]: [SearchSpan; 2]) -> Result<PassMap, SetupError> {
        let column_values = columns.grid(Self::MAP_STEPS);
        let row_values = rows.grid(Self::MAP_STEPS);
        let axes =
            [self.axis(rows.property, &row_values), self.axis(columns.property, &column_values)];
        let misses = Experiment::of(self.case, &axes).first_misses(self.seeds, self.runner, 1.0)?;
        Ok(PassMap {
            properties: [columns.property, rows.property],
            values: [column_values, row_values],
            misses,
        })
    }

    fn axis(&self, property: Property, values: &[f32]) -> ExperimentAxis {
        ExperimentAxis::Property {
            materials: self.materials.clone(),
            property,
            values: values.to_vec(),
        }
    }

    /// A grid over the span, the values that the materials have now, and 0 if that is wanted and allowed.
    fn first_values(&self, span: SearchSpan, from_zero: bool) -> Vec<f32> {
        let decades = (f64::from(span.high) / f64::from(span.low)).log10();
        let points = (decades * GRID_POINTS_PER_DECADE) as usize;
        let mut values = span.grid(points.clamp(FEWEST_GRID_POINTS, MOST_SAMPLES / 3));

        for &position in &self.materials {
            let current = self.case.library.materials[position].get(span.property);
            if (span.low..span.high).contains(&current) {
                values.push(current);
            }
        }
        if from_zero && self.allows_zero(span.property) {
            values.push(0.0);
        }
        values
    }

    fn allows_zero(&self, property: Property) -> bool {
        let has_a_minimum =
            |&position: &usize| self.case.library.materials[position].min_damage_threshold > 0.0;
        if property == Property::MaxDamageThreshold && self.materials.iter().any(has_a_minimum) {
            return false;
        }
        let at_zero = Experiment::of(self.case, &[self.axis(property, &[0.0])]);
        at_zero.cases().all(|case| case.setup().is_ok())
    }
}

/// The value to try between two neighbouring samples, if anything is still to be learnt there.
fn split_gap((low, low_miss): SearchSample, (high, high_miss): SearchSample) -> Option<f32> {
    let resolution = match (low_miss, high_miss) {
        (None, None) => HOLE_RESOLUTION,
        _ if low_miss == high_miss => return None,
        _ => EDGE_RESOLUTION,
    };
    let middle = geometric_mean(low, high);
    let is_wide = f64::from(high) > resolution * f64::from(low);
    if is_wide && low < middle && middle < high { Some(middle) } else { None }
}

fn geometric_mean(low: f32, high: f32) -> f32 {
    to_four_figures((f64::from(low) * f64::from(high)).sqrt())
}
