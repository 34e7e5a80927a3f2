//! Follows changes that others make to the open documents' files.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    disk::fingerprint,
    project::{Savable, open_as},
};

use super::{Document, UndoState, Workspace};

#[derive(Default)]
pub(crate) struct Reloaded {
    pub names: Vec<String>,
    /// The names of the documents whose files have just been deleted.
    pub gone: Vec<String>,
    /// Changed both here and there, and not asked about before.
    pub in_conflict: Vec<PathBuf>,
    /// Why some files cannot be read as they are now. Their documents stay as they were.
    pub errors: Vec<FileError>,
}

impl<T: Savable + PartialEq> Document<T> {
    /// Returns whether it was read again.
    fn reload(&mut self, given_up: &[PathBuf], outcome: &mut Reloaded) -> bool {
        outcome.gone.extend(self.look_for_file().then(|| self.name.clone()));
        let Some(path) = self.path.clone().filter(|_| self.has_changed_on_disk()) else {
            return false;
        };
        if self.has_edits() && !given_up.contains(&path) {
            let now = fingerprint(&path);
            outcome
                .in_conflict
                .extend((std::mem::replace(&mut self.asked_about, now) != now).then_some(path));
            return false;
        }
        match open_as(&path) {
            Ok(opened) => {
                *self = Self::from_file(opened);
                outcome.names.push(self.name.clone());
                return true;
            }
            Err(error) => outcome.errors.push(error),
        }
        false
    }
}

impl Workspace {
    /// The files whose changes matter.
    pub(in crate::editor) fn files(&self) -> impl Iterator<Item = &Path> {
        let own = [
            &self.library.path,
            &self.scenario.path,
            &self.configuration.path,
            &self.settings_file,
        ]
        .into_iter()
        .flatten();
        let is_folder = self.library.content.materials.first().is_some_and(|it| it.file.is_some());
        let singles = self
            .library
            .content
            .materials
            .iter()
            .take_while(move |_| is_folder)
            .filter_map(|it| it.file.as_deref());
        let linked =
            self.scenario.content.family.asset.link().into_iter().flat_map(|link| link.files());
        own.map(PathBuf::as_path).chain(singles).chain(linked)
    }

    /// Edits to the files that are `given_up` are lost.
    pub(in crate::editor) fn reload_changed(&mut self, given_up: &[PathBuf]) -> Reloaded {
        let mut outcome = Reloaded::default();
        let was_the_projects = self.library_is_the_projects;
        let is_merged = self.library.merge_from_disk();
        outcome.names.extend(is_merged.then(|| self.library.name.clone()));
        if self.library.reload(given_up, &mut outcome) || is_merged {
            self.history.forget(|step| {
                matches!(step, UndoState::Library(_) | UndoState::LibraryChoice(..))
            });
        }
        if self.scenario.reload(given_up, &mut outcome) {
            self.history.forget(|step| matches!(step, UndoState::Scenario(_)));
        }
        if self.configuration.reload(given_up, &mut outcome) {
            self.history.forget(|step| {
                matches!(step, UndoState::Configuration(_) | UndoState::LibraryChoice(..))
            });
            self.refresh();
            let named = open_as(&self.folder().resolve(&self.configuration.content.library));
            if let (Ok(named), true) = (
                named,
                was_the_projects && !self.library_is_the_projects && !self.library.has_edits(),
            ) {
                self.accept(super::Incoming::Library(Document::from_file(named)));
            }
        }
        if !outcome.names.is_empty() {
            self.refresh();
        }
        outcome
    }
}
