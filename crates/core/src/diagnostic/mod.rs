//! The one type of everything that Blastlab has to say about its input.

mod file_error;

pub use file_error::{FileError, correction, nearest_name};

pub(crate) use file_error::misspelt;

use std::{fmt, path::Path};

/// How grave a diagnostic is, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Good to know. Nothing is wrong.
    Note,
    /// The work goes on, but its result may not be what the user meant.
    Warning,
    /// The work cannot be done, or `check` counts a problem.
    Error,
}

/// A note, a warning or an error for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Level,
    /// The file, the line and the cause. The path is empty if no file is at fault.
    pub finding: FileError,
}

impl Diagnostic {
    pub fn note(message: impl Into<Message>) -> Self {
        Self { severity: Level::Note, finding: message.into().finding }
    }

    pub fn warning(message: impl Into<Message>) -> Self {
        Self { severity: Level::Warning, finding: message.into().finding }
    }

    pub fn error(message: impl Into<Message>) -> Self {
        Self { severity: Level::Error, finding: message.into().finding }
    }

    /// The same finding as a warning, for work that can go on in spite of it.
    pub fn tolerated(&self) -> Self {
        Self { severity: self.severity.min(Level::Warning), finding: self.finding.clone() }
    }
}

/// What a diagnostic can be made from: a fault in a file, or a message about no file.
pub struct Message {
    finding: FileError,
}

impl From<FileError> for Message {
    fn from(error: FileError) -> Self {
        Self { finding: error }
    }
}

impl From<String> for Message {
    fn from(message: String) -> Self {
        FileError::new(Path::new(""), message).into()
    }
}

impl From<&str> for Message {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Level::Note => "note",
            Level::Warning => "warning",
            Level::Error => "error",
        };
        if self.finding.path().as_os_str().is_empty() {
            write!(formatter, "{severity}: {}", self.finding.cause())
        } else {
            write!(formatter, "{severity}: {}", self.finding)
        }
    }
}
