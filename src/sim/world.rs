use super::{
    PieceId, SolverReport, Tick, bodies::Bodies, bonds::Bonds, pieces::Pieces, setup::Model,
};
use crate::asset::ChunkId;

/// What the rules act on, whichever they are.
pub(super) struct World {
    pub model: Model,
    pub bonds: Bonds,
    pub pieces: Pieces,
    pub bodies: Bodies,
    pub tick: Tick,
    pub solver: SolverReport,
}

impl World {
    /// Makes a rigid body of whatever the bonds that just broke have set free. Returns the pieces
    /// that lost bonds.
    pub fn split(&mut self) -> Vec<PieceId> {
        let broken = self.bonds.take_newly_broken();
        let splits = self.pieces.split(&self.model, &self.bonds, &broken);
        splits.iter().for_each(|split| self.bodies.split(&self.pieces, split));
        splits.iter().map(|split| split.parent).collect()
    }

    /// Lets a loose chunk fall into its children.
    pub fn crumble(&mut self, chunk: ChunkId) {
        let split = self.pieces.crumble(&self.model, &self.bonds, chunk);
        self.bodies.crumble(&self.model, &self.pieces, chunk, &split);
        self.bonds.changed = true;
    }
}
