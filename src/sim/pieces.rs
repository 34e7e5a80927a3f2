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
}

pub(super) struct Piece {
    /// In rising order.
    pub chunks: Vec<ChunkId>,
    /// Whether an unbroken bond holds it to the world.
    pub anchored: bool,
    /// In the asset's frame.
    pub mass: MassProperties,
    structure: OnceLock<Structure>,
}

impl Piece {
    fn new(model: &Model, bonds: &Bonds, mut chunks: Vec<ChunkId>) -> Self {
        chunks.sort_unstable();
        let anchored = (chunks.iter().flat_map(|&chunk| bonds.of_chunk(model, chunk)))
            .any(|bond| model.asset.bond(bond).other.is_none());
        let mass = MassProperties::sum(chunks.iter().map(|&chunk| model.mass_of(chunk)));
        Self { chunks, anchored, mass, structure: OnceLock::new() }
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
    /// By chunk.
    pub piece_of: Arc<Vec<PieceId>>,
}

impl Pieces {
    pub fn new(model: &Model, bonds: &Bonds) -> Self {
        let chunks: Vec<ChunkId> = model.asset.chunk_ids().collect();
        let piece_of = Arc::new(vec![PieceId::MAIN; chunks.len()]);
        let mut pieces = Self { pieces: vec![Piece::new(model, bonds, chunks)], piece_of };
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
        let former_center = former.mass.center;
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
            groups.push(Piece::new(model, bonds, group));
        }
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
