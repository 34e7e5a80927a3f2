//! Reads a game's logs of a vehicle's damage: a snapshot, a series of them, or a folder of either.

use std::path::Path;

use rayon::{
    iter::Either::{Left, Right},
    prelude::*,
};

use super::{FileError, Listing, opened::is_table, paths::has_extension, snapshot, table, text};
use crate::{
    progress::Progress,
    study::{DamageLog, LogFolder, LogSummary, Sample, Scoring},
};

pub(crate) const LOG_EXTENSIONS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];

/// As against a lone snapshot, or any other kind of file. It need not be whole.
#[cfg(feature = "gui")]
pub(crate) fn is_series(path: &Path) -> bool {
    let is_it = if is_table(path) { table::has_samples } else { snapshot::is_series };
    has_log_extension(path) && text::read_text(path).is_ok_and(|it| is_it(&it))
}

fn has_log_extension(path: &Path) -> bool {
    LOG_EXTENSIONS.iter().any(|it| has_extension(path, it))
}

pub(crate) fn load_log(path: &Path) -> Result<DamageLog, FileError> {
    let text = text::read_text(path)?;
    text::refuse_conflict(path, &text)?;
    let samples: Vec<Sample> = if is_table(path) && !text.trim_start().starts_with(['[', '{']) {
        table::read_samples(path, &text)?
    } else if snapshot::is_series(&text) {
        snapshot::parse_series(path, &text)?
    } else {
        return snapshot::parse(path, &text).map(DamageLog::of_snapshot);
    };
    if let Some(index) = samples.windows(2).position(|pair| pair[1].time < pair[0].time) {
        let (number, [from, to]) = (index + 2, [index, index + 1].map(|it| samples[it].time));
        let cause = format!(
            "The time goes back from {from} to {to} s at snapshot {number}; keep each drive in a file of its own"
        );
        return Err(FileError::new(path, cause));
    }
    let count = samples.len();
    match DamageLog::of_series(samples) {
        None => Err(FileError::new(path, "The log has no snapshots")),
        Some(DamageLog { repairs, .. }) if repairs > 3.max(count / 10) => Err(FileError::new(
            path,
            format!(
                "The damage falls back {repairs} times in {count} snapshots; log running totals, and one vehicle to a file"
            ),
        )),
        Some(log) => Ok(log),
    }
}

/// Every log in or under `folder`, and why the others could not be read.
pub(crate) fn load_logs(
    folder: &Path,
    scoring: &Scoring,
    progress: &Progress,
) -> (LogFolder, Vec<FileError>) {
    let listing = Listing::picked_by(folder, has_log_extension);
    if listing.is_empty() {
        let cause =
            format!("This folder has no logs: no file ends in {}", LOG_EXTENSIONS.join(", "));
        return (LogFolder::new(Vec::new()), vec![FileError::new(folder, cause)]);
    }
    let steps = progress.steps(listing.files.len(), 1.0);
    let summary = |path: &Path| {
        steps.take_one();
        let name = path.strip_prefix(folder).unwrap_or(path).to_owned();
        load_log(path).map(|log| LogSummary::of(name, &log, scoring))
    };
    let files = listing.files.par_iter().filter(|_| !progress.is_cancelled());
    let (logs, errors): (Vec<_>, Vec<_>) =
        files.partition_map(|it| summary(it).map_or_else(Right, Left));
    (LogFolder::new(logs), [listing.unreadable, errors].concat())
}
