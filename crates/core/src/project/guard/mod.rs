//! The one check on every output that a command or the window is asked to write.
//!
//! The [`OutputGuard`] decides whether an output may go to a path, and remembers what was there. The
//! [`Transaction`] that writes the output is refused if that has changed in the meantime.

mod held;

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use self::held::kind_held_by;
use super::{fingerprint, load_baseline};
use crate::{
    diagnostic::FileError,
    disk::{
        self, Encoded, LARGEST_GEOMETRY, OutputOwner, SealPlace, Stamp, Transaction,
        fingerprint_of_file, has_any_seal, has_document_extension, has_extension, is_same_file,
        is_stream,
        record::{self, Digests},
        resolved, stamp, undo_interrupted_save,
    },
    formats::{FileKind, with_article},
    study::Baseline,
};

/// What is about to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// Something that Blastlab reads, of this [`FileKind`].
    Document(&'static str),
    /// A report, a table or a picture.
    Report,
}

/// What the user has allowed to be replaced, besides the owner's own unchanged output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// A command replaces nothing else, or anything if it was given `--replace`.
    Command { replace: bool },
    /// The window has asked about the file by its name. That does not cover a document of another
    /// kind, which the user can hardly have meant.
    Dialog,
    /// The window has not asked, so it replaces nothing else.
    Unasked,
}

impl Permission {
    pub fn replaces_anything(self) -> bool {
        self == Self::Command { replace: true }
    }

    fn is_of_a_command(self) -> bool {
        matches!(self, Self::Command { .. })
    }

    /// The advice with which a refusal ends.
    pub fn remedy(self) -> &'static str {
        if self.is_of_a_command() {
            "choose another name, or pass --replace"
        } else {
            "choose another name"
        }
    }
}

/// Refuses an output that would destroy what the user did not mean to replace, and writes the others.
#[derive(Clone, Debug)]
pub struct OutputGuard {
    /// The real path of each file that the work reads, by the file's stamp. No permission lets an
    /// output land on one of them.
    inputs: HashMap<Stamp, Vec<PathBuf>>,
    pub owner: OutputOwner,
    pub permission: Permission,
    /// The real path of each reserved output, with the fingerprint of what was there.
    reserved: HashMap<PathBuf, Option<u64>>,
    /// The folders' records of seals that have been read so far, by their paths.
    records: HashMap<PathBuf, Digests>,
}

impl OutputGuard {
    pub fn new(inputs: &[PathBuf], owner: OutputOwner, permission: Permission) -> Self {
        // A folder of materials has thousands of files, which must not be compared in pairs.
        let mut by_stamp: HashMap<Stamp, Vec<PathBuf>> = HashMap::new();
        for input in inputs {
            by_stamp.entry(stamp(input)).or_default().push(resolved(input));
        }
        Self {
            inputs: by_stamp,
            owner,
            permission,
            reserved: HashMap::new(),
            records: HashMap::new(),
        }
    }

    /// Reserves `path` for one output, or says why it may not be written. Call this before any time
    /// is spent on the work.
    pub fn reserve(&mut self, path: &Path, writing: OutputKind) -> Result<(), FileError> {
        self.reserve_for(path, writing, None)
    }

    /// Reserves the files of a document. A file that holds the very same bytes already needs no
    /// permission.
    pub fn reserve_document(
        &mut self,
        encoded: &Encoded,
        kind: &'static str,
    ) -> Result<(), FileError> {
        for (path, bytes) in &encoded.files {
            if !encoded.makes_folders && !path.exists() {
                disk::refuse_unwritable(path)?;
            }
            self.reserve_for(path, OutputKind::Document(kind), Some(bytes))?;
        }
        Ok(())
    }

    /// `bytes` are the output's content, if that is known already.
    fn reserve_for(
        &mut self,
        path: &Path,
        writing: OutputKind,
        bytes: Option<&[u8]>,
    ) -> Result<(), FileError> {
        if is_stream(path) && !has_document_extension(path) {
            return Ok(());
        }
        undo_interrupted_save(path);
        let real = resolved(path);
        let found = fingerprint(path);
        self.refuse_input(path)?;
        if self.reserved.contains_key(&real) {
            return Err(FileError::new(path, "This file is named twice; give each output its own"));
        }
        if real.exists() || bytes.is_none() {
            disk::refuse_unwritable(path)?;
        }
        if length_of(path) > 0 && !self.permission.replaces_anything() {
            let present = disk::read_bytes(path, LARGEST_GEOMETRY).unwrap_or_default();
            if bytes != Some(&present) && !self.is_own_output(path, &present) {
                self.refuse_other_work(path, writing, &present)?;
            }
        }
        self.reserved.insert(real, found);
        Ok(())
    }

    /// Refuses a path that leads to one of the inputs, by whatever link or spelling.
    pub fn refuse_input(&self, path: &Path) -> Result<(), FileError> {
        let real = resolved(path);
        let is_the_same = |input: &PathBuf| *input == real || is_same_file(input, path);
        if self.inputs.get(&stamp(path)).is_some_and(|alike| alike.iter().any(is_the_same)) {
            return Err(FileError::new(
                path,
                "This file is an input; give the output another name",
            ));
        }
        Ok(())
    }

