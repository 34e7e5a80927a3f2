//! The list of materials.

use blastlab_core::diagnostic::FileError;
use egui::{Label, Popup, Response, RichText, ScrollArea, Sense, Stroke, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::command::LibraryCommand;
use crate::editor::{
    Consent, Opening, PanelContext, PathPurpose, ScenarioCommand,
    shell::menus,
    theme::{self, GAP, ROW, palette},
    widgets::{self, ListRow, Mark, small_button, split_row},
};

/// The position of a material that is being dragged to another place.
struct Dragged(usize);

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    header(ui, panel);
    whose_library(ui, panel);
    doubts(ui, panel);
    let filter = TextEdit::singleline(&mut panel.view.library.filter)
        .prefix(widgets::icon(Icon::Search).size(12.0).weak())
        .id_salt("filter")
        .hint_text("Filter")
        .margin(vec2(6.0, 3.0))
        .desired_width(f32::INFINITY);
    ui.add(filter).accessible_name("Filter materials");

    let materials = &panel.workspace.library.content.materials;
    let listed = panel.view.library.listed(&panel.workspace.library.content);
    if listed.is_empty() {
        ui.weak(if materials.is_empty() {
            "No materials yet. Add one with +."
        } else {
            "No name matches the filter."
        });
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    let mut list = ScrollArea::vertical().auto_shrink(false);
    // The panels take a few frames to find their sizes.
    if panel.view.library.reveal_material && ui.ctx().cumulative_frame_nr() > 2 {
        panel.view.library.reveal_material = false;
        let place = listed.binary_search(&panel.view.library.material).unwrap_or(0);
        list = list
            .vertical_scroll_offset(((place + 2) as f32 * ROW - ui.available_height()).max(0.0));
    }
    let used = panel.scenario().materials_in(&panel.workspace.library.content);
    list.show_rows(ui, ROW, listed.len(), |ui, rows| {
        for &index in &listed[rows] {
            ui.push_id(index, |ui| row(ui, panel, index, used.contains(&index)));
        }
    });
}

fn header(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let library = &panel.workspace.library;
    let any = !library.content.materials.is_empty();
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let add = small_button(ui, Icon::Plus, "Add material", true);
        Popup::menu(&add).show(|ui| menus::show(ui, panel, menus::new_materials()));
        for (icon, name, enabled, command) in [
            (Icon::Copy, "Duplicate material", any, LibraryCommand::Duplicate),
            (Icon::Trash2, "Delete material", any, LibraryCommand::Delete(Consent::Ask)),
        ] {
            if small_button(ui, icon, name, enabled).clicked() {
                panel.send(command);
            }
        }
        if library.has_edits() {
            widgets::unsaved_marker(ui, "library");
        }
    };
    split_row(ui, buttons, |ui| {
        ui.spacing_mut().item_spacing.x = 1.5 * GAP;
        ui.label(widgets::title_text(ui, "Library"));
        let place = library.path.as_ref().map(|path| path.display().to_string());
        let name = Label::new(RichText::new(&library.name).weak())
            .truncate()
            .show_tooltip_when_elided(false);
        ui.add(name).on_hover_text(place.unwrap_or("Not saved in a file yet".to_owned()));
    });
}

/// What O3DE makes of the faults in the file, which the values on show no longer tell.
fn doubts(ui: &mut Ui, panel: &PanelContext<'_>) {
    let diagnostics = &panel.workspace.library.diagnostics;
    let doubts = Vec::from_iter(diagnostics.iter().map(|diagnostic| &diagnostic.finding));
    let Some(first) = doubts.first() else { return };
    let text = |doubt: &FileError| match doubt.line() {
        Some(line) => format!("Line {line}: {}.", doubt.cause()),
        None => format!(
            "{}: {}.",
            doubt.path().file_name().unwrap_or_default().display(),
            doubt.cause()
        ),
    };
    let more =
        if doubts.len() > 1 { format!(" And {} more.", doubts.len() - 1) } else { String::new() };
    let all: Vec<String> = doubts.iter().copied().take(30).map(text).collect();
    ui.scope(|ui| widgets::warning(ui, &(text(first) + &more)))
        .response
        .on_hover_text(all.join("\n"));
}

/// Says so if this is not the library that the project's runs use, and offers the ways back.
fn whose_library(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let workspace = panel.workspace;
    if workspace.library_is_the_projects || workspace.project.is_none() {
        return;
    }
    if workspace.library_error.is_some() {
        widgets::problem(ui, "The project's library could not be opened.");
        if ui.button("Locate it…").clicked() {
            panel.send(PathPurpose::ChooseLibrary);
        }
        return;
    }
    widgets::note(ui, Icon::Info, palette(ui).warning, "This is not the project's library.");
    ui.horizontal(|ui| {
        if let Some(path) = &workspace.library.path
            && ui.button("Use in project").clicked()
        {
            panel.send(Opening::ProjectLibrary(path.clone()));
        }
        if ui.button("Go back").clicked() {
            match workspace.folder().resolve(&workspace.configuration.content.library) {
                path if path.exists() => panel.send(Opening::Library(path)),
                _ => panel.send(PathPurpose::ChooseLibrary),
            }
        }
    });
}

fn row(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize, in_use: bool) {
    let material = &panel.workspace.library.content.materials[index];
    let problem = panel.workspace.problems_of(index).first();
    let outdated = panel.studies.fit_offer.outdated(index, panel.workspace);
    let mut response = ListRow {
        mark: Mark::Swatch(theme::color(material.preview_color())),
        text: if material.name.trim().is_empty() { "(no name)" } else { &material.name },
        detail: match problem {
            Some(_) => widgets::icon(Icon::TriangleAlert).color(palette(ui).error),
            None if outdated.is_some() => {
                RichText::new("out of date").small().color(palette(ui).warning)
            }
            None => RichText::new(if in_use { "on the asset" } else { "" }).small().weak(),
        },
        selected: panel.view.library.material == index,
        sense: Sense::click_and_drag(),
    }
    .show(ui);
    if let Some(problem) = problem {
        response = response.on_hover_text(problem.fault.to_string());
    }

    if response.clicked() || response.secondary_clicked() {
        panel.send(LibraryCommand::Select(index));
    }
    if response.double_clicked() {
        panel.send(ScenarioCommand::AssignSelected);
    }
    response.context_menu(|ui| menus::show(ui, panel, menus::material(panel)));
    reorder_by_drag(ui, panel, &response, index);
}

fn reorder_by_drag(ui: &Ui, panel: &mut PanelContext<'_>, row: &Response, index: usize) {
    row.dnd_set_drag_payload(Dragged(index));
    if let Some(dragged) = row.dnd_hover_payload::<Dragged>().filter(|dragged| dragged.0 != index) {
        let edge = if dragged.0 < index { row.rect.bottom() } else { row.rect.top() };
        ui.painter().hline(row.rect.x_range(), edge, Stroke::new(2.0, palette(ui).accent));
    }
    if let Some(dragged) = row.dnd_release_payload::<Dragged>() {
        panel.send(LibraryCommand::Move { from: dragged.0, to: index });
    }
}
