//! What a fitted material remembers of its making.

use blastlab_geometry::Fracture;
use serde::{Deserialize, Serialize};

use super::{MaterialId, RuleSet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// A material of the library, or a preset.
    pub parent: MaterialId,
    /// The name of the scenario whose asset it was fitted to.
    pub scenario: String,
    pub rules: RuleSet,
    pub like: Reference,
    /// Of the parent's six properties, as they were.
    pub parent_digest: String,
    /// Of all in the asset that decides its loads, as it was.
    pub asset_digest: String,
    /// Of the reference scenario as it was, if the reference is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_digest: Option<String>,
    /// The six properties as the fit found them, in the order of `Property::ALL`. A value that differs
    /// from these was set by hand. Format version 2 does not record them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fitted: Option<[f32; 6]>,
}

/// Where a material behaves as it should.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Reference {
    /// A plain wall or pane of its usual size, on which nothing is tried but its weight.
    Specimen,
    /// The fitted scenario, as it was cut before and under its former rules.
    Itself {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        fracture: Option<Fracture>,
        rules: RuleSet,
    },
    /// `file` is relative to the project's folder.
    Scenario { file: String, rules: RuleSet },
}
