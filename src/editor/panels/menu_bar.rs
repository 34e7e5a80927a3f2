use egui::{Align, Layout, MenuBar, ThemePreference, Ui};

use super::Desk;
use crate::editor::{
    command::{Command, Consent, FileCommand, LibraryCommand, ScenarioCommand, ViewCommand},
    dialogs::PathPurpose,
    workspace::{Opening, SaveTarget},
};
use crate::formats::MATERIAL_EXTENSION;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.menu_button("File", |ui| file(ui, desk));
        ui.menu_button("Edit", |ui| edit(ui, desk));
        ui.menu_button("View", |ui| view(ui, desk));
        ui.menu_button("Tools", |ui| {
            desk.menu_item(ui, "Blast Configuration", true, ViewCommand::ShowConfiguration)
        });
        ui.menu_button("Help", |ui| {
            desk.menu_item(ui, "Controls", true, ViewCommand::ShowControls);
            ui.weak(concat!("Blastlab ", env!("CARGO_PKG_VERSION")));
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let workspace = desk.workspace;
            let rules = workspace.configuration.content.rules.key();
            let place =
                workspace.project.as_ref().map(|project| project.root().display().to_string());
            ui.weak(format!("{}  ·  {rules} rules", workspace.project_name())).on_hover_text(
                place.unwrap_or("The built-in samples. Save them to make a project.".to_owned()),
            );
            if workspace.configuration.has_edits() {
                crate::editor::widgets::unsaved_marker(ui, "configuration");
            }
        });
    });
}

fn file(ui: &mut Ui, desk: &mut Desk<'_>) {
    let save_as = |target| PathPurpose::SaveAs { target, then: None };
    desk.menu_item(ui, "New library", true, Opening::NewLibrary);
    desk.menu_item(ui, "New scenario", true, Opening::NewScenario);
    desk.menu_item(ui, "New project…", true, PathPurpose::NewProject);
    ui.separator();
    desk.menu_item(ui, "Open…", true, PathPurpose::OpenFile);
    desk.menu_item(ui, "Import mesh…", true, PathPurpose::ImportMesh);
    desk.menu_item(ui, "Open project…", true, PathPurpose::OpenProject);
    desk.menu_item(ui, "Open the samples", true, Opening::Samples);
    let recent = &desk.preferences.recent;
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for path in recent {
                desk.menu_item(ui, &path.display().to_string(), true, Opening::Path(path.clone()));
            }
        })
    });
    ui.separator();
    desk.menu_item(ui, "Save", true, FileCommand::SAVE);
    desk.menu_item(ui, "Save library as…", true, save_as(SaveTarget::Library));
    ui.menu_button("Export library", |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (label, extension) in [
            ("As a CSV table…", Some("csv")),
            ("For O3DE up to 22.05, as one file…", Some(MATERIAL_EXTENSION)),
            ("For O3DE from 22.10, a file each…", None),
        ] {
            desk.menu_item(ui, label, true, PathPurpose::ExportLibrary(extension));
        }
    });
    desk.menu_item(ui, "Save scenario as…", true, save_as(SaveTarget::Scenario));
    if desk.workspace.project.is_none() {
        desk.menu_item(ui, "Save as a project…", true, save_as(SaveTarget::Project));
    }
    ui.separator();
    let mut typed = desk.preferences.type_paths;
    if ui
        .checkbox(&mut typed, "Always type paths")
        .on_hover_text("Instead of using the system's file dialogs")
        .changed()
    {
        desk.send(FileCommand::SetTypePaths(typed));
    }
    desk.menu_item(ui, "Quit", true, FileCommand::Quit(Consent::Ask));
}

fn edit(ui: &mut Ui, desk: &mut Desk<'_>) {
    desk.menu_item(ui, "Undo", desk.workspace.can_undo(), Command::Undo);
    desk.menu_item(ui, "Redo", desk.workspace.can_redo(), Command::Redo);
    ui.separator();
    desk.menu_item(ui, "New material", true, LibraryCommand::Add);
    super::library::material_menu(ui, desk);
    ui.separator();
    let selected = desk.view.selection.is_some();
    desk.menu_item(ui, "Remove force or expectation", selected, ScenarioCommand::RemoveSelected);
}

fn view(ui: &mut Ui, desk: &mut Desk<'_>) {
    desk.menu_item(ui, "Frame the asset", true, ViewCommand::Frame);
    ui.separator();
    for &overlay in desk.overlays() {
        if ui.radio(desk.view.overlay == overlay, overlay.label()).clicked() {
            desk.send(ViewCommand::SetOverlay(overlay));
        }
    }
    ui.separator();
    let current = ui.ctx().options(|options| options.theme_preference);
    for (theme, label) in [
        (ThemePreference::Dark, "Dark theme"),
        (ThemePreference::Light, "Light theme"),
        (ThemePreference::System, "The system's theme"),
    ] {
        if ui.radio(current == theme, label).clicked() {
            desk.send(ViewCommand::SetTheme(theme));
        }
    }
}
