//! What a level tells its host. Positions and velocities are in world coordinates.

use glam::DVec3;

use super::handles::{BodyHandle, ObjectHandle, PieceHandle};
use crate::{ChunkId, MassProperties, PartId, Transform};

/// Something that the host must do, or may show. Apply events in order.
#[derive(Clone, Debug)]
pub enum LevelEvent {
    /// Make a body for this piece, or replace the one that it has.
    Piece(PieceBody),
    /// Remove this piece's body, and wake what lay on it.
    Removed(PieceHandle),
    /// Add to a body's velocity and spin.
    Accelerated {
        /// A loose piece, or one of the game's bodies that has broken through something.
        body: BodyHandle,
        /// In m/s.
        velocity_change: DVec3,
        /// In rad/s.
        spin_change: DVec3,
        /// False for the wind's drag, which should not keep a body from falling asleep.
        wakes: bool,
    },
    /// A thrown piece must not collide with some others of its object, or it would jam in its hole.
    /// This replaces the piece's former list, and an empty list ends it.
    Passing {
        /// The thrown piece.
        piece: PieceHandle,
        /// The lowest chunk of each piece that it passes through.
        through: Vec<ChunkId>,
    },
    /// A weapon has fired a ball. Make a body for it, with continuous collision detection, and
    /// report it as one of the game's own.
    Launched {
        /// The object that the weapon was fired at.
        object: ObjectHandle,
        /// The ball's centre.
        position: DVec3,
        /// In m/s.
        velocity: DVec3,
        /// In kilograms.
        mass: f64,
        /// In metres.
        radius: f64,
    },

    /// Draw these joints of the model with the transform of this piece's body. This replaces the
    /// piece's former list. A joint is hidden until an event shows it.
    Shown {
        /// The piece.
        piece: PieceHandle,
        /// Its chunks, and those of their seams that have opened.
        joints: Vec<u32>,
    },
    /// Hide these joints of an object's model at once, by giving them a scale of 0.
    Hidden {
        /// The object.
        object: ObjectHandle,
        /// The joints.
        joints: Vec<u32>,
    },
    /// A piece is over a debris budget, and has no body any longer. Hide its joints, at once or by
    /// letting them shrink.
    Retired {
        /// The object that the piece was of.
        object: ObjectHandle,
        /// The piece's joints.
        joints: Vec<u32>,
        /// The last transform of its body.
        transform: Transform,
        /// Its centre of mass.
        center: DVec3,
        /// In m/s.
        velocity: DVec3,
    },

    /// A hit has landed. A gun gives one of these for each pellet that strikes.
    Damaged {
        /// Where.
        spot: Spot,
        /// The health that bonds lost. It is 0 for a bullet that did nothing.
        lost: f64,
    },
    /// A bond has broken.
    Broke {
        /// Where.
        spot: Spot,
        /// The area of the crack, in m².
        area: f64,
    },
    /// A piece has struck something, or has been struck.
    Impact {
        /// Where.
        spot: Spot,
        /// In N·s.
        impulse: f64,
        /// The speed at which the two closed, in m/s.
        speed: f64,
    },
}

/// The place and the material for a sound or for dust.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The object.
    pub object: ObjectHandle,
    /// The place in the world.
    pub point: DVec3,
    /// An index into [`crate::AssetContents::substances`].
    pub part: PartId,
}

/// All that is needed to make a piece's rigid body. The body's own frame is the model's.
#[derive(Clone, Debug)]
pub struct PieceBody {
    /// The piece.
    pub piece: PieceHandle,
    /// Give the body the [hulls](crate::GameAsset::hulls) of each of these. They are in rising order.
    pub chunks: Vec<ChunkId>,
    /// True for a static body.
    pub is_fixed: bool,
    /// False for a loose piece that may start asleep.
    pub is_awake: bool,
    /// In the model's frame.
    pub mass: MassProperties,
    /// From the model's frame to the world.
    pub transform: Transform,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: DVec3,
    /// In rad/s.
    pub spin: DVec3,
}
