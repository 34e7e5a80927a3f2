//! The one type of everything that Blastlab has to say about its input.

mod file_error;

pub use file_error::{FileError, correction, nearest_name};

pub(crate) use file_error::misspelt;

use std::{fmt, path::Path};

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Good to know. Nothing is wrong.
    Note,
    /// The work goes on, but its result may not be what the user meant.
    Warning,
    /// The work cannot be done, or `check` counts a problem.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The file, the line and the cause. The path is empty if no file is at fault.
    pub finding: FileError,
}

impl Diagnostic {
    pub fn note(finding: impl Into<Finding>) -> Self {
        Self { severity: Severity::Note, finding: finding.into().0 }
    }

    pub fn warning(finding: impl Into<Finding>) -> Self {
        Self { severity: Severity::Warning, finding: finding.into().0 }
    }

    pub fn error(finding: impl Into<Finding>) -> Self {
        Self { severity: Severity::Error, finding: finding.into().0 }
    }

    /// The same finding as a warning, for work that can go on in spite of it.
    pub fn tolerated(&self) -> Self {
        Self { severity: self.severity.min(Severity::Warning), finding: self.finding.clone() }
    }
}

/// What a diagnostic can be made from: a fault in a file, or a message about no file.
pub struct Finding(FileError);

impl From<FileError> for Finding {
    fn from(error: FileError) -> Self {
        Self(error)
    }
}

impl From<String> for Finding {
    fn from(message: String) -> Self {
        Self(FileError::new(Path::new(""), message))
    }
}

impl From<&str> for Finding {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        if self.finding.path().as_os_str().is_empty() {
            write!(formatter, "{severity}: {}", self.finding.cause())
        } else {
            write!(formatter, "{severity}: {}", self.finding)
        }
    }
}
