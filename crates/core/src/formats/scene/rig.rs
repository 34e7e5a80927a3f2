//! The joints that move the chunks of a merged mesh.

use std::collections::BTreeSet;

use blastlab_geometry::Polygon;
use blastlab_runtime::ChunkId;

use super::ExportScene;

/// A joint for each of `chunks`, and after those a joint for each of `seams`. Both lists are sorted.
pub(crate) struct Rig {
    pub chunks: Vec<ChunkId>,
    /// A chunk and a neighbour. The joint holds the chunk's cuts against that neighbour, so that
    /// they can be hidden while the two are bonded. See [`ExportScene::shows_too_early`].
    pub seams: Vec<[ChunkId; 2]>,
}

impl Rig {
    /// `chunks` must be sorted.
    pub fn new(scene: &ExportScene<'_>, chunks: Vec<ChunkId>) -> Self {
        let mut seams = BTreeSet::new();
        for &id in &chunks {
            let polygons = &scene.asset.chunk(id).surface.polygons;
            seams.extend(polygons.iter().filter_map(|polygon| seam_of(scene, id, polygon)));
        }
        Self { chunks, seams: Vec::from_iter(seams) }
    }

    pub fn joint_count(&self) -> usize {
        self.chunks.len() + self.seams.len()
    }

    pub fn joint_of_chunk(&self, id: ChunkId) -> usize {
        self.chunks.partition_point(|&other| other < id)
    }

    /// The joint that holds one of the polygons of the chunk `id`.
    pub fn joint_of(&self, scene: &ExportScene<'_>, id: ChunkId, polygon: &Polygon) -> usize {
        match seam_of(scene, id, polygon) {
            Some(seam) => self.chunks.len() + self.seams.partition_point(|&other| other < seam),
            None => self.joint_of_chunk(id),
        }
    }
}

/// Only support chunks have seams. A smaller chunk is not drawn until it is loose.
fn seam_of(scene: &ExportScene<'_>, id: ChunkId, polygon: &Polygon) -> Option<[ChunkId; 2]> {
    let chunk = scene.asset.chunk(id);
    let neighbour = polygon.neighbour?;
    (chunk.is_support && scene.shows_too_early(chunk, polygon)).then_some([id, neighbour])
}
