//! `blastlab export`: writes the fractured asset, or the baked run, for an engine.

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::ProjectFolder,
    export::{Bake, ColliderPreset, Format, Options, Package, Request},
    project::OutputGuard,
    report::{counted, file_size, json::ExportJson},
};

use super::{
    loader::{CaseChanges, CaseLoader},
    output::{CommandError, ExitStatus, print, print_json, tell, with_progress},
    writing::{ReplaceFlag, commit, owner_by_scenario},
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("place").required(true))]
pub(super) struct Arguments {
    /// A scenario, an asset file, a .blast or an exported .glb
    #[arg(value_name = "SCENARIO_OR_ASSET")]
    source: PathBuf,
    /// A .glb; an .fbx; a .blastlab for the runtime, with a .glb beside it; or a .blast, with an .fbx
    #[arg(short, long, value_name = "FILE", group = "place")]
    output: Option<PathBuf>,
    /// Put a scene that breaks in the game, with its files, into this Godot project
    #[arg(long, value_name = "PROJECT", group = "place")]
    godot: Option<PathBuf>,
    /// Put the asset, its meshes and a material fitted for the engine into this O3DE project
    #[arg(long, value_name = "PROJECT", group = "place")]
    o3de: Option<PathBuf>,
    /// Bake the run into a .glb or an .fbx
    #[arg(long, conflicts_with_all = ["godot", "o3de"])]
    animation: bool,
    /// How the animation moves the chunks [default: nodes]
    #[arg(long, ignore_case = true, requires = "animation", conflicts_with_all = ["godot", "o3de"])]
    bake: Option<BakeFlag>,
    /// Write the time, place and material of each break beside the animation, as NAME.events.json
    #[arg(long, requires = "animation", conflicts_with_all = ["godot", "o3de"])]
    events: bool,
    /// Give a .glb or an .fbx the intact mesh too, as a hidden node
    #[arg(long, conflicts_with_all = ["godot", "o3de"])]
    intact: bool,
    /// Merge the hulls of a .glb until no chunk has more than this
    #[arg(long, value_name = "COUNT", conflicts_with_all = ["animation", "godot", "o3de"])]
    max_hulls: Option<NonZeroU32>,
    /// How a .glb offers its colliders. With an animation, godot adds Godot's import settings [default: plain]
    #[arg(long, ignore_case = true, conflicts_with_all = ["godot", "o3de"])]
    preset: Option<PresetFlag>,
    #[command(flatten)]
    replace: ReplaceFlag,
    /// Agree to images from outside the project and the mesh's own folders going into the export
    #[arg(long)]
    allow_outside_images: bool,
    /// List the files, and write none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    changes: CaseChanges,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BakeFlag {
    /// A node and a mesh for each chunk
    Nodes,
    /// One skinned mesh, with a draw call for each material
    Bones,
    /// One mesh and vertex animation textures, with a shader and a scene for Godot
    Textures,
}

