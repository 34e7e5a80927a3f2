//! Reads and writes a baseline: one that was saved as such, or the output of `run --json`.

use std::path::Path;

use serde::Deserialize;

use super::FileError;
use crate::study::{Baseline, RunRecord};

pub(super) const BASELINE_VERSION: u32 = 1;

#[derive(Default, Deserialize)]
struct BaselineHeader {
    version: Option<u32>,
    hash: Option<String>,
}

#[derive(Deserialize)]
struct Saved {
    runs: Vec<RunRecord>,
}

fn header(text: &str) -> BaselineHeader {
    serde_json::from_str(text).unwrap_or_default()
}

/// As against a snapshot, which is JSON too. It need not be whole.
pub(super) fn is_baseline(text: &str) -> bool {
    let says_so = |rest: &str| {
        rest.trim_start_matches(|it: char| it == ':' || it.is_whitespace())
            .starts_with("\"baseline\"")
    };
    text.split("\"kind\"").skip(1).any(says_so)
}

pub(super) fn newer_version(text: &str) -> Option<u32> {
    header(text).version.filter(|&version| version > BASELINE_VERSION)
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Baseline, FileError> {
    if let Some(version) = newer_version(text) {
        return Err(FileError::new(
            path,
            format!(
                "The file has format version {version}, and this Blastlab reads up to {BASELINE_VERSION}; use a newer Blastlab"
            ),
        ));
    }
    let runs = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else if header(text).hash.is_some() {
        serde_json::from_str(text).map(|only| vec![only])
    } else {
        serde_json::from_str(text).map(|Saved { runs }| runs)
    };
    runs.map(|runs| Baseline { runs }).map_err(|error| {
        FileError::new(path, format!("This cannot be read as a baseline: {error}"))
            .on_line(error.line().max(1))
    })
}
