//! The old and the new values of a material, before they are applied.

use blastlab_core::{material::Material, report::changed_values};
use egui::{RichText, Ui};

use crate::editor::{
    theme::{self, GAP},
    widgets::{self, cells},
};

pub(crate) fn show(ui: &mut Ui, old: &Material, new: &Material) {
    let changes = changed_values(old, new);
    ui.horizontal(|ui| {
        widgets::swatch(ui, theme::color(old.preview_color()));
        ui.label(widgets::title_text(ui, &old.name));
        if changes.is_empty() {
            ui.weak("stays as it is");
        }
    });
    for (property, old, new) in changes {
        ui.push_id(property, |ui| {
            cells(ui, [4.5 * GAP, 0.0, 80.0, 24.0, 110.0], |ui, column| {
                ui.label(match column {
                    0 => RichText::default(),
                    1 => RichText::new(property.label()),
                    2 => RichText::new(old.to_string()).weak(),
                    3 => RichText::new("→").weak(),
                    _ => RichText::new(new.to_string()).strong(),
                });
            })
        });
    }
}
