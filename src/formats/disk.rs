//! The only code that reads or writes the bytes of a file.

use std::{fs, io::Write, path::Path};

use atomic_write_file::AtomicWriteFile;

use super::FileError;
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

/// Renaming over a read-only file would succeed, so that is looked at first.
pub(super) fn refuse_unwritable(path: &Path) -> Result<(), FileError> {
    let cause = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => "Cannot be written: this is not a file",
        Ok(existing) if existing.permissions().readonly() => {
            "The file is read-only; check it out or save under another name"
        }
        _ => return Ok(()),
    };
    Err(FileError::new(path, cause))
}

/// Replaces the file in one step, so that it holds either all of the old bytes or all of the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    refuse_unwritable(path)?;
    // Renaming over a link would replace the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| FileError::io(path, "Cannot be written", &error))
}

pub(crate) fn make_folder(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| FileError::io(folder, "Cannot be made", &error))
}

/// Whether both paths lead to one existing file or folder.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// In any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
