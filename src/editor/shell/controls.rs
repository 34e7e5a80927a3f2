//! Help > Controls.

use egui::Ui;

use super::shortcuts;
use crate::editor::widgets::split_row;

const MOUSE: [(&str, &str); 10] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag, or Shift+drag"),
    ("Zoom", "Wheel"),
    ("Hit the asset", "Pick a force, then click"),
    ("Move, aim or size a force", "Drag its handles"),
    ("Zoom a plot", "Wheel; double-click resets"),
    ("Open a file", "Drop it, or paste it"),
    ("Put a material on the asset", "Double-click"),
    ("Reorder materials, retime forces", "Drag"),
    ("Cancel a drag, typing or a tool", "Escape"),
];

pub(crate) fn show(ui: &mut Ui) {
    ui.set_width(940.0);
    ui.heading("Controls");
    let mut rows = MOUSE.map(|(purpose, how)| (purpose, how.to_owned())).to_vec();
    rows.extend(
        shortcuts::all().iter().map(|shortcut| (shortcut.purpose, shortcut.text(ui.ctx()))),
    );
    rows.dedup_by_key(|(purpose, _)| *purpose);

    ui.spacing_mut().item_spacing.x = 28.0;
    ui.columns(3, |columns| {
        for (ui, rows) in columns.iter_mut().zip(rows.chunks(rows.len().div_ceil(3))) {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            for (purpose, how) in rows {
                split_row(ui, |ui| drop(ui.weak(how)), |ui| drop(ui.label(*purpose)));
            }
        }
    });
    ui.spacing_mut().item_spacing.x = 0.0;
}
