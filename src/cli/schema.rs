//! `blastlab schema`: prints the JSON Schema of an output, or lists the schemas.

use blastlab_core::report::json::JsonOutput;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::{IntoEnumIterator, VariantNames};

use super::output::{CommandError, ExitStatus, print, print_json};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A command that has --json, or a kind of file; without it, the schemas are listed
    #[arg(value_name = "COMMAND", value_parser = output_parser())]
    output: Option<JsonOutput>,
}

fn output_parser() -> impl TypedValueParser<Value = JsonOutput> {
    PossibleValuesParser::new(JsonOutput::VARIANTS).try_map(|name| name.parse::<JsonOutput>())
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    match arguments.output {
        Some(output) => print_json(&output.schema())?,
        None => {
            let lines = JsonOutput::iter().map(|output| format!("{output:12}{}", output.title()));
            print(&Vec::from_iter(lines).join("\n"))?;
        }
    }
    Ok(ExitStatus::Fine)
}
