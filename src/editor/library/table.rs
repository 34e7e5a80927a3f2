//! The whole library as a table, which trades rows with a spreadsheet.

use std::sync::Arc;

use blastlab_core::{
    figures::as_typed,
    formats::table_text,
    material::{Field, Library, Property},
    report::counted,
};
use egui::{Button, Event, Key, RichText, ScrollArea, Sense, Ui};
use lucide_icons::Icon;

use super::command::LibraryCommand;
use crate::editor::{
    FileCommand, PanelContext, PathPurpose,
    theme::{self, ROW, palette},
    widgets::{self, ListRow, Mark, cells, form::NumberField, split_row},
};

fn title_of(column: usize) -> &'static str {
    Property::ALL.get(column.wrapping_sub(1)).map_or("Name", |it| it.short_label())
}

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    list(ui, panel);
    header(ui, panel);
    let width = ((ui.available_width() - 190.0) / 6.0).clamp(60.0, 130.0);
    let widths: [f32; 7] = std::array::from_fn(|column| if column == 0 { 0.0 } else { width });
    ui.spacing_mut().item_spacing.y = 2.0;
    cells(ui, widths, |ui, column| {
        let table = &mut panel.view.library.table;
        let reversed = table.sorting.filter(|it| it.0 == column).map(|it| it.1);
        let title = format!(
            "{}{}",
            title_of(column),
            reversed.map_or("", |it| if it { " ↓" } else { " ↑" })
        );
        let button = ui.add(Button::new(widgets::title_text(ui, &title)).frame(false));
        if button
            .accessible_name(format!("Sort by {}", title_of(column)))
            .on_hover_text("Sorts the view, not the library")
            .clicked()
        {
            table.sorting = (reversed != Some(true)).then_some((column, reversed.is_some()));
            table.listed_for = None;
        }
    });
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW,
        panel.view.library.table.order.len(),
        |ui, rows| {
            for place in rows {
                ui.push_id(panel.view.library.table.order[place], |ui| {
                    row(ui, panel, place, widths)
                });
            }
        },
    );
}

/// Rows keep their places while a value is dragged or typed.
fn list(ui: &Ui, panel: &mut PanelContext<'_>) {
    let (library, filter) = (&panel.workspace.library.content, &panel.view.library.filter);
    let is_busy = ui.ctx().dragged_id().is_some() || ui.ctx().text_edit_focused();
    let is_listed = |(known, with): &(Arc<Library>, String)| {
        with == filter
            && (Arc::ptr_eq(known, library)
                || (is_busy && known.materials.len() == library.materials.len()))
    };
    if panel.view.library.table.listed_for.as_ref().is_some_and(is_listed) {
        return;
    }
    let (mut order, materials) = (panel.view.library.listed(library), &library.materials);
    let table = &mut panel.view.library.table;
    // Positions mean nothing once materials have come, gone or moved.
    if !table.listed_for.as_ref().is_none_or(|(known, _)| {
        known.materials.iter().map(|it| it.id).eq(materials.iter().map(|it| it.id))
    }) {
        table.selected.clear();
    }
    table.selected.retain(|index| order.binary_search(index).is_ok());
    match table.sorting {
        Some((0, _)) => order.sort_by_cached_key(|&index| materials[index].name.to_lowercase()),
        Some((column, _)) => order.sort_by(|&a, &b| {
            materials[a]
                .get(Property::ALL[column - 1])
                .total_cmp(&materials[b].get(Property::ALL[column - 1]))
        }),
        None => {}
    }
    if table.sorting.is_some_and(|(_, reversed)| reversed) {
        order.reverse();
    }
    (table.order, table.listed_for) =
        (order, Some((library.clone(), panel.view.library.filter.clone())));
}

