//! The output of `tune --json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::review::ReviewJson;
use crate::{
    material::Property,
    solver::{PassMap, Review, SearchResult},
};

/// The keys depend on whether `--vary` is given once or twice.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum TuneJson<'a> {
    /// The search along one property.
    Search {
        /// The property that was varied, as in `health`.
        property: &'static str,
        /// The lowest and the highest value that was tried.
        searched: [f32; 2],
        /// The ranges in which the expectations hold, each as its lowest and its highest value.
        ranges: Vec<[f32; 2]>,
        /// For each range, a value near its middle that was tried and passed.
        suggested: Vec<f32>,
        /// The one of `suggested` to take, which has held on further seeds too. It is `null` if no
        /// value has, and if the property makes no difference.
        offered: Option<f32>,
        /// Every value that was tried, in rising order.
        samples: Vec<SampleJson>,
        #[serde(flatten)]
        review: ReviewJson<'a>,
    },
    /// The map of two properties.
    Map {
        /// The two properties that were varied.
        properties: [&'static str; 2],
        /// The values that were tried for each of the two properties, in rising order.
        values: [Vec<f32>; 2],
        /// Whether the expectations hold. There is a row for each value of the second property, with an
        /// entry for each value of the first.
        passed: Vec<Vec<bool>>,
    },
}

#[derive(Serialize, JsonSchema)]
pub struct SampleJson {
    /// The property's value.
    value: f32,
    /// True if every expectation holds at this value, on every seed.
    passed: bool,
}

impl<'a> TuneJson<'a> {
    pub fn of_search(found: &SearchResult, review: &'a Review) -> Self {
        let samples = found.samples.iter();
        Self::Search {
            property: found.span.property.key(),
            searched: [found.lowest_tried(), found.span.high],
            ranges: found.ranges(),
            suggested: found.suggested_values(),
            offered: found.offered,
            review: ReviewJson::of(review),
            samples: samples
                .map(|&(value, miss)| SampleJson { value, passed: miss.is_none() })
                .collect(),
        }
    }

    pub fn of_map(map: &PassMap) -> Self {
        let [column_values, _] = &map.values;
        let rows = map.misses.chunks(column_values.len());
        Self::Map {
            properties: map.properties.map(Property::key),
            values: map.values.clone(),
            passed: rows.map(|row| row.iter().map(Option::is_none).collect()).collect(),
        }
    }
}
