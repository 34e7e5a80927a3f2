//! Batches of runs, their baselines and their reports.

pub(super) mod batch;
pub(super) mod cards;
pub(super) mod command;
pub(super) mod details;
mod handler;
mod outputs;
mod panel;
pub(super) mod set;
pub(super) mod settings;

pub(super) use panel::show;
