//! Editing materials: the list, the properties and the table.

pub(super) mod changes;
pub(super) mod command;
mod handler;
pub(super) mod import;
mod interior;
mod panel;
pub(super) mod properties;
pub(super) mod response_curve;
pub(super) mod state;
pub(super) mod table;

pub(super) use panel::show;
