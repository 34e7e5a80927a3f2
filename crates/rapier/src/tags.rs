//! Keeps what a body or a collider is to the level in rapier's `user_data`.

use blastlab_runtime::{ChunkId, ObjectHandle, PieceHandle, Touched};
use rapier3d::prelude::RigidBody;

/// The upper half of a tag is one of these, or 0 for the world. The lower half has the ids.
const CHUNK: u128 = 1;
const HOST: u128 = 2;

pub(crate) fn tag(owner: Touched) -> u128 {
    match owner {
        Touched::World => 0,
        Touched::Chunk(object, chunk) => {
            (CHUNK << 64) | ((object.index() as u128) << 32) | chunk.index() as u128
        }
        Touched::Host(id) => (HOST << 64) | u128::from(id),
    }
}

pub(crate) fn owner(tag: u128) -> Touched {
    match tag >> 64 {
        CHUNK => Touched::Chunk(
            ObjectHandle::at((tag >> 32) as u32 as usize),
            ChunkId::at(tag as u32 as usize),
        ),
        HOST => Touched::Host(tag as u64),
        _ => Touched::World,
    }
}

/// A piece's body is tagged with the chunk that names the piece.
pub(crate) fn piece_of(body: &RigidBody) -> Option<PieceHandle> {
    match owner(body.user_data) {
        Touched::Chunk(object, chunk) => Some(PieceHandle { object, chunk }),
        Touched::World | Touched::Host(_) => None,
    }
}
