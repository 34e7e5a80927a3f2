//! A game's logs of vehicle damage: folders of them side by side, and one of them in time.

pub(super) mod command;
mod handler;
mod list;
mod overview;
mod panel;
mod player;
pub(super) mod state;

pub(super) use panel::show;
