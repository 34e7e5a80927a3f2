//! Tells one content of a document on disk from another.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::Xxh3;

use super::{Listing, O3DE_CONFIGURATION_FILE, names::SETTINGS_FILE};

/// Where Blastlab's own settings go, if this is the configuration of an O3DE project.
pub fn settings_beside(path: &Path) -> Option<PathBuf> {
    path.ends_with(O3DE_CONFIGURATION_FILE).then(|| path.with_file_name(SETTINGS_FILE))
}

/// The files that the document at `path` is kept in.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => Listing::of_materials(path).files,
        false => std::iter::once(path.to_owned()).chain(settings_beside(path)).collect(),
    }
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
    let settings = settings_beside(path).and_then(|it| fingerprint_of_file(&it));
    Some(fingerprint_of_file(path)? ^ settings.unwrap_or_default())
}

/// The hash of one file's bytes, whatever its size. `None` if it is no file or cannot be read.
pub(crate) fn fingerprint_of_file(path: &Path) -> Option<u64> {
    // Opening a pipe would wait for a writer.
    let mut file = BufReader::new(File::open(path.is_file().then_some(path)?).ok()?);
    let mut hash = Xxh3::new();
    loop {
        let bytes = file.fill_buf().ok()?;
        if bytes.is_empty() {
            return Some(hash.digest());
        }
        hash.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
}
