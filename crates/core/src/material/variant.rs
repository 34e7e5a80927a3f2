//! What a fitted material remembers of its fit.

use blastlab_geometry::Fracture;
use serde::{Deserialize, Serialize};

use super::{MaterialId, RuleSet};

/// The record of a fit. The digests tell when the variant is out of date.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// The material of the library, or the preset, that the fit started from.
    pub parent: MaterialId,
    /// The name of the scenario whose asset the material was fitted to.
    pub scenario: String,
    /// The rules that the material was fitted for.
    pub rules: RuleSet,
    /// What the material was fitted to behave like.
    pub like: Reference,
    /// The digest of the parent's six properties as the variant has last followed them.
    pub parent_digest: String,
    /// The digest of all in the asset that decides its loads, at the time of the fit.
    pub asset_digest: String,
    /// The digest of the reference scenario at the time of the fit, if the reference is a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_digest: Option<String>,
    /// The six properties as the fit and the parent give them, in the order of `Property::ALL`. A value that
    /// differs from these was set by hand. Older libraries do not record them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fitted: Option<[f32; 6]>,
    /// What the variant needs to follow its parent. Older libraries do not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<FitBasis>,
}

/// The state at the time of a fit. Each list has the six properties, in the order of `Property::ALL`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FitBasis {
    pub parent: [f32; 6],
    /// What the fit made of the parent's values.
    pub values: [f32; 6],
    /// The lasting load that the variant must carry for its asset to stand.
    pub least_bearing: f32,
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
    /// Another scenario, under these rules. `file` is relative to the project's folder.
    Scenario { file: String, rules: RuleSet },
}
