use blastlab_geometry::{BondId, ChunkId};
use glam::DVec3;

use super::{
    PieceId, Pose, SolverReport, Tick, bodies::Bodies, bonds::Bonds, crumple::Crumple,
    movers::Movers, pieces::Pieces, setup::Model,
};

/// What the rules act on, whichever they are.
pub(super) struct World {
    pub model: Model,
    pub bonds: Bonds,
    pub pieces: Pieces,
    pub bodies: Bodies,
    pub movers: Movers,
    /// The piece that an attachment moves as it likes.
    pub driven: Option<PieceId>,
    /// What moves the main piece, in place of its rigid body.
    pub crumple: Option<Crumple>,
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

    /// Puts the main piece somewhere else.
    pub fn place(&mut self, pose: Pose) {
        self.bodies.place(PieceId::MAIN, pose);
        self.crumple.iter_mut().for_each(|it| it.shell.place(pose));
    }

    /// Sets the main piece's velocity and spin, on behalf of the latest crash.
    pub fn carry(&mut self, motion: [DVec3; 2], weightless: bool) {
        self.movers.set(PieceId::MAIN, self.bodies.crash);
        match &mut self.crumple {
            Some(crumple) => crumple.launch(motion, weightless, self.bodies.crash),
            None => self.bodies.carry(PieceId::MAIN, motion, weightless),
        }
    }

    /// Lets go of what has been broken off a crumpling body, where that is and as it moves, and
    /// brings the main piece up to date.
    pub fn shed(&mut self) {
        let (former, carried) = (self.pieces.count(), self.pieces.piece_of.clone());
        self.split();
        let Self { model, pieces, bodies, crumple: Some(Crumple { shell, .. }), .. } = self else {
            return;
        };
        let is_off_the_skin = |chunks: &[ChunkId]| carried[chunks[0].index()] == PieceId::MAIN;
        for (id, piece) in pieces.iter().skip(former).filter(|it| is_off_the_skin(&it.1.chunks)) {
            let shifts = piece.chunks.iter().map(|&it| shell.dents.pose_of(it).translation);
            let translation = shifts.sum::<glam::Vec3>() / piece.chunks.len() as f32;
            bodies.place(id, shell.pose * Pose { translation, ..Pose::default() });
            bodies.carry(id, [shell.velocity_at(piece.mass.center), DVec3::ZERO], false);
            piece.chunks.iter().for_each(|&chunk| bodies.attach(model, chunk, id));
        }
        bodies.pin(PieceId::MAIN, shell.pose);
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
