//! Finds the files under a folder.

use std::{
    collections::HashSet,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::has_extension;
use crate::diagnostic::FileError;

/// What was found under a folder.
#[derive(Default)]
pub struct Listing {
    /// The files, in the order of their paths.
    pub files: Vec<PathBuf>,
    /// The folders that could not be looked into.
    pub unreadable: Vec<FileError>,
}

impl Listing {
    /// The files in or under `folder` that `picks`, but for those under a folder that `skips`.
    ///
    /// Symbolic links are followed, and each folder is entered once. Hidden files and folders are left out.
    pub(crate) fn walk(
        folder: &Path,
        skips: impl Fn(&Path) -> bool,
        picks: impl Fn(&Path) -> bool,
    ) -> Self {
        let start = if folder.as_os_str().is_empty() { ".".as_ref() } else { folder };
        let real_start = fs::canonicalize(start).unwrap_or_default();
        let mut entered = HashSet::new();
        let is_wanted = |entry: &DirEntry| {
            if entry.depth() == 0 {
                return true;
            }
            if is_hidden(entry.path()) {
                return false;
            }
            if !entry.file_type().is_dir() {
                return true;
            }
            let real = fs::canonicalize(entry.path()).unwrap_or_default();
            // A folder under the start is reached by its own name, and one above the start leads back.
            let is_detour = entry.path_is_symlink()
                && (real.starts_with(&real_start) || real_start.starts_with(&real));
            !is_detour && !skips(entry.path()) && entered.insert(real)
        };

        let mut listing = Self::default();
        let walk = WalkDir::new(start).follow_links(true).sort_by_file_name();
        for found in walk.into_iter().filter_entry(is_wanted) {
            match file_of(found, folder) {
                Ok(Some(path)) => {
                    let file = folder.join(path.strip_prefix(start).unwrap_or(&path));
                    if picks(&file) {
                        listing.files.push(file);
                    }
                }
                Ok(None) => {}
                Err(error) => listing.unreadable.push(error),
            }
        }
        listing.files.sort();
        listing
    }

    pub fn with_extension(mut self, extension: &str) -> Self {
        self.files.retain(|file| has_extension(file, extension));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.unreadable.is_empty()
    }
}

/// The file that one step of the walk through `folder` has found, if any.
fn file_of(
    found: Result<DirEntry, walkdir::Error>,
    folder: &Path,
) -> Result<Option<PathBuf>, FileError> {
    let error = match found {
        Ok(entry) if entry.file_type().is_dir() => return Ok(None),
        Ok(entry) if entry.depth() == 0 => {
            return Err(FileError::new(folder, "Cannot be listed: this is not a folder"));
        }
        Ok(entry) => return Ok(Some(entry.into_path())),
        Err(error) => error,
    };
    let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { return Ok(None) };

    if error.depth() > 0 && is_hidden(path) {
        Ok(None)
    } else if path.is_symlink() && !path.exists() && path.extension().is_none() {
        // The link may lead to a folder on a drive that is not there, whose scenarios would go unrun.
        Err(FileError::new(path, "This link leads nowhere"))
    } else if cause.kind() == ErrorKind::NotFound {
        // A link to a document that is gone is reported when it is opened.
        Ok(Some(path.to_owned()))
    } else if path.is_dir() {
        Err(FileError::io(path, "Cannot be listed", cause))
    } else {
        Ok(None)
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
