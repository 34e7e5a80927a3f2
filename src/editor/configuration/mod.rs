//! The project's rules, iterations and severity bands.

pub(super) mod command;
mod handler;
mod panel;

pub(super) use panel::show;
