//! The 3D picture of a frame, drawn with three-d.

mod camera;
mod mesh;
mod overlay;
mod picking;
mod props;
mod renderer;
mod table;

pub(crate) use camera::Camera;
pub(crate) use mesh::Meshes;
pub(crate) use overlay::{Overlay, piece_color};
pub(crate) use picking::{Pick, pick};
pub(crate) use renderer::{Picture, Renderer};
