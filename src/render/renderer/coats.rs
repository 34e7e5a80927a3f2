//! Works out the draw calls that show an asset: one for each of its batches, and each finish.

use blastlab_geometry::{Alpha, Look, MaterialSlot};
use glam::Vec2;

use super::buffers::{AssetBuffers, TriangleBuffers};
use crate::render::{Overlay, Picture};

pub(super) struct Call<'a> {
    pub triangles: &'a TriangleBuffers,
    pub look: Look,
    pub uv_scale: Vec2,
    /// It draws only the chunks with this finish, by its number.
    pub finish: Option<usize>,
    /// Whether the chunks' own colours multiply the look.
    pub is_tinted: bool,
    /// How plainly the seams of sound bonds show.
    pub seams: f32,
    /// How far the chunks differ in brightness, as no two stones are quite alike.
    pub variety: f32,
    pub is_a_cut: bool,
    /// Whether the asset has holes, through which the cuts between sound chunks would show.
    pub is_behind_holes: bool,
}

pub(super) fn calls<'a>(picture: &Picture, buffers: &'a AssetBuffers) -> Vec<Call<'a>> {
    const MORTAR: f32 = 0.6;
    let (staging, finishes) = (picture.staging(), picture.distinct_finishes());
    let has_holes = picture.asset.looks.iter().any(|look| matches!(look.alpha, Alpha::Mask(_)));
    let mut calls = Vec::new();
    for &((slot, is_a_brick), ref triangles) in &buffers.batches {
        let own = match slot {
            MaterialSlot::Source(number) => picture.asset.looks.get(number as usize),
            _ => None,
        };
        let flat = Call {
            triangles,
            look: Look::plain(""),
            uv_scale: Vec2::ONE,
            finish: None,
            is_tinted: true,
            seams: staging.seams,
            variety: if picture.overlay == Overlay::Material && staging.is_stone {
                0.09
            } else {
                0.0
            },
            is_a_cut: slot == MaterialSlot::Interior,
            is_behind_holes: has_holes && slot == MaterialSlot::Interior,
        };
        let seams = if picture.shows_seams { MORTAR } else { 0.0 };
        match own {
            // An overlay's colours stay as the legend has them, but a leaf keeps its outline.
            Some(look @ Look { alpha: Alpha::Mask(_), .. }) if picture.overlay != Overlay::Look => {
                calls.push(Call { look: look.clone(), ..flat });
            }
            _ if picture.overlay != Overlay::Look => calls.push(flat),
            Some(look) => calls.push(Call { look: look.clone(), is_tinted: false, seams, ..flat }),
            None => {
                let coats = finishes
                    .iter()
                    .enumerate()
                    .filter_map(|(number, it)| Some((number, it.coat(slot, is_a_brick)?)));
                calls.extend(coats.map(|(number, coat)| Call {
                    look: coat.look.clone(),
                    uv_scale: coat.uv_scale,
                    finish: Some(number),
                    is_tinted: coat.is_tinted,
                    seams: if is_a_brick { MORTAR } else { seams },
                    variety: if is_a_brick { 0.22 } else { 0.0 },
                    ..flat
                }));
            }
        }
    }
    calls
}
