//! Tells one content of a document on disk from another. A document may be kept in several files.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::disk::{
    Listing, O3DE_CONFIGURATION_FILE, SETTINGS_FILE, Transaction, fingerprint_of_file,
};

/// Where Blastlab's own settings go, if `path` is the configuration of an O3DE project.
pub fn settings_beside(path: &Path) -> Option<PathBuf> {
    if path.ends_with(O3DE_CONFIGURATION_FILE) {
        Some(path.with_file_name(SETTINGS_FILE))
    } else {
        None
    }
}

/// The files that the document at `path` is kept in.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return Listing::of_materials(path).files;
    }
    let mut files = vec![path.to_owned()];
    files.extend(settings_beside(path));
    files
}

/// A hash of all the files that the document at `path` is kept in. `None` if it cannot be read.
pub fn fingerprint(path: &Path) -> Option<u64> {
    if path.is_dir() {
        let mut hash = Xxh3::new();
        for file in files_of(path) {
            // A single material is named by its file.
            hash.update(file.strip_prefix(path).unwrap_or(&file).as_os_str().as_encoded_bytes());
            hash.update(&fingerprint_of_file(&file).unwrap_or_default().to_le_bytes());
        }
        return Some(hash.digest());
    }
    let settings = settings_beside(path).and_then(|file| fingerprint_of_file(&file));
    Some(fingerprint_of_file(path)? ^ settings.unwrap_or_default())
}

impl Transaction {
    /// Has the commit refused unless the document at `path` still has the `expected` [`fingerprint`].
    /// `None` expects that there is no such document.
    pub fn expect(&mut self, path: &Path, expected: Option<u64>) {
        self.require_unchanged(path, move |path| fingerprint(path) == expected);
    }
}
