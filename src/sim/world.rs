use super::{
    PieceId, SolverReport, Tick, bodies::Bodies, bonds::Bonds, movers::Movers, pieces::Pieces,
    setup::Model,
};
use crate::asset::{BondId, ChunkId};

/// What the rules act on, whichever they are.
pub(super) struct World {
    pub model: Model,
    pub bonds: Bonds,
    pub pieces: Pieces,
    pub bodies: Bodies,
    pub movers: Movers,
    /// The piece that an attachment moves as it likes.
    pub driven: Option<PieceId>,
    pub tick: Tick,
    pub solver: SolverReport,
}

impl World {
    /// Lets an attachment drive a piece, whatever the rules have pinned.
    pub fn hand_over(&mut self, piece: PieceId) {
        self.driven = Some(piece);
        let freed = self.pieces.unpin_all();
        self.bodies.hand_over(&self.pieces, piece, &freed);
    }

    /// Makes a rigid body of whatever the bonds that just broke have set free. Returns the pieces
    /// that lost bonds.
    pub fn split(&mut self) -> Vec<PieceId> {
        let broken = self.bonds.take_newly_broken();
        let bonds: Vec<BondId> = broken.iter().map(|&(bond, _)| bond).collect();
        let splits = self.pieces.split(&self.model, &self.bonds, &bonds);
        splits.iter().for_each(|split| self.bodies.split(&self.pieces, split));
        // The last bond to go is the one that set a piece free.
        for &(bond, force) in broken.iter().rev() {
            for piece in self.model.asset.bond(bond).chunks().map(|chunk| self.pieces.of(chunk)) {
                if !self.pieces.get(piece).is_fixed {
                    self.movers.set_if_at_rest(piece, force);
                }
            }
        }
        splits.iter().map(|split| split.parent).collect()
    }

    /// Lets a loose chunk fall into its children.
    pub fn crumble(&mut self, chunk: ChunkId) {
        let split = self.pieces.crumble(&self.model, &self.bonds, chunk);
        self.bodies.crumble(&self.model, &self.pieces, chunk, &split);
        let force = self.movers.behind(split.parent);
        split.children.iter().for_each(|&child| self.movers.set(child, force));
        self.bonds.changed = true;
    }
}
