//! Moving through the run.

pub(super) mod command;
mod handler;
mod panel;
pub(super) mod playback;

pub(super) use panel::show;
