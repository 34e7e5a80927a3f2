//! Whether the asset stands, and what would make it.

mod handler;
mod panel;
pub(super) mod state;

pub(super) use panel::show;
