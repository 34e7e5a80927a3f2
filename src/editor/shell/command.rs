//! The one type by which anything in the editor is asked for.

use blastlab_core::document::Family;

use super::{feature::OpenScope, layout::LayoutCommand};
use crate::editor::{
    author::{
        configuration::ConfigurationCommand,
        export::ExportCommand,
        files::{FileCommand, PathPurpose},
        library::LibraryCommand,
        scenario::ScenarioCommand,
    },
    check::{compare::CompareCommand, logs::LogCommand},
    preview::{
        heatmap::HeatmapCommand, plots::PlotCommand, run::PreviewCommand,
        timeline::TimelineCommand, viewport::ViewCommand, why::WhyCommand,
    },
    tune::{
        balance::BalanceCommand,
        solve::{SolveCommand, SolverTask},
        weapons::WeaponCommand,
    },
    workspace::{Consent, Opening},
};

/// Everything that menus, shortcuts, panels, dialogs and features can ask for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Balance(BalanceCommand),
    Compare(CompareCommand),
    Configuration(ConfigurationCommand),
    Export(ExportCommand),
    File(FileCommand),
    Heatmap(HeatmapCommand),
    Layout(LayoutCommand),
    Library(LibraryCommand),
    Log(LogCommand),
    Plot(PlotCommand),
    Preview(PreviewCommand),
    Scenario(ScenarioCommand),
    Solve(SolveCommand),
    Timeline(TimelineCommand),
    View(ViewCommand),
    Weapon(WeaponCommand),
    Why(WhyCommand),

    /// Tells every feature that documents have been opened.
    Opened(OpenScope),
    /// Puts a message in the status bar.
    Tell(String),
    /// Sets whether the materials and the scenario each have a side of the window.
    SetTwoSides(bool),
    SetTheme(egui::ThemePreference),
    ShowControls,
    ShowPalette,
    /// Deletes the material, force or expectation that was selected last.
    Delete,
    Undo,
    Redo,
}

macro_rules! impl_from_feature_commands {
    ($($variant:ident($inner:ty)),+) => {$(
        impl From<$inner> for Command {
            fn from(command: $inner) -> Self {
                Self::$variant(command)
            }
        }
    )+};
}
impl_from_feature_commands!(
    Balance(BalanceCommand),
    Compare(CompareCommand),
    Configuration(ConfigurationCommand),
    Export(ExportCommand),
    File(FileCommand),
    Heatmap(HeatmapCommand),
    Layout(LayoutCommand),
    Library(LibraryCommand),
    Log(LogCommand),
    Plot(PlotCommand),
    Preview(PreviewCommand),
    Scenario(ScenarioCommand),
    Solve(SolveCommand),
    Timeline(TimelineCommand),
    View(ViewCommand),
    Weapon(WeaponCommand),
    Why(WhyCommand)
);

/// Sending a family makes it the scenario's.
impl From<Family> for Command {
    fn from(family: Family) -> Self {
        ScenarioCommand::SetFamily(family.into()).into()
    }
}

/// Sending an opening opens it, after asking about unsaved edits.
impl From<Opening> for Command {
    fn from(opening: Opening) -> Self {
        FileCommand::Open(opening, Consent::Ask).into()
    }
}

/// Sending a purpose asks the user for a path.
impl From<PathPurpose> for Command {
    fn from(purpose: PathPurpose) -> Self {
        FileCommand::AskForPath(purpose).into()
    }
}

impl From<SolverTask> for Command {
    fn from(task: SolverTask) -> Self {
        SolveCommand::Begin(task).into()
    }
}
