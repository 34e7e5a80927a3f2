//! The library that `fit -o` and `balance -o` write.

use std::path::Path;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Guard, Transaction},
    formats::FileKind,
    material::Library,
    project::{Opened, Savable},
};

use super::output::tell;

/// A changed copy of `source`, which keeps that file's comments.
pub(super) struct LibraryOutput<'a> {
    path: &'a Path,
    source: &'a Opened<Library>,
}

impl<'a> LibraryOutput<'a> {
    /// Refuses the output now, if it would be refused once the values are found.
    pub fn reserve(
        path: &'a Path,
        source: &'a Opened<Library>,
        guard: &mut Guard,
    ) -> Result<Self, FileError> {
        guard.reserve_document(&source.content.encode_copy(path, &source.path)?, Library::KIND)?;
        Ok(Self { path, source })
    }

    pub fn put(
        &self,
        library: &Library,
        guard: &Guard,
        transaction: &mut Transaction,
    ) -> Result<(), FileError> {
        let encoded = library.encode_copy(self.path, &self.source.path)?;
        for loss in &encoded.losses {
            tell(Diagnostic::warning(FileError::new(self.path, loss)));
        }
        guard.put_document(transaction, encoded)
    }
}
