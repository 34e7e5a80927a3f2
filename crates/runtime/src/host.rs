//! What the rules read from the host's physics engine. They write to it only by [`crate::Event`]s.

use crate::{Motion, PieceId};

/// The host's rigid bodies for the pieces of one object.
///
/// The rules ask only about pieces that the host knows: the initial ones, and those of events that
/// it has taken. They never ask about a retired piece.
pub trait PieceBodies {
    /// Where the piece is and how it moves. A fixed piece has no velocity.
    fn motion(&self, piece: PieceId) -> Motion;

    /// True if the piece is a dynamic body that is not asleep.
    fn is_awake(&self, piece: PieceId) -> bool;
}

/// A host without physics: every piece stays where the asset has it. That is enough to count hits.
#[derive(Clone, Copy, Debug)]
pub struct AtRest;

impl PieceBodies for AtRest {
    fn motion(&self, _: PieceId) -> Motion {
        Motion::default()
    }

    fn is_awake(&self, _: PieceId) -> bool {
        false
    }
}
