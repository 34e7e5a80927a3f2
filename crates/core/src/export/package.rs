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
        Guard, MATERIAL_EXTENSION, Owner, SealPlace, Transaction, fingerprint, has_extension,
        refuse_unwritable, undo_interrupted_save,
    },
};

/// What writing a file does to what is in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    New,
    Unchanged,
    /// It replaces an earlier export that nobody has changed.
    Renewed,
    /// A library keeps all that it has, and gains a material.
    Extended,
    /// It replaces something that Blastlab did not write, which the user must agree to.
    Foreign,
}

impl Fate {
    pub fn key(self) -> &'static str {
        ["new", "unchanged", "renewed", "extended", "foreign"][self as usize]
    }
}

#[derive(Debug, PartialEq)]
pub struct PackedFile {
    pub path: PathBuf,
    pub bytes: Arc<Vec<u8>>,
    pub fate: Fate,
    /// Of what was there when the fate was judged.
    fingerprint: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Package {
    pub files: Vec<PackedFile>,
    /// What is not carried, and what is left for the user to do.
    pub notes: Vec<String>,
    /// The images in it that come from outside the project and the mesh's own folders. The user must
    /// agree to those, as a downloaded mesh or library can name any picture on the disk.
    pub outside_images: Vec<PathBuf>,
    pub chunks: usize,
    pub bonds: usize,
    /// The folder that is made for the files, if it is not there.
    pub(super) folder: Option<PathBuf>,
    pub(super) owner: Owner,
}

impl Package {
    pub(super) fn of(asset: &Asset, owner: Owner) -> Self {
        let (chunks, bonds) = (asset.support_chunks().len(), asset.bonds().len());
        let (files, notes, outside_images) = Default::default();
        Self { files, notes, outside_images, chunks, bonds, folder: None, owner }
    }

    /// `judge` is given the bytes that are there, if they are others.
    pub(super) fn add(&mut self, path: &Path, bytes: Vec<u8>, judge: impl FnOnce(&[u8]) -> Fate) {
        undo_interrupted_save(path);
        let fingerprint = fingerprint(path);
        let fate = match path.is_file().then(|| fs::read(path)) {
            None => Fate::New,
            Some(Ok(present)) if present == bytes => Fate::Unchanged,
            Some(Ok(present)) if present.is_empty() => Fate::New,
            Some(Ok(present)) => judge(&present),
            Some(Err(_)) => Fate::Foreign,
        };
        self.files.push(PackedFile {
            path: path.to_owned(),
            bytes: bytes.into(),
            fate,
            fingerprint,
        });
    }

    /// For a GLB or an FBX, which has a blank seal in the name of its program.
    pub(super) fn add_sealed(&mut self, path: &Path, bytes: Vec<u8>) {
        let owner = self.owner;
        let judge =
            |present: &[u8]| if owner.has_sealed(present) { Fate::Renewed } else { Fate::Foreign };
        self.add(path, SealPlace::Header.seal(bytes, owner), judge);
    }

    pub(super) fn add_listed(&mut self, path: &Path, bytes: Vec<u8>, receipt: &mut Receipt) {
        receipt.enter(&bytes);
        self.add(path, bytes, |it| if receipt.lists(it) { Fate::Renewed } else { Fate::Foreign });
    }

    /// Refuses a place that no consent makes right, such as the asset's own source.
    pub(super) fn refuse(path: &Path, guard: &Guard) -> Result<(), FileError> {
        guard.refuse_input(path)?;
        refuse_unwritable(path)
    }

    pub(super) fn refuse_all(&self, guard: &Guard) -> Result<(), FileError> {
        let is_made_later = |path: &Path| {
            self.folder.as_ref().is_some_and(|it| !it.exists() && path.starts_with(it))
        };
        // A project's library is changed in place, although the scenario may be read with it.
        let is_shared = |path: &Path| has_extension(path, MATERIAL_EXTENSION) && path.is_file();
        let mut written =
            self.written().filter(|it| !is_shared(&it.path) && !is_made_later(&it.path));
        written.try_for_each(|it| Self::refuse(&it.path, guard))
    }

    fn written(&self) -> impl Iterator<Item = &PackedFile> {
        self.files.iter().filter(|it| it.fate != Fate::Unchanged)
    }

    pub fn foreign(&self) -> Option<&Path> {
        self.files.iter().find(|it| it.fate == Fate::Foreign).map(|it| it.path.as_path())
    }

    /// Whether the user must agree before it is written.
    pub fn needs_consent(&self) -> bool {
        self.foreign().is_some() || !self.outside_images.is_empty()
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
        for file in self.written() {
            transaction.write_shared(&file.path, file.bytes.clone());
        }
        transaction
    }
}
