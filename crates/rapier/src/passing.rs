//! Keeps a thrown piece from colliding with the pieces round its hole.

use std::collections::BTreeMap;

use blastlab_runtime::{ChunkId, PieceHandle};
use rapier3d::prelude::{ActiveHooks, PairFilterContext, PhysicsHooks, SolverFlags};

use crate::tags::piece_of;

/// For each thrown piece, the lowest chunks of the pieces that it passes through.
#[derive(Default)]
pub(crate) struct Passing(BTreeMap<PieceHandle, Vec<ChunkId>>);

impl Passing {
    pub fn set(&mut self, piece: PieceHandle, through: Vec<ChunkId>) {
        if through.is_empty() {
            self.0.remove(&piece);
        } else {
            self.0.insert(piece, through);
        }
    }

    /// The hooks that a piece's colliders need now.
    pub fn hooks_of(&self, piece: PieceHandle) -> ActiveHooks {
        if self.0.contains_key(&piece) {
            ActiveHooks::FILTER_CONTACT_PAIRS
        } else {
            ActiveHooks::empty()
        }
    }

    fn passes(&self, piece: PieceHandle, other: PieceHandle) -> bool {
        piece.object == other.object
            && self.0.get(&piece).is_some_and(|through| through.contains(&other.chunk))
    }
}

impl PhysicsHooks for Passing {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let pieces = [pair.rigid_body1, pair.rigid_body2].map(|body| piece_of(&pair.bodies[body?]));
        match pieces {
            [Some(a), Some(b)] if self.passes(a, b) || self.passes(b, a) => None,
            _ => Some(SolverFlags::COMPUTE_RIGID_IMPULSES),
        }
    }
}
