//! Help > Controls.

use egui::{Grid, ScrollArea, Ui};

use crate::editor::shortcuts;

const MOUSE: [(&str, &str); 7] = [
    ("Orbit", "Drag"),
    ("Pan", "Right-drag, or Shift+drag"),
    ("Zoom", "Wheel"),
    ("Hit the asset", "Pick a force, then click"),
    ("Put a material on the asset", "Double-click it"),
    ("Reorder materials, retime forces", "Drag them"),
    ("Cancel a drag or typing", "Escape"),
];

pub(super) fn show(ui: &mut Ui) {
    ui.heading("Controls");
    let mouse = MOUSE.map(|(purpose, how)| (purpose, how.to_owned()));
    let keys =
        shortcuts::all().into_iter().map(|it| (it.purpose, ui.ctx().format_shortcut(&it.keys)));
    let rows: Vec<(&str, String)> = mouse.into_iter().chain(keys).collect();
    let height = ui.ctx().content_rect().height() - 200.0;
    ScrollArea::vertical()
        .min_scrolled_height(height)
        .max_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            Grid::new("controls").min_row_height(16.0).spacing([24.0, 4.0]).show(ui, |ui| {
                for (purpose, how) in rows {
                    ui.label(purpose);
                    ui.weak(how);
                    ui.end_row();
                }
            });
        });
}
