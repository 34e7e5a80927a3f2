//! The 3D picture of a frame, drawn with three-d.

mod camera;
mod font;
mod image;
mod legend;
mod mesh;
mod offscreen;
mod overlay;
mod picking;
mod picture;
mod props;
mod renderer;
mod staging;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use camera::Camera;
pub(crate) use font::INTER_FONT;
pub(crate) use image::Image;
pub(crate) use legend::Legend;
pub(crate) use mesh::Meshes;
pub(crate) use offscreen::Offscreen;
pub(crate) use overlay::{ANCHOR_COLORS, Overlay, piece_color};
pub(crate) use picking::Pick;
pub(crate) use picture::{Picture, SectionScale};
pub(crate) use renderer::Renderer;
pub(crate) use staging::Staging;
