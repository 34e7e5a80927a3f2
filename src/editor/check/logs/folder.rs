//! A folder of logs that has been read.

use std::path::PathBuf;

use blastlab_core::{diagnostic::FileError, study::LogFolder};

pub(super) struct OpenLogFolder {
    pub path: PathBuf,
    pub summary: LogFolder,
    /// Why some of its files could not be read.
    pub errors: Vec<FileError>,
}

impl OpenLogFolder {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).display().to_string()
    }
}
