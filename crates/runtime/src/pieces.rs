//! Which chunks still hold together.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    BondGraph, BondId, Bonds, ChunkId, DestructibleAsset, MassProperties, NewPiece, PieceId, Split,
};

/// What keeps chunks in place or together, besides their bonds. The documented rules have nothing.
#[derive(Clone, Debug, Default)]
pub struct Cohesion {
    /// A piece that has all the chunks of one of these groups does not move. O3DE's static chunks
    /// work so.
    pub pinned_groups: Vec<Vec<ChunkId>>,
    /// If set, the main piece is a skin that carries its chunks whether or not they are bonded. The
    /// list is indexed by [`ChunkId`], and is true for the chunks that can still break off.
    pub detachable_from_skin: Option<Vec<bool>>,
}

/// The chunks that unbroken bonds hold together: one rigid body.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The piece's chunks, in rising order.
    pub chunks: Vec<ChunkId>,
    /// True if an unbroken bond holds the piece to the world.
    pub is_anchored: bool,
    /// True if the piece stays where it is, because it is anchored or pinned.
    pub is_fixed: bool,
    /// True if the piece has left the physics, because it was over the debris budget.
    pub is_retired: bool,
    /// In the asset's frame.
    pub mass: MassProperties,
}

impl Piece {
    /// The side of a cube with the piece's volume, in metres.
    pub fn size(&self, graph: &BondGraph) -> f64 {
        libm::cbrt(self.chunks.iter().map(|&chunk| graph.node(chunk).volume()).sum())
    }

    /// The piece's unbroken bonds, each once.
    pub fn bonds<'a>(
        &'a self,
        graph: &'a BondGraph,
        bonds: &'a Bonds,
    ) -> impl Iterator<Item = BondId> {
        self.chunks.iter().flat_map(move |&chunk| bonds.intact_bonds_from(graph, chunk))
    }
}

/// All pieces of one object.
#[derive(Clone)]
pub struct Pieces {
    asset: Arc<DestructibleAsset>,
    cohesion: Cohesion,
    /// Indexed by `PieceId`. A piece is never removed.
    pieces: Vec<Piece>,
    piece_of_chunk: Arc<Vec<PieceId>>,
    /// True if the asset has anchors or pinned groups.
    is_meant_to_stand: bool,
    /// Scratch space for the flood fill, indexed by `ChunkId`.
    group_of_chunk: Vec<u32>,
}

impl Pieces {
    /// Groups the support chunks by the bonds that are unbroken.
    pub fn new(asset: Arc<DestructibleAsset>, bonds: &Bonds, cohesion: Cohesion) -> Self {
        let graph = asset.graph().clone();
        let mut piece_of_chunk = vec![PieceId::MAIN; graph.support_ids().len()];
        piece_of_chunk.resize(graph.chunk_ids().len(), PieceId::NONE);

        let mut pieces = Self {
            is_meant_to_stand: graph.anchor_count() > 0 || !cohesion.pinned_groups.is_empty(),
            group_of_chunk: vec![0; piece_of_chunk.len()],
            piece_of_chunk: piece_of_chunk.into(),
            pieces: Vec::new(),
            asset,
            cohesion,
        };
        let whole = pieces.new_piece(bonds, graph.support_ids().collect());
        pieces.pieces.push(whole);
        pieces.regroup(bonds, PieceId::MAIN);
        pieces
    }

    /// One piece.
    #[inline]
    pub fn get(&self, piece: PieceId) -> &Piece {
        &self.pieces[piece.index()]
    }

    /// The piece that a chunk is in, or [`PieceId::NONE`].
    #[inline]
    pub fn of(&self, chunk: ChunkId) -> PieceId {
        self.piece_of_chunk[chunk.index()]
    }

    /// [`Self::of`] for every chunk. The list is copied only when it changes, so it is cheap to keep.
    pub fn by_chunk(&self) -> &Arc<Vec<PieceId>> {
        &self.piece_of_chunk
    }

