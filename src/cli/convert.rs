use std::path::{Path, PathBuf};

use super::output::{Failure, Status, complain, print};
use crate::{
    formats::{self, Content, FileError, Guard, Savable, files_of},
    report::counted,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A library (.ron, .blastmaterial, .csv, or a folder of single materials), a configuration, a scenario or an asset
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A file whose extension gives the format, or a folder for one .blastmaterial per material
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

pub(super) fn execute(Arguments { input, output }: &Arguments) -> Result<Status, Failure> {
    let opened = formats::open(input)?;
    opened
        .problems()
        .iter()
        .chain(&opened.remarks)
        .for_each(|problem| complain("warning", problem));

    let encoded = match &opened.content {
        Content::Library(library) if input.is_dir() && library.materials.is_empty() => {
            return Err(FileError::new(
                input,
                "The folder has no single-material .blastmaterial files",
            )
            .into());
        }
        Content::Library(library) => {
            if is_folder(output) {
                formats::make_folder(output)?;
            }
            library.encode(output)
        }
        Content::Configuration(configuration) => configuration.encode(output),
        Content::Scenario(scenario) => scenario.encode(output),
        Content::AssetFile(asset) => asset.encode(output),
        Content::Link(_) => Err(FileError::new(
            input,
            "Meshes and .blast assets are only read; `blastlab fracture` cuts a mesh",
        )),
        other => Err(FileError::new(input, format!("A {} has only one format", other.kind()))),
    }?;
    let guard = Guard { inputs: files_of(input), ..Guard::default() };
    guard.check_all(&encoded, opened.content.kind())?;
    let verb = if output.is_file() { "Replaced" } else { "Wrote" };
    encoded.losses.iter().for_each(|loss| complain("warning", &FileError::new(output, loss)));
    encoded.write()?;
    let place = if output.is_dir() {
        format!("{} in ", counted(encoded.files.len(), "file"))
    } else {
        String::new()
    };
    print(&format!("{verb} {place}{}", output.display()))?;
    Ok(Status::Fine)
}

fn is_folder(path: &Path) -> bool {
    path.extension().is_none() || path.to_string_lossy().ends_with(std::path::is_separator)
}
