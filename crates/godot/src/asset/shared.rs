//! What all copies of one asset share: the runtime's data, and the collision shapes.

use std::sync::{Arc, OnceLock};

use blastlab_runtime::{Bounds, ChunkId, GameAsset};
use godot::{classes::PhysicsServer3D, prelude::*};

use crate::convert::ToEngine;

pub struct SharedAsset {
    pub game: Arc<GameAsset>,
    /// In the model's frame.
    pub bounds: Bounds,
    /// Both are indexed by `ChunkId`, and filled when a piece first needs the chunk.
    fixed_colliders: Vec<OnceLock<ChunkColliders>>,
    loose_colliders: Vec<OnceLock<ChunkColliders>>,
}

/// The convex shapes of one chunk, in the model's frame.
pub struct ChunkColliders {
    pub shapes: Vec<Rid>,
    pub bounds: Bounds,
}

impl SharedAsset {
    pub fn new(game: GameAsset) -> Self {
        let unfilled = || (0..game.chunk_count()).map(|_| OnceLock::new()).collect();
        Self {
            bounds: game.bounds(),
            fixed_colliders: unfilled(),
            loose_colliders: unfilled(),
            game: Arc::new(game),
        }
    }

    pub fn colliders(&self, chunk: ChunkId, is_fixed: bool) -> &ChunkColliders {
        let colliders = if is_fixed { &self.fixed_colliders } else { &self.loose_colliders };
        colliders[chunk.index()].get_or_init(|| {
            let hulls = self.game.hulls(chunk, is_fixed);
            let mut physics = PhysicsServer3D::singleton();
            let mut shapes = Vec::new();
            for hull in &hulls {
                let corners: PackedVector3Array =
                    hull.iter().map(|corner| corner.as_dvec3().to_engine()).collect();
                let shape = physics.convex_polygon_shape_create();
                physics.shape_set_data(shape, &corners.to_variant());
                shapes.push(shape);
            }
            let bounds = Bounds::around(hulls.iter().flatten().map(|corner| corner.as_dvec3()));
            ChunkColliders { shapes, bounds }
        })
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
