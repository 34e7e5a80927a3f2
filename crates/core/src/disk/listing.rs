//! Finds the documents under a folder.

use std::{
    collections::HashSet,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{
    MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE, has_extension, names::CONFIGURATION_EXTENSION,
    paths::as_named,
};
use crate::{diagnostic::FileError, formats::o3de::ignored};

/// What was found under a folder.
#[derive(Default)]
pub struct Listing {
    /// In order of their paths.
    pub files: Vec<PathBuf>,
    /// The folders that could not be looked into.
    pub unreadable: Vec<FileError>,
}

impl Listing {
    /// Every document in or under `folder`.
    pub fn of(folder: &Path) -> Self {
        Self::picked_by(folder, is_document)
    }

    /// The files in or under `folder` that `picks`. Links are followed, and each folder is entered once.
    /// Hidden ones are not entered, and what O3DE ignores in its projects is left out.
    pub(crate) fn picked_by(folder: &Path, picks: fn(&Path) -> bool) -> Self {
        let start = if folder.as_os_str().is_empty() { ".".as_ref() } else { folder };
        let real_start = fs::canonicalize(start).unwrap_or_default();
        let mut entered = HashSet::new();
        let is_wanted = |entry: &DirEntry| {
            let mut is_new_folder = || {
                let real = fs::canonicalize(entry.path()).unwrap_or_default();
                // What is under the start is reached by its own name, and what is above it leads back.
                let is_detour = entry.path_is_symlink()
                    && (real.starts_with(&real_start) || real_start.starts_with(&real));
                !is_detour && !ignored::is_generated(entry.path()) && entered.insert(real)
            };

            entry.depth() == 0
                || !is_hidden(entry.path()) && (!entry.file_type().is_dir() || is_new_folder())
        };

        let mut listing = Self::default();
        let is_in_o3de = |file: &Path| {
            as_named(file).ancestors().any(|it| it.join(O3DE_CONFIGURATION_FILE).is_file())
        };
        let mut add = |path: &Path| {
            let inside = path.strip_prefix(start).unwrap_or(path);
            let is_ignored = || {
                !has_extension(path, "ron") && ignored::is_source_only(inside) && is_in_o3de(path)
            };
            if picks(path) && !is_ignored() {
                listing.files.push(folder.join(inside));
            }
        };
        for found in WalkDir::new(start)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            match found {
                Ok(entry) if entry.file_type().is_dir() => {}
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => {}
                Ok(entry) if entry.depth() == 0 => {
                    listing
                        .unreadable
                        .push(FileError::new(folder, "Cannot be listed: this is not a folder"));
                }
                Ok(entry) => add(entry.path()),
                Err(error) => match (error.path(), error.io_error()) {
                    // It may have been a folder on a drive that is not there, with scenarios that would go unrun.
                    (Some(path), Some(_))
                        if path.is_symlink() && !path.exists() && path.extension().is_none() =>
                    {
                        listing.unreadable.push(FileError::new(path, "This link leads nowhere"));
                    }
                    // A link to a document that is gone is reported when it is opened.
                    (Some(path), Some(fault)) if fault.kind() == ErrorKind::NotFound => add(path),
                    (Some(path), Some(fault)) if path.is_dir() => {
                        listing.unreadable.push(FileError::io(path, "Cannot be listed", fault));
                    }
                    _ => {}
                },
            }
        }
        listing.files.sort();
        listing
    }

    /// O3DE's material files in or under `folder`.
    pub(crate) fn of_materials(folder: &Path) -> Self {
        Self::of(folder).with_extension(MATERIAL_EXTENSION)
    }

    pub fn with_extension(mut self, extension: &str) -> Self {
        self.files.retain(|file| has_extension(file, extension));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.unreadable.is_empty()
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether it has the extension of something that people author.
pub(crate) fn is_document(path: &Path) -> bool {
    let extensions = ["ron", MATERIAL_EXTENSION, CONFIGURATION_EXTENSION];
    extensions.iter().any(|it| has_extension(path, it))
}
