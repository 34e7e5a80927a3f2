//! For each purpose of a path: what its dialog says and accepts, where it starts, and who gets the path.

use std::path::PathBuf;

use blastlab_core::{
    disk::MATERIAL_EXTENSION,
    export::{Format, Request},
    formats::{IMAGE_EXTENSIONS, JBEAM_EXTENSIONS, MESH_EXTENSIONS, TABLE_EXTENSIONS},
    project::{LOG_EXTENSIONS, ProjectTemplate},
};

use super::command::{FileCommand, PathPurpose};
use crate::editor::{
    author::{export::ExportCommand, library::LibraryCommand, scenario::ScenarioCommand},
    check::{compare::CompareCommand, logs::LogCommand},
    preview::heatmap::HeatmapCommand,
    shell::Command,
    tune::balance::BalanceCommand,
    workspace::{Opening, SaveTarget, Workspace},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathKind {
    ExistingFile,
    /// `extension` is added unless the path has it, or one of `others`.
    NewFile {
        extension: &'static str,
        others: &'static [&'static str],
    },
    Folder,
    /// A folder that is to get a file for each material. It is made if it is not there.
    MaterialFolder,
}

impl PathKind {
    fn new_file(extension: &'static str) -> Self {
        Self::NewFile { extension, others: &[] }
    }

    /// An output without an extension is a folder.
    fn new_file_or_folder(extension: Option<&'static str>) -> Self {
        extension.map_or(Self::Folder, Self::new_file)
    }
}

#[derive(Clone, Copy)]
pub(super) struct PathQuestion {
    pub title: &'static str,
    /// The label of the button.
    pub verb: &'static str,
    pub kind: PathKind,
}

impl PathPurpose {
    pub(super) fn question(&self) -> PathQuestion {
        use PathKind::{ExistingFile, Folder, MaterialFolder, NewFile};

        let open = |title, kind| PathQuestion { title, verb: "Open", kind };
        let choose = |title, kind| PathQuestion { title, verb: "Choose", kind };
        let save = |title, kind| PathQuestion { title, verb: "Save", kind };
        let export = |title, kind| PathQuestion { title, verb: "Export", kind };
        let import = |title| PathQuestion { title, verb: "Import", kind: ExistingFile };
        let create = |title| PathQuestion { title, verb: "Create", kind: Folder };
        match self {
            Self::OpenFile => {
                open("Open a library, scenario, project, mesh or snapshot", ExistingFile)
            }
            Self::OpenProject => open("Open a project's folder", Folder),
            Self::NewProject(ProjectTemplate::WithSamples) => {
                create("Make a project of the samples in a folder")
            }
            Self::NewProject(ProjectTemplate::Empty) => create("Make an empty project in a folder"),
            Self::SaveAs { target: SaveTarget::Library, .. } => save(
                "Save the library as",
                NewFile { extension: "ron", others: &[MATERIAL_EXTENSION] },
            ),
            Self::SaveAs { target: SaveTarget::Scenario, .. } => {
                save("Save the scenario as", PathKind::new_file("ron"))
            }
            Self::SaveAs { target: SaveTarget::Project, .. } => {
                save("Save as a project in a folder", Folder)
            }

            Self::ChooseLibrary => choose("Choose the project's library", ExistingFile),
            Self::ImportTable => import("Import a CSV table into the library"),
            Self::ExportLibraryFile { extension } => {
                export("Export the library to", PathKind::new_file(extension))
            }
            Self::ExportLibraryFolder => {
                export("Export each material to a file in", MaterialFolder)
            }
            Self::InteriorImage => choose("Choose an image for the cut faces", ExistingFile),

            Self::ImportMesh => import("Import a glTF, GLB, FBX, OBJ or STL mesh"),
            Self::ReplaceAsset => choose("Choose the scenario's mesh or asset", ExistingFile),
            Self::AddObject => choose("Choose a mesh or an asset to add", ExistingFile),
            Self::LocateTexture(_) => choose("Locate the texture", ExistingFile),
            Self::ExportAsset(request) => match request.format.extension() {
                Some(extension) => export("Export the asset to", PathKind::new_file(extension)),
                None if request.format == Format::Godot => {
                    choose("Choose the Godot project's folder", Folder)
                }
                None => choose("Choose the O3DE project's folder", Folder),
            },
            Self::Film(medium) => {
                export("Export to", PathKind::new_file_or_folder(medium.extension()))
            }

            Self::CompareWithSnapshot => open("Compare with a snapshot", ExistingFile),
            Self::ExportDamage(damage) => {
                export("Export to", PathKind::new_file(damage.extension()))
            }

            Self::ImportTargets => import("Import a CSV table of hits as the targets"),
            Self::ExportTargets | Self::ExportCounts => {
                export("Export to", PathKind::new_file("csv"))
            }

            Self::LoadBaseline => open("Compare with a baseline", ExistingFile),
            Self::RunOutput(output) => {
                export("Export to", PathKind::new_file_or_folder(output.extension()))
            }

            Self::OpenLog => open("Open a game's log of damage", ExistingFile),
            Self::OpenLogFolder => open("Open a folder of logs", Folder),
            Self::CompareLogFolder => open("Compare with a folder of logs", Folder),
        }
    }

