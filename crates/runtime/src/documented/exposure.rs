//! The area that each standing chunk shows to a wind, less what other chunks shelter.

use glam::DVec3;

use crate::{ChunkId, DestructibleAsset, Ray};

/// A patch of a chunk's surface that faces the wind.
#[derive(Clone)]
struct WindwardPatch {
    chunk: ChunkId,
    /// A point just off the patch, so that a ray from there does not meet the patch's own chunk.
    ray_origin: DVec3,
    /// The patch's area as seen from upwind, in m².
    projected_area: f64,
    /// The chunk in whose lee the patch lies.
    shelter: Option<ChunkId>,
}

/// The windward patches of an asset for one direction of the wind.
#[derive(Clone)]
pub(super) struct Exposure {
    /// The unit vector along which the wind blows.
    pub direction: DVec3,
    patches: Vec<WindwardPatch>,
}

impl Exposure {
    pub fn new(asset: &DestructibleAsset, direction: DVec3) -> Self {
        let is_support = |chunk: ChunkId| asset.graph().node(chunk).is_support;
        let mut patches = Vec::new();
        for chunk in asset.graph().support_ids() {
            for patch in asset.shapes().of(chunk).surface_patches() {
                let facing = -patch.normal.dot(direction);
                if facing > 1e-6 {
                    let ray_origin = patch.center + patch.normal * 1e-6;
                    let upwind = Ray { origin: ray_origin, direction: -direction };
                    let shelter = asset.shapes().first_chunk(upwind, is_support);
                    patches.push(WindwardPatch {
                        chunk,
                        ray_origin,
                        projected_area: patch.area * facing,
                        shelter,
                    });
                }
            }
        }
        Self { direction, patches }
    }

    /// The exposed area of each support chunk in m², indexed by `ChunkId`.
    ///
    /// A fallen chunk never stands again, so only patches that have lost their shelter need new rays.
    pub fn areas(
        &mut self,
        asset: &DestructibleAsset,
        is_standing: impl Fn(ChunkId) -> bool,
    ) -> Vec<f64> {
        self.patches.retain(|patch| is_standing(patch.chunk));

        let mut areas = vec![0.0; asset.graph().support_ids().len()];
        for patch in &mut self.patches {
            if patch.shelter.is_some_and(|shelter| !is_standing(shelter)) {
                let upwind = Ray { origin: patch.ray_origin, direction: -self.direction };
                patch.shelter = asset.shapes().first_chunk(upwind, &is_standing);
            }
            if patch.shelter.is_none() {
                areas[patch.chunk.index()] += patch.projected_area;
            }
        }
        areas
    }
}
