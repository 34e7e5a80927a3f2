use egui::{Align, Button, Layout, Ui, vec2};

use super::command::Command;
use crate::editor::{
    theme::{GAP, ROW},
    widgets,
};

/// How a prompt was closed.
pub(crate) enum Answer {
    Dismiss,
    Do(Command),
}

/// A row of buttons from the right. The first stands out, and Enter presses it.
pub(crate) fn buttons<T, const COUNT: usize>(
    ui: &mut Ui,
    choices: [(&str, T); COUNT],
) -> Option<T> {
    ui.add_space(GAP);
    let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    let row = |ui: &mut Ui| {
        let (mut clicked, mut default) = (None, None);
        for (place, (label, choice)) in choices.into_iter().enumerate() {
            let plain = || Button::new(label).min_size(vec2(76.0, ROW + GAP));
            let button = if place == 0 { widgets::main_button(ui, label) } else { plain() };
            if ui.add(button).clicked() {
                clicked = Some(choice);
            } else if place == 0 && entered {
                default = Some(choice);
            }
        }
        clicked.or(default)
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW + GAP),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}
