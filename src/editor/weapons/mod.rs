//! The project's weapons: their buttons, and the window in which they are edited.

pub(super) mod command;
mod handler;
pub(super) mod look;
mod panel;

pub(super) use panel::{show, strength_text};
