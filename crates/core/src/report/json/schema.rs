//! Generates the JSON Schema of each output from its serde type.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;
use strum::{Display, EnumIter, EnumString, VariantNames};

use super::{
    assess::AssessJson, balance::BalanceJson, export::ExportJson, fit::FitJson,
    geometry::FractureJson, info::InfoJson, run::RunsJson, tune::TuneJson,
};
use crate::{
    formats::{baseline::BaselineFile, break_events::BreakEvents},
    study::{AssessmentJson, RunRecord},
};

/// A kind of JSON that Blastlab writes. Its name in lower case is that of its command, if it has one,
/// and that of its file in `docs/schemas`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum JsonOutput {
    Info,
    Fracture,
    Run,
    Export,
    Tune,
    Fit,
    Balance,
    Assess,
    Baseline,
    Assessment,
    Events,
}

impl JsonOutput {
    /// Where the JSON comes from.
    pub fn title(self) -> String {
        match self {
            Self::Baseline => "The file that `blastlab run --save-baseline` writes".to_owned(),
            Self::Assessment => "The assessment of a vehicle that the editor exports".to_owned(),
            Self::Events => "The file that `blastlab export --events` writes".to_owned(),
            command => format!("What `blastlab {command} --json` prints"),
        }
    }

    pub fn schema(self) -> Value {
        let mut schema = match self {
            Self::Info => schema_of::<InfoJson<'_>>(),
            Self::Fracture => schema_of::<FractureJson<'_>>(),
            Self::Run => schema_of::<RunsJson<'_>>(),
            Self::Export => schema_of::<ExportJson<'_>>(),
            Self::Tune => schema_of::<TuneJson>(),
            Self::Fit => schema_of::<FitJson<'_>>(),
            Self::Balance => schema_of::<BalanceJson<'_>>(),
            Self::Assess => schema_of::<AssessJson>(),
            Self::Baseline => schema_of::<BaselineFile<RunRecord>>(),
            Self::Assessment => schema_of::<AssessmentJson>(),
            Self::Events => schema_of::<BreakEvents<'_>>(),
        };
        schema.insert("title".to_owned(), self.title().into());
        schema.to_value()
    }
}

fn schema_of<Output: JsonSchema>() -> Schema {
    SchemaSettings::draft2020_12()
        .for_serialize()
        .with_transform(RecursiveTransform(remove_rust_details))
        .into_generator()
        .into_root_schema_for::<Output>()
}

/// Removes what describes the Rust type and not the JSON.
fn remove_rust_details(schema: &mut Schema) {
    // `default` and `readOnly` are about reading a baseline. `format` names number types such as
    // `uint32`, which strict validators refuse.
    for keyword in ["default", "readOnly", "format"] {
        schema.remove(keyword);
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
