//! Tells one content of a file from another.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use xxhash_rust::xxh3::Xxh3;

/// The hash of one file's bytes, whatever its size. `None` if `path` is no file or cannot be read.
pub(crate) fn fingerprint_of_file(path: &Path) -> Option<u64> {
    // Opening a pipe would wait for a writer.
    if !path.is_file() {
        return None;
    }
    let mut file = BufReader::new(File::open(path).ok()?);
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
