//! Reads and writes baselines. The output of `run --json` is read as a baseline too.

use std::{collections::HashMap, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    diagnostic::FileError,
    disk::{Transaction, is_stream, read_text, refuse_oversized},
    formats::FileKind,
    study::{Baseline, RunRecord},
};

const BASELINE_VERSION: u32 = 1;

/// The key of a stored run's name.
const NAME: &str = "scenario";
/// The key that marks a stored run whose name is its scenario's path.
const NAMED_BY_PATH: &str = "named_by_path";

/// The runs that later runs are compared with.
// `Run` is `RunRecord` for comparing. For saving it is `Value`, so that the stored runs which are not
// replaced keep exactly the keys that their release wrote.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct BaselineFile<Run> {
    /// Marks the file as a baseline.
    #[serde(skip_deserializing)]
    #[schemars(extend("const" = Baseline::KIND))]
    kind: &'static str,
    /// The runs, each with a name of its own. A run that an earlier release saved keeps that release's
    /// keys until it is saved again.
    runs: Vec<Run>,
    /// The version of the file's format.
    #[serde(skip_deserializing)]
    #[schemars(extend("const" = BASELINE_VERSION))]
    version: u32,
}

/// The keys that tell what a JSON object is, before it is read in full.
#[derive(Default, Deserialize)]
struct BaselineHeader {
    /// Only a saved baseline has a version.
    version: Option<u32>,
    /// Only a single run has a hash.
    hash: Option<String>,
}

fn header(text: &str) -> BaselineHeader {
    serde_json::from_str(text).unwrap_or_default()
}

/// Detects a saved baseline by its `kind`, even if the text is truncated. A snapshot is JSON too.
pub(crate) fn is_baseline(text: &str) -> bool {
    let is_separator = |letter: char| letter == ':' || letter.is_whitespace();
    let mut after_each_kind = text.split("\"kind\"").skip(1);
    after_each_kind.any(|rest| rest.trim_start_matches(is_separator).starts_with("\"baseline\""))
}

/// The file's format version, if that is newer than this program can read.
pub(crate) fn newer_version(text: &str) -> Option<u32> {
    header(text).version.filter(|&version| version > BASELINE_VERSION)
}

pub(crate) fn parse(path: &Path, text: &str) -> Result<Baseline, FileError> {
    if let Some(version) = newer_version(text) {
        let cause = format!(
            "The file has format version {version}, and this Blastlab reads up to {BASELINE_VERSION}; use a \
             newer Blastlab"
        );
        return Err(FileError::new(path, cause));
    }
    Ok(Baseline { runs: parse_runs::<RunRecord>(path, text)? })
}

/// Reads a saved baseline, or what `run --json` printed: one run or a list of runs.
fn parse_runs<Run: DeserializeOwned>(path: &Path, text: &str) -> Result<Vec<Run>, FileError> {
    let runs = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else if header(text).hash.is_some() {
        serde_json::from_str(text).map(|run| vec![run])
    } else {
        serde_json::from_str(text).map(|file: BaselineFile<Run>| file.runs)
    };
    runs.map_err(|error| {
        FileError::new(path, format!("This cannot be read as a baseline: {error}"))
            .on_line(error.line().max(1))
    })
}

/// Saves `runs` into the baseline at `path`. They replace the stored runs of the same names, and the
/// other stored runs are kept. The file is read only once its folder is locked, so that the shards of
/// one job can share it.
///
/// `renamed` gives the name that a stored run goes by now; see [`Baseline::rename_by_path`]. The stored
/// runs that are named in `dropped` are removed.
pub fn save_baseline(
    transaction: &mut Transaction,
    path: &Path,
    runs: Vec<Value>,
    renamed: HashMap<String, String>,
    dropped: Vec<String>,
) {
    if is_stream(path) {
        return transaction.write(path, encode(runs));
    }
    transaction.update(path, move |path| {
        let mut all = stored_runs(path)?;
        for stored in all.iter_mut().filter(|stored| stored[NAMED_BY_PATH] != true) {
            if let Some(new_name) = stored[NAME].as_str().and_then(|name| renamed.get(name)) {
                stored[NAME] = new_name.as_str().into();
                stored[NAMED_BY_PATH] = true.into();
            }
        }
        all.retain(|stored| !dropped.iter().any(|name| stored[NAME] == **name));

        for run in runs {
            match all.iter_mut().find(|stored| stored[NAME] == run[NAME]) {
                Some(stored) => *stored = run,
                None => all.push(run),
            }
        }
        let bytes = encode(all);
        refuse_oversized(path, &bytes)?;
        Ok(bytes)
    });
}

/// The runs that the file holds, or none if it is no baseline. A baseline that cannot be read is an
/// error, because saving over it would lose its runs.
fn stored_runs(path: &Path) -> Result<Vec<Value>, FileError> {
    let text = read_text(path).unwrap_or_default();
    match parse(path, &text) {
        Ok(_) => parse_runs(path, &text),
        Err(error) if is_baseline(&text) => Err(error),
        Err(_) => Ok(Vec::new()),
    }
}

fn encode(runs: Vec<Value>) -> Vec<u8> {
    let file = BaselineFile { kind: Baseline::KIND, runs, version: BASELINE_VERSION };
    let text = serde_json::to_string_pretty(&file).expect("JSON values can always be written");
    (text + "\n").into_bytes()
}
