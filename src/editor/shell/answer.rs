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
    row_of_buttons(ui, choices, true)
}

/// The button that ends a job. Enter does not press it, as that key was often meant for the prompt that
/// started the job, or for the one that follows.
pub(crate) fn cancel_button(ui: &mut Ui) -> Option<Answer> {
    row_of_buttons(ui, [("Cancel", Answer::Dismiss)], false)
}

fn row_of_buttons<T, const COUNT: usize>(
    ui: &mut Ui,
    choices: [(&str, T); COUNT],
    has_default: bool,
) -> Option<T> {
    ui.add_space(GAP);
    let entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    let row = |ui: &mut Ui| {
        let (mut clicked, mut default) = (None, None);
        for (place, (label, choice)) in choices.into_iter().enumerate() {
            let plain = || Button::new(label).min_size(vec2(76.0, ROW + GAP));
            let is_default = has_default && place == 0;
            let button = if is_default { widgets::main_button(ui, label) } else { plain() };
            // A button that has the focus takes Enter for a click.
            if ui.add(button).clicked() && (has_default || !entered) {
                clicked = Some(choice);
            } else if is_default && entered {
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
