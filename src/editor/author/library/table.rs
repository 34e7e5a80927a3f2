//! The whole library as a table, which trades rows with a spreadsheet.

use std::{collections::BTreeSet, sync::Arc};

use blastlab_core::{
    figures::as_typed,
    formats::table_text,
    material::{Library, Material, MaterialField, Property},
    report::counted,
};
use egui::{Button, Event, Key, Label, Modifiers, RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;

use super::{command::LibraryCommand, filter::MaterialFilter};
use crate::editor::{
    author::files::PathPurpose,
    shell::{Command, PanelContext},
    theme::{self, ROW, palette},
    widgets::{self, ListRow, RowMark, form::NumberField, split_row},
    workspace::Workspace,
};

/// The name and the six properties.
const COLUMNS: usize = 7;

/// The property in a column. The first column has the names.
fn property_in(column: usize) -> Option<Property> {
    Some(Property::ALL[column.checked_sub(1)?])
}

#[derive(Clone, Copy)]
struct TableSorting {
    column: usize,
    is_reversed: bool,
}

#[derive(Default)]
pub(super) struct TablePage {
    /// Without a sorting the rows have the library's order.
    sorting: Option<TableSorting>,
    /// The positions in the library of the selected rows' materials.
    selected: BTreeSet<usize>,
    /// The position in the library of each row's material.
    rows: Vec<usize>,
    /// The library and the filter that `rows` was listed for.
    listed_for: Option<(Arc<Library>, MaterialFilter)>,
}

impl TablePage {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, filter: &MaterialFilter) {
        if !self.is_listed(ui, panel.library(), filter) {
            self.list_rows(panel.library(), filter);
        }
        self.keyboard(ui, panel);
        self.toolbar(ui, panel);

        let mut widths = [((ui.available_width() - 190.0) / 6.0).clamp(60.0, 130.0); COLUMNS];
        // The names take what is left.
        widths[0] = 0.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::table_row(ui, widths, |ui, column| self.column_title(ui, column));
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            self.rows.len(),
            |ui, rows| {
                for row in rows {
                    ui.push_id(self.rows[row], |ui| {
                        widgets::table_row(ui, widths, |ui, column| match property_in(column) {
                            Some(property) => self.value_cell(ui, panel, row, property),
                            None => self.name_cell(ui, panel, row),
                        });
                    });
                }
            },
        );
    }

    /// Rows keep their places while a value is dragged or typed.
    fn is_listed(&self, ui: &Ui, library: &Arc<Library>, filter: &MaterialFilter) -> bool {
        let Some((listed_library, listed_filter)) = &self.listed_for else { return false };
        let is_editing = ui.ctx().dragged_id().is_some() || ui.ctx().text_edit_focused();
        let is_same_length = listed_library.materials.len() == library.materials.len();
        listed_filter == filter
            && (Arc::ptr_eq(listed_library, library) || (is_editing && is_same_length))
    }

    fn list_rows(&mut self, library: &Arc<Library>, filter: &MaterialFilter) {
        let materials = &library.materials;
        let mut rows = filter.positions_in(library);

        // Positions mean nothing once materials have come, gone or moved.
        let id_of = |material: &Material| material.id;
        if let Some((former, _)) = &self.listed_for
            && former.materials.iter().map(id_of).ne(materials.iter().map(id_of))
        {
            self.selected.clear();
        }
        self.selected.retain(|position| rows.binary_search(position).is_ok());

        if let Some(TableSorting { column, is_reversed }) = self.sorting {
            match property_in(column) {
                Some(property) => rows.sort_by(|&a, &b| {
                    materials[a].get(property).total_cmp(&materials[b].get(property))
                }),
                None => {
                    rows.sort_by_cached_key(|&position| materials[position].name.to_lowercase())
                }
            }
            if is_reversed {
                rows.reverse();
            }
        }
        self.rows = rows;
        self.listed_for = Some((library.clone(), filter.clone()));
    }

    /// Copy, paste and select all, unless a text field or a dialog has the keyboard.
    fn keyboard(&mut self, ui: &Ui, panel: &mut PanelContext<'_>) {
        if ui.ctx().text_edit_focused() || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.copy(ui, panel),
                Event::Paste(text) => panel.send(LibraryCommand::PasteRows(text)),
                Event::Key { key: Key::A, pressed: true, modifiers, .. } if modifiers.command => {
                    self.selected = self.rows.iter().copied().collect();
                }
                _ => {}
            }
        }
    }

    fn toolbar(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let buttons = |ui: &mut Ui| {
            if ui.button("Export CSV…").clicked() {
                panel.send(PathPurpose::ExportLibraryFile { extension: "csv" });
            }
            if ui.button("Import CSV…").clicked() {
                panel.send(PathPurpose::ImportTable);
            }
            if ui
                .button("Paste")
                .on_hover_text("Merge rows from a spreadsheet into the library")
                .clicked()
            {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
            }
            if ui
                .button("Copy")
                .on_hover_text("The selected rows, or all of them, for a spreadsheet")
                .clicked()
            {
                self.copy(ui, panel);
            }
        };
        let hint = match self.selected.len() {
            0 | 1 => "Ctrl+click or Shift+click names to edit several at once".to_owned(),
            count => format!("{count} selected: a value changes for all of them"),
        };
        split_row(ui, buttons, |ui| _ = ui.add(Label::new(RichText::new(hint).weak()).truncate()));
    }

    /// Copies the selected rows, or all if none is selected.
    fn copy(&self, ui: &Ui, panel: &mut PanelContext<'_>) {
        let mut positions = self.rows.clone();
        if !self.selected.is_empty() {
            positions.retain(|position| self.selected.contains(position));
        }
        let materials = &panel.library().materials;
        ui.ctx()
            .copy_text(table_text(positions.iter().map(|&position| &materials[position]), b'\t'));
        panel.send(Command::Tell(format!("Copied {}", counted(positions.len(), "row"))));
    }

    /// Clicks go from ascending to descending, and then back to the library's order.
    fn column_title(&mut self, ui: &mut Ui, column: usize) {
        let title = property_in(column).map_or("Name", |property| property.short_label());
        let (arrow, next) = match self.sorting.filter(|sorting| sorting.column == column) {
            None => ("", Some(TableSorting { column, is_reversed: false })),
            Some(TableSorting { is_reversed: false, .. }) => {
                (" ↑", Some(TableSorting { column, is_reversed: true }))
            }
            Some(TableSorting { is_reversed: true, .. }) => (" ↓", None),
        };
        let button = Button::new(widgets::title_text(ui, &format!("{title}{arrow}"))).frame(false);
        let button = ui.add(button).accessible_name(format!("Sort by {title}"));
        if button.on_hover_text("Sorts the view, not the library").clicked() {
            self.sorting = next;
            self.listed_for = None;
        }
    }

    fn name_cell(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, row: usize) {
        let position = self.rows[row];
        let material = &panel.library().materials[position];
        let fault =
            fault_text(panel.workspace, position, &[MaterialField::Name, MaterialField::Id]);
        let name = ListRow {
            mark: RowMark::Swatch(theme::color(material.preview_color())),
            text: &material.name,
            detail: match fault {
                Some(_) => widgets::icon(Icon::TriangleAlert).color(palette(ui).error),
                None => RichText::default(),
            },
            selected: self.selected.contains(&position),
            sense: Sense::click(),
        };
        let response = name.show(ui);
        if response.clicked() {
            self.select(ui.input(|input| input.modifiers), panel, row);
        }
        if let Some(fault) = fault {
            response.on_hover_text(fault);
        }
    }

    fn value_cell(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        row: usize,
        property: Property,
    ) {
        let position = self.rows[row];
        let material = &panel.library().materials[position];
        let fault = fault_text(panel.workspace, position, &[MaterialField::Property(property)]);
        ui.visuals_mut().override_text_color =
            if fault.is_some() { Some(palette(ui).error) } else { None };

        let name = format!("{} of {}", property.label(), material.name);
        let mut value = as_typed(material.get(property));
        let response =
            NumberField::of_a_material(&name, value, ui.available_width()).show(ui, &mut value);
        if response.changed() {
            let materials = if self.selected.contains(&position) {
                self.selected.iter().copied().collect()
            } else {
                vec![position]
            };
            panel.send(LibraryCommand::SetValues {
                materials,
                values: vec![(property, value as f32)],
            });
        }
        if let Some(fault) = fault {
            response.on_hover_text(fault);
        }
    }

    /// Shift selects all rows from that of the library's selected material, and Ctrl adds or removes one.
    fn select(&mut self, modifiers: Modifiers, panel: &mut PanelContext<'_>, row: usize) {
        if modifiers.shift
            && let Some(from) =
                self.rows.iter().position(|&position| position == panel.selected_material)
        {
            self.selected = self.rows[from.min(row)..=from.max(row)].iter().copied().collect();
            return;
        }
        if !modifiers.command {
            self.selected.clear();
        }
        let position = self.rows[row];
        if !self.selected.remove(&position) {
            self.selected.insert(position);
        }
        panel.send(LibraryCommand::Select(position));
    }
}

/// The first fault in one of these fields of the material at `position`.
fn fault_text(workspace: &Workspace, position: usize, fields: &[MaterialField]) -> Option<String> {
    let problem = workspace
        .problems_of(position)
        .iter()
        .find(|problem| fields.contains(&problem.fault.field()))?;
    Some(problem.fault.to_string())
}
