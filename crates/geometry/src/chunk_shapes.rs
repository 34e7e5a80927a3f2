//! Answers the runtime's questions about the shapes of an asset's chunks.

use std::ops::Range;

use blastlab_runtime::{ChunkId, ChunkShapes, RayCaster, SurfacePatch};
use glam::DVec3;

use super::{Asset, Locator, Ray};

/// The rules see each chunk as its convex solids, which have far fewer faces than a mesh's surface.
/// Only a bullet meets the surface itself, so that it strikes what a player sees.
impl ChunkShapes for Asset {
    fn distance_within(&self, chunk: ChunkId, point: DVec3, limit: f64) -> Option<f64> {
        self.chunk(chunk).distance_within(point, limit)
    }

    fn surface_patches(&self, chunk: ChunkId) -> Vec<SurfacePatch> {
        let mut patches = Vec::new();
        for face in self.chunk(chunk).solids.iter().flat_map(|solid| &solid.faces) {
            for (area, center) in face.triangle_areas_and_centroids() {
                patches.push(SurfacePatch { center, normal: face.plane.normal, area });
            }
        }
        patches
    }

    fn chunks_near_ray(&self, origin: DVec3, direction: DVec3) -> Vec<ChunkId> {
        self.chunks_near(Ray { origin, direction }).collect()
    }

    fn spans_inside(&self, chunk: ChunkId, origin: DVec3, direction: DVec3) -> Vec<Range<f64>> {
        self.chunk(chunk).spans_inside(Ray { origin, direction })
    }

    fn ray_caster(&self) -> Box<dyn RayCaster + '_> {
        Box::new(Locator::new(self))
    }
}
