//! The few questions that the rules ask about the shapes of chunks.

use std::ops::Range;

use glam::DVec3;

use crate::ChunkId;

/// The solid shapes of an asset's chunks. All coordinates are in the asset's frame.
pub trait ChunkShapes: Send + Sync {
    /// The distance from `point` to the chunk's surface, negative inside the chunk. `None` if the
    /// distance is `limit` or more, which lets an implementation give up early.
    fn distance_within(&self, chunk: ChunkId, point: DVec3, limit: f64) -> Option<f64>;

    /// Flat patches that cover the chunk's surface, for the wind to push on. A patch is either
    /// wholly exposed or wholly sheltered, as its centre is.
    fn surface_patches(&self, chunk: ChunkId) -> Vec<SurfacePatch>;

    /// The chunks of any level that a ray may pass through, each once. Chunks that it only comes near
    /// may be among them. `direction` has unit length. Every pellet asks this, so it should not
    /// take time for the chunks that are far from the ray.
    fn chunks_near_ray(&self, origin: DVec3, direction: DVec3) -> Vec<ChunkId>;

    /// The stretches of a ray that lie inside the chunk, as distances from `origin`.
    fn spans_inside(&self, chunk: ChunkId, origin: DVec3, direction: DVec3) -> Vec<Range<f64>>;

    /// Prepares for many ray casts against the support chunks.
    fn ray_caster(&self) -> Box<dyn RayCaster + '_>;
}

/// Casts rays against the support chunks of an unbroken asset.
pub trait RayCaster {
    /// The first chunk along the ray for which `is_solid` returns true. `direction` has unit length.
    fn first_chunk(
        &self,
        origin: DVec3,
        direction: DVec3,
        is_solid: &dyn Fn(ChunkId) -> bool,
    ) -> Option<ChunkId>;
}

/// A flat region of a chunk's surface.
#[derive(Clone, Copy, Debug)]
pub struct SurfacePatch {
    /// The centroid of the region.
    pub center: DVec3,
    /// The unit normal, pointing out of the chunk.
    pub normal: DVec3,
    /// In m².
    pub area: f64,
}
