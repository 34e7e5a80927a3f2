//! Plans the draw calls for an asset's chunks: one for each batch, or for each batch and material set.

use blastlab_geometry::{AlphaMode, MaterialSlot, SurfaceMaterial};
use glam::Vec2;
use three_d::{Blend, Cull, Program, RenderStates, Viewport, WriteMask};

use super::{
    buffers::{ObjectBuffers, TriangleBuffers},
    uniforms::{ALL_MATERIAL_SETS, use_chunks},
};
use crate::render::{ObjectPicture, Overlay, Staging, mesh::BatchKey};

/// The opacity of intact seams between bricks, and between all chunks if the user asks for seams.
const MORTAR_OPACITY: f32 = 0.6;
/// How much chunks differ in brightness, as no two stones or bricks are quite alike.
const STONE_VARIATION: f32 = 0.09;
const BRICK_VARIATION: f32 = 0.22;

pub(super) struct DrawCall<'a> {
    triangles: &'a TriangleBuffers,
    pub material: SurfaceMaterial,
    uv_scale: Vec2,
    /// Limits the call to chunks whose material set has this index. `None` draws the whole batch.
    material_set: Option<usize>,
    /// Whether each chunk's own colour multiplies the material.
    is_tinted: bool,
    /// The opacity of intact bonds' seams, from 0 to 1.
    seam_opacity: f32,
    /// The range over which the chunks differ in brightness, as a share of their colour.
    brightness_variation: f32,
    /// Whether the triangles are cuts.
    is_interior: bool,
    /// Whether these are cuts in an asset with cut-outs, through whose holes they would show.
    is_behind_holes: bool,
}

pub(super) fn draw_calls<'a>(
    picture: &ObjectPicture,
    buffers: &'a ObjectBuffers,
) -> Vec<DrawCall<'a>> {
    let staging = Staging::of(&picture.frame);
    let material_sets = picture.distinct_material_sets();
    let has_holes = picture.asset.looks.iter().any(is_cut_out);
    let varies_brightness = picture.overlay == Overlay::Material && staging.varies_brightness;
    let textured_seam_opacity = if picture.shows_seams { MORTAR_OPACITY } else { 0.0 };

    let mut calls = Vec::new();
    for (key, triangles) in &buffers.vertices.batches {
        let BatchKey { slot, is_a_brick } = *key;
        let source_material = match slot {
            MaterialSlot::Source(index) => picture.asset.looks.get(index as usize),
            _ => None,
        };
        let flat = DrawCall {
            triangles,
            material: SurfaceMaterial::plain(""),
            uv_scale: Vec2::ONE,
            material_set: None,
            is_tinted: true,
            seam_opacity: staging.seam_opacity,
            brightness_variation: if varies_brightness { STONE_VARIATION } else { 0.0 },
            is_interior: slot == MaterialSlot::Interior,
            is_behind_holes: has_holes && slot == MaterialSlot::Interior,
        };

        if picture.overlay != Overlay::Look {
            // An overlay's colours are flat, as in its legend. A cut-out such as a leaf keeps its outline.
            match source_material {
                Some(material) if is_cut_out(material) => {
                    calls.push(DrawCall { material: material.clone(), ..flat })
                }
                _ => calls.push(flat),
            }
        } else if let Some(material) = source_material {
            calls.push(DrawCall {
                material: material.clone(),
                is_tinted: false,
                seam_opacity: textured_seam_opacity,
                ..flat
            });
        } else {
            for (index, set) in material_sets.iter().enumerate() {
                let Some(face) = set.for_slot(slot, is_a_brick) else { continue };
                calls.push(DrawCall {
                    material: face.surface.clone(),
                    uv_scale: face.uv_scale,
                    material_set: Some(index),
                    is_tinted: face.is_tinted,
                    seam_opacity: if is_a_brick { MORTAR_OPACITY } else { textured_seam_opacity },
                    brightness_variation: if is_a_brick { BRICK_VARIATION } else { 0.0 },
                    ..flat
                });
            }
        }
    }
    calls
}

fn is_cut_out(material: &SurfaceMaterial) -> bool {
    matches!(material.alpha, AlphaMode::Mask(_))
}

impl DrawCall<'_> {
    pub fn is_transparent(&self) -> bool {
        self.material.alpha == AlphaMode::Blend
    }

    /// Draws with the solid or the shadow program, which must have been given `self.material` already.
    pub fn draw(&self, program: &Program, buffers: &ObjectBuffers, cull: Cull, viewport: Viewport) {
        // A chunk is closed, so the backs of its faces show only through the holes of a cut-out.
        let shows_backs = self.material.is_double_sided && is_cut_out(&self.material);
        let cull = if shows_backs { Cull::None } else { cull };
        let mut states = RenderStates { cull, ..RenderStates::default() };
        if self.is_transparent() {
            // This blend leaves the picture's own alpha at 1. A GIF would have holes where it is not.
            states.blend = Blend::TRANSPARENCY;
            states.write_mask = WriteMask::COLOR;
        }

        use_chunks(program, buffers);
        program.use_uniform(
            "materialSet",
            self.material_set.map_or(ALL_MATERIAL_SETS, |index| index as f32),
        );
        program.use_uniform(
            "hidesIntactCuts",
            f32::from(self.is_transparent() || self.is_behind_holes),
        );
        program.use_uniform_if_required("uvScale", three_d::Vec2::from(self.uv_scale.to_array()));
        program.use_uniform_if_required("isTinted", f32::from(self.is_tinted));
        program.use_uniform_if_required("brightnessVariation", self.brightness_variation);
        program.use_uniform_if_required("seamOpacity", self.seam_opacity);
        program.use_uniform_if_required("isInterior", f32::from(self.is_interior));
        self.triangles.draw(program, states, viewport);
    }
}
