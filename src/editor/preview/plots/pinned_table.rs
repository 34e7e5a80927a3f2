//! The tab with what has changed since a run was pinned.

use egui::{RichText, ScrollArea, Ui};

use super::{Plots, pinned::ComparedRow};
use crate::editor::{shell::PanelContext, theme::palette, widgets};

const WIDTHS: [f32; 3] = [0.0, 84.0, 84.0];

impl Plots {
    pub fn pinned_ui(&self, ui: &mut Ui, panel: &PanelContext<'_>) {
        let Some(pinned) = &self.pinned else { return };
        let (Some(run), Some(case)) = (panel.preview.shown(), panel.preview.case()) else { return };
        let results_title = if run.is_finished() { "At the end" } else { "So far" };
        ui.spacing_mut().item_spacing.x = 20.0;
        ui.columns_const(|[left, right]| {
            table(left, "Changed", &pinned.changes(case));
            table(right, results_title, &pinned.results(&run.history));
        });
    }
}

fn table(ui: &mut Ui, title: &str, rows: &[ComparedRow]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let titles = [title, "Pinned", "Now"];
    widgets::table_row(ui, WIDTHS, |ui, column| {
        _ = ui.label(widgets::title_text(ui, titles[column]))
    });
    if rows.is_empty() {
        ui.weak("Nothing yet. Edit a value, and see what it does.");
    }

    let palette = palette(ui);
    ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
        for row in rows {
            let now_color = if row.pinned == row.now { palette.text } else { palette.accent };
            let texts =
                [(&row.name, palette.weak), (&row.pinned, palette.text), (&row.now, now_color)];
            widgets::table_row(ui, WIDTHS, |ui, column| {
                let (text, color) = texts[column];
                ui.label(RichText::new(text).color(color));
            });
        }
    });
}
