use std::path::PathBuf;

use super::{
    dialogs::PathPurpose,
    heatmap::{Export, Since},
    tools::Tool,
    view::Selection,
    workspace::{Opening, SaveTarget},
};
use crate::{
    material::Material,
    project::{Action, Expectation, Family, Force, RuleSet},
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
    SetIterations(u32),
    SetRules(RuleSet),
    SetSeverityBands(SeverityBands),
    /// Deletes the material, force or expectation that was selected last.
    Delete,
    Undo,
    Redo,
}

/// Whether to ask before work is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Consent {
    Ask,
    Given,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum FileCommand {
    Open(Opening, Consent),
    NewProject(PathBuf),
    /// Puts a mesh or an asset in the place of the open scenario's.
    ReplaceAsset(PathBuf),
    Quit(Consent),
    /// Saves every edited document, and if that works goes on with `then`.
    Save {
        overwrite: Consent,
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
    Export(Export, PathBuf),
}

impl FileCommand {
    pub const SAVE: Self = Self::Save { overwrite: Consent::Ask, then: None };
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
    /// Adds a force at the time cursor, and plays on to show it.
    Strike(Action),
    SetForce(usize, Force),
    AddExpectation(Expectation),
    SetExpectation(usize, Expectation),
    Select(Option<Selection>),
    RemoveSelected,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ViewCommand {
    PlayOrPause,
    Step(i32),
    Seek(Tick),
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
wrap!(File(FileCommand), Library(LibraryCommand), Scenario(ScenarioCommand), View(ViewCommand));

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
