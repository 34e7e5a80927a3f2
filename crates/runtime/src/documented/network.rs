//! A piece as the stress solver sees it: a node for each chunk, and a link for each unbroken bond.
//!
//! A network is kept while its piece loses bonds, because cutting links out of the solver costs far
//! less than setting it up again.

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;

use crate::{
    BondId, ChunkId, Instance, PieceId,
    stress_solver::{Deflection, Load, SolverBond, StoppingCriteria, StressSolver},
};

/// A network with less than this share of its links left is set up again.
const WORTH_KEEPING: f64 = 0.85;

/// The networks of the pieces that have been solved so far. They are most of an object's memory, so
/// its clones share each one until they solve it.
pub(super) type Networks = BTreeMap<PieceId, Arc<Network>>;

/// An unbroken bond of the piece.
#[derive(Clone, Copy)]
pub(super) struct NetworkLink {
    pub bond: BondId,
    /// The link's index in the solver.
    index: u32,
    near_node: u32,
    /// `None` for an anchor.
    far_node: Option<u32>,
}

impl NetworkLink {
    /// The link's two nodes, or an anchor's one.
    pub fn nodes(self) -> impl Iterator<Item = usize> {
        std::iter::once(self.near_node).chain(self.far_node).map(|node| node as usize)
    }

    /// Both ends of the link, with `world` as the far end of an anchor.
    pub fn ends(self, world: usize) -> [usize; 2] {
        [self.near_node as usize, self.far_node.map_or(world, |node| node as usize)]
    }
}

#[derive(Clone)]
pub(super) struct Network {
    /// The chunk of each node, in rising order. Some may have left the piece since.
    pub chunks: Vec<ChunkId>,
    /// The links that have not been cut.
    pub links: Vec<NetworkLink>,
    initial_link_count: usize,
    solver: StressSolver,
    /// The latest solution for weight and wind together. The next solve starts from it.
    pub sag: Option<Deflection>,
    /// The latest solution for weight alone, which blame needs while a wind blows.
    pub calm_sag: Option<Deflection>,
}

impl Network {
    /// The network of `piece` as it is now. `kept` is reused if enough of it is left.
    pub fn renewed(kept: Option<Arc<Self>>, instance: &Instance, piece: PieceId) -> Self {
        let Some(kept) = kept else { return Self::new(instance, piece) };
        let mut network = Arc::unwrap_or_clone(kept);

        let is_lost = |link: &mut NetworkLink| {
            let chunk = network.chunks[link.near_node as usize];
            !instance.bonds.is_intact(link.bond) || instance.pieces.of(chunk) != piece
        };
        let lost: Vec<NetworkLink> = network.links.extract_if(.., is_lost).collect();
        if (network.links.len() as f64) < WORTH_KEEPING * network.initial_link_count as f64 {
            return Self::new(instance, piece);
        }

        for link in lost {
            network.solver.cut(link.index as usize);
        }
        network
    }

    fn new(instance: &Instance, piece: PieceId) -> Self {
        let graph = instance.graph();
        let piece = instance.pieces.get(piece);
        let chunks = piece.chunks.clone();

        let mut links = Vec::new();
        let mut solver_bonds = Vec::new();
        for id in piece.bonds(graph, &instance.bonds) {
            let bond = graph.bond(id);
            let near = node_among(&chunks, bond.chunk);
            let far = bond.other.map(|other| node_among(&chunks, other));
            links.push(NetworkLink {
                bond: id,
                index: links.len() as u32,
                near_node: near as u32,
                far_node: far.map(|node| node as u32),
            });
            solver_bonds.push(SolverBond { near, far, point: bond.centroid });
        }

        let centers: Vec<DVec3> =
            chunks.iter().map(|&chunk| graph.node(chunk).centroid()).collect();
        Self {
            solver: StressSolver::new(&centers, &solver_bonds, instance.asset.lever_arm()),
            initial_link_count: links.len(),
            chunks,
            links,
            sag: None,
            calm_sag: None,
        }
    }

    /// The node of a chunk, which must be in the piece.
    pub fn node_of(&self, chunk: ChunkId) -> usize {
        node_among(&self.chunks, chunk)
    }

    /// Solves for `loads`, starting from `guess`. There is a load for each node, and it must be zero
    /// for the chunks that have left the piece.
    pub fn solve(
        &mut self,
        loads: &[Load],
        mut guess: Deflection,
        effort: StoppingCriteria,
    ) -> Deflection {
        self.solver.solve(loads, &mut guess, effort);
        guess
    }

    /// The load that a link carries in a solution.
    #[inline]
    pub fn load_in(&self, link: NetworkLink, solution: &Deflection) -> Load {
        self.solver.bond_load(link.index as usize, solution)
    }
}

fn node_among(sorted_chunks: &[ChunkId], chunk: ChunkId) -> usize {
    sorted_chunks.partition_point(|&earlier| earlier < chunk)
}