    /// The extensions of the existing files that the system's dialog lists.
    pub(super) fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::InteriorImage | Self::LocateTexture(_) => IMAGE_EXTENSIONS.to_vec(),
            Self::OpenLog => LOG_EXTENSIONS.to_vec(),
            Self::ImportMesh => MESH_EXTENSIONS.to_vec(),
            Self::ImportTable | Self::ImportTargets => TABLE_EXTENSIONS.to_vec(),
            _ => {
                let documents = [
                    "ron",
                    MATERIAL_EXTENSION,
                    "blastconfiguration",
                    "blast",
                    "csv",
                    "json",
                    "jsonl",
                ];
                [&documents[..], &MESH_EXTENSIONS, &JBEAM_EXTENSIONS].concat()
            }
        }
    }

    /// The path that the dialog starts with. That of a folder to look in ends with a separator.
    pub(super) fn suggested_path(&self, workspace: &Workspace) -> PathBuf {
        let library = workspace.suggested_path(SaveTarget::Library);
        let project = workspace.folder().absolute();
        let root = project.root();
        let scenario = &workspace.scenario.name;
        match self {
            Self::SaveAs { target, .. } => workspace.suggested_path(*target),
            Self::NewProject(_) => workspace.suggested_path(SaveTarget::Project),
            Self::ExportLibraryFile { extension } => library.with_extension(extension),
            Self::ExportLibraryFolder => library.with_extension(""),
            Self::ImportMesh | Self::ReplaceAsset | Self::AddObject | Self::LocateTexture(_) => {
                let link = workspace.scenario.content.family().asset.link();
                link.and_then(|link| link.path.parent()).unwrap_or(root).join("")
            }
            Self::ExportAsset(request) => request.path.clone(),
            Self::Film(medium) => match medium.extension() {
                Some(extension) => root.join(format!("{scenario}.{extension}")),
                None => root.join(format!("{scenario}-frames")),
            },
            Self::ExportDamage(damage) => {
                root.join(format!("{scenario}-{}.{}", damage.name_suffix(), damage.extension()))
            }
            Self::ImportTargets | Self::ExportTargets => root.join("targets.csv"),
            Self::ExportCounts => root.join("balance.csv"),
            Self::LoadBaseline => root.join("baseline.json"),
            Self::RunOutput(output) => {
                root.join(output.file_stem()).with_extension(output.extension().unwrap_or_default())
            }
            _ => library.parent().unwrap_or(&library).join(""),
        }
    }

    pub(super) fn command_for(self, path: PathBuf) -> Command {
        match self {
            Self::OpenFile | Self::OpenProject | Self::ImportTable | Self::ImportMesh => {
                Opening::Path(path).into()
            }
            Self::NewProject(start) => FileCommand::NewProject(path, start).into(),
            Self::SaveAs { target, then } => FileCommand::SaveAs { target, path, then }.into(),

            Self::ChooseLibrary => Opening::ProjectLibrary(path).into(),
            Self::ExportLibraryFile { .. } | Self::ExportLibraryFolder => {
                FileCommand::ExportLibrary(path).into()
            }
            Self::InteriorImage => LibraryCommand::SetInteriorImage(path).into(),

            Self::ReplaceAsset => FileCommand::ReplaceAsset(path).into(),
            Self::AddObject => FileCommand::AddObject(path).into(),
            Self::LocateTexture(name) => {
                ScenarioCommand::LocateTexture { name, image: path }.into()
            }
            Self::ExportAsset(request) => {
                ExportCommand::Prepare(Request { path, ..request }).into()
            }
            Self::Film(medium) => ExportCommand::Film(medium, path).into(),

            Self::CompareWithSnapshot => HeatmapCommand::CompareWith(path).into(),
            Self::ExportDamage(damage) => HeatmapCommand::Export(damage, path).into(),

            Self::ImportTargets => BalanceCommand::ImportTargets(path).into(),
            Self::ExportTargets => BalanceCommand::ExportTargets(path).into(),
            Self::ExportCounts => BalanceCommand::ExportCounts(path).into(),

            Self::LoadBaseline => CompareCommand::LoadBaseline(path).into(),
            Self::RunOutput(output) => CompareCommand::Write(output, path).into(),

            Self::OpenLog | Self::OpenLogFolder => LogCommand::Open(path).into(),
            Self::CompareLogFolder => LogCommand::CompareWith(path).into(),
        }
    }
}
