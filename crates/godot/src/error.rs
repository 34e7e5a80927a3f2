//! Why the add-on refuses a script's call, and how it says so.

use std::fmt;

use blastlab_runtime::LevelError;
use godot::{global::Error, prelude::*};

#[derive(Debug)]
pub enum Refusal {
    NoAsset,
    Scaled,
    OtherThread,
    /// No destructible of a level has the weapon of this name.
    UnknownWeapon(String),
    Runtime(LevelError),
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAsset => write!(formatter, "It has no asset. Assign a .blastlab file"),
            Self::Scaled => write!(
                formatter,
                "It is scaled or mirrored, by itself or by a parent, so it cannot collide or break. \
                 Change its size in Blastlab, and export it again"
            ),
            Self::OtherThread => write!(formatter, "Call it on the main thread"),
            Self::UnknownWeapon(name) => {
                write!(formatter, "No destructible in the level has a weapon {name:?}")
            }
            Self::Runtime(error) => error.fmt(formatter),
        }
    }
}

impl From<LevelError> for Refusal {
    fn from(error: LevelError) -> Self {
        Self::Runtime(error)
    }
}

impl Refusal {
    /// Prints the refusal as an error about `subject`, and returns its code for scripts.
    pub fn report(&self, subject: impl fmt::Display) -> Error {
        godot_error!("{subject}: {self}.");
        match self {
            Self::NoAsset | Self::Scaled => Error::ERR_UNCONFIGURED,
            Self::UnknownWeapon(_) | Self::Runtime(LevelError::UnknownWeapon { .. }) => {
                Error::ERR_DOES_NOT_EXIST
            }
            Self::OtherThread => Error::ERR_UNAVAILABLE,
            Self::Runtime(LevelError::NotTheServer) => Error::ERR_UNAUTHORIZED,
            Self::Runtime(LevelError::Unreadable(_)) => Error::ERR_INVALID_DATA,
            Self::Runtime(_) => Error::ERR_INVALID_PARAMETER,
        }
    }
}

/// A level has no locks, and nor has Godot's physics.
pub fn require_main_thread(subject: &str) -> Result<(), Error> {
    if godot::init::is_main_thread() { Ok(()) } else { Err(Refusal::OtherThread.report(subject)) }
}

/// What a script gets from a call that has no other answer.
pub fn code_of(result: Result<(), Error>) -> Error {
    result.err().unwrap_or(Error::OK)
}
