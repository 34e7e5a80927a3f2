//! The library that `fit -o` and `balance -o` write.

use std::path::Path;

use blastlab_core::{
    diagnostic::FileError,
    disk::Transaction,
    formats::FileKind,
    material::Library,
    project::{Opened, OutputGuard, Savable},
};

use super::output::warn_about;

/// The place for a changed copy of the library `source`. The copy keeps that file's comments.
pub(super) struct LibraryOutput<'a> {
    path: &'a Path,
    source: &'a Opened<Library>,
}

impl<'a> LibraryOutput<'a> {
    /// Reserves `path`, if the user gave one. An output that would be refused once the values are found
    /// is refused now, before any time is spent.
    pub fn reserve(
        path: Option<&'a Path>,
        source: &'a Opened<Library>,
        guard: &mut OutputGuard,
    ) -> Result<Option<Self>, FileError> {
        let Some(path) = path else { return Ok(None) };
        guard.reserve_document(&source.content.encode_copy(path, &source.path)?, Library::KIND)?;
        Ok(Some(Self { path, source }))
    }

    /// Adds `library` to the transaction, and warns of what the output's format cannot hold.
    pub fn put(
        &self,
        library: &Library,
        guard: &OutputGuard,
        transaction: &mut Transaction,
    ) -> Result<(), FileError> {
        let encoded = library.encode_copy(self.path, &self.source.path)?;
        warn_about(self.path, &encoded.losses);
        guard.put_document(transaction, encoded)
    }
}
