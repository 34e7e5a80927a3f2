//! The contents of the main menus. The menu bar and the command palette both read them.

use std::path::PathBuf;

use blastlab_core::project::variants::HandSet;
use blastlab_core::{disk::MATERIAL_EXTENSION, project::ProjectTemplate};
use egui::{Context, ThemePreference};
use strum::{IntoStaticStr, VariantArray};

use super::{
    command::Command,
    context::PanelContext,
    editor::Screen,
    layout::{LayoutCommand, Page, Region, has_two_sides},
    menu::{MenuItem, action, action_if, toggle},
};
use crate::{
    editor::{
        author::{
            configuration::{self, ConfigurationCommand},
            export::ExportCommand,
            files::{FileCommand, PathPurpose},
            library,
            scenario::{self, ScenarioCommand},
        },
        check::compare::{BatchKind, CompareCommand, RunOutput},
        preview::{heatmap::DamageExport, plots::PlotCommand, timeline},
        tune::{solve::SolverTask, weapons::WeaponCommand},
        workspace::{Consent, Opening, SaveTarget},
    },
    film::Medium,
};
use MenuItem::{Separator, Submenu};

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
pub(super) enum MainMenu {
    File,
    Edit,
    View,
    Tools,
    Help,
}

impl MainMenu {
    pub fn label(self) -> &'static str {
        self.into()
    }

    pub fn items(self, window: &Context, screen: &Screen<'_>) -> Vec<MenuItem> {
        match self {
            Self::File => file_menu(screen),
            Self::Edit => edit_menu(&screen.panel),
            Self::View => view_menu(window, screen),
            Self::Tools => tools_menu(screen),
            Self::Help => help_menu(),
        }
    }
}

fn file_menu(screen: &Screen<'_>) -> Vec<MenuItem> {
    let workspace = screen.panel.workspace;
    let save_as = |target| PathPurpose::SaveAs { target, then: None };
    let open_recent =
        |path: &PathBuf| action(&path.display().to_string(), Opening::Path(path.clone()));
    let types_paths = screen.preferences.type_paths;
    vec![
        action("New library", Opening::NewLibrary),
        action("New empty project…", PathPurpose::NewProject(ProjectTemplate::Empty)),
        action(
            "New project of the samples…",
            PathPurpose::NewProject(ProjectTemplate::WithSamples),
        ),
        Submenu("Scenario", scenario::menus::scenario_files(workspace)),
        Separator,
        action("Open…", PathPurpose::OpenFile),
        action("Open project…", PathPurpose::OpenProject),
        action("Open the samples", Opening::Samples),
        Submenu("Recent", screen.preferences.recent.iter().map(open_recent).collect()),
        action("Bring back unsaved edits…", FileCommand::OfferDrafts),
        Separator,
        action("Import mesh…", PathPurpose::ImportMesh),
        action("Import CSV into the library…", PathPurpose::ImportTable),
        Submenu("Export", export_menu(screen)),
        Separator,
        action("Save", FileCommand::Save),
        action("Save library as…", save_as(SaveTarget::Library)),
        action("Save scenario as…", save_as(SaveTarget::Scenario)),
        action_if(workspace.project.is_none(), "Save as a project…", save_as(SaveTarget::Project)),
        Separator,
        toggle(types_paths, "Always type paths", FileCommand::SetTypePaths(!types_paths)),
        action("Quit", FileCommand::Quit(Consent::Ask)),
    ]
}

fn export_menu(screen: &Screen<'_>) -> Vec<MenuItem> {
    let library_as = |extension| PathPurpose::ExportLibraryFile { extension };
    let mut items = vec![
        action("The asset, for a game or another tool…", ExportCommand::Begin),
        action("The asset again", ExportCommand::Again),
        Separator,
        action("The 3D view as PNG…", PathPurpose::Film(Medium::Png)),
        action("This run as a GIF…", PathPurpose::Film(Medium::Gif)),
        action("This run as an MP4…", PathPurpose::Film(Medium::Mp4)),
        action("This run as a folder of frames…", PathPurpose::Film(Medium::Frames)),
        Separator,
        action("The library as a CSV table…", library_as("csv")),
        action("The library for O3DE up to 22.05, as one file…", library_as(MATERIAL_EXTENSION)),
        action("The library for O3DE from 22.10, a file each…", PathPurpose::ExportLibraryFolder),
        Separator,
    ];
    for output in RunOutput::OF_THE_PREVIEW {
        items.push(action(output.label(), PathPurpose::RunOutput(output)));
    }
    let has_damage = screen.features.heatmap.reading().is_some();
    for &export in DamageExport::VARIANTS {
        items.push(action_if(has_damage, export.label(), PathPurpose::ExportDamage(export)));
    }
    items
}

