//! The result of a search across two properties: a square for each pair of values.

use blastlab_core::{
    figures::{as_typed, compact},
    study::PassMap,
};
use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use super::outcomes;
use crate::editor::{
    author::library::LibraryCommand,
    shell::PanelContext,
    theme::{GAP, palette},
    widgets,
};

/// `material` is the position of the searched material.
pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, map: &PassMap, material: usize) {
    let [across, upwards] = map.properties;
    let [column_values, row_values] = &map.values;
    let title = format!(
        "{} upwards, {} across. Click a square to use it.",
        upwards.label(),
        across.label()
    );
    ui.label(widgets::title_text(ui, &title));
    outcomes::legend(ui, &map.misses);

    let (rect, whole) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    // The axes' labels go to the left and below.
    let area = Rect::from_min_max(rect.min + vec2(48.0, GAP), rect.max - vec2(GAP, 20.0));
    let size = area.size() / vec2(column_values.len() as f32, row_values.len() as f32);
    let current = panel
        .workspace
        .material(material)
        .map(|material| [material.get(across), material.get(upwards)]);

    for (index, &outcome) in map.misses.iter().enumerate() {
        let column = index % column_values.len();
        let row = index / column_values.len();
        let column_value = column_values[column];
        let row_value = row_values[row];
        let corner = area.left_bottom() + size * vec2(column as f32, -1.0 - row as f32);
        let square = Rect::from_min_size(corner, size).shrink(1.0);
        ui.painter().rect_filled(square, 2.0, outcomes::color(ui, outcome));

        let name = format!(
            "{} {column_value}, {} {row_value}: {}",
            across.label(),
            upwards.label(),
            outcomes::label(outcome)
        );
        let response = ui.interact(square, whole.id.with(index), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &name));
        if current == Some([column_value, row_value]) || response.hovered() || response.has_focus()
        {
            ui.painter().rect_stroke(
                square,
                2.0,
                Stroke::new(2.0, palette(ui).text),
                StrokeKind::Inside,
            );
        }
        if response.on_hover_text(name).clicked() {
            let values = vec![(across, column_value), (upwards, row_value)];
            panel.send(LibraryCommand::SetValues { materials: vec![material], values });
        }

        if row == 0 {
            let place = square.center_bottom() + vec2(0.0, GAP);
            outcomes::caption(ui, place, Align2::CENTER_TOP, &compact(as_typed(column_value)));
        }
        if column == 0 {
            let place = square.left_center() - vec2(1.5 * GAP, 0.0);
            outcomes::caption(ui, place, Align2::RIGHT_CENTER, &compact(as_typed(row_value)));
        }
    }
}
