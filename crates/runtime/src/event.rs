//! What the rules tell their host.

use glam::DVec3;

use crate::{BondId, ChunkId, ForceId, MassProperties, PieceId};

/// Something that has happened to an object, or that the host must do to its bodies.
///
/// Apply events in order. Each carries the state of its own moment, because a later event may have
/// changed the same piece again.
#[derive(Clone, Debug)]
pub enum Event {
    /// A bond broke. The host need not do anything.
    Broke {
        /// The bond.
        bond: BondId,
        /// The force that is most to blame, if any.
        force: Option<ForceId>,
    },
    /// A piece fell into several, or lost its last anchor.
    Split(Split),
    /// A loose chunk fell into its children. Remove its collider, apply the split, and give each
    /// child a collider. The child that is in none of the new pieces takes over the parent piece.
    Crumbled {
        /// The chunk that no longer exists.
        chunk: ChunkId,
        /// The pieces that its children have become.
        split: Split,
    },
    /// Apply an impulse to a piece, and wake it.
    Pushed {
        /// A loose piece.
        piece: PieceId,
        /// Where the impulse acts, in the world.
        point: DVec3,
        /// In N·s, in the world.
        impulse: DVec3,
    },
    /// Add to a piece's velocity without keeping it awake, so that it can come to rest in a wind.
    Drifted {
        /// A loose piece.
        piece: PieceId,
        /// In m/s, in the world.
        velocity_change: DVec3,
    },
    /// Wake every loose piece, because a stronger wind may move those that were at rest.
    WindChanged,
    /// A piece is over the debris budget. Take it out of the physics.
    Retired {
        /// A loose piece.
        piece: PieceId,
        /// The piece's chunks.
        chunks: Vec<ChunkId>,
        /// The side of a cube with the piece's volume, in metres.
        size: f64,
    },
}

/// How one piece has been regrouped.
///
/// Give each child a body with the parent's pose and spin, and with the velocity that the parent
/// had at the child's centre of mass. Then update the parent's body in the same way.
#[derive(Clone, Debug)]
pub struct Split {
    /// The piece that lost chunks or anchors. The heaviest group of its chunks keeps this id.
    pub parent: PieceId,
    /// The parent's centre of mass before the split, in the asset's frame.
    pub former_center: DVec3,
    /// The mass of what is left of the parent, in the asset's frame.
    pub parent_mass: MassProperties,
    /// True if what is left of the parent stays where it is.
    pub parent_is_fixed: bool,
    /// True if the parent had been retired. Its children are retired too, and need no bodies.
    pub is_retired: bool,
    /// The new pieces, in the order of their ids.
    pub children: Vec<NewPiece>,
}

/// A piece that has come off another.
#[derive(Clone, Debug)]
pub struct NewPiece {
    /// The next unused id.
    pub id: PieceId,
    /// The chunks that have moved from the parent to this piece.
    pub chunks: Vec<ChunkId>,
    /// True if the piece stays where it is, as one with an anchor of its own does.
    pub is_fixed: bool,
    /// In the asset's frame.
    pub mass: MassProperties,
}
