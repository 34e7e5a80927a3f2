//! A bounding volume hierarchy over boxes.

use rapier3d::parry::{
    bounding_volume::{Aabb, BoundingVolume},
    partitioning::{Bvh, BvhBuildStrategy},
};

use super::{Bounds, Ray};

/// Finds the boxes, among many, that may meet a box or a ray. Boxes are known by their indices.
#[derive(Debug)]
pub(super) struct BoxTree(pub Bvh);

impl BoxTree {
    /// The tree is in single precision, so each box is grown by a tiny share of `size`, which is the
    /// size of all boxes together.
    pub fn new(boxes: impl Iterator<Item = Bounds>, size: f64) -> Self {
        let boxes = boxes.map(|bounds| aabb(bounds.grown(size * 1e-5)));
        Self(Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate()))
    }

    /// The boxes that touch `bounds`, in rising order.
    pub fn touching(&self, bounds: Bounds) -> Vec<usize> {
        let bounds = aabb(bounds);
        let found = self.0.leaves(|node| node.aabb().intersects(&bounds));
        let mut found: Vec<usize> = found.map(|leaf| leaf as usize).collect();
        found.sort_unstable();
        found
    }

    /// The boxes that `ray` passes through beyond `start`, in no set order.
    pub fn along(&self, ray: Ray, start: f64) -> impl Iterator<Item = usize> {
        let origin = ray.at(start).as_vec3();
        let inverse = ray.direction.as_vec3().recip();
        let found = self.0.leaves(move |node| {
            // The slab test: the ray must enter along all three axes before it leaves along any.
            let low = (node.mins() - origin) * inverse;
            let high = (node.maxs() - origin) * inverse;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element()
        });
        found.map(|leaf| leaf as usize)
    }
}

fn aabb(bounds: Bounds) -> Aabb {
    Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3())
}
