//! Which chunks still hold together.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use super::{bonds::Bonds, setup::Model, solver::Structure};
use crate::asset::{BondId, ChunkId, MassProperties, index_id};

index_id!(
    /// A connected group of chunks. When a piece splits, its heaviest part keeps the id.
    PieceId
);

impl PieceId {
    /// The piece that the asset started as: of a vehicle, its body.
    pub const MAIN: Self = Self(0);
    /// For a chunk that is not in the world.
    pub const NONE: Self = Self(u32::MAX);
}

pub(super) struct Piece {
    /// In rising order.
    pub chunks: Vec<ChunkId>,
    /// Whether an unbroken bond holds it to the world.
    pub anchored: bool,
    /// Whether it stays where it is: it is anchored, or pinned by the rules.
    pub is_fixed: bool,
    /// In the asset's frame.
    pub mass: MassProperties,
    structure: OnceLock<Structure>,
}

impl Piece {
    fn new(
        model: &Model,
        bonds: &Bonds,
        pinned: &[Vec<ChunkId>],
        mut chunks: Vec<ChunkId>,
    ) -> Self {
        chunks.sort_unstable();
        let anchored = (chunks.iter().flat_map(|&chunk| bonds.of_chunk(model, chunk)))
            .any(|bond| model.asset.bond(bond).other.is_none());
        let mass = MassProperties::sum(chunks.iter().map(|&chunk| model.mass_of(chunk)));
        let has_all =
            |group: &Vec<ChunkId>| group.iter().all(|it| chunks.binary_search(it).is_ok());
        let is_fixed = anchored || pinned.iter().any(has_all);
        Self { chunks, anchored, is_fixed, mass, structure: OnceLock::new() }
    }

    /// Its unbroken bonds, each once.
    pub fn bonds<'a>(&'a self, model: &'a Model, bonds: &'a Bonds) -> impl Iterator<Item = BondId> {
        self.chunks.iter().flat_map(move |&chunk| {
            bonds.of_chunk(model, chunk).filter(move |&bond| model.asset.bond(bond).chunk == chunk)
        })
    }

    /// Where one of its own chunks stands in `chunks`.
    pub fn position_of(&self, chunk: ChunkId) -> usize {
        self.chunks.partition_point(|&earlier| earlier < chunk)
    }

    /// The solver's view of it, built on first use and kept until one of its bonds breaks.
    pub fn structure(&self, model: &Model, bonds: &Bonds) -> &Structure {
        self.structure.get_or_init(|| Structure::new(model, self, bonds))
    }
}

/// A piece that lost bonds, and the new pieces that came off it, if any.
pub(super) struct Split {
    pub parent: PieceId,
    /// The parent's centre of mass before the split.
    pub former_center: glam::DVec3,
    pub children: Vec<PieceId>,
}

pub(super) struct Pieces {
    pieces: Vec<Piece>,
    /// A piece that has all the chunks of one of these does not move.
    pinned: Vec<Vec<ChunkId>>,
    /// By chunk.
    pub piece_of: Arc<Vec<PieceId>>,
}

impl Pieces {
    pub fn new(model: &Model, bonds: &Bonds, pinned: Vec<Vec<ChunkId>>) -> Self {
        let chunks: Vec<ChunkId> = model.asset.chunk_ids().collect();
        let mut piece_of = vec![PieceId::MAIN; chunks.len()];
        piece_of.resize(model.asset.all_chunk_ids().len(), PieceId::NONE);
        let whole = Piece::new(model, bonds, &pinned, chunks);
        let mut pieces = Self { pieces: vec![whole], pinned, piece_of: piece_of.into() };
        pieces.regroup(model, bonds, PieceId::MAIN);
        pieces
    }

    pub fn get(&self, id: PieceId) -> &Piece {
        &self.pieces[id.index()]
    }

    pub fn of(&self, chunk: ChunkId) -> PieceId {
        self.piece_of[chunk.index()]
    }

    pub fn count(&self) -> usize {
        self.pieces.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        self.pieces.iter().enumerate().map(|(index, piece)| (PieceId::at(index), piece))
    }

    /// Regroups the pieces that the `broken` bonds were in.
    pub fn split(&mut self, model: &Model, bonds: &Bonds, broken: &[BondId]) -> Vec<Split> {
        let touched: BTreeSet<PieceId> =
            broken.iter().map(|&bond| self.of(model.asset.bond(bond).chunk)).collect();
        touched.into_iter().map(|piece| self.regroup(model, bonds, piece)).collect()
    }

    fn regroup(&mut self, model: &Model, bonds: &Bonds, parent: PieceId) -> Split {
        let former = self.get(parent);

        let mut seen = vec![false; former.chunks.len()];
        let mut first_sight =
            |chunk: ChunkId| !std::mem::replace(&mut seen[former.position_of(chunk)], true);

        let mut groups = Vec::new();
        for &start in &former.chunks {
            if !first_sight(start) {
                continue;
            }
            let (mut group, mut visited) = (vec![start], 0);
            while let Some(&chunk) = group.get(visited) {
                let neighbours = (bonds.of_chunk(model, chunk))
                    .filter_map(|bond| model.asset.bond(bond).across_from(chunk));
                group.extend(neighbours.filter(|&next| first_sight(next)));
                visited += 1;
            }
            groups.push(Piece::new(model, bonds, &self.pinned, group));
        }
        self.replace(parent, groups)
    }

    /// Puts its children in the place of a chunk that is a piece by itself.
    pub fn crumble(&mut self, model: &Model, bonds: &Bonds, chunk: ChunkId) -> Split {
        let (parent, children) = (self.of(chunk), model.asset.children_of(chunk));
        let piece_of = Arc::make_mut(&mut self.piece_of);
        piece_of[chunk.index()] = PieceId::NONE;
        children.iter().for_each(|child| piece_of[child.index()] = parent);
        let groups = children.iter().map(|&it| Piece::new(model, bonds, &self.pinned, vec![it]));
        self.replace(parent, groups.collect())
    }

    fn replace(&mut self, parent: PieceId, mut groups: Vec<Piece>) -> Split {
        let former_center = self.get(parent).mass.center;

        groups.sort_by(|a, b| b.mass.mass.total_cmp(&a.mass.mass));

        let mut children = Vec::new();
        for (rank, piece) in groups.into_iter().enumerate() {
            if rank == 0 {
                self.pieces[parent.index()] = piece;
                continue;
            }
            let id = PieceId::at(self.pieces.len());
            let piece_of = Arc::make_mut(&mut self.piece_of);
            for chunk in &piece.chunks {
                piece_of[chunk.index()] = id;
            }
            self.pieces.push(piece);
            children.push(id);
        }
        Split { parent, former_center, children }
    }
}
