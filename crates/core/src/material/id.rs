//! The id of a material.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// What scenarios and game entities know a material by. It outlives renaming and reordering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MaterialId(Uuid);

impl MaterialId {
    /// A new id, as good as certain to be unique.
    pub fn random() -> Self {
        Self(Uuid::new_v4())
    }

    /// The id of a material whose file gives it none. It is the same on every load, so that
    /// assignments hold until the file is saved with it.
    pub fn from_name(name: &str) -> Self {
        let digest = xxhash_rust::xxh3::xxh3_128(name.as_bytes());
        Self(uuid::Builder::from_random_bytes(digest.to_be_bytes()).into_uuid())
    }

    pub fn is_nil(&self) -> bool {
        self.0.is_nil()
    }

    pub(crate) fn as_bytes(&self) -> &[u8; 16] {
        self.0.as_bytes()
    }
}

impl fmt::Display for MaterialId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for MaterialId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}
