//! How a host and a level name things to each other.

use crate::{ChunkId, index_id};

index_id!(
    /// One destructible object in a level. A handle is never used again for another.
    ObjectHandle
);

/// A piece, named by the lowest of its chunks. So a server and its clients agree on the names,
/// in whatever order they learn of the breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceHandle {
    /// The object that the piece is of.
    pub object: ObjectHandle,
    /// The piece's lowest chunk.
    pub chunk: ChunkId,
}

/// A rigid body that can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BodyHandle {
    /// The body of a piece.
    Piece(PieceHandle),
    /// One of the game's own bodies, by any number that the game likes.
    Host(u64),
}
