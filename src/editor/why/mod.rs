//! The history of a bond, a chunk or a hit.

mod panel;
pub(super) mod state;

pub(super) use panel::{material_of, show, tally_text};
