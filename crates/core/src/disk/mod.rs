//! Bytes on disk: paths, reads within limits, text encodings, atomic transactions and seals.
//!
//! Nothing here knows what a file's bytes mean.

mod document_listing;
mod encoded;
mod fingerprint;
mod folder;
mod listing;
mod names;
pub(crate) mod o3de_ignored;
mod paths;
mod sources;
mod spelling;
pub(crate) mod text;
mod writing;

pub use encoded::Encoded;
pub use folder::ProjectFolder;
pub use listing::Listing;
pub use names::{CONFIGURATION_FILE, MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE};
pub use paths::{has_extension, is_same_file};
pub use writing::{OutputOwner, SealPlace, Transaction, undo_interrupted_save, wait_for_commits};

pub(crate) use fingerprint::fingerprint_of_file;
pub(crate) use names::{CONFIGURATION_EXTENSION, SETTINGS_FILE, has_document_extension};
pub(crate) use paths::{as_named, in_real_folder, is_inside, resolved};
pub(crate) use sources::Sources;
pub(crate) use spelling::{as_spelt_on_disk, find_in_any_spelling, folded};
pub(crate) use text::{DecodedText, read_text, refuse_conflict};
pub(crate) use writing::{BLANK_SEAL, SEAL_MARK, has_any_seal, is_stream, record};

use std::{fs, path::Path, time::SystemTime};

use crate::diagnostic::FileError;

/// The most bytes that a document may have. A library of 100 000 materials is about half of this.
pub(crate) const LARGEST_FILE: u64 = 64 << 20;

/// The most bytes that a mesh, an asset or an image may have.
pub(crate) const LARGEST_GEOMETRY: u64 = 1 << 30;

/// A file's modification time and length, which tell one state of it from the next. `None` while
/// there is no such file.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Refuses a file of more than `limit` bytes without reading it.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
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

/// Fails if the user may not write `path`. A save renames over the file, which needs no right to
/// the file itself, so the system would not refuse it.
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

/// Fails if `bytes` are too many to be read again.
pub(crate) fn refuse_oversized(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if bytes.len() as u64 <= LARGEST_FILE {
        return Ok(());
    }
    let size = bytes.len() >> 20;
    let limit = LARGEST_FILE >> 20;
    let cause = format!(
        "It would be {size} MiB, which is past the limit of {limit} MiB that can be read; split it"
    );
    Err(FileError::new(path, cause))
}
