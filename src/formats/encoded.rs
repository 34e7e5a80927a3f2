//! A document as the bytes of its files, before anything is written.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    FileError, Transaction, baseline, disk::LARGEST_FILE, fingerprint::fingerprint_of_file, native,
    o3de, text::read_text,
};

#[derive(Default)]
pub(crate) struct Encoded {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What the format cannot hold, or the engine cannot use.
    pub losses: Vec<String>,
    /// Whether the folders of the files are made if they are missing.
    pub makes_folders: bool,
}

impl Encoded {
    /// Files that would stay the same are left out, so they need not be checked out.
    pub fn add_to(self, transaction: &mut Transaction) -> Result<(), FileError> {
        for (path, bytes) in self.files {
            if fingerprint_of_file(&path) != Some(xxh3_64(&bytes)) {
                refuse_newer(&path)?;
                refuse_oversized(&path, &bytes)?;
                if self.makes_folders {
                    transaction.make_folder(path.parent().unwrap_or(&path));
                }
                transaction.write(&path, bytes);
            }
        }
        Ok(())
    }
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

/// What a later version has written may hold more than can be seen here.
fn refuse_newer(path: &Path) -> Result<(), FileError> {
    let text = read_text(path).unwrap_or_default();
    let newer = native::newer_version(&text)
        .or_else(|| o3de::newer_version(&text))
        .or_else(|| baseline::newer_version(&text));
    let Some(version) = newer else { return Ok(()) };
    let cause = format!(
        "The file has the newer format version {version}, so it is not overwritten; choose another name"
    );
    Err(FileError::new(path, cause))
}
