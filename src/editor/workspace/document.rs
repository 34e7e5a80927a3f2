use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Encoded, Transaction, fingerprint},
    project::{Opened, Savable},
};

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
    /// See [`Opened::diagnostics`].
    pub diagnostics: Vec<Diagnostic>,
    /// The hash of its file as it was last read or written here.
    pub(super) fingerprint: Option<u64>,
    /// The hash of the changed file that the user has chosen to keep their edits against.
    pub(super) asked_about: Option<u64>,
    /// Whether its file has been deleted, which leaves this as the only copy.
    pub(super) is_missing: bool,
}

impl<T: Savable + PartialEq> Document<T> {
    pub fn unfiled(name: &str, content: T) -> Self {
        let content = Arc::new(content);
        Self {
            saved: Some(content.clone()),
            asked_about: None,
            is_missing: false,
            content,
            path: None,
            name: name.to_owned(),
            diagnostics: Vec::new(),
            fingerprint: None,
        }
    }

    pub fn from_file(Opened { path, content, diagnostics, fingerprint, .. }: Opened<T>) -> Self {
        let mut document = Self { diagnostics, fingerprint, ..Self::unfiled("", content) };
        document.file_at(&path);
        document
    }

    /// The content as it was last read or written, if that is known.
    pub fn saved(&self) -> Option<&T> {
        self.saved.as_deref()
    }

    pub fn has_edits(&self) -> bool {
        self.is_missing
            || self
                .saved
                .as_ref()
                .is_none_or(|saved| !Arc::ptr_eq(&self.content, saved) && self.content != *saved)
    }

    /// Returns whether its file has just gone.
    pub(super) fn look_for_file(&mut self) -> bool {
        let is_missing = self.path.as_ref().is_some_and(|path| !path.exists());
        !std::mem::replace(&mut self.is_missing, is_missing) && is_missing
    }

    /// Its file, if it has edits that are to go there.
    pub fn path_to_save(&self) -> Option<PathBuf> {
        self.path.clone().filter(|_| self.has_edits())
    }

    /// Whether its file is there, and is not as it was when it was last read or written here.
    pub fn has_changed_on_disk(&self) -> bool {
        self.path.as_deref().and_then(fingerprint).is_some_and(|now| Some(now) != self.fingerprint)
    }

    /// What saving it there would lose.
    pub fn losses_at(&self, path: Option<&Path>) -> Vec<String> {
        path.and_then(|path| self.content.encode(path).ok()).map(|it| it.losses).unwrap_or_default()
    }

    /// The document as the files at `path`, with the comments of its own file.
    pub fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        let mut encoded = self.content.encode_copy(path, self.path.as_deref().unwrap_or(path))?;
        // The folder of a file that has been deleted may have gone with it.
        encoded.makes_folders |= self.is_missing && self.path.as_deref() == Some(path);
        Ok(encoded)
    }

    /// Adds the document to the transaction if it has edits to save. Unless its file is among those to
    /// `overwrite`, the commit is refused if someone else changes that first.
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

    /// After a commit that has written it at `path`.
    pub(super) fn mark_saved(&mut self, path: &Path) {
        self.is_missing = false;
        (self.saved, self.fingerprint) = (Some(self.content.clone()), fingerprint(path));
        self.file_at(path);
    }

    fn file_at(&mut self, path: &Path) {
        self.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.path = Some(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    }

    /// For a prompt: "the library starter".
    pub fn description_if_edited(&self) -> Option<String> {
        self.has_edits().then(|| format!("the {} “{}”", T::KIND, self.name))
    }
}
