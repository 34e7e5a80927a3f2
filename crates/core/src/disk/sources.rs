use std::path::{Path, PathBuf};

use super::paths::in_real_folder;
use crate::{diagnostic::FileError, disk, document::Stamp};

/// Notes every file that is read for a link, so that a change to any of them is seen.
#[derive(Default)]
pub struct Sources(pub Vec<(PathBuf, Stamp)>);

impl Sources {
    /// Before the file is read, so that a change while it is being read shows as a newer stamp.
    pub fn note(&mut self, path: &Path) {
        self.0.push((in_real_folder(path), disk::stamp(path)));
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.note(path);
        let bytes = disk::read_bytes(path, disk::LARGEST_GEOMETRY)?;
        match bytes.as_slice() {
            [] => Err(FileError::new(path, "The file is empty")),
            _ if bytes.starts_with(b"version https://git-lfs") => Err(FileError::new(
                path,
                "This is a Git LFS pointer, not the file itself; run `git lfs pull`",
            )),
            _ => Ok(bytes),
        }
    }
}
