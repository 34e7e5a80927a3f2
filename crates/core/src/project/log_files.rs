//! Loads damage logs from a file, or from all the files in a folder.

use std::path::Path;

use blastlab_geometry::Progress;
use rayon::{iter::Either, prelude::*};

use crate::{
    diagnostic::FileError,
    disk::{self, DecodedText, Listing, MATERIAL_EXTENSION, ProjectFolder, has_extension},
    formats::damage_log::{LogText, OpenedLog},
    project::opened::is_table,
    study::{LogFolder, LogSummary, Scoring},
};

pub const LOG_EXTENSIONS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];

fn has_log_extension(path: &Path) -> bool {
    LOG_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Unlike a document, a log may be cut off inside a character: that spoils only its last snapshot.
fn read_log_text(path: &Path) -> Result<LogText, FileError> {
    let bytes = disk::read_bytes(path, disk::LARGEST_FILE)?;
    let decoded = DecodedText::of(&bytes).with_line_feeds();
    let written = decoded.text.trim_end_matches('\0');
    if written.contains('\0') {
        // The reader of documents refuses such a file, and names the kind of binary file that it is.
        DecodedText::read(path)?;
    }
    Ok(LogText {
        text: written.to_owned(),
        is_table: is_table(path) && !written.trim_start().starts_with(['[', '{']),
        has_lost_its_end: written.len() < decoded.text.len(),
    })
}

/// The text of a series of snapshots, whole or not. `None` for any other kind of file.
fn text_of_series(path: &Path) -> Option<LogText> {
    if !has_log_extension(path) && !is_table(path) {
        return None;
    }
    read_log_text(path).ok().filter(LogText::is_series)
}

/// True for a series of snapshots. False for a lone snapshot, a library's table or any other file.
pub fn is_series(path: &Path) -> bool {
    text_of_series(path).is_some()
}

/// True for a folder that has logs, and neither a project nor a library.
pub fn is_log_folder(path: &Path) -> bool {
    /// Only the first files are tried, so that a folder of other data is not read through.
    const MOST_TRIED: usize = 8;

    if !path.is_dir() || ProjectFolder::at(path).configuration_path().exists() {
        return false;
    }
    let is_document =
        |file: &Path| has_extension(file, "ron") || has_extension(file, MATERIAL_EXTENSION);
    let logs = Listing::picked_by(path, has_log_extension).files;
    logs.iter().take(MOST_TRIED).any(|file| load_log(file).is_ok())
        && Listing::picked_by(path, is_document).files.is_empty()
}

/// Reads the file if [`is_series`] holds for it.
pub fn open_series(path: &Path) -> Option<Result<OpenedLog, FileError>> {
    text_of_series(path).map(|text| text.parse(path, None))
}

/// Reads a snapshot or a series. Of several vehicles in one series, it takes the most damaged.
pub fn load_log(path: &Path) -> Result<OpenedLog, FileError> {
    read_log_text(path)?.parse(path, None)
}

/// Reads the snapshots that a series has of the vehicle with this name.
pub fn load_log_of(path: &Path, vehicle: &str) -> Result<OpenedLog, FileError> {
    read_log_text(path)?.parse(path, Some(vehicle))
}

/// Summarises every log in or under `folder`. Also returns why the others could not be read.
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
    let files = listing.files.par_iter().filter(|_| !progress.is_cancelled());
    let (summaries, errors): (Vec<_>, Vec<_>) = files.partition_map(|path| {
        steps.take_one();
        match load_log(path) {
            Ok(OpenedLog { log, warnings: remarks }) => {
                let name = path.strip_prefix(folder).unwrap_or(path).to_owned();
                let warnings = remarks.iter().map(ToString::to_string).collect();
                Either::Left(LogSummary::of(name, &log, warnings, scoring))
            }
            Err(error) => Either::Right(error),
        }
    });
    (LogFolder::new(summaries), [listing.unreadable, errors].concat())
}
