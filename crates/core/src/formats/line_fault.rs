//! A fault at a line, for parsers that do not know which file they read.

use std::path::Path;

use crate::diagnostic::FileError;

#[derive(Debug)]
pub(crate) struct LineFault {
    /// Counted from 1.
    line: usize,
    cause: String,
}

impl LineFault {
    pub fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError::new(path, self.cause).on_line(self.line)
    }
}
