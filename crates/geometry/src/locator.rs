use glam::DVec3;
use rapier3d::parry::query;

use super::{Asset, ChunkId, Ray, Solid, box_tree::BoxTree};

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
        (self.tree.0.leaves(|node| node.aabb().contains_local_point(point.as_vec3())))
            .map(|leaf| self.solids[leaf as usize])
            .find_map(|(chunk, solid)| (solid.height_of(point) <= 0.0).then_some(chunk))
    }

    /// The first chunk along `ray` for which `counts` holds.
    pub fn first_along(&self, ray: Ray, counts: impl Fn(ChunkId) -> bool) -> Option<ChunkId> {
        let coarse = query::Ray::new(ray.origin.as_vec3(), ray.direction.as_vec3());
        let (leaf, _) = self.tree.0.cast_ray(&coarse, f32::MAX, |leaf, _| {
            let (chunk, solid) = self.solids[leaf as usize];
            let (distance, _) = counts(chunk).then(|| solid.cast(ray))??;
            Some(distance as f32)
        })?;
        Some(self.solids[leaf as usize].0)
    }
}
