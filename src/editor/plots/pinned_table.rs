//! What has changed since a run was pinned, in its settings and in its outcome.

use egui::{RichText, ScrollArea, Ui};

use super::pinned::Pinned;
use crate::editor::{
    PanelContext,
    theme::palette,
    widgets::{self, cells},
};

const WIDTHS: [f32; 3] = [0.0, 84.0, 84.0];

pub(crate) fn show(ui: &mut Ui, panel: &PanelContext<'_>, pinned: &Pinned) {
    let (Some(run), Some(case)) = (&panel.preview.shown, &panel.preview.case) else { return };
    ui.spacing_mut().item_spacing.x = 20.0;
    ui.columns_const(|[left, right]| {
        table(left, "Changed", &pinned.changes(case));
        table(
            right,
            if run.is_finished() { "At the end" } else { "So far" },
            &pinned.results(&run.history),
        );
    });
}

fn table(ui: &mut Ui, title: &str, rows: &[[String; 3]]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    cells(ui, WIDTHS, |ui, column| {
        drop(ui.label(widgets::title_text(ui, [title, "Pinned", "Now"][column])))
    });
    if rows.is_empty() {
        ui.weak("Nothing yet. Edit a value, and see what it does.");
    }
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
        for row in rows {
            cells(ui, WIDTHS, |ui, column| {
                let palette = palette(ui);
                let color = [
                    palette.weak,
                    palette.text,
                    if row[1] == row[2] { palette.text } else { palette.accent },
                ][column];
                ui.label(RichText::new(&row[column]).color(color));
            });
        }
    });
}
