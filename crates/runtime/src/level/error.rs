//! Why a level refuses a call, and the checks of numbers that a host passes in.

use std::fmt;

use glam::DVec3;

use super::handles::ObjectHandle;
use crate::{ChunkId, ReadError, Transform};

/// No position, speed or spin from a host may be larger than this.
const LARGEST_COORDINATE: f64 = 1e9;

/// Why a level refused a call. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LevelError {
    /// The object was never added, or has been removed.
    UnknownObject(ObjectHandle),
    /// The object's asset has no weapon of this name.
    UnknownWeapon {
        /// The name that was asked for.
        name: String,
        /// The names that the asset has.
        known: Vec<String>,
    },
    /// The chunk has no body, or does not name its piece any longer.
    StaleChunk(ObjectHandle, ChunkId),
    /// A contact names one of the game's bodies that the step does not list.
    UnknownBody(u64),
    /// The named value is not finite, or is out of its range.
    BadValue(&'static str),
    /// A step was reported before the events of earlier calls had been taken.
    EventsNotTaken,
    /// A client was asked to deal damage.
    NotTheServer,
    /// A save or a record of changes cannot be used.
    Unreadable(ReadError),
}

impl fmt::Display for LevelError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownObject(object) => {
                write!(formatter, "The level has no object {}", object.index())
            }
            Self::UnknownWeapon { name, known } => {
                write!(formatter, "There is no weapon {name:?}; the asset has {known:?}")
            }
            Self::StaleChunk(object, chunk) => write!(
                formatter,
                "Chunk {} of object {} names no body now",
                chunk.index(),
                object.index()
            ),
            Self::UnknownBody(id) => {
                write!(formatter, "A contact names body {id}, which the step does not list")
            }
            Self::BadValue(what) => write!(formatter, "{what} is not finite, or is out of range"),
            Self::EventsNotTaken => {
                write!(formatter, "Take the level's events, and apply them, before the next step")
            }
            Self::NotTheServer => write!(formatter, "This level is a client, and deals no damage"),
            Self::Unreadable(error) => write!(formatter, "The bytes cannot be used: {error}"),
        }
    }
}

impl std::error::Error for LevelError {}

impl From<ReadError> for LevelError {
    fn from(error: ReadError) -> Self {
        Self::Unreadable(error)
    }
}

pub(super) fn require(holds: bool, what: &'static str) -> Result<(), LevelError> {
    if holds { Ok(()) } else { Err(LevelError::BadValue(what)) }
}

pub(super) fn is_in_range(vector: DVec3) -> bool {
    vector.abs().cmple(DVec3::splat(LARGEST_COORDINATE)).all()
}

pub(super) fn checked_vector(vector: DVec3, what: &'static str) -> Result<DVec3, LevelError> {
    require(is_in_range(vector), what)?;
    Ok(vector)
}

/// The unit vector along `direction`, which must not be zero.
pub(super) fn checked_direction(direction: DVec3, what: &'static str) -> Result<DVec3, LevelError> {
    direction.try_normalize().ok_or(LevelError::BadValue(what))
}

/// The transform, with what single precision has done to its rotation's length put right.
pub(super) fn checked_transform(
    Transform { position, rotation }: Transform,
    what: &'static str,
) -> Result<Transform, LevelError> {
    require(is_in_range(position) && (rotation.length() - 1.0).abs() < 0.01, what)?;
    Ok(Transform { position, rotation: rotation.normalize() })
}
