//! What an engine's asset has besides its support chunks and bonds.

use glam::DVec3;

use super::ChunkId;

/// A chunk as the engine's rules see it. Authored figures are rough, but they are what it uses.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub center: DVec3,
    pub volume: f64,
    /// What it falls into when its own health is used up.
    pub children: Vec<ChunkId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Authored {
    /// How many chunks bonds join. The rest lie inside those.
    pub support_chunks: usize,
    /// By chunk.
    pub nodes: Vec<Node>,
    /// How many chunks the file has at each depth, from the roots down.
    pub depths: Vec<usize>,
    /// For each chunk that is flagged static, the chunks that it is made of.
    pub pinned: Vec<Vec<ChunkId>>,
    /// What a material's Health is multiplied by.
    pub base_bond_health: f64,
    pub base_chunk_health: f64,
}
