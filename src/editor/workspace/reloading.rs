//! Follows changes that others make to the open documents' files.

use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::FileError,
    project::{Savable, fingerprint, open_as},
};

use super::{Workspace, document::Document, opening::Incoming};

#[derive(Default)]
pub(crate) struct ReloadReport {
    /// The names of the documents that have been read again.
    pub reloaded: Vec<String>,
    /// The names of the documents whose files have just been deleted.
    pub gone: Vec<String>,
    /// The files that have changed both here and on disk, and have not been asked about before.
    pub in_conflict: Vec<PathBuf>,
    /// Why some files cannot be read as they are now. Their documents stay as they were.
    pub errors: Vec<FileError>,
}

impl<T: Savable + PartialEq> Document<T> {
    /// Returns whether the document was read again.
    fn reload(&mut self, given_up: &[PathBuf], report: &mut ReloadReport) -> bool {
        if self.update_is_missing() {
            report.gone.push(self.name.clone());
        }
        let Some(path) = self.path.clone() else { return false };
        if !self.has_changed_on_disk() {
            return false;
        }

        if self.has_edits() && !given_up.contains(&path) {
            let on_disk = fingerprint(&path);
            if self.asked_about != on_disk {
                self.asked_about = on_disk;
                report.in_conflict.push(path);
            }
            return false;
        }
        match open_as(&path) {
            Ok(opened) => {
                *self = Self::from_file(opened);
                report.reloaded.push(self.name.clone());
                true
            }
            Err(error) => {
                report.errors.push(error);
                false
            }
        }
    }
}

impl Workspace {
    /// The files whose changes matter: the documents', and those that they are made of or link to.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let documents = [
            &self.library.path,
            &self.scenario.path,
            &self.configuration.path,
            &self.settings_file,
        ];
        let documents = documents.into_iter().filter_map(Option::as_deref);

        // This is called in every frame, so a large library in one file is not looked through.
        let materials = &self.library.content.materials[..];
        let is_folder = materials.first().is_some_and(|material| material.file.is_some());
        let in_folder = if is_folder { materials } else { &[] };
        let material_files = in_folder.iter().filter_map(|material| material.file.as_deref());

        let linked = self.scenario.content.links().flat_map(|link| link.files());
        documents.chain(material_files).chain(linked)
    }

    /// Reads again each document that has changed on disk and has no edits. The edits to the files
    /// that are `given_up` are lost.
    pub(crate) fn reload_changed(&mut self, given_up: &[PathBuf]) -> ReloadReport {
        let mut report = ReloadReport::default();
        let library_was_the_projects = self.library_is_the_projects;

        let is_merged = self.library.merge_from_disk();
        if is_merged {
            report.reloaded.push(self.library.name.clone());
        }
        if self.library.reload(given_up, &mut report) || is_merged {
            self.history.forget_library();
        }
        if self.scenario.reload(given_up, &mut report) {
            self.history.forget_scenario();
        }
        if self.configuration.reload(given_up, &mut report) {
            self.history.forget_configuration();
            self.refresh();
            let names_another_library = library_was_the_projects && !self.library_is_the_projects;
            if names_another_library
                && !self.library.has_edits()
                && let Ok(opened) = open_as(&self.configured_library())
            {
                self.accept(Incoming::Library(Document::from_file(opened)));
            }
        }

        if !report.reloaded.is_empty() {
            self.refresh();
        }
        report
    }
}
