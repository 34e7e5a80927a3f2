//! The output of `fit --json`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{material::MaterialChangeJson, review::ReviewJson};
use crate::{
    figures::MedianAndRange,
    material::RuleSet,
    solver::Review,
    study::{Case, Fitted, SeedSummary},
};

/// The values that a fit has found, and how the asset behaves with them.
#[derive(Serialize, JsonSchema)]
pub struct FitJson<'a> {
    /// The name of the scenario's file, without its extension.
    scenario: &'a str,
    /// The rule set that the values are for.
    #[schemars(extend("enum" = RuleSet::ALL.map(RuleSet::key)))]
    rules: &'static str,
    /// Each material of the asset.
    materials: Vec<MaterialChangeJson<'a>>,
    /// How the reference behaves, or `null` if it has no outcome to compare with.
    reference: Option<SeedSummaryJson>,
    /// How the asset behaves with the old values.
    before: SeedSummaryJson,
    /// How the asset behaves with the new values.
    after: SeedSummaryJson,
    /// True if the asset stands on every seed, and its median loose mass is within 0.1 of the reference's.
    matched: bool,
    /// What could not be matched, in words.
    shortfalls: Vec<&'a str>,
    /// The names of the variants that `--apply` has made the scenario of.
    variants: &'a [String],
    #[serde(flatten)]
    review: ReviewJson<'a>,
}

impl<'a> FitJson<'a> {
    pub fn of(
        case: &'a Case,
        fitted: &'a Fitted,
        variants: &'a [String],
        review: &'a Review,
    ) -> Self {
        let materials = fitted.materials.iter();
        Self {
            scenario: &case.name,
            rules: case.rules().key(),
            materials: materials
                .map(|refit| MaterialChangeJson::of(&refit.old, &refit.new))
                .collect(),
            reference: fitted.reference.map(SeedSummaryJson::of),
            before: SeedSummaryJson::of(fitted.before),
            after: SeedSummaryJson::of(fitted.after),
            matched: fitted.is_matched(),
            shortfalls: fitted
                .shortfalls
                .iter()
                .map(|shortfall| shortfall.finding.cause())
                .collect(),
            variants,
            review: ReviewJson::of(review),
        }
    }
}

/// How an asset behaves over several seeds.
#[derive(Serialize, JsonSchema)]
struct SeedSummaryJson {
    /// The number of seeds that were tried.
    seeds: usize,
    /// The number of seeds on which the asset carries its own weight.
    stood: usize,
    /// How many times as large the load could be before it harms a bond. It is `null` where no load can.
    margin: SpreadJson,
    /// The share of the mass that comes loose, from 0 to 1.
    mass_loose: SpreadJson,
}

impl SeedSummaryJson {
    fn of(SeedSummary { seeds, stood, margin, loose }: SeedSummary) -> Self {
        Self { seeds, stood, margin: SpreadJson::of(margin), mass_loose: SpreadJson::of(loose) }
    }
}

/// One figure over the seeds. An infinite value is `null`.
#[derive(Serialize, JsonSchema)]
struct SpreadJson {
    /// The lowest value on any seed.
    #[schemars(with = "Option<f64>")]
    low: f64,
    /// The median over the seeds.
    #[schemars(with = "Option<f64>")]
    median: f64,
    /// The highest value on any seed.
    #[schemars(with = "Option<f64>")]
    high: f64,
}

impl SpreadJson {
    fn of(MedianAndRange { low, median, high }: MedianAndRange) -> Self {
        Self { low, median, high }
    }
}
