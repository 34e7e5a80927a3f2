//! The collision shapes of one chunk.

use blastlab_runtime::{Bounds, ChunkId, GameAsset, PieceBody, glam::Vec3};
use godot::{classes::PhysicsServer3D, prelude::*};

use crate::convert::ToEngine;

/// A shard with more hulls than this gets one round them all. Jolt keeps a contact for each pair of
/// hulls, so a heap of thin, curved shards would stall a frame and overflow its buffers.
const MOST_HULLS_OF_A_SHARD: usize = 3;
/// Jolt refuses a hull whose largest triangle has less than 0.5 mm². This is in m², with room to spare.
const LEAST_AREA: f32 = 5e-6;
/// A chunk that has no larger hull gets an octahedron of this radius, in metres.
const SPECK_RADIUS: f32 = 0.003;

/// What a chunk is part of, which decides its shapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChunkRole {
    Fixed,
    /// In a loose piece, with other chunks.
    Loose,
    /// A loose piece by itself.
    Shard,
}

impl ChunkRole {
    pub fn in_piece(piece: &PieceBody) -> Self {
        match (piece.is_fixed, piece.chunks.len()) {
            (true, _) => Self::Fixed,
            (false, 1) => Self::Shard,
            (false, _) => Self::Loose,
        }
    }
}

/// The convex shapes of one chunk, in the model's frame.
pub struct ChunkColliders {
    pub shapes: Vec<Rid>,
    pub bounds: Bounds,
}

impl ChunkColliders {
    pub fn new(asset: &GameAsset, chunk: ChunkId, role: ChunkRole) -> Self {
        let mut hulls = asset.hulls(chunk, role == ChunkRole::Fixed);
        let bounds = Bounds::around(hulls.iter().flatten().map(|corner| corner.as_dvec3()));
        if role == ChunkRole::Shard && hulls.len() > MOST_HULLS_OF_A_SHARD {
            hulls = vec![hulls.concat()];
        }
        hulls.retain(|hull| large_triangle_area(hull) >= LEAST_AREA);
        if hulls.is_empty() && bounds.center().is_finite() {
            let offsets = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            hulls.push(
                offsets.map(|axis| bounds.center().as_vec3() + axis * SPECK_RADIUS).collect(),
            );
        }

        let mut physics = PhysicsServer3D::singleton();
        let mut shapes = Vec::new();
        for hull in hulls {
            let corners: PackedVector3Array =
                hull.iter().map(|corner| corner.as_dvec3().to_engine()).collect();
            let shape = physics.convex_polygon_shape_create();
            physics.shape_set_data(shape, &corners.to_variant());
            shapes.push(shape);
        }
        Self { shapes, bounds }
    }
}

impl Drop for ChunkColliders {
    fn drop(&mut self) {
        let mut physics = PhysicsServer3D::singleton();
        for &shape in &self.shapes {
            physics.free_rid(shape);
        }
    }
}

/// The area of the largest triangle that has the first corner, and the one furthest from that.
fn large_triangle_area(corners: &[Vec3]) -> f32 {
    let Some(&first) = corners.first() else { return 0.0 };
    let sides = corners.iter().map(|&corner| corner - first);
    let longest =
        sides.clone().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    sides.map(|side| side.cross(longest).length() / 2.0).fold(0.0, f32::max)
}
