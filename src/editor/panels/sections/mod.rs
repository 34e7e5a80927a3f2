//! The panels of a vehicle's damage.

pub(super) mod heatmap;
mod impacts;
mod locations;

use egui::{Button, Ui, UiBuilder};

use super::{Desk, plots};
use crate::editor::{heatmap::Reading, theme::GAP};

const IMPACTS_WIDTH: f32 = 220.0;

/// The panel under the timeline: locations and impacts, or the health plots.
pub(super) fn tables(ui: &mut Ui, desk: &mut Desk<'_>, reading: &Reading) {
    ui.horizontal(|ui| {
        for (plots, name) in [(false, "Locations and impacts"), (true, "Health plots")] {
            if ui.add(Button::selectable(desk.view.heatmap.plots_instead == plots, name)).clicked()
            {
                desk.view.heatmap.plots_instead = plots;
            }
        }
    });
    desk.view.heatmap.hovered_location = None;
    if desk.view.heatmap.plots_instead {
        return plots::show(ui, desk);
    }
    let room = ui.available_rect_before_wrap();
    let (left, right) = room.split_left_right_at_x(room.right() - IMPACTS_WIDTH);
    let left = left.with_max_x(left.right() - 3.0 * GAP);
    locations::show(
        &mut ui.new_child(UiBuilder::new().id_salt("locations").max_rect(left)),
        desk,
        reading,
    );
    impacts::show(
        &mut ui.new_child(UiBuilder::new().id_salt("impacts").max_rect(right)),
        desk,
        reading,
    );
    ui.take_available_space();
}
