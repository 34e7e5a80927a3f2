use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    inputs::{Changes, Inputs, prepare_any},
    output::{Failure, Status, complain, print, with_progress},
};
use crate::{
    export::{Format, Package, Preset, Request},
    formats::{FileError, Guard},
    report::{counted, file_size},
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("place").required(true))]
pub(super) struct Arguments {
    /// A scenario, an asset file, a .blast or an exported .glb
    #[arg(value_name = "SCENARIO_OR_ASSET")]
    source: PathBuf,
    /// A .glb, an .fbx, or a .blast, which gets its .fbx beside it
    #[arg(short, long, value_name = "FILE", group = "place")]
    output: Option<PathBuf>,
    /// Put the asset, its meshes and a material fitted for the engine into this O3DE project
    #[arg(long, value_name = "PROJECT", group = "place")]
    o3de: Option<PathBuf>,
    /// Bake the run into a .glb
    #[arg(long, conflicts_with = "o3de")]
    animation: bool,
    /// How a .glb without an animation offers its colliders [default: plain]
    #[arg(long, ignore_case = true, conflicts_with = "o3de")]
    preset: Option<Preset>,
    /// Replace files that Blastlab did not export, or that have been changed since
    #[arg(long)]
    replace: bool,
    /// List the files, and write none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    changes: Changes,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let request = match (&arguments.output, &arguments.o3de) {
        (Some(path), _) => Request { path: path.clone(), format: arguments.format_of(path)? },
        (None, project) => {
            Request { path: project.clone().unwrap_or_default(), format: Format::O3de }
        }
    };
    let mut inputs = Inputs::default();
    let case = prepare_any(&arguments.source, &arguments.changes, &mut inputs)?;
    inputs.files.push(arguments.source.clone());
    let guard = Guard { inputs: inputs.files, has_asked: true, ..Guard::default() };
    let package = with_progress(|progress| request.prepare(&case, &guard, progress))?;

    if !arguments.dry_run {
        if let Some(path) = package.foreign().filter(|_| !arguments.replace) {
            let cause = "This is not Blastlab's export, or was changed since, or belongs to another, so nothing is written; --replace replaces it";
            return Err(FileError::new(path, cause).into());
        }
        package.write()?;
    }
    if arguments.animation && arguments.preset.is_some() {
        complain("warning", &"An animation has no colliders, so --preset is passed over");
    }
    package.notes.iter().for_each(|note| complain("note", note));
    report(&package, arguments)?;
    Ok(Status::Fine)
}

impl Arguments {
    fn format_of(&self, path: &Path) -> Result<Format, FileError> {
        let cause = match Format::of_file(path) {
            Some(Format::Glb { .. }) => {
                return Ok(Format::Glb {
                    preset: self.preset.unwrap_or_default(),
                    animation: self.animation,
                });
            }
            Some(_) if self.animation || self.preset.is_some() => {
                "--animation and --preset are for a .glb"
            }
            Some(format) => return Ok(format),
            None => {
                "An asset is exported as a .glb, .fbx or .blast file; `blastlab render` makes pictures"
            }
        };
        Err(FileError::new(path, cause))
    }
}

fn report(package: &Package, arguments: &Arguments) -> Result<(), Failure> {
    let Package { files, notes, chunks, bonds, .. } = package;
    if arguments.json {
        let files = files.iter().map(|it| {
            json!({ "path": it.path.display().to_string(), "bytes": it.bytes.len(), "state": it.fate.key() })
        });
        return print(&json!({
            "chunks": chunks,
            "bonds": bonds,
            "files": Vec::from_iter(files),
            "notes": notes,
            "written": !arguments.dry_run,
        }));
    }
    let verb = if arguments.dry_run { "Would export" } else { "Exported" };
    let mut text = format!("{verb} {} and {}", counted(*chunks, "chunk"), counted(*bonds, "bond"));
    for file in files {
        text += &format!(
            "\n  {:9}  {:>8}  {}",
            file.fate.key(),
            file_size(file.bytes.len()),
            file.path.display()
        );
    }
    print(&text)
}
