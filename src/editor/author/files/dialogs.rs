//! The questions that stand between the user and lost work.

use std::path::PathBuf;

use blastlab_core::diagnostic::FileError;
use egui::{ScrollArea, Ui};

use super::command::{FileCommand, PathPurpose};
use crate::editor::{
    shell::{Answer, Dialog, dialog},
    widgets,
    workspace::{EditsAtStake, SaveLoss, Workspace},
};

/// Longer lists are cut off, as each line is laid out in every frame.
const MOST_LISTED: usize = 200;

/// Asks before edited documents are closed.
pub(super) struct UnsavedDialog {
    pub edits: EditsAtStake,
    /// The command that closes them without asking.
    pub confirmed: FileCommand,
}

impl Dialog for UnsavedDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        let EditsAtStake { closing, staying } = &self.edits;
        ui.heading("Save your changes?");
        ui.label(format!("There are unsaved changes to {}.", closing.join(" and ")));
        if !staying.is_empty() {
            ui.label(format!("Save also writes your changes to {}.", staying.join(" and ")));
        }
        let save = FileCommand::SaveEdits {
            overwrite: Vec::new(),
            then: Some(self.confirmed.clone().into()),
        };
        let discard = Answer::send(self.confirmed.clone());
        dialog::buttons(
            ui,
            [("Save", Answer::send(save)), ("Discard", discard), ("Cancel", Answer::Dismiss)],
        )
    }
}

/// Asks what to do about files that have changed on disk while their documents had edits.
pub(super) struct ChangedWhileEditingDialog {
    pub files: Vec<PathBuf>,
}

impl Dialog for ChangedWhileEditingDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Changed on disk while you were editing");
        list_files(ui, &self.files);
        ui.label("If you keep your edits, saving will ask before it replaces the other changes.");
        let reload = Answer::send(FileCommand::Reload(self.files.clone()));
        dialog::buttons(ui, [("Keep my edits", Answer::Dismiss), ("Reload and lose them", reload)])
    }
}

/// Asks before a save replaces someone else's changes.
pub(super) struct OverwriteDialog {
    pub files: Vec<PathBuf>,
    /// The save that may replace those files.
    pub confirmed: FileCommand,
}

impl Dialog for OverwriteDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Changed by someone else");
        list_files(ui, &self.files);
        ui.label(
            "Saving would replace those changes with your version. To keep both, \
             cancel and save under another name.",
        );
        dialog::buttons(
            ui,
            [("Cancel", Answer::Dismiss), ("Overwrite", Answer::send(self.confirmed.clone()))],
        )
    }
}

/// Asks before a save loses something.
pub(super) struct LossesDialog {
    pub losses: Vec<SaveLoss>,
    /// The save that waits for the answer.
    pub held_up: FileCommand,
}

impl Dialog for LossesDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Saving would lose something");
        ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
            for loss in self.losses.iter().take(MOST_LISTED) {
                widgets::warning(ui, &format!("{}.", loss.message));
            }
        });
        ui.weak("Nothing has been written yet. Saving as RON under a new name loses nothing.");
        dialog::confirm_or_cancel(ui, "Save anyway", || {
            let ids = self.losses.iter().map(|loss| loss.id.clone()).collect();
            FileCommand::AcceptLosses(ids, self.held_up.clone().into())
        })
    }
}

pub(super) struct MissingLibraryDialog {
    pub error: FileError,
}

impl Dialog for MissingLibraryDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Where is the project's library?");
        dialog::describe_error(ui, &self.error);
        dialog::buttons(
            ui,
            [("Locate…", Answer::send(PathPurpose::ChooseLibrary)), ("Not now", Answer::Dismiss)],
        )
    }
}

/// Lists the scenarios that would fall in O3DE with the library that was exported.
pub(super) struct FallsInEngineDialog {
    pub falls: Vec<String>,
}

impl Dialog for FallsInEngineDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading("Exported, but not everything will stand in O3DE");
        widgets::growing_list(ui, 240.0).show(ui, |ui| {
            for fall in self.falls.iter().take(MOST_LISTED) {
                widgets::warning(ui, &format!("{fall}."));
            }
        });
        ui.weak("Exporting an asset into an O3DE project fits its material for the engine.");
        dialog::dismiss_button(ui, "OK")
    }
}

fn list_files(ui: &mut Ui, files: &[PathBuf]) {
    for file in files {
        ui.weak(file.display().to_string());
    }
}
