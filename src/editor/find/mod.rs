//! The search for values at which the expectations hold.

pub(super) mod command;
pub(super) mod finder;
mod handler;
mod panel;
pub(super) mod results;

pub(super) use panel::show;
