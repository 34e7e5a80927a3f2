use glam::DVec3;
use rapier3d::parry::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy},
    query,
};

use super::{Asset, Bounds, ChunkId, Ray, Solid};

/// Finds, among many boxes, the positions of those that may meet something.
pub(super) struct BoxTree(Bvh);

impl BoxTree {
    /// The tree is in single precision, so its boxes get some slack for the `size` of the whole.
    pub fn new(boxes: impl Iterator<Item = Bounds>, size: f64) -> Self {
        let boxes = boxes.map(|bounds| aabb(bounds.grown(size * 1e-5)));
        Self(Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()))
    }

    /// In rising order.
    pub fn touching(&self, bounds: Bounds) -> Vec<usize> {
        let bounds = aabb(bounds);
        let found = self.0.leaves(|node| node.aabb().intersects(&bounds));
        let mut found: Vec<usize> = found.map(|leaf| leaf as usize).collect();
        found.sort_unstable();
        found
    }

    /// Those that `ray` passes through beyond `start`, in no set order.
    pub fn along(&self, ray: Ray, start: f64) -> impl Iterator<Item = usize> {
        let (origin, inverse) = (ray.at(start).as_vec3(), ray.direction.as_vec3().recip());
        let found = self.0.leaves(move |node| {
            let (low, high) = ((node.mins() - origin) * inverse, (node.maxs() - origin) * inverse);
            low.min(high).max_element().max(0.0) <= low.max(high).min_element()
        });
        found.map(|leaf| leaf as usize)
    }
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3())
}

/// Finds the chunks of an unmoved asset at a point or along a ray, by their solids.
pub(crate) struct Locator<'a> {
    solids: Vec<(ChunkId, &'a Solid)>,
    tree: BoxTree,
}

impl<'a> Locator<'a> {
    pub fn new(asset: &'a Asset) -> Self {
        let solids: Vec<_> = asset
            .chunk_ids()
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
