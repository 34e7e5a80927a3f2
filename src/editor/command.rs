use std::path::PathBuf;

use super::{
    heatmap::{Export, Since},
    studies::{Output, StudyCommand},
    tools::Tool,
    view::{Page, Selection},
    workspace::{Consent, Opening, SaveTarget},
};
use crate::{
    material::{Library, Material, Property},
    project::{Expectation, Family, Force, RuleSet},
    render::Overlay,
    sections::SeverityBands,
    sim::Tick,
};

/// Everything that menus, shortcuts, panels and dialogs can ask for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    File(FileCommand),
    Library(LibraryCommand),
    Scenario(ScenarioCommand),
    View(ViewCommand),
    Study(StudyCommand),
    SetIterations(u32),
    SetRules(RuleSet),
    SetSeverityBands(SeverityBands),
    /// Deletes the material, force or expectation that was selected last.
    Delete,
    Undo,
    Redo,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum FileCommand {
    Open(Opening, Consent),
    NewProject(PathBuf),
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
    AskForPath(PathPurpose),
    SetTypePaths(bool),
    /// Counts a vehicle's damage from the snapshot in this file.
    CompareWith(PathBuf),
    CloseSnapshot,
    /// Offers to merge rows from a spreadsheet into the library.
    Paste(String),
    /// Takes these files as someone else has changed them, and loses the edits to them.
    Reload(Vec<PathBuf>),
    /// Lists the edits of editors that ended without saving.
    OfferDrafts,
    /// Brings back the edits in this draft.
    Restore(PathBuf, Consent),
    Discard(PathBuf),
    Export(Export, PathBuf),
}

/// What a path is asked for.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PathPurpose {
    OpenFile,
    ImportMesh,
    ImportTable,
    ReplaceAsset,
    LoadBaseline,
    Output(Output),
    OpenProject,
    NewProject,
    ChooseLibrary,
    CompareWith,
    Export(Export),
    /// With this extension, or into a folder.
    ExportLibrary(Option<&'static str>),
    SaveAs {
        target: SaveTarget,
        then: Option<Box<FileCommand>>,
    },
}

/// Those without a position act on the selected material.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum LibraryCommand {
    Select(usize),
    /// Selects the next or the previous one in the list.
    SelectBeside(isize),
    Add,
    Duplicate,
    Rename,
    Delete(Consent),
    Move {
        from: usize,
        to: usize,
    },
    Set(usize, Material),
    /// Gives each of these materials each of these values.
    SetValues(Vec<usize>, Vec<(Property, f32)>),
    Replace(Library),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ScenarioCommand {
    /// Makes every part of the selected material.
    AssignSelected,
    SetFamily(Box<Family>),
    SetSeed(u64),
    SetDuration(f64),
    SetSelfWeight(bool),
    SetDescription(String),
    /// Adds a force, moved to the time cursor, and plays on to show it.
    Strike(Force),
    /// Adds so many copies of a force, each this many seconds after the one before.
    Repeat {
        force: usize,
        copies: u32,
        interval: f64,
    },
    SetForce(usize, Force),
    /// Also changes the strength and size of the others of its name.
    SetForcesLike(usize, Force),
    AddExpectation(Expectation),
    SetExpectation(usize, Expectation),
    Select(Option<Selection>),
    /// Selects the next or the previous one in its list.
    SelectBeside(isize),
    DuplicateSelected,
    RenameSelected,
    RemoveSelected,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ViewCommand {
    PlayOrPause,
    Step(i32),
    Seek(Tick),
    /// To the next force or first break, or with `false` to the one before.
    Jump(bool),
    JumpToFirstBreak,
    SetPage(Page),
    SetSpeed(f64),
    Frame,
    /// Stops reading and fracturing.
    CancelWork,
    RunAgain,
    SetTool(Tool),
    SetOverlay(Overlay),
    SetTheme(egui::ThemePreference),
    CountSince(Since),
    ShowConfiguration,
    ShowControls,
    ShowPalette,
    ShowWelcome,
}

macro_rules! wrap {
    ($($variant:ident($inner:ty)),+) => {$(
        impl From<$inner> for Command {
            fn from(command: $inner) -> Self {
                Self::$variant(command)
            }
        }
    )+};
}
wrap!(
    File(FileCommand),
    Library(LibraryCommand),
    Scenario(ScenarioCommand),
    View(ViewCommand),
    Study(StudyCommand)
);

impl From<Family> for Command {
    fn from(family: Family) -> Self {
        ScenarioCommand::SetFamily(family.into()).into()
    }
}

impl From<Opening> for Command {
    fn from(opening: Opening) -> Self {
        FileCommand::Open(opening, Consent::Ask).into()
    }
}

impl From<PathPurpose> for Command {
    fn from(purpose: PathPurpose) -> Self {
        FileCommand::AskForPath(purpose).into()
    }
}
