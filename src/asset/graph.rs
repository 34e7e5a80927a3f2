use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{Authored, BondId, Bounds, Chunk, ChunkId};

/// What holds a chunk to another one, or to the world.
#[derive(Clone, Debug)]
pub(crate) struct Bond {
    pub chunk: ChunkId,
    /// `None` for a bond to the world.
    pub other: Option<ChunkId>,
    pub centroid: DVec3,
    /// Points away from `chunk`.
    pub normal: DVec3,
    pub area: f64,
}

impl Bond {
    /// Its two chunks, or its one chunk if it is a bond to the world.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> + use<> {
        std::iter::once(self.chunk).chain(self.other)
    }

    /// The chunk at the far end, seen from `chunk`.
    pub fn across_from(&self, chunk: ChunkId) -> Option<ChunkId> {
        if chunk == self.chunk { self.other } else { Some(self.chunk) }
    }
}

/// A fractured object: chunks, and the bonds between them and to the world.
#[derive(Clone, Debug)]
pub(crate) struct Asset {
    /// Shared by the copies that differ only in their anchors.
    chunks: Arc<[Chunk]>,
    bonds: Vec<Bond>,
    bonds_by_chunk: Vec<Vec<BondId>>,
    /// The same lists, with the chunk across each bond.
    across_by_chunk: Vec<Vec<Option<ChunkId>>>,
    bounds: Bounds,
    authored: Option<Arc<Authored>>,
}

impl Asset {
    pub fn new(chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Self {
        let bounds = Bounds::around(chunks.iter().flat_map(|it| [it.bounds.min, it.bounds.max]));
        Self {
            chunks: chunks.into(),
            bonds: Vec::new(),
            bonds_by_chunk: Vec::new(),
            across_by_chunk: Vec::new(),
            bounds,
            authored: None,
        }
        .with_bonds(bonds)
    }

    /// The same chunks, held by other bonds.
    pub(super) fn with_bonds(&self, bonds: Vec<Bond>) -> Self {
        let mut bonds_by_chunk = vec![Vec::new(); self.chunks.len()];
        let mut across_by_chunk = vec![Vec::new(); self.chunks.len()];
        for (index, bond) in bonds.iter().enumerate() {
            for chunk in bond.chunks() {
                bonds_by_chunk[chunk.index()].push(BondId::at(index));
                across_by_chunk[chunk.index()].push(bond.across_from(chunk));
            }
        }
        Self {
            chunks: self.chunks.clone(),
            bonds,
            bonds_by_chunk,
            across_by_chunk,
            bounds: self.bounds,
            authored: self.authored.clone(),
        }
    }

    pub fn is_anchor(&self, chunk: ChunkId) -> bool {
        self.across_by_chunk[chunk.index()].contains(&None)
    }

    /// A chunk's bonds to the world.
    pub fn anchors_of(&self, chunk: ChunkId) -> impl Iterator<Item = BondId> {
        let ends = self.bonds_of(chunk).iter().zip(&self.across_by_chunk[chunk.index()]);
        ends.filter(|(_, across)| across.is_none()).map(|(&bond, _)| bond)
    }

    /// Its other bonds, each with the chunk at the far end.
    pub fn neighbours_of(&self, chunk: ChunkId) -> impl Iterator<Item = (BondId, ChunkId)> {
        let ends = self.bonds_of(chunk).iter().zip(&self.across_by_chunk[chunk.index()]);
        ends.filter_map(|(&bond, &across)| Some((bond, across?)))
    }

    pub fn anchor_count(&self) -> usize {
        self.bonds.iter().filter(|bond| bond.other.is_none()).count()
    }

    pub fn with_authored(self, authored: Authored) -> Self {
        Self { authored: Some(authored.into()), ..self }
    }

    pub fn authored(&self) -> Option<&Authored> {
        self.authored.as_deref()
    }

    /// Those that bonds join.
    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks[..self.authored().map_or(self.chunks.len(), |it| it.support_chunks)]
    }

    /// With those that come out only when the chunk round them is destroyed.
    pub fn all_chunk_ids(&self) -> impl ExactSizeIterator<Item = ChunkId> + use<> {
        (0..self.chunks.len()).map(ChunkId::at)
    }

    /// Where hits and the engine's solver take a chunk to be.
    pub fn node_center(&self, id: ChunkId) -> DVec3 {
        self.authored().map_or_else(|| self.chunk(id).centroid(), |it| it.nodes[id.index()].center)
    }

    pub fn children_of(&self, id: ChunkId) -> &[ChunkId] {
        self.authored().map_or(&[], |it| &it.nodes[id.index()].children)
    }

    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    pub fn chunk(&self, id: ChunkId) -> &Chunk {
        &self.chunks[id.index()]
    }

    pub fn bond(&self, id: BondId) -> &Bond {
        &self.bonds[id.index()]
    }

    pub fn chunk_ids(&self) -> impl Iterator<Item = ChunkId> + use<> {
        (0..self.chunks().len()).map(ChunkId::at)
    }

    pub fn bond_ids(&self) -> impl Iterator<Item = BondId> + use<> {
        (0..self.bonds.len()).map(BondId::at)
    }

    pub fn bonds_of(&self, chunk: ChunkId) -> &[BondId] {
        &self.bonds_by_chunk[chunk.index()]
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn volume(&self) -> f64 {
        self.chunks().iter().map(Chunk::volume).sum()
    }

    /// The side of a cube with the volume of the average chunk.
    pub fn chunk_width(&self) -> f64 {
        (self.volume() / self.chunks().len() as f64).cbrt()
    }

    /// The centroids of a bond's two chunks. The world's end is the bond's own centroid.
    pub fn span(&self, bond: &Bond) -> [DVec3; 2] {
        let far = bond.other.map_or(bond.centroid, |other| self.node_center(other));
        [self.node_center(bond.chunk), far]
    }

    /// The groups of chunks that are not connected to each other, the largest volume first.
    pub fn pieces(&self) -> Vec<Vec<ChunkId>> {
        let mut groups = UnionFind::<usize>::new(self.chunks.len());
        for bond in &self.bonds {
            groups.union(bond.chunk.index(), bond.other.unwrap_or(bond.chunk).index());
        }
        let mut pieces: BTreeMap<usize, (f64, Vec<ChunkId>)> = BTreeMap::new();
        for (chunk, root) in self.chunk_ids().zip(groups.into_labeling()) {
            let (volume, chunks) = pieces.entry(root).or_default();
            *volume += self.chunk(chunk).volume();
            chunks.push(chunk);
        }
        let mut pieces: Vec<_> = pieces.into_values().collect();
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        pieces.into_iter().map(|(_, chunks)| chunks).collect()
    }

    pub fn piece_count(&self) -> usize {
        self.pieces().len()
    }

    /// The pieces that no anchor holds; or, if there are no anchors at all, all but the largest.
    pub fn floating_pieces(&self) -> Vec<Vec<ChunkId>> {
        let pieces = self.pieces().into_iter().skip(usize::from(self.anchor_count() == 0));
        pieces.filter(|piece| !piece.iter().any(|&chunk| self.is_anchor(chunk))).collect()
    }
}
