use std::path::PathBuf;

/// A document as the bytes of its files, before anything is written.
#[derive(Default)]
pub(crate) struct Encoded {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What the format cannot hold, or the engine cannot use.
    pub losses: Vec<String>,
}
