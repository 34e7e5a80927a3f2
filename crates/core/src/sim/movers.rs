//! Remembers which force set each loose piece moving, so that what the piece goes on to break, and
//! what breaks when it lands, is blamed on that force.

use std::collections::BTreeMap;

use super::{
    PieceId,
    bodies::{Bodies, Body},
    tuning::IMPACT_SPEED,
};
use crate::document::ForceId;

/// A piece at rest is not listed. One that only its weight moves is listed with no force.
#[derive(Default)]
pub(super) struct Movers(BTreeMap<PieceId, Option<ForceId>>);

impl Movers {
    pub fn behind(&self, piece: PieceId) -> Option<ForceId> {
        self.0.get(&piece).copied().flatten()
    }

    pub fn set(&mut self, piece: PieceId, force: Option<ForceId>) {
        self.0.insert(piece, force);
    }

    pub fn set_if_at_rest(&mut self, piece: PieceId, force: Option<ForceId>) {
        self.0.entry(piece).or_insert(force);
    }

    /// A force changes a piece's velocity by `change`, where it had `speed`. It takes over from an
    /// earlier one only if it accounts for most of the motion: a bullet does not, in a falling slab.
    pub fn push(&mut self, piece: PieceId, force: ForceId, change: f64, speed: f64) {
        if !self.0.contains_key(&piece) || change > speed.max(IMPACT_SPEED) {
            self.set(piece, Some(force));
        }
    }

    pub fn forget_those_at_rest(&mut self, bodies: &Bodies) {
        self.0.retain(|&piece, _| bodies.is_moving(Body::Piece(piece)));
    }
}
