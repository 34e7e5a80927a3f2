//! Questions that are asked of a run.

mod expectations;

pub(crate) use expectations::{Finding, examine};
