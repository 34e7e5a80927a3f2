use std::path::PathBuf;

use blastlab_core::{export::Request, project::Start};

use crate::{
    editor::{Consent, Export, Opening, Output, SaveTarget},
    film::Medium,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileCommand {
    Open(Opening, Consent),
    NewProject(PathBuf, Start),
    Scenario(ScenarioChange, Consent),
    /// Puts a mesh or an asset in the place of the open scenario's.
    ReplaceAsset(PathBuf),
    Quit(Consent),
    /// Saves the edits, or with none a document that has no file yet.
    Save,
    /// Saves every edited document, and if that works goes on with `then`.
    SaveEdits {
        /// The files that may be replaced although someone else has changed them.
        overwrite: Vec<PathBuf>,
        then: Option<Box<FileCommand>>,
    },
    SaveAs {
        target: SaveTarget,
        path: PathBuf,
        then: Option<Box<FileCommand>>,
    },
    /// Agrees that these things may be lost, and tries again.
    AcceptLosses(Vec<String>, Box<FileCommand>),
    /// Writes a copy of the library, which stays where it is.
    ExportLibrary(PathBuf),
    /// The library has been exported for O3DE, where the scenarios in these sentences would fall.
    ExportedToEngine(PathBuf, Vec<String>),
    AskForPath(PathPurpose),
    SetTypePaths(bool),
    /// Offers to merge rows from a spreadsheet into the library.
    Paste(String),
    /// Takes these files as someone else has changed them, and loses the edits to them.
    Reload(Vec<PathBuf>),
    /// Lists the edits of editors that ended without saving.
    OfferDrafts,
    /// Brings back the edits in this draft.
    Restore(PathBuf, Consent),
    Discard(PathBuf),
}

/// A change to the project's list of scenarios.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ScenarioChange {
    Named(Naming, String),
    /// Asks for the name first.
    Ask(Naming),
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Add,
    Duplicate,
    Rename,
}

/// What a path is asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PathPurpose {
    OpenFile,
    ImportMesh,
    ImportTable,
    ImportTargets,
    ExportTargets,
    ExportCounts,
    ReplaceAsset,
    /// For the selected material.
    InteriorImage,
    /// For the texture that the scenario's mesh has this name for.
    LocateTexture(String),
    LoadBaseline,
    Output(Output),
    OpenLog,
    OpenLogs,
    CompareLogs,
    OpenProject,
    NewProject(Start),
    ChooseLibrary,
    CompareWith,
    Export(Export),
    /// With the path to suggest.
    ExportAsset(Request),
    Film(Medium),
    /// With this extension, or into a folder.
    ExportLibrary(Option<&'static str>),
    SaveAs {
        target: SaveTarget,
        then: Option<Box<FileCommand>>,
    },
}