fn header(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let is_ours =
        !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.top_modal_layer().is_none());
    let events: Vec<Event> =
        if is_ours { ui.input(|input| input.events.clone()) } else { Vec::new() };
    let (mut copy, count) =
        (events.contains(&Event::Copy), panel.view.library.table.selected.len());
    for event in events {
        match event {
            Event::Paste(text) => panel.send(FileCommand::Paste(text)),
            Event::Key { key: Key::A, pressed: true, modifiers, .. } if modifiers.command => {
                panel.view.library.table.selected =
                    panel.view.library.table.order.iter().copied().collect();
            }
            _ => {}
        }
    }
    let buttons = |ui: &mut Ui| {
        for (label, purpose) in [
            ("Export CSV…", PathPurpose::ExportLibrary(Some("csv"))),
            ("Import CSV…", PathPurpose::ImportTable),
        ] {
            if ui.button(label).clicked() {
                panel.send(purpose);
            }
        }
        if ui
            .button("Paste")
            .on_hover_text("Merge rows from a spreadsheet into the library")
            .clicked()
        {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        copy |= ui
            .button("Copy")
            .on_hover_text("The selected rows, or all of them, for a spreadsheet")
            .clicked();
    };
    let hint = if count > 1 {
        format!("{count} selected: a value changes for all of them")
    } else {
        "Ctrl+click or Shift+click names to edit several at once".to_owned()
    };
    split_row(ui, buttons, |ui| {
        drop(ui.add(egui::Label::new(RichText::new(hint).weak()).truncate()))
    });

    if copy {
        let (table, materials) =
            (&panel.view.library.table, &panel.workspace.library.content.materials);
        let rows: Vec<usize> = table
            .order
            .iter()
            .copied()
            .filter(|it| table.selected.is_empty() || table.selected.contains(it))
            .collect();
        ui.ctx().copy_text(table_text(rows.iter().map(|&index| &materials[index]), b'\t'));
        panel.view.status.tell(format!("Copied {}", counted(rows.len(), "row")));
    }
}

fn row(ui: &mut Ui, panel: &mut PanelContext<'_>, place: usize, widths: [f32; 7]) {
    let index = panel.view.library.table.order[place];
    let (material, selected) = (
        &panel.workspace.library.content.materials[index],
        panel.view.library.table.selected.contains(&index),
    );
    let fault_at = |fields: &[Field]| {
        panel
            .workspace
            .problems_of(index)
            .iter()
            .find(|it| fields.contains(&it.fault.field()))
            .map(|it| it.fault.to_string())
    };
    let faults: Vec<Option<String>> = std::iter::once(fault_at(&[Field::Name, Field::Id]))
        .chain(Property::ALL.iter().map(|&it| fault_at(&[Field::Property(it)])))
        .collect();
    cells(ui, widths, |ui, column| {
        let response = if let Some(&property) = Property::ALL.get(column.wrapping_sub(1)) {
            let (name, mut value) = (
                format!("{} of {}", property.label(), material.name),
                as_typed(material.get(property)),
            );
            ui.visuals_mut().override_text_color =
                faults[column].as_ref().map(|_| palette(ui).error);
            let field =
                NumberField::of_a_material(&name, value, ui.available_width()).show(ui, &mut value);
            if field.changed() {
                let materials = if selected {
                    panel.view.library.table.selected.iter().copied().collect()
                } else {
                    vec![index]
                };
                panel.send(LibraryCommand::SetValues(materials, vec![(property, value as f32)]));
            }
            field
        } else {
            let detail = faults[0].as_ref().map_or_else(RichText::default, |_| {
                widgets::icon(Icon::TriangleAlert).color(palette(ui).error)
            });
            let mark = Mark::Swatch(theme::color(material.preview_color()));
            let name =
                ListRow { mark, text: &material.name, detail, selected, sense: Sense::click() }
                    .show(ui);
            if name.clicked() {
                select(ui, panel, place);
            }
            name
        };
        faults[column].iter().for_each(|fault| drop(response.clone().on_hover_text(fault)));
    });
}

fn select(ui: &Ui, panel: &mut PanelContext<'_>, place: usize) {
    let (table, modifiers) = (&mut panel.view.library.table, ui.input(|input| input.modifiers));
    let index = table.order[place];
    if let Some(from) = table
        .order
        .iter()
        .position(|&it| it == panel.view.library.material)
        .filter(|_| modifiers.shift)
    {
        table.selected = table.order[from.min(place)..=from.max(place)].iter().copied().collect();
        return;
    }
    if !modifiers.command {
        table.selected.clear();
    }
    if !table.selected.remove(&index) {
        table.selected.insert(index);
    }
    panel.send(LibraryCommand::Select(index));
}
