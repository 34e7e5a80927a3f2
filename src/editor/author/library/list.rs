//! The list of materials.

use blastlab_core::diagnostic::Diagnostic;
use egui::{Label, Response, RichText, ScrollArea, Sense, Stroke, TextEdit, Ui, pos2, vec2};
use lucide_icons::Icon;

use super::{LibraryEditor, command::LibraryCommand, listing::listed_materials, menus};
use crate::editor::{
    author::{files::PathPurpose, scenario::ScenarioCommand},
    shell::{PanelContext, menu},
    theme::{self, GAP, ROW, palette},
    tune::fit::Fitter,
    widgets::{self, ListRow, RowMark, small_button, split_row},
    workspace::{Consent, Opening},
};

const MOST_DIAGNOSTICS_SHOWN: usize = 30;

/// What a row carries while it is dragged to another place.
struct DraggedMaterial {
    position: usize,
}

impl LibraryEditor {
    pub fn list_ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, fit: &Fitter) {
        header(ui, panel);
        other_library_notice(ui, panel);
        diagnostics(ui, &panel.workspace.library.diagnostics);

        let filter = TextEdit::singleline(&mut self.filter.text)
            .prefix(widgets::icon(Icon::Search).size(12.0).weak())
            .id_salt("filter")
            .hint_text("Filter")
            .margin(vec2(6.0, 3.0))
            .desired_width(f32::INFINITY);
        ui.add(filter).accessible_name("Filter materials");

        let library = panel.library();
        let listed = listed_materials(library, &self.filter);
        if library.materials.is_empty() {
            ui.weak("No materials yet. Add one with +.");
        } else if listed.is_empty() {
            ui.weak("No name matches the filter.");
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical().auto_shrink(false);
        // The panels take a few frames to find their sizes.
        if self.scrolls_to_selected && ui.ctx().cumulative_frame_nr() > 2 {
            self.scrolls_to_selected = false;
            let selected_row =
                listed.iter().position(|row| row.position == self.selected).unwrap_or(0);
            let offset = (selected_row + 2) as f32 * ROW - ui.available_height();
            list = list.vertical_scroll_offset(offset.max(0.0));
        }
        let in_use = panel.scenario().materials_in(library);
        list.show_rows(ui, ROW, listed.len(), |ui, rows| {
            for material in &listed[rows] {
                let position = material.position;
                ui.push_id(position, |ui| {
                    ui.horizontal(|ui| {
                        if material.under.is_some() {
                            indent(ui);
                        }
                        row(ui, panel, fit, position, in_use.contains(&position));
                    })
                });
            }
        });
    }
}

fn header(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let library = &panel.workspace.library;
    let has_materials = !library.content.materials.is_empty();
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let add = small_button(ui, Icon::Plus, "Add material", true);
        if add.clicked() {
            panel.send(LibraryCommand::Add);
        }
        add.context_menu(|ui| menu::show(ui, panel, menus::new_material()));
        if small_button(ui, Icon::Copy, "Duplicate material", has_materials).clicked() {
            panel.send(LibraryCommand::Duplicate);
        }
        if small_button(ui, Icon::Trash2, "Delete material", has_materials).clicked() {
            panel.send(LibraryCommand::Delete(Consent::Ask));
        }
        if library.has_edits() {
            widgets::unsaved_marker(ui, "library");
        }
    };
    split_row(ui, buttons, |ui| {
        ui.spacing_mut().item_spacing.x = 1.5 * GAP;
        ui.label(widgets::title_text(ui, "Library"));
        let place = match &library.path {
            Some(path) => path.display().to_string(),
            None => "Not saved in a file yet".to_owned(),
        };
        let name = Label::new(RichText::new(&library.name).weak())
            .truncate()
            .show_tooltip_when_elided(false);
        ui.add(name).on_hover_text(place);
    });
}

/// Says what O3DE makes of the faults in the file, which the values on show no longer tell.
fn diagnostics(ui: &mut Ui, diagnostics: &[Diagnostic]) {
    let Some(first) = diagnostics.first() else { return };
    let text_of = |Diagnostic { finding, .. }: &Diagnostic| match finding.line() {
        Some(line) => format!("Line {line}: {}.", finding.cause()),
        None => format!(
            "{}: {}.",
            finding.path().file_name().unwrap_or_default().display(),
            finding.cause()
        ),
    };
    let mut summary = text_of(first);
    if diagnostics.len() > 1 {
        summary += &format!(" And {} more.", diagnostics.len() - 1);
    }
    let all: Vec<String> = diagnostics.iter().take(MOST_DIAGNOSTICS_SHOWN).map(text_of).collect();
    ui.scope(|ui| widgets::warning(ui, &summary)).response.on_hover_text(all.join("\n"));
}

/// Says so if this is not the library that the project's runs use, and offers the ways back.
fn other_library_notice(ui: &mut Ui, panel: &mut PanelContext<'_>) {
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
            let path = workspace.configured_library();
            if path.exists() {
                panel.send(Opening::Library(path));
            } else {
                panel.send(PathPurpose::ChooseLibrary);
            }
        }
    });
}

/// Moves a variant's row to the right, and joins it to the row above.
fn indent(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let (rect, _) = ui.allocate_exact_size(vec2(ROW - 2.0, ROW), Sense::hover());
    let corner = pos2(rect.left() + 2.0 + ROW / 2.0, rect.center().y);
    let elbow = vec![pos2(corner.x, rect.top()), corner, rect.right_center()];
    ui.painter().line(elbow, Stroke::new(1.0, palette(ui).weak));
}

fn row(ui: &mut Ui, panel: &mut PanelContext<'_>, fit: &Fitter, position: usize, is_in_use: bool) {
    let material = &panel.library().materials[position];
    let problem = panel.workspace.problems_of(position).first();
    let detail = if problem.is_some() {
        widgets::icon(Icon::TriangleAlert).color(palette(ui).error)
    } else if fit.why_outdated(position, panel.workspace).is_some() {
        RichText::new("out of date").small().color(palette(ui).warning)
    } else {
        RichText::new(if is_in_use { "on the asset" } else { "" }).small().weak()
    };
    let row = ListRow {
        mark: RowMark::Swatch(theme::color(material.preview_color())),
        text: if material.name.trim().is_empty() { "(no name)" } else { &material.name },
        detail,
        selected: panel.selected_material == position,
        sense: Sense::click_and_drag(),
    };
    let mut response = row.show(ui);
    if let Some(problem) = problem {
        response = response.on_hover_text(problem.fault.to_string());
    }

    if response.clicked() || response.secondary_clicked() {
        panel.send(LibraryCommand::Select(position));
    }
    if response.double_clicked() {
        panel.send(ScenarioCommand::AssignSelected);
    }
    response.context_menu(|ui| menu::show(ui, panel, menus::selected_material(panel)));
    reorder_by_drag(ui, panel, &response, position);
}

fn reorder_by_drag(ui: &Ui, panel: &mut PanelContext<'_>, row: &Response, position: usize) {
    row.dnd_set_drag_payload(DraggedMaterial { position });
    if let Some(dragged) = row.dnd_hover_payload::<DraggedMaterial>()
        && dragged.position != position
    {
        let edge = if dragged.position < position { row.rect.bottom() } else { row.rect.top() };
        ui.painter().hline(row.rect.x_range(), edge, Stroke::new(2.0, palette(ui).accent));
    }
    if let Some(dragged) = row.dnd_release_payload::<DraggedMaterial>() {
        panel.send(LibraryCommand::Move { from: dragged.position, to: position });
    }
}
