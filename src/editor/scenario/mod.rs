//! Editing the scenario: its asset, parts, forces and expectations.

pub(super) mod anchors;
pub(super) mod asset;
pub(super) mod command;
pub(super) mod fracture;
mod handler;
pub(super) mod inspector;
pub(super) mod lists;
pub(super) mod naming;
mod panel;
mod part_cut;
pub(super) mod parts;
pub(super) mod renamed_parts;
pub(super) mod state;
mod textures;
pub(super) mod tools;

pub(super) use panel::{chooser, show};
