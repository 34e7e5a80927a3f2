//! Remembers which force set each loose piece moving. What the piece goes on to break, and what
//! breaks when it lands, is blamed on that force.

use std::collections::BTreeMap;

use crate::{ForceId, PieceId};

/// Bodies that close more slowly than this, in m/s, are resting on each other rather than colliding.
/// It is about the speed after a drop of 1.3 cm.
pub const IMPACT_SPEED: f64 = 0.5;

/// The force behind each moving piece. A piece at rest is not listed, and one that only its weight
/// moves is listed with no force.
#[derive(Clone, Default)]
pub struct Movers(BTreeMap<PieceId, Option<ForceId>>);

impl Movers {
    /// The force that set a piece moving.
    pub fn force_behind(&self, piece: PieceId) -> Option<ForceId> {
        self.0.get(&piece).copied().flatten()
    }

    /// Makes `force` responsible for a piece's motion from now on.
    pub fn set(&mut self, piece: PieceId, force: Option<ForceId>) {
        self.0.insert(piece, force);
    }

    pub(crate) fn set_if_at_rest(&mut self, piece: PieceId, force: Option<ForceId>) {
        self.0.entry(piece).or_insert(force);
    }

    /// Records that `force` changed the velocity of a piece by `speed_change`, in m/s.
    ///
    /// The force takes over from an earlier one only if it accounts for most of the motion. A bullet
    /// in a falling slab does not.
    pub fn record_push(
        &mut self,
        piece: PieceId,
        force: ForceId,
        speed_change: f64,
        former_speed: f64,
    ) {
        if !self.0.contains_key(&piece) || speed_change > former_speed.max(IMPACT_SPEED) {
            self.set(piece, Some(force));
        }
    }

    pub(crate) fn keep_only(&mut self, is_moving: impl Fn(PieceId) -> bool) {
        self.0.retain(|&piece, _| is_moving(piece));
    }
}
