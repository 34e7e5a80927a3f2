//! Offers the edits that editors have left unsaved.

use std::time::Duration;

use blastlab_core::report::counted;
use egui::{ScrollArea, Ui};

use super::{command::FileCommand, recovery::Orphan};
use crate::editor::{Answer, Consent, shell::answer::buttons, widgets};

pub(crate) fn show(ui: &mut Ui, orphans: &[Orphan]) -> Option<Answer> {
    ui.heading("Bring back your unsaved edits?");
    ui.label("Blastlab ended before these were saved:");
    let mut command = None;
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for Orphan { file, names, age } in orphans {
            ui.separator();
            names.iter().for_each(|name| drop(ui.weak(name)));
            let choices = |ui: &mut Ui| {
                if ui.add(widgets::main_button(ui, "Restore")).clicked() {
                    command = Some(FileCommand::Restore(file.clone(), Consent::Ask));
                } else if ui.button("Discard").clicked() {
                    command = Some(FileCommand::Discard(file.clone()));
                }
            };
            widgets::split_row(ui, choices, |ui| {
                drop(ui.label(format!("Edited {} ago", in_words(*age))))
            });
        }
    });
    ui.separator();
    let later = buttons(ui, [("Ask next time", Answer::Dismiss)]);
    command.map(|it| Answer::Do(it.into())).or(later)
}

fn in_words(age: Duration) -> String {
    match age.as_secs() as usize / 60 {
        minutes @ ..120 => counted(minutes.max(1), "minute"),
        minutes @ ..2880 => counted(minutes / 60, "hour"),
        minutes => counted(minutes / 1440, "day"),
    }
}
