//! The shapes that chunks collide with.

use glam::{DVec3, Vec3};
use rapier3d::prelude::SharedShape;

use super::Solid;

/// Colliders are smaller than their chunks by this share of a chunk's width. Chunks that fit
/// exactly would be born touching on every side, and jam.
const CLEARANCE: f64 = 0.01;
/// The clearance is at most this share of a chunk's thickness, or nothing would be left of a thin shard.
const THIN_CLEARANCE: f64 = 0.04;

/// A convex shape, and where its origin is in the asset.
pub type Hull = (SharedShape, Vec3);

pub(super) fn hulls_of(solids: &[Solid], centroid: DVec3, width: f64, thickness: f64) -> Vec<Hull> {
    let mut clearance = CLEARANCE * width;
    if thickness != 0.0 {
        clearance = clearance.min(THIN_CLEARANCE * thickness);
    }

    let hull = |solid: &Solid| {
        // A hull thinner than the clearance upsets the collision code, so it is left out.
        if solid.height_of(solid.bounds().center()) > -2.0 * clearance {
            solid.inset(1.5 * clearance)?;
        }
        let solid = solid.inset(clearance)?;
        let center = solid.bounds().center();
        let mut corners: Vec<Vec3> = Vec::new();
        for corner in solid.corners().map(|corner| (corner - center).as_vec3()) {
            if corners.iter().all(|kept| kept.distance(corner) > clearance as f32) {
                corners.push(corner);
            }
        }
        Some((SharedShape::convex_hull(&corners)?, center.as_vec3()))
    };
    let mut hulls: Vec<Hull> = solids.iter().filter_map(hull).collect();
    // Even a sliver must land on the ground.
    if hulls.is_empty() {
        hulls.push((SharedShape::ball(clearance as f32), centroid.as_vec3()));
    }
    hulls
}

/// A hull's corners in the asset's frame. The ball of a sliver gives those of an octahedron.
pub(super) fn corners_of((shape, origin): &Hull) -> Vec<Vec3> {
    let corners = match shape.as_convex_polyhedron() {
        Some(polyhedron) => polyhedron.points().to_vec(),
        None => {
            let radius = shape.compute_local_aabb().half_extents().x;
            Vec3::AXES.iter().flat_map(|&axis| [axis * radius, -axis * radius]).collect()
        }
    };
    corners.into_iter().map(|corner| corner + *origin).collect()
}
