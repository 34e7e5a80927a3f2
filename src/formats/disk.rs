//! The only code that reads or writes the bytes of a file.

use std::{fs, io::Write, path::Path};

use atomic_write_file::AtomicWriteFile;

use super::FileError;
use crate::project::Stamp;

/// A library of 100 000 materials is about half of this.
const LARGEST_FILE: u64 = 64 << 20;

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

/// The text of a UTF-8 file, without its byte-order mark.
pub(super) fn read_text(path: &Path) -> Result<String, FileError> {
    let text = String::from_utf8(read_bytes(path, LARGEST_FILE)?).map_err(|error| {
        let readable = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        if error.as_bytes().contains(&0)
            && !matches!(error.as_bytes(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
        {
            return FileError::new(
                path,
                "This is a binary file, and of no kind that Blastlab reads",
            );
        }
        let line = readable.split(|&byte| byte == b'\n').count();
        FileError::new(path, "This is not UTF-8 text; save the file as UTF-8").on_line(line)
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Replaces the file in one step, so that it holds either all of the old bytes or all of the new.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    // Renaming over a link would replace the link, and over a read-only file would succeed.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if let Ok(existing) = fs::metadata(&target) {
        if !existing.is_file() {
            return Err(FileError::new(path, "Cannot be written: this is not a file"));
        }
        if existing.permissions().readonly() {
            let cause = "The file is read-only; check it out or save under another name";
            return Err(FileError::new(path, cause));
        }
    }
    let write = || {
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| FileError::io(path, "Cannot be written", &error))
}

/// Whether both paths lead to one existing file or folder.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// In any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
