//! A vehicle's damage by section.

pub(super) mod command;
mod handler;
pub(super) mod impacts;
pub(super) mod layers;
pub(super) mod locations;
mod panel;
pub(super) mod reading;
pub(super) mod tables;

pub(super) use panel::show;
