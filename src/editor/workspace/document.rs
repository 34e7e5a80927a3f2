//! One open document, and how it stands to its file.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Encoded, Transaction},
    project::{Opened, Savable, fingerprint},
};

use super::losses::SaveLoss;

/// Something that is edited and saved.
#[derive(Clone, Debug)]
pub(crate) struct Document<T> {
    pub content: Arc<T>,
    /// The content as it was last read or written; `None` if that is not known.
    pub(super) saved: Option<Arc<T>>,
    /// `None` for a sample, and for a new document until it is saved.
    pub path: Option<PathBuf>,
    /// The file's name without its extension, or what stands in for one.
    pub name: String,
    /// True for a scenario that only shows a cell or a card, until it is saved.
    pub is_variation: bool,
    /// See [`Opened::diagnostics`].
    pub diagnostics: Vec<Diagnostic>,
    /// The hash of the file as it was last read or written here.
    pub(super) fingerprint: Option<u64>,
    /// The hash of the changed file that the user has last been asked about.
    pub(super) asked_about: Option<u64>,
    /// True if the file has been deleted, which leaves this as the only copy.
    pub(super) is_missing: bool,
}

impl<T: Savable + PartialEq> Document<T> {
    pub fn without_file(name: &str, content: T) -> Self {
        let content = Arc::new(content);
        Self {
            saved: Some(content.clone()),
            content,
            path: None,
            name: name.to_owned(),
            is_variation: false,
            diagnostics: Vec::new(),
            fingerprint: None,
            asked_about: None,
            is_missing: false,
        }
    }

    pub fn from_file(Opened { path, content, diagnostics, fingerprint, .. }: Opened<T>) -> Self {
        let mut document = Self { diagnostics, fingerprint, ..Self::without_file("", content) };
        document.set_path(&path);
        document
    }

    /// The content as it was last read or written, if that is known.
    pub fn saved(&self) -> Option<&T> {
        self.saved.as_deref()
    }

    pub fn has_edits(&self) -> bool {
        let differs = |saved: &Arc<T>| !Arc::ptr_eq(&self.content, saved) && self.content != *saved;
        self.is_missing || self.saved.as_ref().is_none_or(differs)
    }

    /// Makes the edit, and returns the former content if the edit changed it.
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut T)) -> Option<Arc<T>>
    where
        T: Clone,
    {
        let mut content = T::clone(&self.content);
        edit(&mut content);
        if content == *self.content {
            return None;
        }
        Some(std::mem::replace(&mut self.content, Arc::new(content)))
    }

    /// Notes whether the file is there. Returns true if it has gone since the last look.
    pub(super) fn update_is_missing(&mut self) -> bool {
        let was_missing = self.is_missing;
        self.is_missing = self.path.as_ref().is_some_and(|path| !path.exists());
        self.is_missing && !was_missing
    }

    /// The document's file, if there are edits that are to go there.
    pub fn path_to_save(&self) -> Option<PathBuf> {
        if self.has_edits() { self.path.clone() } else { None }
    }

    /// True if the file is there, and is not as it was when it was last read or written here.
    pub fn has_changed_on_disk(&self) -> bool {
        self.path.as_deref().and_then(fingerprint).is_some_and(|now| Some(now) != self.fingerprint)
    }

    /// What saving the document at `path` would lose.
    pub fn losses_at(&self, path: &Path) -> Vec<SaveLoss> {
        match self.content.encode(path) {
            Ok(encoded) => encoded.losses.into_iter().map(SaveLoss::of_format).collect(),
            // The save itself reports the error.
            Err(_) => Vec::new(),
        }
    }

    /// The document as the files at `path`, with the comments of its own file.
    pub fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        let mut encoded = self.content.encode_copy(path, self.path.as_deref().unwrap_or(path))?;
        // The folder of a file that has been deleted may have gone with it.
        encoded.makes_folders |= self.is_missing && self.path.as_deref() == Some(path);
        Ok(encoded)
    }

    /// Adds the document to the transaction if it has edits to save. Unless its file is among those to
    /// `overwrite`, the commit is refused if someone else changes that file first.
    pub(super) fn add_edits_to(
        &self,
        transaction: &mut Transaction,
        overwrite: &[PathBuf],
    ) -> Result<(), FileError> {
        let Some(path) = self.path_to_save() else { return Ok(()) };
        if !self.is_missing && !overwrite.contains(&path) {
            transaction.expect(&path, self.fingerprint);
        }
        self.encode(&path)?.add_to(transaction)
    }

    /// To be called after a commit has written the document at `path`.
    pub(super) fn mark_saved(&mut self, path: &Path) {
        self.is_missing = false;
        self.saved = Some(self.content.clone());
        self.fingerprint = fingerprint(path);
        self.set_path(path);
    }

    fn set_path(&mut self, path: &Path) {
        self.name = name_of(path);
        self.is_variation = false;
        self.path = Some(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    }

    /// For a dialog, as in: the library “starter”.
    pub(super) fn description(&self) -> String {
        format!("the {} “{}”", T::KIND, self.name)
    }
}

/// The name that a document gets from the file at `path`.
pub(super) fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
