//! Draws a frame of a run in 3D, with three-d and our own shaders.
//!
//! A [`Picture`] describes one image. A [`Renderer`] draws it, in the window's GL context or in an
//! [`Offscreen`] one. An asset's [`AssetMeshes`] are uploaded once. Each frame then uploads only small
//! tables with the chunks' poses and colours and the bonds' health, which the shaders look up.

mod camera;
mod font;
mod image;
mod legend;
mod mesh;
mod object_picture;
mod offscreen;
mod overlay;
mod picking;
mod picture;
mod props;
mod renderer;
mod seams;
mod section_scale;
mod staging;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use camera::Camera;
pub(crate) use font::INTER_FONT;
pub(crate) use image::Image;
pub(crate) use legend::Legend;
pub(crate) use mesh::AssetMeshes;
pub(crate) use object_picture::ObjectPicture;
pub(crate) use offscreen::Offscreen;
pub(crate) use overlay::{ANCHOR_COLORS, Overlay, piece_color};
pub(crate) use picking::Pick;
pub(crate) use picture::Picture;
pub(crate) use renderer::Renderer;
pub(crate) use section_scale::SectionScale;
pub(crate) use staging::Staging;
