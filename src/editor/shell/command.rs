use blastlab_core::document::Family;

use super::{panels::Region, view::Page};
use crate::editor::{
    BalanceCommand, CompareCommand, ConfigurationCommand, Consent, ExportCommand, FileCommand,
    FindCommand, FitCommand, HeatmapCommand, LibraryCommand, LogCommand, Opening, PathPurpose,
    PlotCommand, ScenarioCommand, SceneCommand, TimelineCommand, WeaponCommand,
};

/// Everything that menus, shortcuts, panels and dialogs can ask for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Balance(BalanceCommand),
    Compare(CompareCommand),
    Configuration(ConfigurationCommand),
    Export(ExportCommand),
    File(FileCommand),
    Find(FindCommand),
    Fit(FitCommand),
    Heatmap(HeatmapCommand),
    Library(LibraryCommand),
    Log(LogCommand),
    Plot(PlotCommand),
    Scenario(ScenarioCommand),
    Scene(SceneCommand),
    Timeline(TimelineCommand),
    Weapon(WeaponCommand),
    SetPage(Page),
    TogglePanel(Region),
    ToggleViewAlone,
    /// Whether the materials and the scenario each have a side.
    SetTwoSides(bool),
    SetTheme(egui::ThemePreference),
    ShowControls,
    ShowPalette,
    ShowWelcome,
    /// Deletes the material, force or expectation that was selected last.
    Delete,
    Undo,
    Redo,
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
    Balance(BalanceCommand),
    Compare(CompareCommand),
    Configuration(ConfigurationCommand),
    Export(ExportCommand),
    File(FileCommand),
    Find(FindCommand),
    Fit(FitCommand),
    Heatmap(HeatmapCommand),
    Library(LibraryCommand),
    Log(LogCommand),
    Plot(PlotCommand),
    Scenario(ScenarioCommand),
    Scene(SceneCommand),
    Timeline(TimelineCommand),
    Weapon(WeaponCommand)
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
