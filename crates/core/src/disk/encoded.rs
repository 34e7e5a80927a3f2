//! A document as the bytes of its files, before anything is written.

use std::path::PathBuf;

/// The files that would hold a document, each with its path and its bytes.
#[derive(Default)]
pub struct Encoded {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// A warning for each thing that the format cannot hold, or the engine cannot use.
    pub losses: Vec<String>,
    /// Whether the folders of the files are made if they are missing.
    pub makes_folders: bool,
}
