//! Questions that are asked of a run, or of many.

mod baseline;
mod batch;
mod crashes;
mod expectations;
mod explanation;
mod impacts;
mod outcome;
mod search;
mod span;
#[cfg(test)]
mod tests;

pub(crate) use baseline::{Baseline, Comparison, Difference, Figure, RunRecord};
pub(crate) use batch::{Case, run_all, tell_apart};
pub(crate) use crashes::Crashes;
pub(crate) use expectations::{Evidence, Finding, Miss, examine};
pub(crate) use explanation::{Subject, explain, fall_text, figure, stand_text};
pub(crate) use impacts::{VehicleImpact, impacts_in};
pub(crate) use outcome::{Outcome, first_break};
pub(crate) use search::{Found, Map, Search};
pub(crate) use span::Span;
