//! Parses a game's log of a vehicle's damage: one snapshot, or a series as JSON or as a table.

use std::{collections::BTreeMap, path::Path};

use super::{series::Series, snapshot, table};
use crate::{
    diagnostic::FileError,
    disk::refuse_conflict,
    study::{DamageLog, LogSample},
};

/// A warning names no more vehicles than this.
const MOST_VEHICLES_NAMED: usize = 8;
const NO_SNAPSHOTS: &str = "The log has no snapshots";

/// A log that could be read.
pub struct OpenedLog {
    pub log: DamageLog,
    /// What was left out of the log, and why its figures may be off. Each is worth a warning.
    pub warnings: Vec<FileError>,
}

/// The text of a log's file.
pub(crate) struct LogText {
    pub text: String,
    /// False for JSON.
    pub is_table: bool,
    /// True if zeros followed the text. A file system leaves them where a crash lost the last writes.
    pub has_lost_its_end: bool,
}

impl LogText {
    /// True for a series of snapshots, whole or not.
    pub fn is_series(&self) -> bool {
        if self.is_table { table::has_samples(&self.text) } else { snapshot::is_series(&self.text) }
    }

    /// Reads the snapshots of the vehicle that is `wanted`, or else of the most damaged one.
    pub fn parse(&self, path: &Path, wanted: Option<&str>) -> Result<OpenedLog, FileError> {
        let text = &self.text;
        refuse_conflict(path, text)?;
        let mut series = if self.is_table {
            table::read_samples(path, text)?
        } else if snapshot::is_series(text) {
            snapshot::parse_series(path, text)?
        } else if wanted.is_some() {
            return Err(FileError::new(
                path,
                "This is one snapshot, so it has no vehicles to choose",
            ));
        } else {
            let log = DamageLog::of_snapshot(snapshot::parse(path, text)?);
            return Ok(OpenedLog { log, warnings: Vec::new() });
        };

        if self.has_lost_its_end && series.cut_at_line.is_none() {
            series.cut_at_line = Some(text.split('\n').count());
        }
        if let Some(wanted) = wanted {
            keep_only(wanted, &mut series.vehicles, path)?;
        }
        most_damaged_in(series, path)
    }
}

fn keep_only(
    wanted: &str,
    vehicles: &mut BTreeMap<String, Vec<LogSample>>,
    path: &Path,
) -> Result<(), FileError> {
    if vehicles.contains_key(wanted) {
        vehicles.retain(|name, _| name == wanted);
        return Ok(());
    }
    let others = if vehicles.keys().all(String::is_empty) {
        "it names none".to_owned()
    } else {
        format!("it has {}", short_list(vehicles.keys().map(|name| format!("{name:?}"))))
    };
    Err(FileError::new(path, format!("The log has no vehicle {wanted:?}; {others}")))
}

fn most_damaged_in(series: Series, path: &Path) -> Result<OpenedLog, FileError> {
    let Series { vehicles, cut_at_line, mut warnings } = series;
    let mut logs = Vec::new();
    for (name, samples) in vehicles {
        logs.push((name, log_of(path, samples)?));
    }
    logs.sort_by(|(_, one), (_, other)| other.overall_damage().total_cmp(&one.overall_damage()));
    if logs.len() > 1 {
        warnings.push(FileError::new(path, several_vehicles_warning(&logs)));
    }
    let Some((_, log)) = logs.into_iter().next() else {
        let cause = match cut_at_line {
            Some(_) => "The log is cut off in its first snapshot",
            None => NO_SNAPSHOTS,
        };
        return Err(FileError::new(path, cause).on_line(cut_at_line));
    };

    if let Some(line) = cut_at_line {
        let [_, end] = log.span();
        let warning = format!("The log is cut off here; it is read up to the cut, at {end} s");
        warnings.push(FileError::new(path, warning).on_line(line));
    }
    warnings.extend(log.caveats.iter().map(|caveat| FileError::new(path, caveat)));
    Ok(OpenedLog { log, warnings })
}

/// Refuses samples that cannot be the running totals of one drive.
fn log_of(path: &Path, samples: Vec<LogSample>) -> Result<DamageLog, FileError> {
    for (number, [earlier, later]) in (2..).zip(samples.array_windows()) {
        if later.time < earlier.time {
            let cause = format!(
                "The time goes back from {} to {} s at snapshot {number}; keep each drive in a \
                 file of its own",
                earlier.time, later.time
            );
            return Err(FileError::new(path, cause));
        }
    }
    let count = samples.len();
    let log = DamageLog::of_series(samples).ok_or_else(|| FileError::new(path, NO_SNAPSHOTS))?;
    // A few repairs are plausible. Many mean that the log has amounts per frame, or mixes vehicles.
    if log.repairs > 3.max(count / 10) {
        let cause = format!(
            "The damage falls back {} times in {count} snapshots; log running totals, and one \
             vehicle to a file",
            log.repairs
        );
        return Err(FileError::new(path, cause));
    }
    Ok(log)
}

/// `logs` has each vehicle's name and log, the most damaged first.
fn several_vehicles_warning(logs: &[(String, DamageLog)]) -> String {
    let damages = logs.iter().map(|(name, log)| format!("{name:?} {:.0}", log.overall_damage()));
    format!(
        "The log has {} vehicles (overall damage: {}). Only the most damaged is assessed; \
         `assess --vehicle NAME` chooses another",
        logs.len(),
        short_list(damages)
    )
}

fn short_list(mut vehicles: impl Iterator<Item = String>) -> String {
    let mut named = Vec::from_iter(vehicles.by_ref().take(MOST_VEHICLES_NAMED));
    if vehicles.next().is_some() {
        named.push("…".to_owned());
    }
    named.join(", ")
}
