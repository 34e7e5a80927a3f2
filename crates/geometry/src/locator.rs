//! Finds chunks by point or by ray.

use blastlab_runtime::{ChunkId, RayCaster};
use glam::DVec3;
use rapier3d::parry::query;

use super::{Asset, Ray, Solid, box_tree::BoxTree};

/// Finds the chunks of an unmoved asset at a point or along a ray, by their solids.
pub struct Locator<'a> {
    solids: Vec<(ChunkId, &'a Solid)>,
    tree: BoxTree,
}

impl<'a> Locator<'a> {
    pub fn new(asset: &'a Asset) -> Self {
        let solids: Vec<_> = asset
            .support_ids()
            .flat_map(|id| asset.chunk(id).solids.iter().map(move |solid| (id, solid)))
            .collect();
        let boxes = solids.iter().map(|(_, solid)| solid.bounds());
        Self { tree: BoxTree::new(boxes, asset.bounds().size().max_element()), solids }
    }

    pub fn chunk_at(&self, point: DVec3) -> Option<ChunkId> {
        let leaves = self.tree.0.leaves(|node| node.aabb().contains_local_point(point.as_vec3()));
        let mut candidates = leaves.map(|leaf| self.solids[leaf as usize]);
        let (chunk, _) = candidates.find(|(_, solid)| solid.height_of(point) <= 0.0)?;
        Some(chunk)
    }
}

impl RayCaster for Locator<'_> {
    fn first_chunk(
        &self,
        origin: DVec3,
        direction: DVec3,
        is_solid: &dyn Fn(ChunkId) -> bool,
    ) -> Option<ChunkId> {
        // The tree is in single precision, which is enough to find the candidates.
        let coarse_ray = query::Ray::new(origin.as_vec3(), direction.as_vec3());
        let (leaf, _) = self.tree.0.cast_ray(&coarse_ray, f32::MAX, |leaf, _| {
            let (chunk, solid) = self.solids[leaf as usize];
            if !is_solid(chunk) {
                return None;
            }
            let (distance, _) = solid.cast(Ray { origin, direction })?;
            Some(distance as f32)
        })?;
        let (chunk, _) = self.solids[leaf as usize];
        Some(chunk)
    }
}
