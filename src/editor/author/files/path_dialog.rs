//! Asks for a path: with the system's dialog, or in a text field where there is none.

use std::{
    fs,
    path::PathBuf,
    sync::mpsc::{Receiver, TryRecvError},
};

use blastlab_core::disk::{Listing, MATERIAL_EXTENSION, has_extension};
use egui::{Context, Ui};
use lucide_icons::Icon;

use super::{
    command::PathPurpose,
    purpose::{PathKind, PathQuestion},
    system_dialog::{self, SystemAnswer},
};
use crate::editor::{
    shell::{Answer, Dialog, dialog},
    theme::palette,
    widgets,
    workspace::Workspace,
};

/// Why a path cannot be taken.
#[derive(Debug, thiserror::Error)]
enum PathError {
    #[error("There is no such file.")]
    NoSuchFile,
    #[error("That is a folder; add a file name.")]
    IsFolder,
    #[error("The folder cannot be made: {0}.")]
    CannotMakeFolder(std::io::Error),
}

pub(super) struct PathDialog {
    purpose: PathPurpose,
    /// The answer of the system's dialog, while that is open.
    system_dialog: Option<Receiver<SystemAnswer>>,
    field: dialog::TextField,
    /// The existing file or folder that the user has been warned of.
    about_to_replace: Option<PathBuf>,
    /// What is wrong with the path that was last entered.
    error: Option<PathError>,
}

impl PathDialog {
    pub fn new(
        window: &Context,
        purpose: PathPurpose,
        workspace: &Workspace,
        is_typed: bool,
    ) -> Self {
        let start = purpose.suggested_path(workspace);
        let system_dialog = if is_typed {
            None
        } else {
            Some(system_dialog::open(window.clone(), &purpose, &start))
        };
        Self {
            purpose,
            system_dialog,
            field: dialog::TextField::new(start.display().to_string()),
            about_to_replace: None,
            error: None,
        }
    }

    fn typing_ui(&mut self, ui: &mut Ui) -> Option<Answer> {
        if self.field.show(ui, "Path").changed() {
            self.about_to_replace = None;
            self.error = None;
        }
        if let Some(error) = &self.error {
            widgets::problem(ui, &error.to_string());
        }

        let PathQuestion { mut verb, kind, .. } = self.purpose.question();
        if let Some(path) = &self.about_to_replace {
            let warning = if kind == PathKind::MaterialFolder {
                "The folder has materials already. Earlier exports of these will be replaced."
                    .to_owned()
            } else {
                format!("{} exists already.", path.display())
            };
            widgets::note(ui, Icon::TriangleAlert, palette(ui).warning, &warning);
            verb = "Replace";
        }

        let is_confirmed = dialog::buttons(ui, [(verb, true), ("Cancel", false)])?;
        if !is_confirmed {
            return Some(Answer::Dismiss);
        }
        self.choose(typed_path(&self.field.text)?)
    }

    /// Returns the answer, unless the path must be corrected or the user must agree to replace a file.
    fn choose(&mut self, mut path: PathBuf) -> Option<Answer> {
        let warned_of = self.about_to_replace.take();
        self.error = None;
        match prepare(&mut path, self.purpose.question().kind) {
            Err(error) => self.error = Some(error),
            Ok(replaces) if replaces && warned_of.as_ref() != Some(&path) => {
                self.about_to_replace = Some(path)
            }
            Ok(_) => return Some(Answer::Do(self.purpose.clone().command_for(path))),
        }
        None
    }
}

impl Dialog for PathDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        ui.heading(self.purpose.question().title);
        let Some(system_dialog) = &self.system_dialog else { return self.typing_ui(ui) };

        match system_dialog.try_recv() {
            Ok(SystemAnswer::Cancelled) => return Some(Answer::Dismiss),
            Ok(SystemAnswer::Picked(picked)) => {
                self.system_dialog = None;
                self.field.text = picked.display().to_string();
                // The system has asked about replacing the file that was picked, but about no other.
                if picked.is_file() {
                    self.about_to_replace = Some(picked.clone());
                }
                return self.choose(picked);
            }
            Ok(SystemAnswer::Unavailable) | Err(TryRecvError::Disconnected) => {}
            Err(TryRecvError::Empty) => {
                ui.label("Waiting for the system's file dialog.");
                let wants_to_type =
                    dialog::buttons(ui, [("Type the path instead", true), ("Cancel", false)])?;
                if !wants_to_type {
                    return Some(Answer::Dismiss);
                }
            }
        }
        // The text field takes over from the next frame on.
        self.system_dialog = None;
        ui.ctx().request_repaint();
        None
    }
}

/// `None` if nothing is typed.
fn typed_path(text: &str) -> Option<PathBuf> {
    // File managers copy paths in quotes.
    let text = text.trim().trim_matches('"');
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        _ if text.is_empty() => None,
        (Some(rest), Some(home)) => Some(home.join(rest)),
        _ => Some(PathBuf::from(text)),
    }
}

/// Checks `path`, adds a missing extension and makes a folder for materials. Returns whether writing
/// there would replace something.
fn prepare(path: &mut PathBuf, kind: PathKind) -> Result<bool, PathError> {
    match kind {
        PathKind::ExistingFile if !path.exists() => Err(PathError::NoSuchFile),
        PathKind::ExistingFile | PathKind::Folder => Ok(false),
        PathKind::NewFile { .. } if path.is_dir() => Err(PathError::IsFolder),
        PathKind::NewFile { extension, others } => {
            if !has_extension(path, extension)
                && !others.iter().any(|other| has_extension(path, other))
            {
                path.as_mut_os_string().push(format!(".{extension}"));
            }
            Ok(path.is_file())
        }
        PathKind::MaterialFolder => {
            fs::create_dir_all(&path).map_err(PathError::CannotMakeFolder)?;
            Ok(!Listing::of(path).with_extension(MATERIAL_EXTENSION).files.is_empty())
        }
    }
}
