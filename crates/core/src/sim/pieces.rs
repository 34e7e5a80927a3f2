//! Which chunks still hold together.

use std::{collections::BTreeSet, sync::Arc};

use blastlab_geometry::{BondId, ChunkId, MassProperties, index_id};

use super::{bonds::Bonds, setup::Model};
use crate::document::CarPart;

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
}

impl Piece {
    fn new(model: &Model, bonds: &Bonds, pinned: &[Vec<ChunkId>], chunks: Vec<ChunkId>) -> Self {
        let anchored =
            chunks.iter().any(|&chunk| model.asset.anchors_of(chunk).any(|it| bonds.holds(it)));
        let mass = MassProperties::sum(chunks.iter().map(|&chunk| model.mass_of(chunk)));
        let has_all =
            |group: &Vec<ChunkId>| group.iter().all(|it| chunks.binary_search(it).is_ok());
        let is_fixed = anchored || pinned.iter().any(has_all);
        Self { chunks, anchored, is_fixed, mass }
    }

    /// Its unbroken bonds, each once.
    pub fn bonds<'a>(&'a self, model: &'a Model, bonds: &'a Bonds) -> impl Iterator<Item = BondId> {
        self.chunks.iter().flat_map(move |&chunk| {
            bonds.of_chunk(model, chunk).filter(move |&bond| model.asset.bond(bond).chunk == chunk)
        })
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
    /// Whether anything was meant to stay where it is.
    was_held: bool,
    /// By chunk.
    pub piece_of: Arc<Vec<PieceId>>,
    /// By chunk; room to work in while regrouping.
    group_of: Vec<u32>,
}

impl Pieces {
    pub fn new(model: &Model, bonds: &Bonds, pinned: Vec<Vec<ChunkId>>) -> Self {
        let chunks: Vec<ChunkId> = model.asset.support_ids().collect();
        let mut piece_of = vec![PieceId::MAIN; chunks.len()];
        piece_of.resize(model.asset.chunk_ids().len(), PieceId::NONE);
        let whole = Piece::new(model, bonds, &pinned, chunks);
        let group_of = vec![0; piece_of.len()];
        let was_held = model.asset.anchor_count() > 0 || !pinned.is_empty();
        let mut pieces =
            Self { pieces: vec![whole], pinned, was_held, group_of, piece_of: piece_of.into() };
        pieces.regroup(model, bonds, PieceId::MAIN);
        pieces
    }

    /// Returns the pieces that were fixed and are no longer.
    pub fn unpin_all(&mut self) -> Vec<PieceId> {
        self.pinned.clear();
        self.was_held = self.pieces.iter().any(|piece| piece.anchored);
        let pinned = self.iter().filter(|(_, piece)| piece.is_fixed && !piece.anchored);
        let freed: Vec<PieceId> = pinned.map(|(id, _)| id).collect();
        freed.iter().for_each(|id| self.pieces[id.index()].is_fixed = false);
        freed
    }

    pub fn get(&self, id: PieceId) -> &Piece {
        &self.pieces[id.index()]
    }

    pub fn of(&self, chunk: ChunkId) -> PieceId {
        self.piece_of[chunk.index()]
    }

    /// See [`super::Totals::mass_loose`].
    pub fn loose_share(&self) -> f64 {
        let masses = || self.pieces.iter().map(|piece| (piece.mass.mass, piece.is_fixed));
        let whole: f64 = masses().map(|(mass, _)| mass).sum();
        let held = match self.was_held {
            true => masses().filter(|&(_, is_fixed)| is_fixed).map(|(mass, _)| mass).sum(),
            false => masses().map(|(mass, _)| mass).fold(0.0, f64::max),
        };
        (1.0 - held / whole).clamp(0.0, 1.0)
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
        const UNSEEN: u32 = u32::MAX;
        let former = &self.pieces[parent.index()].chunks;
        let (mut groups, mut pending) = (Vec::<Vec<ChunkId>>::new(), Vec::new());
        former.iter().for_each(|chunk| self.group_of[chunk.index()] = UNSEEN);
        for &start in former {
            if self.group_of[start.index()] == UNSEEN {
                self.group_of[start.index()] = groups.len() as u32;
                pending.push(start);
                while let Some(chunk) = pending.pop() {
                    for (bond, next) in model.asset.neighbours_of(chunk) {
                        if self.group_of[next.index()] == UNSEEN && bonds.holds(bond) {
                            self.group_of[next.index()] = groups.len() as u32;
                            pending.push(next);
                        }
                    }
                }
                groups.push(Vec::new());
            }
            groups[self.group_of[start.index()] as usize].push(start);
        }
        if model.setup.crumples && parent == PieceId::MAIN {
            groups = with_the_skin_as_one(groups, model, bonds);
        }
        let groups = groups.into_iter().map(|group| Piece::new(model, bonds, &self.pinned, group));
        self.replace(parent, groups.collect())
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

/// A crumpling body carries all of its chunks, bonded or not, but for glass and bumpers that have
/// been broken off.
fn with_the_skin_as_one(
    groups: Vec<Vec<ChunkId>>,
    model: &Model,
    bonds: &Bonds,
) -> Vec<Vec<ChunkId>> {
    let can_come_off = |&chunk: &ChunkId| {
        matches!(
            model.setup.car_part(model.asset.chunk(chunk).part),
            CarPart::Glass | CarPart::Bumper
        )
    };
    let is_broken =
        |&chunk: &ChunkId| model.asset.bonds_of(chunk).iter().any(|&it| !bonds.holds(it));
    let (mut groups, skin): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|it| it.iter().all(can_come_off) && it.iter().any(is_broken));
    let mut skin = skin.concat();
    skin.sort_unstable();
    groups.extend(Some(skin).filter(|it| !it.is_empty()));
    groups
}