impl From<BakeFlag> for Bake {
    fn from(flag: BakeFlag) -> Self {
        match flag {
            BakeFlag::Nodes => Self::Nodes,
            BakeFlag::Bones => Self::Bones,
            BakeFlag::Textures => Self::Textures,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PresetFlag {
    /// Hulls are meshes that the extras name
    Plain,
    /// Each chunk is a frozen body, by the OMI physics extensions
    Godot,
    /// Each chunk is a frozen body, for version 0.5.4 of Blender's KHR_physics_rigid_bodies add-on
    Blender,
    /// Hulls are invisible children of their chunks
    Unity,
    /// Hulls are nodes named UCX_
    Unreal,
}

impl From<PresetFlag> for ColliderPreset {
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

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let request = arguments.request()?;
    let source = &arguments.source;
    let mut loader = CaseLoader::default();
    let loaded = loader.load_scenario_or_asset(source, &arguments.changes)?;
    loaded.warn_of_outdated();

    let owner = owner_by_scenario("export", source);
    let guard = OutputGuard::new(&loader.files, owner, arguments.replace.permission());
    let home = ProjectFolder::home_of(source);
    let package =
        with_progress(|progress| request.prepare(&loaded.case, Some(&home), &guard, progress))?;
    for image in &package.outside_images {
        let remark =
            "This image is outside the project and the mesh's folders, and goes into the export";
        tell(Diagnostic::warning(FileError::new(image, remark)));
    }
    if !arguments.dry_run {
        require_consent(&package, &guard, arguments)?;
        commit(package.transaction())?;
    }

    if arguments.animation && !matches!(arguments.preset, None | Some(PresetFlag::Godot)) {
        tell(Diagnostic::warning("An animation has no colliders, so --preset is passed over"));
    }
    for note in &package.notes {
        tell(Diagnostic::note(note.as_str()));
    }
    if arguments.json {
        print_json(&ExportJson::of(&package, !arguments.dry_run))?;
    } else {
        print(&package_text(&package, arguments.dry_run))?;
    }
    Ok(ExitStatus::Fine)
}

impl Arguments {
    fn request(&self) -> Result<Request, FileError> {
        let (path, format) = match (&self.output, &self.godot) {
            (Some(path), _) => (path.clone(), self.format_of(path)?),
            (None, Some(project)) => (project.clone(), Format::Godot),
            // The parser has made sure that --o3de is given.
            (None, None) => (self.o3de.clone().unwrap_or_default(), Format::O3de),
        };
        let options = Options {
            bake: self.bake.map(Bake::from).unwrap_or_default(),
            intact: self.intact,
            events: self.events,
            most_hulls: self.max_hulls,
        };
        Ok(Request { path, format, options })
    }

    fn format_of(&self, path: &Path) -> Result<Format, FileError> {
        let cause = match Format::of_file(path) {
            Some(Format::Glb { .. }) => {
                let preset = self.preset.map(ColliderPreset::from).unwrap_or_default();
                return Ok(Format::Glb { preset, animation: self.animation });
            }
            Some(_) if self.preset.is_some() || self.max_hulls.is_some() => {
                "--preset and --max-hulls are for a .glb"
            }
            Some(format) if !format.is_model() && (self.animation || self.intact) => {
                "--animation and --intact are for a .glb or an .fbx"
            }
            Some(format) => return Ok(format.with_animation(self.animation)),
            None => {
                "An asset is exported as a .glb, .fbx, .blastlab or .blast file; `blastlab render` makes pictures"
            }
        };
        Err(FileError::new(path, cause))
    }
}

/// Refuses a package with outside images, or one that replaces a foreign file, unless a flag allows that.
fn require_consent(
    package: &Package,
    guard: &OutputGuard,
    arguments: &Arguments,
) -> Result<(), FileError> {
    if !package.outside_images.is_empty() && !arguments.allow_outside_images {
        let cause = "Nothing is written; move those images into the project, or pass --allow-outside-images";
        return Err(FileError::new(&arguments.source, cause));
    }
    if let Some(path) = package.first_foreign_file()
        && !guard.permission.replaces_anything()
    {
        let cause = "This is not Blastlab's export, or was changed since, or belongs to another scenario or \
                     kind of export, so nothing is written; choose another name, or pass --replace";
        return Err(FileError::new(path, cause));
    }
    Ok(())
}

fn package_text(package: &Package, is_dry_run: bool) -> String {
    let verb = if is_dry_run { "Would export" } else { "Exported" };
    let mut text = format!(
        "{verb} {} and {}",
        counted(package.chunk_count, "chunk"),
        counted(package.bond_count, "bond")
    );
    for file in &package.files {
        let size = file_size(file.bytes.len());
        text += &format!("\n  {:9}  {size:>8}  {}", file.state.key(), file.path.display());
    }
    text
}
