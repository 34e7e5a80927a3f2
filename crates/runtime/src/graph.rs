//! An asset's tree of chunks and the bonds between them, without any geometry to draw.

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use crate::{BondId, Bounds, ChunkId, MassProperties, PartId};

/// What holds a chunk to another chunk, or to the world. A bond to the world is an *anchor*.
#[derive(Clone, Debug)]
pub struct Bond {
    /// The chunk at the near end.
    pub chunk: ChunkId,
    /// The chunk at the far end, or `None` for an anchor.
    pub other: Option<ChunkId>,
    /// The centre of the face that the two ends share.
    pub centroid: DVec3,
    /// The unit normal of that face, pointing away from `chunk`.
    pub normal: DVec3,
    /// The area of that face, in m².
    pub area: f64,
}

impl Bond {
    /// The bond's two chunks, or an anchor's one.
    #[inline]
    pub fn chunks(&self) -> impl Iterator<Item = ChunkId> + use<> {
        std::iter::once(self.chunk).chain(self.other)
    }

    /// The chunk at the opposite end from `chunk`, or `None` if that end is the world.
    #[inline]
    pub fn across_from(&self, chunk: ChunkId) -> Option<ChunkId> {
        if chunk == self.chunk { self.other } else { Some(self.chunk) }
    }
}

/// What the rules need to know about one chunk.
#[derive(Clone, Debug)]
pub struct ChunkNode {
    /// The part that gives the chunk its material and density.
    pub part: PartId,
    /// The larger chunk that this one is a piece of.
    pub parent: Option<ChunkId>,
    /// True if bonds join this chunk. Every path from a root to a leaf has one support chunk.
    pub is_support: bool,
    /// True if the chunk's anchors, and its bonds to other unbreakable chunks, take no damage.
    pub is_unbreakable: bool,
    /// The point at which hits take the chunk to be. This is the centre of mass, unless an engine's
    /// asset states another.
    pub center: DVec3,
    /// The mass properties at a density of 1.
    pub unit_mass: MassProperties,
    /// The area of the whole surface, cut faces included, in m².
    pub surface_area: f64,
}

impl ChunkNode {
    /// In m³.
    #[inline]
    pub fn volume(&self) -> f64 {
        self.unit_mass.mass
    }

    /// The side of a cube with the same volume.
    pub fn width(&self) -> f64 {
        libm::cbrt(self.volume())
    }

    /// The centre of mass.
    #[inline]
    pub fn centroid(&self) -> DVec3 {
        self.unit_mass.center
    }
}

/// A tree of chunks, and the bonds that join its support chunks to each other and to the world.
#[derive(Clone, Debug)]
pub struct BondGraph {
    /// Indexed by `ChunkId`. Graphs that differ only in their bonds share this list and the next two.
    nodes: Arc<[ChunkNode]>,
    children: Arc<[Vec<ChunkId>]>,
    /// Each chunk's [`ChunkNode::width`], because a cube root is slow.
    widths: Arc<[f64]>,
    support_count: usize,
    bonds: Vec<Bond>,
    /// Each chunk's bonds, indexed by `ChunkId`.
    bonds_by_chunk: Vec<Vec<BondId>>,
    /// The chunk across each of those bonds. Flood fills read this instead of the larger `bonds`.
    across_by_chunk: Vec<Vec<Option<ChunkId>>>,
    /// The box round the centroids of each chunk's bonds.
    bond_bounds: Vec<Bounds>,
}

