use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use super::{
    Authored, AuthoredBeam, BondId, Bounds, Chunk, ChunkId, Look, Polygon, Skeleton, Surface,
};

/// What holds a chunk to another one, or to the world.
#[derive(Clone, Debug)]
pub struct Bond {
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

/// What an engine's asset multiplies a material's Health by.
#[derive(Clone, Copy, Debug)]
pub struct BaseHealth {
    pub bond: f64,
    pub chunk: f64,
}

/// A fractured object: a tree of chunks, and the bonds between the support chunks and to the world.
#[derive(Clone, Debug)]
pub struct Asset {
    /// The support chunks come first, so that a list by support chunk has no gaps. Copies that
    /// differ only in their anchors share them.
    chunks: Arc<[Chunk]>,
    support_count: usize,
    /// By chunk.
    children: Arc<[Vec<ChunkId>]>,
    bonds: Vec<Bond>,
    bonds_by_chunk: Vec<Vec<BondId>>,
    /// The same lists, with the chunk across each bond.
    across_by_chunk: Vec<Vec<Option<ChunkId>>>,
    bounds: Bounds,
    /// `None` for an asset that was fractured here.
    pub base_health: Option<BaseHealth>,
    /// Those of its source, which polygons name by their slots.
    pub looks: Arc<[Look]>,
    /// Whether its mesh was to be made hollow, and some of it was.
    pub is_hollowed: bool,
    /// Where its own origin, the middle of its base, is from the origin of the file that it came from.
    pub place_in_source: DVec3,
    /// It is made for the first crumpling run, and serves all later ones.
    skeleton: Arc<OnceLock<Arc<Skeleton>>>,
}

impl Asset {
    pub fn new(chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Self {
        let mut children = vec![Vec::new(); chunks.len()];
        for (index, chunk) in chunks.iter().enumerate() {
            chunk.parent.inspect(|parent| children[parent.index()].push(ChunkId::at(index)));
        }
        Self {
            support_count: chunks.partition_point(|chunk| chunk.is_support),
            bounds: Bounds::around(chunks.iter().flat_map(|it| [it.bounds.min, it.bounds.max])),
            chunks: chunks.into(),
            children: children.into(),
            bonds: Vec::new(),
            bonds_by_chunk: Vec::new(),
            across_by_chunk: Vec::new(),
            base_health: None,
            looks: Arc::default(),
            is_hollowed: false,
            place_in_source: DVec3::ZERO,
            skeleton: Arc::default(),
        }
        .with_bonds(bonds)
    }

    /// The support chunks become the children of one root, which comes right after them.
    pub fn under_one_root(mut chunks: Vec<Chunk>, bonds: Vec<Bond>) -> Self {
        let supports = chunks.partition_point(|chunk| chunk.is_support);
        chunks[..supports].iter_mut().for_each(|chunk| chunk.parent = Some(ChunkId::at(supports)));
        chunks.insert(supports, Chunk::above(chunks[..supports].iter()));
        Self::new(chunks, bonds)
    }

    /// Each node is a chunk, and each beam a bond.
    pub fn of_nodes_and_beams(authored: Authored) -> Self {
        let bond = |beam: &AuthoredBeam| {
            let [from, to] = beam.ends.map(|node| authored.places[node as usize]);
            let [chunk, other] = beam.ends.map(|node| ChunkId::at(node as usize));
            let (centroid, normal) = (from.midpoint(to), (to - from).normalize_or(DVec3::Z));
            Bond { chunk, other: Some(other), centroid, normal, area: 0.0 }
        };
        let asset =
            Self::under_one_root(authored.chunks(), authored.beams.iter().map(bond).collect());
        Self { skeleton: Arc::new(Arc::new(Skeleton::of_authored(authored)).into()), ..asset }
    }

    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.skeleton.get_or_init(|| Skeleton::of_chunks(self.support_chunks(), self.bounds).into())
    }