fn edit_menu(panel: &PanelContext<'_>) -> Vec<MenuItem> {
    let history_step = |verb: &str, name: Option<&str>, command: Command| match name {
        Some(name) => action(&format!("{verb}: {name}"), command),
        None => action_if(false, verb, command),
    };
    let mut items = vec![
        history_step("Undo", panel.workspace.undo_name(), Command::Undo),
        history_step("Redo", panel.workspace.redo_name(), Command::Redo),
        Separator,
        Submenu("New material", library::menus::new_material()),
    ];
    items.extend(library::menus::selected_material(panel));
    items.push(Separator);
    let has_selection = panel.selection.is_some();
    items.push(action_if(
        has_selection,
        "Remove force or expectation",
        ScenarioCommand::RemoveSelected,
    ));
    items
}

fn view_menu(window: &Context, screen: &Screen<'_>) -> Vec<MenuItem> {
    let mut items = Vec::new();
    for &page in Page::VARIANTS {
        items.push(toggle(
            screen.layout.page() == page,
            page.label(),
            LayoutCommand::SetPage(page),
        ));
    }
    items.push(Separator);
    items.push(Submenu("Panels", panels_menu(window, screen)));
    items.extend(screen.features.viewport.menu(&screen.panel, screen.layout.is_view_alone()));
    items.push(Separator);
    items.extend(timeline::jump_menu());
    items.push(Separator);

    let current = window.options(|options| options.theme_preference);
    for (theme, label) in [
        (ThemePreference::Dark, "Dark theme"),
        (ThemePreference::Light, "Light theme"),
        (ThemePreference::System, "The system's theme"),
    ] {
        items.push(toggle(current == theme, label, Command::SetTheme(theme)));
    }
    items
}

fn panels_menu(window: &Context, screen: &Screen<'_>) -> Vec<MenuItem> {
    let mut items = Vec::new();
    for &region in Region::VARIANTS {
        items.push(toggle(
            screen.layout.shows(region),
            region.label(),
            LayoutCommand::TogglePanel(region),
        ));
    }
    items.push(Separator);
    let two_sides = has_two_sides(window, screen.preferences.two_sides);
    items.push(toggle(
        two_sides,
        "Materials and scenario on two sides",
        Command::SetTwoSides(!two_sides),
    ));
    items
}

fn tools_menu(screen: &Screen<'_>) -> Vec<MenuItem> {
    let panel = &screen.panel;
    let is_vehicle = panel.scenario().family().front.is_some();
    let has_results = screen.features.compare.has_results();

    let mut items = vec![
        action("Blast Configuration", ConfigurationCommand::Show),
        action("Weapons", WeaponCommand::Edit(0)),
    ];
    items.extend(configuration::rules_menu(panel.rules()));
    items.extend([
        Separator,
        action("Pin this run", PlotCommand::Pin),
        action_if(panel.preview.case().is_some(), "Solve…", SolverTask::EveryGoal),
        action_if(panel.preview.case().is_some(), "Fit to asset…", SolverTask::Fit),
        action("Refit all variants", SolverTask::Refit(HandSet::Keep)),
        action("Import targets…", PathPurpose::ImportTargets),
        Separator,
        action("Run every scenario", CompareCommand::Compare(BatchKind::Project)),
        action("Compare materials…", CompareCommand::Compare(BatchKind::Materials)),
        action("Compare fracture seeds", CompareCommand::Compare(BatchKind::Seeds)),
        action("Compare solver iterations", CompareCommand::Compare(BatchKind::Iterations)),
        action_if(
            is_vehicle,
            "Run crashes at several speeds…",
            CompareCommand::Compare(BatchKind::Crashes),
        ),
        Separator,
        action("Compare the results with a baseline…", PathPurpose::LoadBaseline),
        action_if(
            has_results,
            "Save the results as a baseline…",
            PathPurpose::RunOutput(RunOutput::Baseline),
        ),
    ]);
    items
}

fn help_menu() -> Vec<MenuItem> {
    vec![
        action("Search commands…", Command::ShowPalette),
        action("Controls", Command::ShowControls),
        action("Welcome and samples", FileCommand::ShowWelcome),
    ]
}
