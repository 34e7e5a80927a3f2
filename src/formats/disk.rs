//! Reads a file within a limit, and tells whether one may be written.

use std::{fs, path::Path};

use super::{FileError, paths::resolved};
use crate::project::Stamp;

/// A library of 100 000 materials is about half of this.
pub(super) const LARGEST_FILE: u64 = 64 << 20;

pub(super) const LARGEST_GEOMETRY: u64 = 1 << 30;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Refuses a file of more than `limit` bytes without reading it.
pub(super) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::io(path, "Cannot be read", &error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(FileError::new(path, "This is not a file"));
    }
    if metadata.len() > limit {
        return Err(FileError::new(
            path,
            format!("The file is larger than the limit of {} MiB", limit >> 20),
        ));
    }
    fs::read(path).map_err(unreadable)
}

/// Renaming over a file needs no right to that file, so its rights are looked at first.
pub(crate) fn refuse_unwritable(path: &Path) -> Result<(), FileError> {
    let cause = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => "Cannot be written: this is not a file",
        Ok(existing) if existing.permissions().readonly() => {
            "The file is read-only; check it out or save under another name"
        }
        Ok(_) if fs::File::options().append(true).open(path).is_err() => {
            "You may not change this file; save under another name"
        }
        Err(_) if !resolved(path).parent().is_some_and(Path::is_dir) => {
            "Cannot be written: no such file or folder"
        }
        _ => return Ok(()),
    };
    Err(FileError::new(path, cause))
}

/// Nothing is saved that could not be read again.
pub(super) fn refuse_oversized(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if bytes.len() as u64 <= LARGEST_FILE {
        return Ok(());
    }
    let (size, limit) = (bytes.len() >> 20, LARGEST_FILE >> 20);
    let cause = format!(
        "It would be {size} MiB, which is past the limit of {limit} MiB that can be read; split it"
    );
    Err(FileError::new(path, cause))
}
