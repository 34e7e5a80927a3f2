use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Guard, ProjectFolder},
    export::{Format, Package, Preset, Request},
    report::{counted, file_size},
};
use serde_json::json;

use super::{
    inputs::{Changes, Inputs},
    output::{Failure, Status, print, tell, with_progress},
    writing::{Replace, commit, owner_by_scenario},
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
    preset: Option<PresetFlag>,
    #[command(flatten)]
    replace: Replace,
    /// Agree to images from outside the project and the mesh's own folders going into the export
    #[arg(long)]
    allow_outside_images: bool,
    /// List the files, and write none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    changes: Changes,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresetFlag {
    /// Hulls are meshes that the extras name
    Plain,
    /// Each chunk is a body, by the OMI physics extensions
    Godot,
    /// Each chunk is a body, for version 0.5.4 of Blender's KHR_physics_rigid_bodies add-on
    Blender,
    /// Hulls are invisible children of their chunks
    Unity,
    /// Hulls are nodes named UCX_
    Unreal,
}

impl From<PresetFlag> for Preset {
    fn from(flag: PresetFlag) -> Self {
        match flag {
            PresetFlag::Plain => Self::Plain,
            PresetFlag::Godot => Self::Godot,
            PresetFlag::Blender => Self::Blender,
            PresetFlag::Unity => Self::Unity,
            PresetFlag::Unreal => Self::Unreal,
        }
    }
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let request = match (&arguments.output, &arguments.o3de) {
        (Some(path), _) => Request { path: path.clone(), format: arguments.format_of(path)? },
        (None, project) => {
            Request { path: project.clone().unwrap_or_default(), format: Format::O3de }
        }
    };
    let mut inputs = Inputs::default();
    let source = &arguments.source;
    let prepared = inputs.prepare_any(source, &arguments.changes)?;
    prepared.warn_of_outdated();
    let guard = Guard::new(
        &inputs.files,
        owner_by_scenario("export", source),
        arguments.replace.permission(),
    );
    let home = ProjectFolder::home_of(source);
    let package =
        with_progress(|progress| request.prepare(&prepared.case, Some(&home), &guard, progress))?;

    for image in &package.outside_images {
        let remark =
            "This image is outside the project and the mesh's folders, and goes into the export";
        tell(Diagnostic::warning(FileError::new(image, remark)));
    }
    if !arguments.dry_run {
        if !package.outside_images.is_empty() && !arguments.allow_outside_images {
            let cause = "Nothing is written; move those images into the project, or pass --allow-outside-images";
            return Err(FileError::new(source, cause).into());
        }
        if let Some(path) = package.foreign().filter(|_| !guard.permission.replaces_anything()) {
            let cause = "This is not Blastlab's export, or was changed since, or belongs to another scenario or kind of export, so nothing is written; choose another name, or pass --replace";
            return Err(FileError::new(path, cause).into());
        }
        commit(package.transaction())?;
    }
    if arguments.animation && arguments.preset.is_some() {
        tell(Diagnostic::warning("An animation has no colliders, so --preset is passed over"));
    }
    for note in &package.notes {
        tell(Diagnostic::note(note.as_str()));
    }
    report(&package, arguments)?;
    Ok(Status::Fine)
}

impl Arguments {
    fn format_of(&self, path: &Path) -> Result<Format, FileError> {
        let cause = match Format::of_file(path) {
            Some(Format::Glb { .. }) => {
                return Ok(Format::Glb {
                    preset: self.preset.map(Preset::from).unwrap_or_default(),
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
            "outside_images": Vec::from_iter(package.outside_images.iter().map(|image| image.display().to_string())),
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
