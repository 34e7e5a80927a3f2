//! Whether the asset stands.

mod panel;
pub(super) mod state;

pub(super) use panel::show;
