//! The shapes that chunks collide with.

use glam::Vec3;
use rapier3d::prelude::ColliderBuilder;

use super::FRICTION;
use crate::asset::{Chunk, Solid};

/// Colliders are smaller than their chunks by this share of a chunk's width. Chunks that fit
/// exactly would be born touching on every side, and jam.
const CLEARANCE: f64 = 0.01;

/// The colliders weigh nothing: a body's mass comes from its chunks at their true size.
pub(super) fn colliders_of(chunk: &Chunk) -> Vec<ColliderBuilder> {
    let clearance = CLEARANCE * chunk.width();
    let hull = |solid: &Solid| {
        // A hull thinner than the clearance is more trouble to the collision code than use.
        solid.inset(1.5 * clearance)?;
        let solid = solid.inset(clearance)?;
        let center = solid.bounds().center();
        let mut corners: Vec<Vec3> = Vec::new();
        for corner in solid.corners().map(|corner| (corner - center).as_vec3()) {
            if corners.iter().all(|kept| kept.distance(corner) > clearance as f32) {
                corners.push(corner);
            }
        }
        Some(ColliderBuilder::convex_hull(&corners)?.translation(center.as_vec3()))
    };
    let mut shapes: Vec<ColliderBuilder> = chunk.solids.iter().filter_map(hull).collect();
    if shapes.is_empty() {
        shapes
            .push(ColliderBuilder::ball(clearance as f32).translation(chunk.centroid().as_vec3()));
    }
    shapes.into_iter().map(|shape| shape.density(0.0).friction(FRICTION)).collect()
}
