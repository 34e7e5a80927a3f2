//! The legend over a plot of the Health plots tab.

use egui::{Color32, Ui};

use crate::editor::widgets::plot;

/// In a narrower plot a legend may take two lines, in points.
const WIDTH_FOR_ONE_LINE: f32 = 300.0;

/// Every legend keeps the room for as many lines, so that the plots line up.
pub(super) fn show(ui: &mut Ui, entries: impl IntoIterator<Item = (Color32, String)>) {
    ui.vertical(|ui| {
        ui.set_min_height(if ui.available_width() < WIDTH_FOR_ONE_LINE { 28.0 } else { 14.0 });
        plot::legend(ui, entries);
    });
}
