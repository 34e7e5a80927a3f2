//! Buttons and tabs, and the progress bar of the work that a button starts.

use std::time::Duration;

use egui::{Button, ProgressBar, Rect, Response, RichText, Role, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::paint_icon;
use crate::editor::theme::{GAP, ROW, palette};

const MAIN_BUTTON_SIZE: Vec2 = vec2(76.0, ROW + GAP);

/// A square button that shows only an icon. `name` is what screen readers call it.
pub(in crate::editor) fn icon_button(
    ui: &mut Ui,
    symbol: Icon,
    name: &str,
    selected: bool,
    side: f32,
) -> Response {
    let response = ui.add(Button::selectable(selected, "").min_size(vec2(side, side)));
    let color = if selected {
        palette(ui).accent
    } else if response.hovered() {
        palette(ui).text
    } else {
        palette(ui).text.gamma_multiply(0.8)
    };
    paint_icon(ui, response.rect, symbol, (side * 0.62).round(), color);
    response.accessible_name(name)
}

/// An [`icon_button`] of a row's height, with its name as the tooltip.
pub(in crate::editor) fn small_button(
    ui: &mut Ui,
    symbol: Icon,
    name: &str,
    enabled: bool,
) -> Response {
    let button = ui.add_enabled_ui(enabled, |ui| icon_button(ui, symbol, name, false, ROW)).inner;
    button.on_hover_text(name)
}

/// The button for the main action of a page or a prompt, in the accent colour.
pub(in crate::editor) fn main_button(ui: &Ui, label: &str) -> Button<'static> {
    Button::new(RichText::new(label).color(palette(ui).inset))
        .min_size(MAIN_BUTTON_SIZE)
        .fill(palette(ui).accent)
}

/// A [`main_button`] that starts work. While there is `progress`, a Cancel button and a progress bar
/// take its place. Returns `Some(true)` if the user asks to start, and `Some(false)` if to cancel.
pub(in crate::editor) fn work_button(
    ui: &mut Ui,
    label: &str,
    enabled: bool,
    progress: Option<f32>,
) -> Option<bool> {
    if let Some(share) = progress {
        let cancel = ui.add(Button::new("Cancel").min_size(MAIN_BUTTON_SIZE));
        progress_bar(ui, share, 90.0);
        if cancel.clicked() {
            return Some(false);
        }
    } else if ui.add_enabled(enabled, main_button(ui, label)).clicked() {
        return Some(true);
    }
    None
}

/// A thin bar that is filled to `share`, from 0 to 1. While it is shown, the window keeps repainting.
pub(in crate::editor) fn progress_bar(ui: &mut Ui, share: f32, width: f32) {
    ui.ctx().request_repaint_after(Duration::from_millis(150));
    let bar = ProgressBar::new(share).desired_width(width).desired_height(GAP);
    ui.add(bar.fill(palette(ui).accent)).accessible_name("Progress");
}

/// A row of tabs, each a value and its name. The chosen one is underlined, and a click changes it.
pub(in crate::editor) fn tabs<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut T,
    tabs: &[(T, &str)],
) {
    let palette = palette(ui);
    let mut underlined = Rect::NOTHING;
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.5 * GAP;
        for &(tab, name) in tabs {
            let text =
                RichText::new(name).color(if tab == *chosen { palette.text } else { palette.weak });
            let response = ui.add(Button::new(text).frame(false).min_size(vec2(0.0, ROW)));
            response.widget_info(|| WidgetInfo::selected(Role::Tab, true, tab == *chosen, name));
            if response.clicked() {
                *chosen = tab;
            }
            if tab == *chosen || response.has_focus() {
                underlined = response.rect;
            }
        }
    });

    let bottom = row.response.rect.bottom();
    ui.painter().hline(ui.max_rect().x_range(), bottom, (1.0, palette.line));
    ui.painter().hline(underlined.x_range(), bottom, (2.0, palette.accent));
    ui.add_space(GAP / 2.0);
}
