//! What a host reports about one step of its physics. Everything is in world coordinates.

use glam::{DMat3, DVec3};

use super::handles::{ObjectHandle, PieceHandle};
use crate::{ChunkId, Transform};

/// One step of the host's physics, which has just been made.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step<'a> {
    /// The length of the step, from above 0 to 1 s.
    pub seconds: f64,
    /// Every piece that is awake. A piece that is left out is taken to be asleep.
    pub pieces: &'a [PieceMotion],
    /// The game's own bodies that `contacts` name.
    pub bodies: &'a [HostBody],
    /// The contacts of the awake pieces and of `bodies`. List the points of one pair of colliders
    /// one after another.
    pub contacts: &'a [Contact],
}

/// A piece as it is after the step.
#[derive(Clone, Copy, Debug)]
pub struct PieceMotion {
    /// The piece.
    pub piece: PieceHandle,
    /// The transform of its body, from the model's frame to the world.
    pub transform: Transform,
    /// The velocity of its centre of mass, in m/s.
    pub velocity: DVec3,
    /// In rad/s.
    pub spin: DVec3,
}

/// One of the game's own bodies, such as a cannonball or a car.
#[derive(Clone, Copy, Debug)]
pub struct HostBody {
    /// The game's number for it.
    pub id: u64,
    /// In 1/kg. It is 0 for a body that impacts do not move, such as a lift. Such a body pushes
    /// loose pieces, and never breaks a fixed one.
    pub inverse_mass: f64,
    /// The inverse of the inertia tensor about the centre of mass, along the world's axes.
    pub inverse_inertia: DMat3,
    /// The body before the step. Impacts are judged by this, because the step has stopped it.
    pub before: BodyMotion,
    /// The body after the step.
    pub after: BodyMotion,
}

/// Where a body's centre of mass is, and how the body moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyMotion {
    /// The centre of mass.
    pub center: DVec3,
    /// Its velocity, in m/s.
    pub velocity: DVec3,
    /// In rad/s.
    pub spin: DVec3,
}

/// One point at which two things touched, or nearly did. Its impulse is not asked for.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The two things.
    pub sides: [Touched; 2],
    /// Where they touch.
    pub point: DVec3,
    /// The normal, from the first side to the second.
    pub normal: DVec3,
    /// How far they overlap, in metres. A gap is negative. Pass 0 if the engine does not say.
    pub depth: f64,
}

/// One side of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touched {
    /// Anything that stands still and is not destructible.
    World,
    /// A collider of this chunk.
    Chunk(ObjectHandle, ChunkId),
    /// The body in [`Step::bodies`] that has this id.
    Host(u64),
}
