//! The keys that every command of the solver has.

use schemars::JsonSchema;
use serde::Serialize;

use crate::solver::Review;

#[derive(Default, Serialize, JsonSchema)]
pub struct ReviewJson<'a> {
    /// The goals of the project that hold today, and would not with the new values, in words.
    breaks: &'a [String],
    /// What else the new values change, such as counts of hits that have no target, in words.
    side_effects: &'a [String],
}

impl<'a> ReviewJson<'a> {
    pub fn of(review: &'a Review) -> Self {
        Self { breaks: &review.broken, side_effects: &review.side_effects }
    }
}
