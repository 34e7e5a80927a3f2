//! The health plots, and the pinned run that they compare with.

pub(super) mod command;
mod handler;
pub(super) mod over_time;
mod panel;
pub(super) mod pinned;
pub(super) mod pinned_table;

pub(super) use panel::show;
