//! The choice between the documented rules and the engine's.

use serde::{Deserialize, Serialize};

/// The two accounts of what Blast does with a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleSet {
    /// The model that O3DE's user guide describes.
    #[default]
    Documented,
    /// What the engine computes.
    O3de,
}

impl RuleSet {
    pub const ALL: [Self; 2] = [Self::Documented, Self::O3de];

    /// The rule set's name in files, in JSON and on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Self::Documented => "documented",
            Self::O3de => "o3de",
        }
    }
}
