//! What can be asked of [`Files`](super::Files).

use std::path::PathBuf;

use blastlab_core::{export::Request, project::ProjectTemplate};

use crate::{
    editor::{
        check::compare::RunOutput,
        preview::heatmap::DamageExport,
        workspace::{Consent, LossId, Opening, SaveTarget},
    },
    film::Medium,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileCommand {
    /// Sent once by the shell. Copies of unsaved edits are to be kept in the folder `drafts`.
    Start {
        drafts: Option<PathBuf>,
    },
    /// Sent by the shell before each frame. Takes in what has changed on disk or been read since.
    CatchUp,
    ShowWelcome,
    AskForPath(PathPurpose),
    /// Sets whether paths are typed even where the system has file dialogs.
    SetTypePaths(bool),
    Quit(Consent),

    Open(Opening, Consent),
    NewProject(PathBuf, ProjectTemplate),
    /// Puts a mesh or an asset in the place of the open scenario's.
    ReplaceAsset(PathBuf),
    /// Adds a mesh or an asset to the open scenario, as another object.
    AddObject(PathBuf),
    /// Gives up on the mesh or asset that is being read.
    CancelReading,
    /// Takes these files as someone else has changed them, and loses the edits to them.
    Reload(Vec<PathBuf>),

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
    /// Agrees to these losses, and tries the command that they held up again.
    AcceptLosses(Vec<LossId>, Box<FileCommand>),
    /// Writes a copy of the library. The open library keeps its own file.
    ExportLibrary(PathBuf),
    /// The library has been exported for O3DE. Each of `falls` describes a scenario that would fall there.
    ExportedToEngine {
        path: PathBuf,
        falls: Vec<String>,
    },

    AskForScenarioName(Naming),
    NameScenario(Naming, String, Consent),
    DeleteScenario(Consent),

    /// Lists the edits of editors that ended without saving.
    OfferDrafts,
    RestoreDraft(PathBuf, Consent),
    DiscardDraft(PathBuf),
}

/// What a scenario's name is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Add,
    Duplicate,
    Rename,
}

/// What a path is asked for. `purpose.rs` has each one's dialog, and the command that gets the path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PathPurpose {
    OpenFile,
    OpenProject,
    NewProject(ProjectTemplate),
    SaveAs {
        target: SaveTarget,
        then: Option<Box<FileCommand>>,
    },

    ChooseLibrary,
    ImportTable,
    ExportLibraryFile {
        extension: &'static str,
    },
    /// A folder that gets a file for each material.
    ExportLibraryFolder,
    /// An image for the selected material's cut faces.
    InteriorImage,

    ImportMesh,
    ReplaceAsset,
    AddObject,
    /// An image for the texture that the scenario's mesh has this name for.
    LocateTexture(String),
    /// The request has the path to suggest.
    ExportAsset(Request),
    Film(Medium),

    CompareWithSnapshot,
    ExportDamage(DamageExport),

    ImportTargets,
    ExportTargets,
    ExportCounts,

    LoadBaseline,
    RunOutput(RunOutput),

    OpenLog,
    OpenLogFolder,
    CompareLogFolder,
}
