//! An error with its file and line, and suggestions for misspelt names.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

/// What is wrong with a file, and where in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl FileError {
    pub fn new(path: &Path, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.into() }
    }

    /// The same error at a line, counted from 1.
    pub fn on_line(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }

    /// An error from the system. `failure` says what could not be done, as in "Cannot be read".
    pub fn io(path: &Path, failure: &str, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => {
                Self::new(path, format!("{failure}: no such file or folder"))
            }
            _ => Self::new(path, format!("{failure}: {error}")),
        }
    }

    /// The file that is at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, counted from 1, if the fault is at one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ":{line}")?;
        }
        write!(formatter, ": {}", self.cause)
    }
}

/// The one of `names` that `typed` is likely a misspelling of.
pub fn nearest_name<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    let nearest = names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    if likeness(nearest) > 0.8 { Some(nearest) } else { None }
}

/// The advice for a word that is none of a few `names`: the nearest name, or else all of them.
pub fn correction(typed: &str, names: &[&str]) -> String {
    match nearest_name(typed, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of {}", names.join(", ")),
    }
}

/// The one of `names` that `typed` is within two typing errors of. This is stricter than
/// [`nearest_name`], and is for places where other names are allowed too.
pub(crate) fn misspelt<'a>(
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typos = |name: &str| strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase());
    names
        .into_iter()
        .min_by_key(|name| typos(name))
        .filter(|name| typos(name) <= (name.len() / 4).min(2))
}
