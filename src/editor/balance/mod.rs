//! The page of materials against weapons, with the hits that are wanted of each.

pub(super) mod command;
pub(super) mod counter;
mod handler;
mod panel;
pub(super) mod solutions;
pub(super) mod state;

pub(super) use panel::show;
