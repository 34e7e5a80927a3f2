//! Containers: split rows, headings, table rows and scrolling lists.

use egui::{Align, Label, Layout, Rect, ScrollArea, Sense, TextWrapMode, Ui, UiBuilder, vec2};

use super::title_text;
use crate::editor::theme::{GAP, ROW};

/// A row with `right` laid out from its right end, and `left` in the room that remains.
pub(in crate::editor) fn split_row(
    ui: &mut Ui,
    right: impl FnOnce(&mut Ui),
    left: impl FnOnce(&mut Ui),
) {
    let size = vec2(ui.available_width(), ROW);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left);
    });
}

/// The title of a section, with its buttons at the right.
pub(in crate::editor) fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    let right = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        buttons(ui);
    };
    split_row(ui, right, |ui| {
        ui.add(Label::new(title_text(ui, title)).truncate());
    });
}

/// One row of a table, whose rectangle is returned. `fill_cell` is called with each column's index.
/// A column with a width of 0 takes the room that the others leave.
pub(in crate::editor) fn table_row<const COUNT: usize>(
    ui: &mut Ui,
    widths: [f32; COUNT],
    mut fill_cell: impl FnMut(&mut Ui, usize),
) -> Rect {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let flexible_width = (row.width() - widths.iter().sum::<f32>()).max(2.0 * ROW);
    let mut left = row.left();
    for (column, width) in widths.into_iter().enumerate() {
        let right = left + if width > 0.0 { width } else { flexible_width };
        let cell = row.with_min_x(left).with_max_x(right - GAP);
        let builder = UiBuilder::new()
            .id_salt(column)
            .max_rect(cell)
            .layout(Layout::left_to_right(Align::Center));
        let mut cell_ui = ui.new_child(builder);
        cell_ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        fill_cell(&mut cell_ui, column);
        left = right;
    }
    row
}

/// A scroll area for a prompt. It makes the prompt grow until only `margin` of the window's height is left.
pub(in crate::editor) fn growing_list(ui: &Ui, margin: f32) -> ScrollArea {
    let height = ui.ctx().content_rect().height() - margin;
    ScrollArea::vertical().min_scrolled_height(height).max_height(height)
}

/// Dims the rest of `ui` while its content is out of date. The fade is gradual, so that a quick rerun
/// does not flicker.
pub(in crate::editor) fn fade_unless(ui: &mut Ui, is_current: bool) {
    const FADE_SECONDS: f32 = 0.25;
    let faded = ui.ctx().animate_bool_with_time(
        ui.make_persistent_id("out of date"),
        !is_current,
        FADE_SECONDS,
    );
    ui.multiply_opacity(1.0 - 0.65 * faded);
}
