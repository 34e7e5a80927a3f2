//! A document as the bytes of its files, before anything is written.

use std::path::PathBuf;

#[derive(Default)]
pub struct Encoded {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What the format cannot hold, or the engine cannot use.
    pub losses: Vec<String>,
    /// Whether the folders of the files are made if they are missing.
    pub makes_folders: bool,
}
