//! A piece as the solver sees it. It is kept while the piece loses bonds, since cutting them out
//! costs far less than setting it up again.

use std::collections::BTreeMap;

use blastlab_geometry::{BondId, ChunkId};
use glam::DVec3;

use crate::sim::{
    PieceId,
    bonds::Bonds,
    pieces::Pieces,
    setup::Model,
    stress_solver::{Deflection, Effort, Load, SolverBond, StressSolver},
};

/// With less than this share of its bonds left, a structure is set up again.
const WORTH_KEEPING: f64 = 0.85;

pub(super) type Structures = BTreeMap<PieceId, Structure>;

/// An unbroken bond of the piece.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub bond: BondId,
    link: u32,
    near: u32,
    far: Option<u32>,
}

impl Member {
    /// Its two nodes, or its one if it is a bond to the world.
    pub fn nodes(self) -> impl Iterator<Item = usize> {
        std::iter::once(self.near).chain(self.far).map(|node| node as usize)
    }
}

pub(super) struct Structure {
    /// By node, in rising order. Some may have left the piece.
    pub chunks: Vec<ChunkId>,
    pub members: Vec<Member>,
    links: usize,
    network: StressSolver,
    /// Under gravity and wind, where they have been solved for.
    pub sag: Option<Deflection>,
    /// Under gravity alone, where that has been solved for while a wind blows.
    pub calm_sag: Option<Deflection>,
}

impl Structure {
    /// Brings `kept` up to date, if that is worth it.
    pub fn of(
        piece: PieceId,
        kept: Option<Self>,
        model: &Model,
        bonds: &Bonds,
        pieces: &Pieces,
    ) -> Self {
        let Some(mut kept) = kept else { return Self::new(piece, model, bonds, pieces) };
        let is_lost = |it: &mut Member| {
            !bonds.holds(it.bond) || pieces.of(kept.chunks[it.near as usize]) != piece
        };
        let lost: Vec<Member> = kept.members.extract_if(.., is_lost).collect();
        if (kept.members.len() as f64) < WORTH_KEEPING * kept.links as f64 {
            return Self::new(piece, model, bonds, pieces);
        }
        lost.iter().for_each(|member| kept.network.cut(member.link as usize));
        kept
    }

    fn new(piece: PieceId, model: &Model, bonds: &Bonds, pieces: &Pieces) -> Self {
        let chunks = pieces.get(piece).chunks.clone();
        let node_of = |chunk: ChunkId| chunks.partition_point(|&earlier| earlier < chunk);
        let (members, links): (Vec<Member>, Vec<SolverBond>) =
            (pieces.get(piece).bonds(model, bonds).zip(0..))
                .map(|(id, link)| {
                    let bond = model.asset.bond(id);
                    let (near, far) = (node_of(bond.chunk), bond.other.map(node_of));
                    (
                        Member { bond: id, link, near: near as u32, far: far.map(|it| it as u32) },
                        SolverBond { near, far, point: bond.centroid },
                    )
                })
                .unzip();
        let centers: Vec<DVec3> =
            chunks.iter().map(|&id| model.asset.chunk(id).centroid()).collect();
        Self {
            network: StressSolver::new(&centers, &links, model.lever),
            chunks,
            members,
            links: links.len(),
            sag: None,
            calm_sag: None,
        }
    }

    /// The chunk must be in the piece.
    pub fn node_of(&self, chunk: ChunkId) -> usize {
        self.chunks.partition_point(|&earlier| earlier < chunk)
    }

    /// `loads` has an entry for each node, which is nothing for those that have left.
    pub fn solve(&mut self, loads: &[Load], mut start: Deflection, effort: Effort) -> Deflection {
        self.network.solve(loads, &mut start, effort);
        start
    }

    #[inline]
    pub fn carried(&self, member: Member, deflection: &Deflection) -> Load {
        self.network.carried(member.link as usize, deflection)
    }
}
