//! Reads the files that make up a mesh or an asset, and remembers which they were.

use std::path::{Path, PathBuf};

use super::{LARGEST_GEOMETRY, Stamp, paths::in_real_folder, read_bytes, stamp};
use crate::diagnostic::FileError;

/// Notes every file that is read for a link, so that a change to any of them is seen.
#[derive(Default)]
pub struct Sources {
    pub files: Vec<(PathBuf, Stamp)>,
}

impl Sources {
    /// Call this before the file is read, so that a change during the read shows as a newer stamp.
    pub fn note(&mut self, path: &Path) {
        self.files.push((in_real_folder(path), stamp(path)));
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.note(path);
        let bytes = read_bytes(path, LARGEST_GEOMETRY)?;
        if bytes.is_empty() {
            return Err(FileError::new(path, "The file is empty"));
        }
        if bytes.starts_with(b"version https://git-lfs") {
            let cause = "This is a Git LFS pointer, not the file itself; run `git lfs pull`";
            return Err(FileError::new(path, cause));
        }
        Ok(bytes)
    }
}
