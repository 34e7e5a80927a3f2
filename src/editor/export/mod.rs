//! Exporting the asset, and saving the 3D view as a picture or a clip.

pub(super) mod choices;
pub(super) mod command;
pub(super) mod filming;
mod handler;
pub(super) mod review;
