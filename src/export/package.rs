//! The files of an export, before any is written.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::receipt::{Receipt, is_signed};
use crate::{
    asset::Asset,
    formats::{
        FileError, FileKind, Guard, MATERIAL_EXTENSION, Writing, has_extension, is_geometry,
        make_folder, stamp, write_together,
    },
    project::{Link, Stamp},
};

/// What writing a file does to what is in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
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
pub(crate) struct PackedFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub fate: Fate,
    /// Of what was there when the fate was judged.
    stamp: Stamp,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Package {
    pub files: Vec<PackedFile>,
    /// What is not carried, and what is left for the user to do.
    pub notes: Vec<String>,
    pub chunks: usize,
    pub bonds: usize,
    /// The folder that is made for the files, if it is not there.
    pub(super) folder: Option<PathBuf>,
}

impl Package {
    pub(super) fn of(asset: &Asset) -> Self {
        let (chunks, bonds) = (asset.support_chunks().len(), asset.bonds().len());
        Self { files: Vec::new(), notes: Vec::new(), chunks, bonds, folder: None }
    }

    /// `judge` is given the bytes that are there, if they are others.
    pub(super) fn add(&mut self, path: &Path, bytes: Vec<u8>, judge: impl FnOnce(&[u8]) -> Fate) {
        let stamp = stamp(path);
        let fate = match path.is_file().then(|| fs::read(path)) {
            None => Fate::New,
            Some(Ok(present)) if present == bytes => Fate::Unchanged,
            Some(Ok(present)) if present.is_empty() => Fate::New,
            Some(Ok(present)) => judge(&present),
            Some(Err(_)) => Fate::Foreign,
        };
        self.files.push(PackedFile { path: path.to_owned(), bytes, fate, stamp });
    }

    /// A GLB or an FBX.
    pub(super) fn add_signed(&mut self, path: &Path, bytes: Vec<u8>) {
        self.add(path, bytes, |_| if is_signed(path) { Fate::Renewed } else { Fate::Foreign });
    }

    pub(super) fn add_listed(&mut self, path: &Path, bytes: Vec<u8>, receipt: &mut Receipt) {
        receipt.enter(&bytes);
        self.add(path, bytes, |it| if receipt.lists(it) { Fate::Renewed } else { Fate::Foreign });
    }

    /// Refuses a place that no consent makes right, such as the asset's own source.
    pub(super) fn refuse(path: &Path, guard: &Guard) -> Result<(), FileError> {
        guard.check(
            path,
            if is_geometry(path) { Writing::Document(Link::KIND) } else { Writing::Report },
        )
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

    /// Writes all of the files or none, the foreign ones too.
    pub fn write(&self) -> Result<(), FileError> {
        if let Some(changed) = self.files.iter().find(|it| stamp(&it.path) != it.stamp) {
            return Err(FileError::new(
                &changed.path,
                "The file has just been changed; export again",
            ));
        }
        self.folder.as_deref().map_or(Ok(()), make_folder)?;
        write_together(&Vec::from_iter(self.written().map(|it| (it.path.as_path(), &*it.bytes))))
    }
}
