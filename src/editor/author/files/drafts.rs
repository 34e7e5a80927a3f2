//! Offers the edits that other editors have left unsaved.

use std::time::Duration;

use blastlab_core::report::counted;
use egui::{ScrollArea, Ui};

use super::{command::FileCommand, recovery::AbandonedDraft};
use crate::editor::{
    shell::{Answer, Dialog, dialog},
    widgets::{self, split_row},
    workspace::{Consent, Workspace},
};

const MINUTES_IN_AN_HOUR: usize = 60;
const MINUTES_IN_A_DAY: usize = 24 * MINUTES_IN_AN_HOUR;

pub(super) struct DraftsDialog {
    /// Newest first.
    pub drafts: Vec<AbandonedDraft>,
}

impl Dialog for DraftsDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Bring back your unsaved edits?");
        ui.label("Blastlab ended before these were saved:");

        let mut chosen = None;
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for draft in &self.drafts {
                ui.separator();
                for name in &draft.edited_names {
                    ui.weak(name);
                }
                let buttons = |ui: &mut Ui| {
                    if ui.add(widgets::main_button(ui, "Restore")).clicked() {
                        chosen = Some(FileCommand::RestoreDraft(draft.file.clone(), Consent::Ask));
                    } else if ui.button("Discard").clicked() {
                        chosen = Some(FileCommand::DiscardDraft(draft.file.clone()));
                    }
                };
                split_row(ui, buttons, |ui| {
                    _ = ui.label(format!("Edited {} ago", age_text(draft.age)))
                });
            }
        });
        ui.separator();

        let later = dialog::dismiss_button(ui, "Ask next time");
        chosen.map(Answer::send).or(later)
    }
}

fn age_text(age: Duration) -> String {
    let minutes = age.as_secs() as usize / 60;
    if minutes < 2 * MINUTES_IN_AN_HOUR {
        counted(minutes.max(1), "minute")
    } else if minutes < 2 * MINUTES_IN_A_DAY {
        counted(minutes / MINUTES_IN_AN_HOUR, "hour")
    } else {
        counted(minutes / MINUTES_IN_A_DAY, "day")
    }
}
