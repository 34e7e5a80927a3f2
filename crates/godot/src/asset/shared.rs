//! What all copies of one asset share: the runtime's data, and the collision shapes.

use std::sync::{Arc, OnceLock};

use blastlab_runtime::{Bounds, ChunkId, GameAsset};

use super::colliders::{ChunkColliders, ChunkRole};

pub struct SharedAsset {
    pub game: Arc<GameAsset>,
    /// In the model's frame.
    pub bounds: Bounds,
    /// Indexed by `ChunkId` and then by `ChunkRole`, and filled when a piece first needs them.
    colliders: Vec<[OnceLock<ChunkColliders>; 3]>,
}

impl SharedAsset {
    pub fn new(game: GameAsset) -> Self {
        let colliders = (0..game.chunk_count()).map(|_| Default::default()).collect();
        Self { bounds: game.bounds(), colliders, game: Arc::new(game) }
    }

    pub fn colliders(&self, chunk: ChunkId, role: ChunkRole) -> &ChunkColliders {
        self.colliders[chunk.index()][role as usize]
            .get_or_init(|| ChunkColliders::new(&self.game, chunk, role))
    }
}
