//! The one list of menus. The menu bar and the command palette both read it.

use egui::{Context, ThemePreference};

use super::{
    command::{Command, FileCommand, LibraryCommand, PathPurpose, ScenarioCommand, ViewCommand},
    heatmap::Export,
    panels::PanelContext,
    studies::{Output, Set, StudyCommand},
    view::{Page, Selection},
    workspace::{Consent, Opening, SaveTarget},
};
use crate::{formats::MATERIAL_EXTENSION, project::RuleSet, sim::Tick};

pub(super) enum Item {
    Action { label: String, command: Command, enabled: bool, checked: Option<bool> },
    Menu(&'static str, Vec<Item>),
    Separator,
}
use Item::{Menu, Separator};

fn action(label: &str, command: impl Into<Command>) -> Item {
    only_if(true, label, command)
}

fn only_if(enabled: bool, label: &str, command: impl Into<Command>) -> Item {
    Item::Action { label: label.to_owned(), command: command.into(), enabled, checked: None }
}

fn option(checked: bool, label: &str, command: impl Into<Command>) -> Item {
    Item::Action {
        label: label.to_owned(),
        command: command.into(),
        enabled: true,
        checked: Some(checked),
    }
}

type Contents = fn(&Context, &PanelContext<'_>) -> Vec<Item>;

pub(super) const MENUS: [(&str, Contents); 5] =
    [("File", file), ("Edit", edit), ("View", view), ("Tools", tools), ("Help", help)];

fn file(_: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let save_as = |target| PathPurpose::SaveAs { target, then: None };
    let recent = panel
        .preferences
        .recent
        .iter()
        .map(|path| action(&path.display().to_string(), Opening::Path(path.clone())));
    let mut exports = vec![
        action("The library as a CSV table…", PathPurpose::ExportLibrary(Some("csv"))),
        action(
            "The library for O3DE up to 22.05, as one file…",
            PathPurpose::ExportLibrary(Some(MATERIAL_EXTENSION)),
        ),
        action("The library for O3DE from 22.10, a file each…", PathPurpose::ExportLibrary(None)),
        Separator,
    ];
    exports.extend(
        Output::OF_THE_PREVIEW.map(|it| action(it.description().0, PathPurpose::Output(it))),
    );
    exports.extend(
        Export::ALL.map(|it| {
            only_if(panel.reading.is_some(), it.description().0, PathPurpose::Export(it))
        }),
    );
    let typed = panel.preferences.type_paths;
    vec![
        action("New library", Opening::NewLibrary),
        action("New scenario", Opening::NewScenario),
        action("New project…", PathPurpose::NewProject),
        Separator,
        action("Open…", PathPurpose::OpenFile),
        action("Open project…", PathPurpose::OpenProject),
        action("Open the samples", Opening::Samples),
        Menu("Recent", recent.collect()),
        action("Bring back unsaved edits…", FileCommand::OfferDrafts),
        Separator,
        action("Import mesh…", PathPurpose::ImportMesh),
        action("Import CSV into the library…", PathPurpose::ImportTable),
        Menu("Export", exports),
        Separator,
        action("Save", FileCommand::Save),
        action("Save library as…", save_as(SaveTarget::Library)),
        action("Save scenario as…", save_as(SaveTarget::Scenario)),
        only_if(
            panel.workspace.project.is_none(),
            "Save as a project…",
            save_as(SaveTarget::Project),
        ),
        Separator,
        option(typed, "Always type paths", FileCommand::SetTypePaths(!typed)),
        action("Quit", FileCommand::Quit(Consent::Ask)),
    ]
}

fn edit(_: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let mut items = vec![
        only_if(panel.workspace.can_undo(), "Undo", Command::Undo),
        only_if(panel.workspace.can_redo(), "Redo", Command::Redo),
        Separator,
        action("New material", LibraryCommand::Add),
    ];
    items.extend(material(panel));
    items.extend([
        Separator,
        only_if(
            panel.view.selection.is_some(),
            "Remove force or expectation",
            ScenarioCommand::RemoveSelected,
        ),
    ]);
    items
}

/// What can be done to the selected material.
pub(super) fn material(panel: &PanelContext<'_>) -> Vec<Item> {
    let (from, count) = (panel.view.material, panel.workspace.library.content.materials.len());
    vec![
        only_if(count > 0, "Put on the asset", ScenarioCommand::AssignSelected),
        only_if(count > 0, "Rename", LibraryCommand::Rename),
        only_if(count > 0, "Duplicate", LibraryCommand::Duplicate),
        only_if(from > 0, "Move up", LibraryCommand::Move { from, to: from.saturating_sub(1) }),
        only_if(from + 1 < count, "Move down", LibraryCommand::Move { from, to: from + 1 }),
        only_if(count > 0, "Delete", LibraryCommand::Delete(Consent::Ask)),
    ]
}

fn view(context: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let mut items: Vec<Item> = Page::ALL
        .map(|(page, name)| option(panel.view.page == page, name, ViewCommand::SetPage(page)))
        .into();
    items.push(Separator);
    items.extend(scene(panel));
    items.extend(time());
    items.push(Separator);
    let current = context.options(|options| options.theme_preference);
    let themes = [
        (ThemePreference::Dark, "Dark theme"),
        (ThemePreference::Light, "Light theme"),
        (ThemePreference::System, "The system's theme"),
    ];
    items.extend(
        themes.map(|(theme, label)| option(current == theme, label, ViewCommand::SetTheme(theme))),
    );
    items
}

/// What can be done to the 3D view.
pub(super) fn scene(panel: &PanelContext<'_>) -> Vec<Item> {
    let overlays = panel
        .overlays()
        .iter()
        .map(|&it| option(panel.view.overlay == it, it.label(), ViewCommand::SetOverlay(it)));
    vec![Menu("Overlay", overlays.collect()), action("Frame the asset", ViewCommand::Frame)]
}

/// Where the time cursor can jump to.
pub(super) fn time() -> Vec<Item> {
    vec![
        action("Go to the first break", ViewCommand::JumpToFirstBreak),
        action("Go to the next hit", ViewCommand::Jump(true)),
        action("Go to the hit before", ViewCommand::Jump(false)),
    ]
}

/// What can be done to a force or an expectation once it is selected.
pub(super) fn selection(panel: &PanelContext<'_>, selection: Selection) -> Vec<Item> {
    let mut items = Vec::new();
    if let Selection::Force(force) = selection {
        items.extend([
            action(
                "Go to it",
                ViewCommand::Seek(Tick::of_event(panel.scenario().forces[force].time)),
            ),
            action(
                "Repeat it a second later",
                ScenarioCommand::Repeat { force, copies: 1, interval: 1.0 },
            ),
        ]);
    }
    items.push(action("Duplicate", ScenarioCommand::DuplicateSelected));
    items.push(action("Remove", ScenarioCommand::RemoveSelected));
    items
}

pub(super) fn rules(panel: &PanelContext<'_>) -> Vec<Item> {
    let mut items: Vec<Item> = RuleSet::ALL
        .map(|it| {
            option(
                panel.rules() == it,
                &format!("Use the {} rules", it.key()),
                Command::SetRules(it),
            )
        })
        .into();
    items.push(action("Compare both rule sets", StudyCommand::Compare(Set::Rules)));
    items
}

fn tools(_: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let can_be_helped = !panel.studies.verdict.changes(panel.preview).is_empty();
    let mut items = vec![action("Blast Configuration", ViewCommand::ShowConfiguration)];
    items.extend(rules(panel));
    items.extend([
        Separator,
        action("Pin this run", StudyCommand::Pin),
        only_if(can_be_helped, "Make it stand", StudyCommand::MakeItStand),
        action("Find the value…", ViewCommand::SetPage(Page::Find)),
        Separator,
        action("Run every scenario", StudyCommand::Compare(Set::Project)),
        action("Compare materials…", StudyCommand::Compare(Set::Materials)),
        action("Compare fracture seeds", StudyCommand::Compare(Set::Seeds)),
        action("Compare solver iterations", StudyCommand::Compare(Set::Iterations)),
        only_if(
            panel.scenario().family.front.is_some(),
            "Run crashes at several speeds…",
            StudyCommand::Compare(Set::Crashes),
        ),
    ]);
    items
}

fn help(_: &Context, _: &PanelContext<'_>) -> Vec<Item> {
    vec![
        action("Search commands…", ViewCommand::ShowPalette),
        action("Controls", ViewCommand::ShowControls),
        action("Welcome and samples", ViewCommand::ShowWelcome),
    ]
}
