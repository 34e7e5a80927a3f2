//! The hidden file that holds the seals of a folder's outputs whose formats have no room for one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::Transaction;
use crate::{
    diagnostic::FileError,
    disk::{paths::resolved, text::read_text},
};

const RECORD_FILE: &str = ".blastlab-outputs";

/// The digest of each output, by the name of its file.
pub(crate) type Digests = BTreeMap<String, String>;

/// The record that would list the output at `path`, and the output's name in it.
pub(crate) fn place_of(path: &Path) -> (PathBuf, String) {
    let real = resolved(path);
    let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
    (real.with_file_name(RECORD_FILE), name)
}

/// A record that is missing or damaged vouches for nothing, which only makes commands ask.
pub(crate) fn read(record: &Path) -> Digests {
    read_text(record).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// Adds `digests` to the record, and drops the entries of files that are gone.
pub(crate) fn add(transaction: &mut Transaction, record: &Path, digests: Digests) {
    transaction.update(record, |record| {
        let mut all = read(record);
        all.retain(|name, _| record.with_file_name(name).is_file());
        all.extend(digests);
        let text = serde_json::to_string_pretty(&all)
            .map_err(|error| FileError::new(record, error.to_string()))?;
        Ok((text + "\n").into_bytes())
    });
}
