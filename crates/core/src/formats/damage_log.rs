//! Reads a game's logs of a vehicle's damage: a snapshot, a series of them, or a folder of either.

use std::path::Path;

use blastlab_geometry::Progress;
use rayon::{
    iter::Either::{Left, Right},
    prelude::*,
};

use super::{series::Series, snapshot, table};
use crate::{
    diagnostic::FileError,
    disk::{self, Listing, Text, has_extension, text},
    project::is_table,
    study::{DamageLog, LogFolder, LogSummary, Sample, Scoring},
};

pub const LOG_EXTENSIONS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];

/// A warning names no more vehicles than this.
const MOST_VEHICLES_NAMED: usize = 8;

/// A log that could be read.
pub struct OpenedLog {
    pub log: DamageLog,
    /// What was left out of it, and why its figures may be off. Each is worth a warning.
    pub remarks: Vec<FileError>,
}

fn has_log_extension(path: &Path) -> bool {
    LOG_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

struct LogText {
    text: String,
    /// True if zeros followed the text. A file system leaves them where a crash lost the last writes.
    has_lost_its_end: bool,
}

/// Unlike a document, a log may be cut off inside a character: that spoils only its last snapshot.
fn read_log_text(path: &Path) -> Result<LogText, FileError> {
    let bytes = disk::read_bytes(path, disk::LARGEST_FILE)?;
    let decoded = Text::of(&bytes).with_line_feeds();
    let written = decoded.text.trim_end_matches('\0');
    if written.contains('\0') {
        // The reader of documents refuses it, and names the kind of binary file that it is.
        Text::read(path)?;
    }
    Ok(LogText { text: written.to_owned(), has_lost_its_end: written.len() < decoded.text.len() })
}

fn is_written_as_table(path: &Path, text: &str) -> bool {
    is_table(path) && !text.trim_start().starts_with(['[', '{'])
}

/// The text of a series of snapshots, whole or not. `None` for any other kind of file.
fn text_of_series(path: &Path) -> Option<LogText> {
    if !has_log_extension(path) && !is_table(path) {
        return None;
    }
    let file = read_log_text(path).ok()?;
    let is_series = if is_written_as_table(path, &file.text) {
        table::has_samples(&file.text)
    } else {
        snapshot::is_series(&file.text)
    };
    is_series.then_some(file)
}

/// As against a lone snapshot, a library's table, or any other kind of file.
pub fn is_series(path: &Path) -> bool {
    text_of_series(path).is_some()
}

/// Reads the file if it is a series of snapshots. `None` means that it is a lone snapshot, a
/// library's table or some other file, which is for [`super::open`] to read.
pub fn open_series(path: &Path) -> Option<Result<OpenedLog, FileError>> {
    text_of_series(path).map(|file| parse_log(path, &file, None))
}

/// Reads a snapshot or a series. Of several vehicles in one series, it takes the most damaged.
pub fn load_log(path: &Path) -> Result<OpenedLog, FileError> {
    parse_log(path, &read_log_text(path)?, None)
}

/// Reads the snapshots that a series has of the vehicle with this name.
pub fn load_log_of(path: &Path, vehicle: &str) -> Result<OpenedLog, FileError> {
    parse_log(path, &read_log_text(path)?, Some(vehicle))
}

fn parse_log(path: &Path, file: &LogText, wanted: Option<&str>) -> Result<OpenedLog, FileError> {
    let text = &file.text;
    text::refuse_conflict(path, text)?;
    let Series { mut vehicles, cut_at_line, mut remarks } = if is_written_as_table(path, text) {
        table::read_samples(path, text)?
    } else if snapshot::is_series(text) {
        snapshot::parse_series(path, text)?
    } else if wanted.is_some() {
        return Err(FileError::new(path, "This is one snapshot, so it has no vehicles to choose"));
    } else {
        let log = DamageLog::of_snapshot(snapshot::parse(path, text)?);
        return Ok(OpenedLog { log, remarks: Vec::new() });
    };

    let cut_at_line =
        cut_at_line.or_else(|| file.has_lost_its_end.then(|| text.split('\n').count()));

    if let Some(wanted) = wanted {
        let names = listed(vehicles.keys().map(|name| format!("{name:?}")));
        let is_unnamed = vehicles.keys().all(String::is_empty);
        vehicles.retain(|name, _| name == wanted);
        if vehicles.is_empty() {
            let others = if is_unnamed { "it names none" } else { &format!("it has {names}") };
            let cause = format!("The log has no vehicle {wanted:?}; {others}");
            return Err(FileError::new(path, cause));
        }
    }
    let mut logs = Vec::new();
    for (name, samples) in vehicles {
        logs.push((name, log_of(path, samples)?));
    }
    logs.sort_by(|(_, a), (_, b)| b.overall_damage().total_cmp(&a.overall_damage()));
    if logs.len() > 1 {
        remarks.push(FileError::new(path, several_vehicles_warning(&logs)));
    }
    let Some((_, log)) = logs.into_iter().next() else {
        let cause = match cut_at_line {
            Some(_) => "The log is cut off in its first snapshot",
            None => NO_SNAPSHOTS,
        };
        return Err(FileError::new(path, cause).on_line(cut_at_line));
    };

    if let Some(line) = cut_at_line {
        let end = log.span()[1];
        let warning = format!("The log is cut off here; it is read up to the cut, at {end} s");
        remarks.push(FileError::new(path, warning).on_line(line));
    }
    remarks.extend(log.caveats.iter().map(|caveat| FileError::new(path, caveat)));
    Ok(OpenedLog { log, remarks })
}

const NO_SNAPSHOTS: &str = "The log has no snapshots";

/// Refuses samples that cannot be the running totals of one drive.
fn log_of(path: &Path, samples: Vec<Sample>) -> Result<DamageLog, FileError> {
    if let Some(index) = samples.windows(2).position(|pair| pair[1].time < pair[0].time) {
        let (number, from, to) = (index + 2, samples[index].time, samples[index + 1].time);
        let cause = format!(
            "The time goes back from {from} to {to} s at snapshot {number}; keep each drive in a file of its own"
        );
        return Err(FileError::new(path, cause));
    }
    let count = samples.len();
    match DamageLog::of_series(samples) {
        None => Err(FileError::new(path, NO_SNAPSHOTS)),
        Some(DamageLog { repairs, .. }) if repairs > 3.max(count / 10) => Err(FileError::new(
            path,
            format!(
                "The damage falls back {repairs} times in {count} snapshots; log running totals, and one vehicle to a file"
            ),
        )),
        Some(log) => Ok(log),
    }
}

/// `logs` has each vehicle's name and log, the most damaged first.
fn several_vehicles_warning(logs: &[(String, DamageLog)]) -> String {
    let damages = logs.iter().map(|(name, log)| format!("{name:?} {:.0}", log.overall_damage()));
    format!(
        "The log has {} vehicles (overall damage: {}). Only the most damaged is assessed; `assess --vehicle NAME` chooses another",
        logs.len(),
        listed(damages)
    )
}

fn listed(mut vehicles: impl Iterator<Item = String>) -> String {
    let mut named = Vec::from_iter(vehicles.by_ref().take(MOST_VEHICLES_NAMED));
    named.extend(vehicles.next().map(|_| "…".to_owned()));
    named.join(", ")
}

/// Every log in or under `folder`, and why the others could not be read.
pub fn load_logs(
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
    let summary = |path: &Path| -> Result<LogSummary, FileError> {
        steps.take_one();
        let name = path.strip_prefix(folder).unwrap_or(path).to_owned();
        let OpenedLog { log, remarks } = load_log(path)?;
        let warnings = remarks.iter().map(ToString::to_string).collect();
        Ok(LogSummary::of(name, &log, warnings, scoring))
    };
    let files = listing.files.par_iter().filter(|_| !progress.is_cancelled());
    let (logs, errors): (Vec<_>, Vec<_>) =
        files.partition_map(|it| summary(it).map_or_else(Right, Left));
    (LogFolder::new(logs), [listing.unreadable, errors].concat())
}
