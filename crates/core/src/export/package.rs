//! The files of an export, before any is written.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_geometry::Asset;

use super::receipt::Receipt;
use crate::{
    diagnostic::FileError,
    disk::{
        MATERIAL_EXTENSION, OutputOwner, SealPlace, Transaction, has_extension, refuse_unwritable,
        undo_interrupted_save,
    },
    project::{OutputGuard, fingerprint},
};

/// What writing a file does to what is in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FileState {
    New,
    Unchanged,
    /// The file replaces an earlier export that nobody has changed.
    Renewed,
    /// A library keeps all that it has, and gains a material.
    Extended,
    /// The file replaces something that Blastlab did not write, which the user must agree to.
    Foreign,
}

impl FileState {
    /// The word for this state in the command's output.
    pub fn key(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, PartialEq)]
pub struct PackedFile {
    pub path: PathBuf,
    pub bytes: Arc<Vec<u8>>,
    pub state: FileState,
    /// The fingerprint of what was at `path` when the fate was judged.
    fingerprint: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Package {
    pub files: Vec<PackedFile>,
    /// What is not carried, and what is left for the user to do.
    pub notes: Vec<String>,
    /// The exported images that come from outside the project and the mesh's own folders. The user
    /// must agree to those, as a downloaded mesh or library can name any picture on the disk.
    pub outside_images: Vec<PathBuf>,
    pub chunk_count: usize,
    pub bond_count: usize,
    /// The folder that is made for the files, if it is not there.
    pub(super) folder: Option<PathBuf>,
    pub(super) owner: OutputOwner,
}

impl Package {
    pub(super) fn new(asset: &Asset, owner: OutputOwner) -> Self {
        Self {
            files: Vec::new(),
            notes: Vec::new(),
            outside_images: Vec::new(),
            chunk_count: asset.support_chunks().len(),
            bond_count: asset.bonds().len(),
            folder: None,
            owner,
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        // Several objects may give rise to the same one.
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Adds the chunks and bonds of a further asset to the counts.
    pub(super) fn count(&mut self, asset: &Asset) {
        self.chunk_count += asset.support_chunks().len();
        self.bond_count += asset.bonds().len();
    }

    /// Adds a note if `asset` has chunks below its support chunks, for a format that drops them.
    pub(super) fn note_finer_chunks(&mut self, asset: &Asset) {
        if asset.support_ids().any(|id| !asset.children_of(id).is_empty()) {
            self.note(
                "The smaller chunks that the bonded ones fall into are left out; a .blast keeps them",
            );
        }
    }

    /// If `path` holds other bytes already, `judge` is given those and says what replacing them means.
    pub(super) fn add(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
        judge: impl FnOnce(&[u8]) -> FileState,
    ) {
        undo_interrupted_save(path);
        let fingerprint = fingerprint(path);
        let fate = if path.is_file() {
            match fs::read(path) {
                Ok(present) if present == bytes => FileState::Unchanged,
                Ok(present) if present.is_empty() => FileState::New,
                Ok(present) => judge(&present),
                Err(_) => FileState::Foreign,
            }
        } else {
            FileState::New
        };
        let path = path.to_owned();
        self.files.push(PackedFile { path, bytes: bytes.into(), state: fate, fingerprint });
    }

    /// Adds a GLB, an FBX or a scene of Godot's, and fills in the blank seal in its header.
    pub(super) fn add_sealed(&mut self, path: &Path, bytes: Vec<u8>) {
        let owner = self.owner;
        let judge = |present: &[u8]| {
            if owner.has_sealed(present) { FileState::Renewed } else { FileState::Foreign }
        };
        self.add(path, SealPlace::Header.seal(bytes, owner), judge);
    }

    /// Adds a file that has no room for a seal, and lists it in `receipt` instead.
    pub(super) fn add_listed(&mut self, path: &Path, bytes: Vec<u8>, receipt: &mut Receipt) {
        receipt.enter(&bytes);
        let judge = |present: &[u8]| {
            if receipt.lists(present) { FileState::Renewed } else { FileState::Foreign }
        };
        self.add(path, bytes, judge);
    }

    /// Adds a file that is the user's to change once it is there. What is at `path` is kept if
    /// `is_usable` says so.
    pub(super) fn add_unless_present(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
        is_usable: impl FnOnce(&[u8]) -> bool,
    ) {
        let mut kept = None;
        self.add(path, bytes, |present| {
            if !is_usable(present) {
                return FileState::Foreign;
            }
            kept = Some(present.to_vec());
            FileState::Unchanged
        });
        if let (Some(present), Some(file)) = (kept, self.files.last_mut()) {
            file.bytes = present.into();
        }
    }

    /// Refuses a path that no consent makes right, such as the asset's own source.
    pub(super) fn refuse_destination(path: &Path, guard: &OutputGuard) -> Result<(), FileError> {
        guard.refuse_input(path)?;
        refuse_unwritable(path)
    }

    /// Applies [`Self::refuse_destination`] to each file that would be written.
    pub(super) fn refuse_destinations(&self, guard: &OutputGuard) -> Result<(), FileError> {
        let new_folder = self.folder.as_ref().filter(|folder| !folder.exists());
        for PackedFile { path, .. } in self.changed_files() {
            // A project's library is changed in place, although the scenario may be read with it.
            let is_library = has_extension(path, MATERIAL_EXTENSION) && path.is_file();
            let is_in_new_folder = new_folder.is_some_and(|folder| path.starts_with(folder));
            if !is_library && !is_in_new_folder {
                Self::refuse_destination(path, guard)?;
            }
        }
        Ok(())
    }

    fn changed_files(&self) -> impl Iterator<Item = &PackedFile> {
        self.files.iter().filter(|file| file.state != FileState::Unchanged)
    }

    /// The first path at which the export would replace something that Blastlab did not write.
    pub fn first_foreign_file(&self) -> Option<&Path> {
        self.files
            .iter()
            .find(|file| file.state == FileState::Foreign)
            .map(|file| file.path.as_path())
    }

    /// Whether the user must agree before the package is written.
    pub fn needs_consent(&self) -> bool {
        self.first_foreign_file().is_some() || !self.outside_images.is_empty()
    }

    /// The transaction that writes all of the files, the foreign ones too.
    pub fn transaction(&self) -> Transaction {
        let mut transaction = Transaction::default();
        if let Some(folder) = &self.folder {
            transaction.make_folder(folder);
        }
        for file in &self.files {
            transaction.expect(&file.path, file.fingerprint);
        }
        for file in self.changed_files() {
            transaction.write_shared(&file.path, file.bytes.clone());
        }
        transaction
    }
}
