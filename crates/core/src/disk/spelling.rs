//! Finds a file whose name is spelt in another letter case or Unicode form.
//!
//! Windows and macOS ignore letter case, and macOS also takes `ü` for `u` and a combining mark. Art
//! that is made there has such names, and nobody notices until it is opened on Linux.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

/// The form in which all spellings of a name are equal.
pub(crate) fn folded(name: impl AsRef<OsStr>) -> String {
    name.as_ref().to_string_lossy().to_lowercase().nfc().collect()
}

/// The path as it is spelt on the disk, or `path` itself if there is no such file.
pub(crate) fn as_spelt_on_disk(path: &Path) -> PathBuf {
    find_in_any_spelling(path).unwrap_or_else(|| path.to_owned())
}

/// The file or folder at `path`. At each step of the path, the exact spelling is preferred.
pub(crate) fn find_in_any_spelling(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let mut found = PathBuf::new();
    for step in &std::path::absolute(path).ok()? {
        let exact = found.join(step);
        if exact.exists() {
            found = exact;
        } else {
            let wanted = folded(step);
            let entries = found.read_dir().ok()?.flatten();
            let namesakes = entries.filter(|entry| folded(entry.file_name()) == wanted);
            found = namesakes.map(|entry| entry.path()).min()?;
        }
    }
    Some(found)
}
