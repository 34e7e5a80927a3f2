//! The logs of the open folders, a row for each.

use blastlab_core::{figures::compact, report::location_name};
use egui::{Button, Label, RichText, Role, ScrollArea, Sense, Shape, Ui, WidgetInfo};

use super::{command::LogCommand, state::Column};
use crate::editor::{
    PanelContext,
    theme::{ROW, palette, severity_color},
    widgets::{self, cells},
};

const COLUMNS: [(Column, &str); 4] = [
    (Column::File, "File"),
    (Column::Damage, "Overall damage"),
    (Column::Location, "Worst impact"),
    (Column::Impacts, "Impacts"),
];
const WIDTHS: [f32; 4] = [0.0, 150.0, 120.0, 80.0];

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (logs, palette, mut picked) = (&mut panel.view.logs, palette(ui), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().scroll.floating = true;
    cells(ui, WIDTHS, |ui, index| {
        let ((column, name), (sorted, is_reversed)) = (COLUMNS[index], logs.sorting);
        let text = match column == sorted {
            true => RichText::new(format!("{name} {}", if is_reversed { '↑' } else { '↓' }))
                .color(palette.accent),
            false => RichText::new(name).weak(),
        };
        if ui
            .add(Button::new(text).frame(false))
            .accessible_name(format!("Sort by {name}"))
            .clicked()
        {
            logs.sort_by(column);
        }
    });
    let open = logs.log.as_ref().and_then(|it| it.as_ref().ok()).map(|it| &it.path);
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, logs.rows.len(), |ui, rows| {
        for &(folder, index) in &logs.rows[rows] {
            let folder = &logs.folders[folder];
            let log = &folder.summary.logs[index];
            let (path, mut name) = (folder.path.join(&log.path), log.path.display().to_string());
            if logs.folders.len() > 1 {
                name = format!("{}/{name}", folder.name());
            }
            let texts = [
                name,
                format!("{}, {}", log.severity.name(), compact(log.overall_damage())),
                location_name(log.headline.location).to_owned(),
                log.impacts.map(|it| it.to_string()).unwrap_or_default(),
            ];
            let background = ui.painter().add(Shape::Noop);
            let rect = cells(ui, WIDTHS, |ui, index| {
                if COLUMNS[index].0 == Column::Damage {
                    widgets::swatch(ui, severity_color(ui, log.severity));
                }
                ui.add(Label::new(&texts[index]).selectable(false));
            });
            let (row, is_open) = (
                ui.interact(rect, ui.make_persistent_id(&path), Sense::click()),
                open == Some(&path),
            );
            row.widget_info(|| {
                WidgetInfo::selected(Role::Row, true, is_open, format!("Log {}", texts[0]))
            });
            if is_open || row.hovered() || row.has_focus() {
                let fill = if is_open { palette.selection } else { palette.control };
                ui.painter().set(background, Shape::rect_filled(rect, 4.0, fill));
            }
            let story = std::iter::once(log.headline.to_string()).chain(log.warnings.clone());
            if row.on_hover_text(Vec::from_iter(story).join("\n")).clicked() {
                picked = Some(path);
            }
        }
    });
    picked.into_iter().for_each(|it| panel.send(LogCommand::Open(it)));
}
