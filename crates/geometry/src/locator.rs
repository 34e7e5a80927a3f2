//! Finds chunks by point.

use blastlab_runtime::ChunkId;
use glam::DVec3;

use super::{Asset, Solid, box_tree::BoxTree};

/// Finds the chunks of an unmoved asset at a point, by their solids.
pub struct Locator<'a> {
    solids: Vec<(ChunkId, &'a Solid)>,
    tree: BoxTree,
}

impl<'a> Locator<'a> {
    pub fn new(asset: &'a Asset) -> Self {
        let solids: Vec<_> = asset
            .support_ids()
            .flat_map(|id| asset.chunk(id).solids.iter().map(move |solid| (id, solid)))
            .collect();
        let boxes = solids.iter().map(|(_, solid)| solid.bounds());
        Self { tree: BoxTree::new(boxes, asset.bounds().size().max_element()), solids }
    }

    pub fn chunk_at(&self, point: DVec3) -> Option<ChunkId> {
        let leaves = self.tree.0.leaves(|node| node.aabb().contains_local_point(point.as_vec3()));
        let mut candidates = leaves.map(|leaf| self.solids[leaf as usize]);
        let (chunk, _) = candidates.find(|(_, solid)| solid.height_of(point) <= 0.0)?;
        Some(chunk)
    }
}