    /// The nodes and beams that it came with, if it did.
    pub fn authored(&self) -> Option<&Authored> {
        self.skeleton.get()?.authored()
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
            children: self.children.clone(),
            looks: self.looks.clone(),
            skeleton: self.skeleton.clone(),
            bonds,
            bonds_by_chunk,
            across_by_chunk,
            ..*self
        }
    }

    pub fn is_anchor(&self, chunk: ChunkId) -> bool {
        self.across_by_chunk[chunk.index()].contains(&None)
    }

    pub fn is_unbreakable(&self, bond: BondId) -> bool {
        self.bond(bond).chunks().all(|it| self.chunk(it).is_unbreakable)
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

    pub fn support_chunks(&self) -> &[Chunk] {
        &self.chunks[..self.support_count]
    }

    /// Every chunk of the tree, above and below the support chunks too.
    pub fn chunk_ids(&self) -> impl ExactSizeIterator<Item = ChunkId> + use<> {
        (0..self.chunks.len()).map(ChunkId::at)
    }

    pub fn node_center(&self, id: ChunkId) -> DVec3 {
        self.chunk(id).node_center
    }

    pub fn children_of(&self, id: ChunkId) -> &[ChunkId] {
        &self.children[id.index()]
    }

    /// The chunk itself, its parent, and so on up to its root.
    pub fn lineage(&self, id: ChunkId) -> impl Iterator<Item = ChunkId> {
        std::iter::successors(Some(id), |&id| self.chunk(id).parent)
    }

    /// How many chunks there are at each depth, from the roots down.
    pub fn depths(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        for depth in self.chunk_ids().map(|id| self.lineage(id).count()) {
            counts.resize(counts.len().max(depth), 0);
            counts[depth - 1] += 1;
        }
        counts
    }

    /// For each static chunk, those that move in its place.
    pub fn static_groups(&self) -> Vec<Vec<ChunkId>> {
        let statics = self.chunk_ids().filter(|&id| self.chunk(id).is_static);
        statics.map(|id| self.movable_in(id)).collect()
    }

    /// The support chunks under it, or itself if it has none.
    pub fn movable_in(&self, id: ChunkId) -> Vec<ChunkId> {
        if self.lineage(id).any(|it| self.chunk(it).is_support) {
            return vec![id];
        }
        self.children_of(id).iter().flat_map(|&child| self.movable_in(child)).collect()
    }

    /// What is seen of a chunk while it is whole, each polygon with the chunk that it is of. One above
    /// the support chunks shows theirs, less the cuts between them.
    pub fn seen_of(&self, id: ChunkId) -> impl Iterator<Item = (&Chunk, &Polygon)> {
        self.movable_in(id).into_iter().flat_map(move |member| {
            let is_buried = move |polygon: &Polygon| {
                let is_inside = |other: ChunkId| self.lineage(other).any(|it| it == id);
                member != id && polygon.neighbour.is_some_and(is_inside)
            };
            let chunk = self.chunk(member);
            chunk
                .surface
                .polygons
                .iter()
                .filter(move |it| !is_buried(it))
                .map(move |it| (chunk, it))
        })
    }

    /// A chunk's surface in pieces small enough to bend. Cuts within a part stay whole, as nothing
    /// shows them while they are on a crumpling body.
    pub fn supple_surface(&self, id: ChunkId) -> Surface {
        let chunk = self.chunk(id);
        let is_seen =
            |it: &Polygon| it.neighbour.is_none_or(|it| self.chunk(it).part != chunk.part);
        chunk.surface.diced(&self.skeleton().skin_grid, is_seen)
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

    pub fn support_ids(&self) -> impl Iterator<Item = ChunkId> + use<> {
        (0..self.support_chunks().len()).map(ChunkId::at)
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
        self.support_chunks().iter().map(Chunk::volume).sum()
    }

    /// The side of a cube with the volume of the average chunk.
    pub fn chunk_width(&self) -> f64 {
        (self.volume() / self.support_chunks().len() as f64).cbrt()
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
        for (chunk, root) in self.support_ids().zip(groups.into_labeling()) {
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
