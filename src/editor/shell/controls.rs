//! Help > Controls.

use egui::Ui;

use super::{
    dialog::{self, Answer, Dialog},
    shortcuts,
};
use crate::editor::{widgets::split_row, workspace::Workspace};

const COLUMNS: usize = 3;

/// What the mouse can do, and how.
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

pub(super) struct ControlsDialog;

impl Dialog for ControlsDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.set_width(940.0);
        ui.heading("Controls");

        let mut rows = MOUSE.map(|(purpose, how)| (purpose, how.to_owned())).to_vec();
        for shortcut in shortcuts::all() {
            rows.push((shortcut.purpose, shortcut.text(ui.ctx())));
        }
        // Of two shortcuts for one purpose, the first is listed.
        rows.dedup_by_key(|(purpose, _)| *purpose);

        ui.spacing_mut().item_spacing.x = 28.0;
        ui.columns(COLUMNS, |columns| {
            for (ui, rows) in columns.iter_mut().zip(rows.chunks(rows.len().div_ceil(COLUMNS))) {
                ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
                for (purpose, how) in rows {
                    split_row(ui, |ui| _ = ui.weak(how), |ui| _ = ui.label(*purpose));
                }
            }
        });
        ui.spacing_mut().item_spacing.x = 0.0;
        dialog::dismiss_button(ui, "Close")
    }
}
