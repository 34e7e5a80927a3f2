//! The one list of menus. The menu bar and the command palette both read it.

use blastlab_core::{
    disk::MATERIAL_EXTENSION,
    document::RuleSet,
    project::{Samples, Start},
    sim::Tick,
};
use egui::{Button, Context, ThemePreference, Ui};

use super::{
    command::Command, context::PanelContext, panels::has_two_sides, shortcuts, view::Page,
};
use crate::{
    editor::{
        CompareCommand, ConfigurationCommand, Consent, Export, ExportCommand, FileCommand,
        FitCommand, LibraryCommand, Opening, Output, PathPurpose, PlotCommand, Region, SaveTarget,
        ScenarioCommand, SceneCommand, Selection, Set, TimelineCommand, Viewpoint, WeaponCommand,
        files::command::{Naming, ScenarioChange},
    },
    film::Medium,
};
use Item::{Menu, Separator};

pub(crate) enum Item {
    Action { label: String, command: Command, enabled: bool, checked: Option<bool> },
    Menu(&'static str, Vec<Item>),
    Separator,
}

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

pub(crate) const MENUS: [(&str, Contents); 5] =
    [("File", file), ("Edit", edit), ("View", view), ("Tools", tools), ("Help", help)];

fn file(_: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let save_as = |target| PathPurpose::SaveAs { target, then: None };
    let recent = panel
        .preferences
        .recent
        .iter()
        .map(|path| action(&path.display().to_string(), Opening::Path(path.clone())));
    let mut exports = vec![
        action("The asset, for a game or another tool…", ExportCommand::Begin),
        action("The asset again", ExportCommand::Again),
        Separator,
        action("The 3D view as PNG…", PathPurpose::Film(Medium::Png)),
        action("This run as a GIF…", PathPurpose::Film(Medium::Gif)),
        action("This run as an MP4…", PathPurpose::Film(Medium::Mp4)),
        action("This run as a folder of frames…", PathPurpose::Film(Medium::Frames)),
        Separator,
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
        action("New empty project…", PathPurpose::NewProject(Start::Empty)),
        action("New project of the samples…", PathPurpose::NewProject(Start::WithSamples)),
        Menu("Scenario", scenarios(panel)),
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

pub(crate) fn scenarios(panel: &PanelContext<'_>) -> Vec<Item> {
    let change = |change: ScenarioChange| FileCommand::Scenario(change, Consent::Ask);
    vec![
        action("New scenario…", change(ScenarioChange::Ask(Naming::Add))),
        action("Duplicate the scenario…", change(ScenarioChange::Ask(Naming::Duplicate))),
        action("Rename the scenario…", change(ScenarioChange::Ask(Naming::Rename))),
        only_if(
            panel.workspace.scenario.path.is_some(),
            "Delete the scenario…",
            change(ScenarioChange::Delete),
        ),
    ]
}

fn edit(_: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let [undone, redone] = panel.workspace.next_steps();
    let step = |verb: &str, name: Option<&str>, command: Command| {
        let label = name.map_or(verb.to_owned(), |name| format!("{verb}: {name}"));
        only_if(name.is_some(), &label, command)
    };
    let mut items = vec![
        step("Undo", undone, Command::Undo),
        step("Redo", redone, Command::Redo),
        Separator,
        Menu("New material", new_materials()),
    ];
    items.extend(material(panel));
    items.extend([
        Separator,
        only_if(
            panel.view.scenario.selection.is_some(),
            "Remove force or expectation",
            ScenarioCommand::RemoveSelected,
        ),
    ]);
    items
}

/// The presets, and a material with nothing set.
pub(crate) fn new_materials() -> Vec<Item> {
    let presets = Samples::presets().iter().enumerate();
    let presets = presets.map(|(index, it)| action(&it.name, FitCommand::FitPreset(index)));
    presets.chain([Separator, action("O3DE's defaults", LibraryCommand::Add)]).collect()
}

/// What can be done to the selected material.
pub(crate) fn material(panel: &PanelContext<'_>) -> Vec<Item> {
    let (from, count) =
        (panel.view.library.material, panel.workspace.library.content.materials.len());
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
        .map(|(page, name)| option(panel.view.page == page, name, Command::SetPage(page)))
        .into();
    items.push(Separator);
    let two_sides = has_two_sides(context, panel.preferences.two_sides);
    let shown =
        |it: Region| option(panel.view.panels.shows(it), it.label(), Command::TogglePanel(it));
    let sides =
        option(two_sides, "Materials and scenario on two sides", Command::SetTwoSides(!two_sides));
    items.push(Menu(
        "Panels",
        Region::ALL.map(shown).into_iter().chain([Separator, sides]).collect(),
    ));
    items.extend(scene(panel));
    items.push(Separator);
    items.extend(time());
    items.push(Separator);
    let current = context.options(|options| options.theme_preference);
    let themes = [
        (ThemePreference::Dark, "Dark theme"),
        (ThemePreference::Light, "Light theme"),
        (ThemePreference::System, "The system's theme"),
    ];
    items.extend(
        themes.map(|(theme, label)| option(current == theme, label, Command::SetTheme(theme))),
    );
    items
}

/// What can be done to the 3D view.
pub(crate) fn scene(panel: &PanelContext<'_>) -> Vec<Item> {
    let overlays = panel.overlays().iter().map(|&it| {
        option(panel.view.scene.overlay == it, it.label(), SceneCommand::SetOverlay(it))
    });
    let scene = &panel.view.scene;
    vec![
        Menu("Overlay", overlays.collect()),
        Menu(
            "Look from",
            Viewpoint::ALL.map(|it| action(it.label(), SceneCommand::LookFrom(it))).into(),
        ),
        action("Frame the asset", SceneCommand::Frame),
        action("Frame the selection", SceneCommand::FrameSelection),
        option(scene.camera.is_orthographic(), "Orthographic", SceneCommand::ToggleOrthographic),
        option(scene.cut.is_some(), "Cut open", SceneCommand::ToggleCut),
        option(scene.snaps, "Snap", SceneCommand::ToggleSnapping),
        option(panel.view.panels.is_view_alone, "The 3D view alone", Command::ToggleViewAlone),
    ]
}

/// Where the time cursor can jump to.
pub(crate) fn time() -> Vec<Item> {
    vec![
        action("Go to the first break", TimelineCommand::JumpToFirstBreak),
        action("Go to the next hit", TimelineCommand::Jump(true)),
        action("Go to the hit before", TimelineCommand::Jump(false)),
    ]
}

/// What can be done to a force or an expectation once it is selected.
pub(crate) fn selection(panel: &PanelContext<'_>, selection: Selection) -> Vec<Item> {
    let mut items = Vec::new();
    if let Selection::Force(force) = selection {
        items.extend([
            action(
                "Go to it",
                TimelineCommand::Seek(Tick::of_event(panel.scenario().forces[force].time)),
            ),
            action(
                "Repeat it a second later",
                ScenarioCommand::Repeat { force, copies: 1, interval: 1.0 },
            ),
            option(panel.scenario().forces[force].muted, "Mute", ScenarioCommand::MuteSelected),
        ]);
    }
    items.push(action("Duplicate", ScenarioCommand::DuplicateSelected));
    items.push(action("Remove", ScenarioCommand::RemoveSelected));
    items
}

pub(crate) fn rules(panel: &PanelContext<'_>) -> Vec<Item> {
    let mut items: Vec<Item> = RuleSet::ALL
        .map(|it| {
            option(
                panel.rules() == it,
                &format!("Use the {} rules", it.key()),
                ConfigurationCommand::SetRules(it),
            )
        })
        .into();
    items.push(action("Compare both rule sets", CompareCommand::Compare(Set::Rules)));
    items
}

fn tools(_: &Context, panel: &PanelContext<'_>) -> Vec<Item> {
    let mut items = vec![
        action("Blast Configuration", ConfigurationCommand::Show),
        action("Weapons", WeaponCommand::Edit(0)),
    ];
    items.extend(rules(panel));
    items.extend([
        Separator,
        action("Pin this run", PlotCommand::Pin),
        only_if(panel.preview.case.is_some(), "Fit to asset…", FitCommand::Begin),
        action("Refit all variants", FitCommand::RefitAll),
        action("Import balance targets…", PathPurpose::ImportTargets),
        action("Find the value…", Command::SetPage(Page::Find)),
        Separator,
        action("Run every scenario", CompareCommand::Compare(Set::Project)),
        action("Compare materials…", CompareCommand::Compare(Set::Materials)),
        action("Compare fracture seeds", CompareCommand::Compare(Set::Seeds)),
        action("Compare solver iterations", CompareCommand::Compare(Set::Iterations)),
        only_if(
            panel.scenario().family.front.is_some(),
            "Run crashes at several speeds…",
            CompareCommand::Compare(Set::Crashes),
        ),
        Separator,
        action("Compare the results with a baseline…", PathPurpose::LoadBaseline),
        only_if(
            !panel.studies.batch.entries.is_empty(),
            "Save the results as a baseline…",
            PathPurpose::Output(Output::Baseline),
        ),
    ]);
    items
}

fn help(_: &Context, _: &PanelContext<'_>) -> Vec<Item> {
    vec![
        action("Search commands…", Command::ShowPalette),
        action("Controls", Command::ShowControls),
        action("Welcome and samples", Command::ShowWelcome),
    ]
}

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, all: Vec<Item>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    for item in all {
        match item {
            Item::Action { label, command, enabled, checked } => {
                let button = Button::selectable(checked == Some(true), &label)
                    .shortcut_text(shortcuts::text_for(ui.ctx(), &command));
                if ui.add_enabled(enabled, button).accessible_name(&label).clicked() {
                    panel.send(command);
                }
            }
            Item::Menu(name, inner) => drop(ui.add_enabled_ui(!inner.is_empty(), |ui| {
                ui.menu_button(name, |ui| show(ui, panel, inner))
            })),
            Item::Separator => drop(ui.separator()),
        }
    }
}
