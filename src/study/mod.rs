//! Questions that are asked of a run.

mod expectations;
mod impacts;

pub(crate) use expectations::{Finding, examine};
pub(crate) use impacts::{Impact, impacts_in};
