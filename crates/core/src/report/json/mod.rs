//! One serde type for each JSON output, and the JSON Schemas that are generated from those types.
//!
//! Doc comments on these types become the schemas' descriptions, so they are written for users and
//! give each key's unit and meaning. A note for developers is an ordinary comment. After a change,
//! the test of `docs/schemas` says how to write the schemas again.
//!
//! The keys that a baseline reads back are defined in `study`.

mod assess;
mod balance;
mod export;
mod fit;
mod geometry;
mod info;
mod material;
mod review;
mod run;
mod schema;
mod tune;

use serde::Serialize;
use serde_json::Value;

pub use assess::AssessJson;
pub use balance::BalanceJson;
pub use export::ExportJson;
pub use fit::FitJson;
pub use geometry::{AssetJson, FractureJson, MeshJson};
pub use info::{ConfigurationJson, FileJson, InfoJson};
pub use run::RunsJson;
pub use schema::JsonOutput;
pub use tune::TuneJson;

use crate::{
    sections::{Assessment, SeverityBands},
    study::{AssessmentJson, RunRecord},
};

/// The form in which every output is printed: with its keys sorted, and `null` for a number that is not finite.
pub fn to_json(output: &impl Serialize) -> Value {
    // By way of text, so that the f32 0.1 becomes 0.1 and not the f64 that is nearest to it.
    serde_json::to_string(output)
        .and_then(|text| serde_json::from_str(&text))
        .expect("the keys of every output are strings")
}

/// The assessment that the editor exports.
pub fn assessment_json(assessment: &Assessment, bands: &SeverityBands) -> Value {
    to_json(&AssessmentJson::of(assessment, bands))
}

/// A run as a baseline stores it.
pub fn baseline_json(record: &RunRecord) -> Value {
    to_json(record)
}