    /// Whether the `present` bytes of the file are an earlier output of this owner, unchanged.
    fn is_own_output(&mut self, path: &Path, present: &[u8]) -> bool {
        let owner = self.owner;
        owner.has_sealed(present)
            || self.recorded_digest(path).is_some_and(|own| *own == owner.digest_of_text(present))
    }

    fn recorded_digest(&mut self, path: &Path) -> Option<&String> {
        let (record, name) = record::place_of(path);
        self.records.entry(record).or_insert_with_key(|record| record::read(record)).get(&name)
    }

    /// Refuses to replace a file that is not the owner's output, unless the permission covers it.
    fn refuse_other_work(
        &mut self,
        path: &Path,
        writing: OutputKind,
        present: &[u8],
    ) -> Result<(), FileError> {
        let held = kind_held_by(&resolved(path));
        let is_the_same_kind = held.is_some_and(|kind| writing == OutputKind::Document(kind));
        if is_the_same_kind && held == Some(Baseline::KIND) {
            // A baseline is added to and not replaced, so it must be whole.
            return load_baseline(path).map(drop);
        }
        if self.permission == Permission::Dialog && (is_the_same_kind || held.is_none()) {
            return Ok(());
        }
        let is_an_output = has_any_seal(present) || self.recorded_digest(path).is_some();
        let cause = match held {
            _ if is_an_output && self.permission.is_of_a_command() => {
                "This output has been changed since it was written, or was made from something else"
                    .to_owned()
            }
            Some(kind) => format!("This file holds {}, which would be lost", with_article(kind)),
            None => "This file exists, and is no earlier output of this command".to_owned(),
        };
        Err(FileError::new(path, format!("{cause}; {}", self.permission.remedy())))
    }

    /// Adds a reserved output to the transaction. The file is written even if its bytes are the
    /// same as before, as build servers go by its date.
    pub fn put(
        &self,
        transaction: &mut Transaction,
        path: &Path,
        bytes: Vec<u8>,
        place: SealPlace,
    ) {
        if is_stream(path) {
            return transaction.write(path, bytes);
        }
        if place == SealPlace::Record {
            self.record(transaction, [(path, bytes.as_slice())]);
        }
        self.expect_as_found(transaction, path);
        transaction.write(path, place.seal(bytes, self.owner));
    }

    /// Adds the reserved files of a document to the transaction.
    pub fn put_document(
        &self,
        transaction: &mut Transaction,
        mut encoded: Encoded,
    ) -> Result<(), FileError> {
        let mut unsealed = Vec::new();
        for (path, bytes) in &mut encoded.files {
            self.expect_as_found(transaction, path);
            // A file that has these very bytes already is left as it is, and stays whose it was.
            if fingerprint_of_file(path) == Some(xxh3_64(bytes)) {
                continue;
            }
            if !has_extension(path, "ron") {
                unsealed.push((path.as_path(), bytes.as_slice()));
            } else if self.permission.is_of_a_command() {
                *bytes = SealPlace::Ron.seal(std::mem::take(bytes), self.owner);
            }
        }
        self.record(transaction, unsealed);
        encoded.add_to(transaction)
    }

    /// Has the transaction refused if the file is no longer as it was when it was reserved.
    pub fn expect_as_found(&self, transaction: &mut Transaction, path: &Path) {
        transaction.expect(path, self.reserved.get(&resolved(path)).copied().flatten());
    }

    /// Puts the digests of outputs that have no room for a seal into their folders' records.
    fn record<'a>(
        &self,
        transaction: &mut Transaction,
        outputs: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) {
        // The window asks each time, so it has no use for a record in the user's folder.
        if !self.permission.is_of_a_command() {
            return;
        }
        let mut by_record: BTreeMap<PathBuf, Digests> = BTreeMap::new();
        for (path, bytes) in outputs {
            let (record, name) = record::place_of(path);
            by_record.entry(record).or_default().insert(name, self.owner.digest_of_text(bytes));
        }
        for (record, digests) in by_record {
            record::add(transaction, &record, digests);
        }
    }
}

/// The file's length in bytes, or 0 if there is no such file.
fn length_of(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replace_does_not_cover_what_is_saved_while_the_command_works() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("notes.md");
        fs::write(&path, "before").unwrap();
        let mut guard = OutputGuard::new(
            &[],
            OutputOwner::new("run", ""),
            Permission::Command { replace: true },
        );
        guard.reserve(&path, OutputKind::Report).unwrap();

        fs::write(&path, "meanwhile").unwrap();
        let mut transaction = Transaction::default();
        guard.put(&mut transaction, &path, b"report".to_vec(), SealPlace::Markup);
        assert!(transaction.commit().is_err());
        assert_eq!(fs::read_to_string(path).unwrap(), "meanwhile");
    }
}