    /// The number of pieces, retired ones included.
    pub fn count(&self) -> usize {
        self.pieces.len()
    }

    /// Every piece with its id, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces.iter().enumerate().map(|(index, piece)| (PieceId::at(index), piece))
    }

    /// The share of the mass that is no longer held to the world, from 0 to 1. For an asset that
    /// never was held, this is the share outside the heaviest piece.
    pub fn loose_share(&self) -> f64 {
        let mass_of = |piece: &Piece| piece.mass.mass;
        let total: f64 = self.pieces.iter().map(mass_of).sum();
        let held = if self.is_meant_to_stand {
            self.pieces.iter().filter(|piece| piece.is_fixed).map(mass_of).sum()
        } else {
            self.pieces.iter().map(mass_of).fold(0.0, f64::max)
        };
        (1.0 - held / total).clamp(0.0, 1.0)
    }

    /// For each support chunk, whether it is in no loose piece; see [`Self::loose_share`].
    pub fn held_chunks(&self) -> Vec<bool> {
        let by_mass = |(_, a): &(PieceId, &Piece), (_, b): &(PieceId, &Piece)| {
            a.mass.mass.total_cmp(&b.mass.mass)
        };
        let heaviest = self.iter().max_by(by_mass).map(|(id, _)| id);
        let is_held = |chunk: ChunkId| match self.of(chunk) {
            PieceId::NONE => false,
            piece if self.is_meant_to_stand => self.get(piece).is_fixed,
            piece => Some(piece) == heaviest,
        };
        self.asset.graph().support_ids().map(is_held).collect()
    }

    pub(crate) fn retire(&mut self, piece: PieceId) {
        self.pieces[piece.index()].is_retired = true;
    }

    /// The pieces that any of `bonds` are in.
    pub(crate) fn containing(&self, bonds: impl Iterator<Item = BondId>) -> BTreeSet<PieceId> {
        // Collecting would first sort all of the repeats.
        let mut pieces = BTreeSet::new();
        pieces.extend(bonds.map(|bond| self.of(self.asset.graph().bond(bond).chunk)));
        pieces
    }

    /// Makes a piece of each connected group of the chunks of `parent`.
    pub(crate) fn regroup(&mut self, bonds: &Bonds, parent: PieceId) -> Split {
        let mut groups = self.connected_groups(bonds, parent);
        if let Some(is_detachable) = &self.cohesion.detachable_from_skin
            && parent == PieceId::MAIN
        {
            groups = join_skin(groups, is_detachable, self.asset.graph(), bonds);
        }
        self.replace(bonds, parent, groups)
    }

    /// Replaces a chunk that is a piece by itself with its children, each a piece by itself.
    pub(crate) fn crumble(&mut self, bonds: &Bonds, chunk: ChunkId) -> Split {
        let parent = self.of(chunk);
        let children = self.asset.graph().children_of(chunk);

        let piece_of_chunk = Arc::make_mut(&mut self.piece_of_chunk);
        piece_of_chunk[chunk.index()] = PieceId::NONE;
        for child in children {
            piece_of_chunk[child.index()] = parent;
        }

        let groups = children.iter().map(|&child| vec![child]).collect();
        self.replace(bonds, parent, groups)
    }

    /// Flood-fills a piece along its unbroken bonds. Each group comes out in rising order.
    fn connected_groups(&mut self, bonds: &Bonds, piece: PieceId) -> Vec<Vec<ChunkId>> {
        const UNSEEN: u32 = u32::MAX;
        let graph = self.asset.graph();
        let chunks = &self.pieces[piece.index()].chunks;
        let group_of = &mut self.group_of_chunk;
        for chunk in chunks {
            group_of[chunk.index()] = UNSEEN;
        }

        let mut groups: Vec<Vec<ChunkId>> = Vec::new();
        let mut pending = Vec::new();
        for &start in chunks {
            if group_of[start.index()] == UNSEEN {
                let group = groups.len() as u32;
                groups.push(Vec::new());
                group_of[start.index()] = group;
                pending.push(start);
                while let Some(chunk) = pending.pop() {
                    for (bond, neighbour) in graph.neighbours_of(chunk) {
                        if group_of[neighbour.index()] == UNSEEN && bonds.is_intact(bond) {
                            group_of[neighbour.index()] = group;
                            pending.push(neighbour);
                        }
                    }
                }
            }
            groups[group_of[start.index()] as usize].push(start);
        }
        groups
    }

    fn new_piece(&self, bonds: &Bonds, chunks: Vec<ChunkId>) -> Piece {
        let has_anchor = |&chunk: &ChunkId| {
            self.asset.graph().anchors_of(chunk).any(|bond| bonds.is_intact(bond))
        };
        let has_all_of =
            |group: &Vec<ChunkId>| group.iter().all(|chunk| chunks.binary_search(chunk).is_ok());

        let is_anchored = chunks.iter().any(has_anchor);
        let is_fixed = is_anchored || self.cohesion.pinned_groups.iter().any(has_all_of);
        let mass = MassProperties::sum(chunks.iter().map(|&chunk| self.asset.mass_of(chunk)));
        Piece { chunks, is_anchored, is_fixed, is_retired: false, mass }
    }

    /// Puts the heaviest of `groups` in the place of `parent`, and adds the others as new pieces.
    fn replace(&mut self, bonds: &Bonds, parent: PieceId, groups: Vec<Vec<ChunkId>>) -> Split {
        let former_center = self.get(parent).mass.center;
        let is_retired = self.get(parent).is_retired;
        let mut pieces: Vec<Piece> = groups
            .into_iter()
            .map(|group| Piece { is_retired, ..self.new_piece(bonds, group) })
            .collect();
        pieces.sort_by(|first, second| second.mass.mass.total_cmp(&first.mass.mass));

        let mut pieces = pieces.into_iter();
        if let Some(heaviest) = pieces.next() {
            self.pieces[parent.index()] = heaviest;
        }

        let mut children = Vec::with_capacity(pieces.len());
        self.pieces.reserve(pieces.len());
        for piece in pieces {
            let id = PieceId::at(self.pieces.len());
            let piece_of_chunk = Arc::make_mut(&mut self.piece_of_chunk);
            for chunk in &piece.chunks {
                piece_of_chunk[chunk.index()] = id;
            }
            let Piece { is_fixed, mass, .. } = piece;
            children.push(NewPiece { id, chunks: piece.chunks.clone(), is_fixed, mass });
            self.pieces.push(piece);
        }

        let Piece { mass: parent_mass, is_fixed: parent_is_fixed, .. } = *self.get(parent);
        Split { parent, former_center, parent_mass, parent_is_fixed, is_retired, children }
    }
}

/// Joins into one group all that stays on a skin. A group comes off only if all of its chunks are
/// detachable and one of their bonds has broken. A group that never was bonded to the rest stays on.
fn join_skin(
    groups: Vec<Vec<ChunkId>>,
    is_detachable: &[bool],
    graph: &BondGraph,
    bonds: &Bonds,
) -> Vec<Vec<ChunkId>> {
    let has_broken_bond =
        |&chunk: &ChunkId| graph.bonds_of(chunk).iter().any(|&bond| !bonds.is_intact(bond));

    let mut joined = Vec::new();
    let mut skin = Vec::new();
    for group in groups {
        if group.iter().all(|chunk| is_detachable[chunk.index()])
            && group.iter().any(has_broken_bond)
        {
            joined.push(group);
        } else {
            skin.extend(group);
        }
    }

    if !skin.is_empty() {
        skin.sort_unstable();
        joined.push(skin);
    }
    joined
}
