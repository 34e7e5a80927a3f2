//! What a save would lose, which the user must agree to first.

use std::path::PathBuf;

use blastlab_core::material::MaterialId;

/// What the user's consent to a loss is remembered by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LossId {
    /// A format cannot hold something. Its encoder tells such losses apart only by this description.
    Format(String),
    /// The scenario in this file knows the material only by a name that it no longer has.
    BrokenReference { scenario: PathBuf, material: MaterialId },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SaveLoss {
    pub id: LossId,
    /// A sentence without its full stop.
    pub message: String,
}

impl SaveLoss {
    pub(super) fn of_format(description: String) -> Self {
        Self { id: LossId::Format(description.clone()), message: description }
    }
}