impl BondGraph {
    /// The support chunks must come first in `nodes`, so that lists of them have no gaps.
    ///
    /// # Panics
    ///
    /// If they do not, or if a bond or a parent names a chunk that is not in `nodes`.
    pub fn new(nodes: Vec<ChunkNode>, bonds: Vec<Bond>) -> Self {
        assert!(
            nodes.is_sorted_by_key(|node| !node.is_support),
            "the support chunks must come before all other chunks"
        );
        let mut children = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent.index()].push(ChunkId::at(index));
            }
        }
        let without_bonds = Self {
            support_count: nodes.partition_point(|node| node.is_support),
            widths: nodes.iter().map(ChunkNode::width).collect(),
            nodes: nodes.into(),
            children: children.into(),
            bonds: Vec::new(),
            bonds_by_chunk: Vec::new(),
            across_by_chunk: Vec::new(),
            bond_bounds: Vec::new(),
        };
        without_bonds.with_bonds(bonds)
    }

    /// The same chunks, held by other bonds.
    pub fn with_bonds(&self, bonds: Vec<Bond>) -> Self {
        let mut bonds_by_chunk = vec![Vec::new(); self.nodes.len()];
        let mut across_by_chunk = vec![Vec::new(); self.nodes.len()];
        let mut bond_bounds = vec![Bounds::around([]); self.nodes.len()];
        for (index, bond) in bonds.iter().enumerate() {
            for chunk in bond.chunks() {
                bond_bounds[chunk.index()] = bond_bounds[chunk.index()].with(bond.centroid);
                bonds_by_chunk[chunk.index()].push(BondId::at(index));
                across_by_chunk[chunk.index()].push(bond.across_from(chunk));
            }
        }
        Self {
            nodes: self.nodes.clone(),
            children: self.children.clone(),
            widths: self.widths.clone(),
            support_count: self.support_count,
            bonds,
            bonds_by_chunk,
            across_by_chunk,
            bond_bounds,
        }
    }

    /// One chunk of the tree.
    #[inline]
    pub fn node(&self, chunk: ChunkId) -> &ChunkNode {
        &self.nodes[chunk.index()]
    }

    /// See [`ChunkNode::center`].
    #[inline]
    pub fn node_center(&self, chunk: ChunkId) -> DVec3 {
        self.node(chunk).center
    }

    /// Every chunk of the tree, including those above and below the support chunks.
    pub fn chunk_ids(&self) -> impl ExactSizeIterator<Item = ChunkId> + use<> {
        (0..self.nodes.len()).map(ChunkId::at)
    }

    /// The chunks that bonds join.
    pub fn support_ids(&self) -> impl ExactSizeIterator<Item = ChunkId> + use<> {
        (0..self.support_count).map(ChunkId::at)
    }

    /// The smaller chunks that fill `chunk`.
    #[inline]
    pub fn children_of(&self, chunk: ChunkId) -> &[ChunkId] {
        &self.children[chunk.index()]
    }

    /// The chunk itself, its parent, and so on up to its root.
    pub fn lineage(&self, chunk: ChunkId) -> impl Iterator<Item = ChunkId> {
        std::iter::successors(Some(chunk), |&chunk| self.node(chunk).parent)
    }

    /// All bonds, indexed by [`BondId`].
    #[inline]
    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// One bond.
    #[inline]
    pub fn bond(&self, bond: BondId) -> &Bond {
        &self.bonds[bond.index()]
    }

    /// The ids of all bonds, in rising order.
    pub fn bond_ids(&self) -> impl Iterator<Item = BondId> + use<> {
        (0..self.bonds.len()).map(BondId::at)
    }

    /// The same as [`ChunkNode::width`], and quicker.
    #[inline]
    pub(crate) fn width_of(&self, chunk: ChunkId) -> f64 {
        self.widths[chunk.index()]
    }

    /// All of a chunk's bonds, anchors included.
    #[inline]
    pub fn bonds_of(&self, chunk: ChunkId) -> &[BondId] {
        &self.bonds_by_chunk[chunk.index()]
    }

    /// The box round the centroids of a chunk's bonds. A chunk without bonds has an empty one.
    #[inline]
    pub(crate) fn bond_bounds(&self, chunk: ChunkId) -> &Bounds {
        &self.bond_bounds[chunk.index()]
    }

    /// A chunk's bonds to the world.
    pub fn anchors_of(&self, chunk: ChunkId) -> impl Iterator<Item = BondId> {
        let ends = self.bonds_of(chunk).iter().zip(&self.across_by_chunk[chunk.index()]);
        ends.filter(|(_, across)| across.is_none()).map(|(&bond, _)| bond)
    }

    /// A chunk's bonds to other chunks, each with that other chunk.
    pub fn neighbours_of(&self, chunk: ChunkId) -> impl Iterator<Item = (BondId, ChunkId)> {
        let ends = self.bonds_of(chunk).iter().zip(&self.across_by_chunk[chunk.index()]);
        ends.filter_map(|(&bond, &across)| Some((bond, across?)))
    }

    /// True if the chunk has a bond to the world.
    pub fn is_anchor(&self, chunk: ChunkId) -> bool {
        self.across_by_chunk[chunk.index()].contains(&None)
    }

    /// The number of bonds to the world.
    pub fn anchor_count(&self) -> usize {
        self.bonds.iter().filter(|bond| bond.other.is_none()).count()
    }

    /// True if the bond takes no damage, because all of its chunks are unbreakable.
    #[inline]
    pub fn is_unbreakable(&self, bond: BondId) -> bool {
        self.bond(bond).chunks().all(|chunk| self.node(chunk).is_unbreakable)
    }

    /// The line between the centres of a bond's two chunks. An anchor's line ends at the bond.
    #[inline]
    pub fn span(&self, bond: &Bond) -> [DVec3; 2] {
        let far = bond.other.map_or(bond.centroid, |other| self.node_center(other));
        [self.node_center(bond.chunk), far]
    }

    /// The part whose material a bond has. A bond between two parts is as weak as the one with the
    /// lower Health. If both have the same, the lower id wins.
    pub fn part_of_bond(&self, bond: &Bond, health_of: impl Fn(PartId) -> f32) -> PartId {
        let near = self.node(bond.chunk).part;
        let far = self.node(bond.other.unwrap_or(bond.chunk)).part;
        if (health_of(far), far) < (health_of(near), near) { far } else { near }
    }

    /// The asset's volume, in m³.
    pub fn volume(&self) -> f64 {
        self.nodes[..self.support_count].iter().map(ChunkNode::volume).sum()
    }

    /// The side of a cube with the volume of the average support chunk.
    pub fn chunk_width(&self) -> f64 {
        (self.volume() / self.support_count as f64).cbrt()
    }

    /// The groups of support chunks that bonds connect, the largest volume first.
    pub fn pieces(&self) -> Vec<Vec<ChunkId>> {
        let mut groups = UnionFind::<usize>::new(self.nodes.len());
        for bond in &self.bonds {
            groups.union(bond.chunk.index(), bond.other.unwrap_or(bond.chunk).index());
        }

        let mut by_root: BTreeMap<usize, (f64, Vec<ChunkId>)> = BTreeMap::new();
        for (chunk, root) in self.support_ids().zip(groups.into_labeling()) {
            let (volume, chunks) = by_root.entry(root).or_default();
            *volume += self.node(chunk).volume();
            chunks.push(chunk);
        }

        let mut pieces: Vec<_> = by_root.into_values().collect();
        pieces.sort_by(|(first, _), (second, _)| second.total_cmp(first));
        pieces.into_iter().map(|(_, chunks)| chunks).collect()
    }

    /// The number of [`Self::pieces`].
    pub fn piece_count(&self) -> usize {
        self.pieces().len()
    }

    /// The pieces that no anchor holds. In an asset without anchors, the largest piece is the
    /// object itself, so it is left out.
    pub fn floating_pieces(&self) -> Vec<Vec<ChunkId>> {
        let skipped = if self.anchor_count() == 0 { 1 } else { 0 };
        let pieces = self.pieces().into_iter().skip(skipped);
        pieces.filter(|piece| !piece.iter().any(|&chunk| self.is_anchor(chunk))).collect()
    }
}
