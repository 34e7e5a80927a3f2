//! Reads and writes a baseline: one that was saved as such, or the output of `run --json`.

use std::{collections::HashMap, path::Path};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    diagnostic::FileError,
    disk::{Transaction, is_stream, read_text, refuse_oversized},
    study::{Baseline, RunRecord},
};

const BASELINE_VERSION: u32 = 1;

/// The key that marks a run whose name is its scenario's path.
const NAMED_BY_PATH: &str = "named_by_path";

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
pub(crate) fn is_baseline(text: &str) -> bool {
    let says_so = |rest: &str| {
        rest.trim_start_matches(|it: char| it == ':' || it.is_whitespace())
            .starts_with("\"baseline\"")
    };
    text.split("\"kind\"").skip(1).any(says_so)
}

pub(crate) fn newer_version(text: &str) -> Option<u32> {
    header(text).version.filter(|&version| version > BASELINE_VERSION)
}

pub(crate) fn parse(path: &Path, text: &str) -> Result<Baseline, FileError> {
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

/// Puts `runs` in the place of those of the same names in the baseline at `path`, which keeps its
/// others. It is read once its folder is locked, so that the shards of one job can share it.
/// `renamed` gives the name that a stored run goes by now; see [`Baseline::rename_by_path`].
/// The stored runs that are named in `dropped` are not kept.
pub fn save_baseline(
    transaction: &mut Transaction,
    path: &Path,
    mut runs: Vec<Value>,
    renamed: HashMap<String, String>,
    dropped: Vec<String>,
) {
    for run in &mut runs {
        run[NAMED_BY_PATH] = true.into();
    }
    if is_stream(path) {
        return transaction.write(path, baseline_bytes(&runs));
    }
    transaction.update(path, move |path| {
        let mut all = stored_runs(path)?;
        for stored in all.iter_mut().filter(|stored| stored[NAMED_BY_PATH] != true) {
            if let Some(name) = stored["scenario"].as_str().and_then(|name| renamed.get(name)) {
                stored["scenario"] = name.as_str().into();
                stored[NAMED_BY_PATH] = true.into();
            }
        }
        all.retain(|stored| !dropped.iter().any(|name| stored["scenario"] == **name));
        for run in runs {
            match all.iter_mut().find(|stored| stored["scenario"] == run["scenario"]) {
                Some(stored) => *stored = run,
                None => all.push(run),
            }
        }
        let bytes = baseline_bytes(&all);
        refuse_oversized(path, &bytes)?;
        Ok(bytes)
    });
}

/// None, if the file is no baseline. One that cannot be read is refused, as its runs would be lost.
fn stored_runs(path: &Path) -> Result<Vec<Value>, FileError> {
    let text = read_text(path).unwrap_or_default();
    if let Err(error) = parse(path, &text) {
        return if is_baseline(&text) { Err(error) } else { Ok(Vec::new()) };
    }
    Ok(match serde_json::from_str(&text).unwrap_or_default() {
        Value::Array(runs) => runs,
        saved => saved["runs"].as_array().cloned().unwrap_or_else(|| vec![saved]),
    })
}

fn baseline_bytes(runs: &[Value]) -> Vec<u8> {
    let baseline = json!({ "kind": "baseline", "version": BASELINE_VERSION, "runs": runs });
    format!("{baseline:#}\n").into_bytes()
}
