use egui::{Ui, UiBuilder};

use super::{impacts, locations, reading::Reading};
use crate::editor::{PanelContext, theme::GAP};

const IMPACTS_WIDTH: f32 = 220.0;

/// Locations and impacts, side by side.
pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let room = ui.available_rect_before_wrap();
    let (left, right) = room.split_left_right_at_x(room.right() - IMPACTS_WIDTH);
    let left = left.with_max_x(left.right() - 3.0 * GAP);
    locations::show(
        &mut ui.new_child(UiBuilder::new().id_salt("locations").max_rect(left)),
        panel,
        reading,
    );
    impacts::show(
        &mut ui.new_child(UiBuilder::new().id_salt("impacts").max_rect(right)),
        panel,
        reading,
    );
    ui.take_available_space();
}
