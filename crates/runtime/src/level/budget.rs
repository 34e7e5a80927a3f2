//! The debris budget of a whole level.

use super::{collisions::Objects, handles::ObjectHandle};
use crate::PieceId;

/// What a level allows the debris of all its objects to cost. Past a limit, the smallest pieces are
/// retired. Each asset's own [`crate::DebrisBudget`] applies as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelBudget {
    /// The most pieces of debris that move at once.
    pub most_moving: u32,
    /// The most pieces of debris, moving or at rest.
    pub most_pieces: u32,
}

impl Default for LevelBudget {
    /// Room for a house of a thousand chunks to fall as it does in the editor, and well within the
    /// 10 240 bodies that Godot's Jolt allows.
    fn default() -> Self {
        Self { most_moving: 1500, most_pieces: 5000 }
    }
}

/// A piece of debris.
pub(super) struct DebrisPiece {
    pub object: ObjectHandle,
    pub piece: PieceId,
    /// The side of a cube with the piece's volume, in metres.
    pub size: f64,
}

/// The smallest pieces of `among`, as many as are over `limit`.
pub(super) fn excess(
    objects: &Objects,
    among: impl Iterator<Item = ObjectHandle>,
    only_moving: bool,
    limit: u32,
) -> Vec<DebrisPiece> {
    let mut debris = Vec::new();
    for object in among.filter_map(|handle| objects.get(&handle)) {
        for (piece, state) in object.motions.iter() {
            if state.is_debris() && (state.is_awake || !only_moving) {
                debris.push(DebrisPiece { object: object.handle, piece, size: 0.0 });
            }
        }
    }

    let excess_count = debris.len().saturating_sub(limit as usize);
    if excess_count > 0 {
        for DebrisPiece { object, piece, size } in &mut debris {
            let instance = objects[object].instance();
            *size = instance.pieces().get(*piece).size(instance.graph());
        }
        debris.sort_by(|first, second| first.size.total_cmp(&second.size));
    }
    debris.truncate(excess_count);
    debris
}
