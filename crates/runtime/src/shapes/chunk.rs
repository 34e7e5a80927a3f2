//! The shape of one chunk.

use std::ops::Range;

use glam::DVec3;

use super::facets::{FacetCrossing, Facets};
use crate::{Bounds, Ray};

/// The shape of one chunk, in the asset's frame. A chunk above the support chunks has an empty one.
#[derive(Clone, Debug)]
pub struct ChunkShape {
    /// Convex solids that stand in for the chunk. They have far fewer facets than a mesh's surface.
    pub(crate) solids: Vec<Facets>,
    /// What a player sees. Only bullets meet it.
    pub(crate) surface: Facets,
    /// The box round both.
    pub(crate) bounds: Bounds,
}

/// A flat region of a chunk's surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePatch {
    /// The centroid of the region.
    pub center: DVec3,
    /// The unit normal, pointing out of the chunk.
    pub normal: DVec3,
    /// In m².
    pub area: f64,
}

impl ChunkShape {
    /// Each of `solids` must be closed and convex. `surface` is what a player sees of the chunk.
    pub fn new(solids: Vec<Facets>, surface: Facets) -> Self {
        let positions = solids.iter().chain([&surface]).flat_map(|facets| &facets.positions);
        Self { bounds: Bounds::around(positions.copied()), solids, surface }
    }

    /// The distance from `point` to the solids, negative inside. `None` if it is `limit` or more.
    pub fn distance_within(&self, point: DVec3, limit: f64) -> Option<f64> {
        let distance = |solid: &Facets| {
            let height =
                solid.planes().map(|plane| plane.height_of(point)).fold(f64::MIN, f64::max);
            // Beyond an edge, the height above the facets' planes is less than the true distance.
            if 0.0 < height && height < limit { solid.distance_to(point) } else { height }
        };
        self.solids.iter().map(distance).reduce(f64::min).filter(|&distance| distance < limit)
    }

    /// The stretches of `ray` that lie inside the chunk, in order. They follow the surface, because
    /// the solids of a mesh's chunk may reach across an opening, and may leave out its small parts.
    pub fn spans_inside(&self, ray: Ray) -> Vec<Range<f64>> {
        // The sphere round the bounds rules most chunks out quickly.
        let to_center = self.bounds.center() - ray.origin;
        let off_the_ray = to_center.reject_from_normalized(ray.direction);
        if off_the_ray.length_squared() > self.bounds.size().length_squared() / 4.0 {
            return Vec::new();
        }

        let mut spans: Vec<Range<f64>> = Vec::new();
        let mut is_inside = false;
        for FacetCrossing { distance, is_entry } in self.surface.crossings(ray) {
            // A ray through an edge meets both of its facets, and so enters or leaves twice.
            if is_entry {
                if !is_inside {
                    spans.push(distance..distance);
                }
            } else if let Some(span) = spans.last_mut() {
                span.end = distance;
            } else if self.bounds.distance_to(ray.origin) == 0.0 {
                spans.push(0.0..distance);
            }
            is_inside = is_entry;
        }
        spans
    }

    /// True if `point` is inside one of the solids, and not merely on it.
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        self.solids.iter().any(|solid| solid.planes().all(|plane| plane.height_of(point) < 0.0))
    }

    /// True only if `point` is further than `distance` from the solids and from all that lies between
    /// them. This is a quick test, which may also return false for a point that is far away.
    pub(crate) fn is_clear_of(&self, point: DVec3, distance: f64) -> bool {
        let [solid] = self.solids.as_slice() else { return false };
        solid.planes().any(|plane| plane.height_of(point) > distance)
    }

    /// The distance along `ray` at which it first enters one of the solids.
    pub(crate) fn entry_of(&self, ray: Ray) -> Option<f64> {
        let entries = self.solids.iter().filter_map(|solid| ray.entry_into(solid.planes()));
        entries.map(|(distance, _)| distance).reduce(f64::min)
    }

    /// Triangles that cover the solids, for the wind to push on. A patch is either wholly exposed or
    /// wholly sheltered, as its centre is.
    pub(crate) fn surface_patches(&self) -> Vec<SurfacePatch> {
        let mut patches = Vec::new();
        for solid in &self.solids {
            for facet in &solid.facets {
                let mut points = solid.points_of(facet);
                let Some(a) = points.next() else { continue };
                for (b, c) in points.clone().zip(points.skip(1)) {
                    let area = (b - a).cross(c - a).length() / 2.0;
                    let center = (a + b + c) / 3.0;
                    patches.push(SurfacePatch { center, normal: facet.plane.normal, area });
                }
            }
        }
        patches
    }
}
