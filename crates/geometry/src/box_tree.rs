//! A bounding volume hierarchy over boxes.

use rapier3d::parry::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy},
};

use super::{Bounds, Ray};

/// Finds, among many boxes, the positions of those that may meet something.
pub(super) struct BoxTree(pub Bvh);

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

    /// The boxes that `ray` passes through beyond `start`, in no set order.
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
