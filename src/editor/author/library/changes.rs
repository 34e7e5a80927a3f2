//! The old and the new values of a material, before they are applied.

use blastlab_core::{material::Material, report::changed_values};
use egui::{RichText, Ui};

use crate::editor::{
    theme::{self, GAP},
    widgets,
};

/// An indent, the property, its old value, an arrow and its new value.
const WIDTHS: [f32; 5] = [4.5 * GAP, 0.0, 80.0, 24.0, 110.0];

pub(crate) fn show(ui: &mut Ui, old: &Material, new: &Material) {
    let changes = changed_values(old, new);
    ui.horizontal(|ui| {
        widgets::swatch(ui, theme::color(old.preview_color()));
        ui.label(widgets::title_text(ui, &old.name));
        if changes.is_empty() {
            ui.weak("stays as it is");
        }
    });
    for (property, old_value, new_value) in changes {
        let texts = [
            RichText::default(),
            RichText::new(property.label()),
            RichText::new(old_value.to_string()).weak(),
            RichText::new("→").weak(),
            RichText::new(new_value.to_string()).strong(),
        ];
        ui.push_id(property, |ui| {
            widgets::table_row(ui, WIDTHS, |ui, column| _ = ui.label(texts[column].clone()))
        });
    }
}
