//! A vehicle's damage by section.

mod cell_plot;
pub(super) mod channel_choice;
pub(super) mod command;
mod handler;
pub(super) mod impacts;
pub(super) mod locations;
pub(super) mod painting;
mod panel;
pub(super) mod pulse;
pub(super) mod reading;

pub(super) use panel::show;
