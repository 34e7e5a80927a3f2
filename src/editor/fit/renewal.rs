//! What a refit of all variants has done.

use egui::Ui;

use crate::{
    editor::{Answer, shell::answer::buttons, widgets},
    report::counted,
    variants::Renewal,
};

pub(crate) fn show(
    ui: &mut Ui,
    Renewal { renewed, shortfalls, left, .. }: &Renewal,
) -> Option<Answer> {
    ui.heading(match (renewed.len(), left.len()) {
        (0, 0) => "Every variant in use is up to date".to_owned(),
        (count, _) => format!("{} fitted again", counted(count, "variant")),
    });
    widgets::growing_list(ui, 240.0).show(ui, |ui| {
        if !renewed.is_empty() {
            ui.label(renewed.join(", "));
        }
        left.iter().for_each(|it| widgets::problem(ui, &format!("{it}.")));
        shortfalls.iter().for_each(|it| widgets::warning(ui, &format!("{it}.")));
    });
    buttons(ui, [("OK", Answer::Dismiss)])
}
