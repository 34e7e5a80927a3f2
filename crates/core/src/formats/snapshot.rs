//! Reads the 27 sections of a vehicle from JSON, as a game dumps them or as Blastlab exports them.

use std::{fmt, path::Path};

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::Value;

use super::series::{NEGATIVE_DAMAGE, Series, SeriesField, unknown_unit_warning};
use crate::{
    diagnostic::FileError,
    sections::{Cell, Channel, Snapshot},
    study::LogSample,
};

/// Splits a message of serde_json into its cause, and the " at line …" that it ends with.
fn split_off_place(message: &str) -> (&str, &str) {
    message.split_at(message.rfind(" at line ").unwrap_or(message.len()))
}

fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let (cause, _) = split_off_place(&message);
    cause.to_owned()
}

#[derive(Debug, thiserror::Error)]
#[error("Cell {index} is missing: a snapshot has 27 cells, 0 to 26, and this has {found}")]
struct MissingCell {
    index: usize,
    found: usize,
}

/// Reads one snapshot, and refuses a series.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Snapshot, FileError> {
    if is_series(text) {
        let cause = "This is a series of snapshots, but one is needed here; `blastlab assess` reads \
                     a series";
        return Err(FileError::new(path, cause));
    }
    let mut reader = SnapshotReader::default();
    let mut json = serde_json::Deserializer::from_str(text);
    if let Err(error) = (&mut reader).deserialize(&mut json).and_then(|()| json.end()) {
        let cause = reader.located(&cause_of(&error));
        return Err(FileError::new(path, cause).on_line(error.line().max(1)));
    }
    let last_line = text.lines().count();
    reader.finish().map_err(|missing| FileError::new(path, missing.to_string()).on_line(last_line))
}

/// True for a list whose items are snapshots and not cells, even if it is cut off. The two differ in
/// how deeply the first damage value is nested.
fn is_list_of_snapshots(text: &str) -> bool {
    let first_value = Channel::ALL.iter().filter_map(|channel| text.find(channel.key())).min();
    let before = &text[..first_value.unwrap_or(0)];
    let depth =
        before.matches(['[', '{']).count().saturating_sub(before.matches([']', '}']).count());
    text.trim_start().starts_with('[') && depth > 2
}

/// True for a list of snapshots, or for one snapshot after another as in JSON Lines.
pub(crate) fn is_series(text: &str) -> bool {
    if is_list_of_snapshots(text) {
        return true;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    matches!(values.next(), Some(Ok(_)))
        && text[values.byte_offset()..].trim_start().starts_with(['{', '['])
}

/// Reads up to the cut, if the text breaks off inside a snapshot or before its list is closed.
pub(crate) fn parse_series(path: &Path, text: &str) -> Result<Series, FileError> {
    // A line break after a cut inside a string would be a syntax error, and not the text's end.
    let text = text.trim_end();
    let mut collector = SeriesCollector::default();
    let mut lines = serde_json::Deserializer::from_str(text).into_iter::<SeriesEntry>();
    let outcome = if is_list_of_snapshots(text) {
        let mut json = serde_json::Deserializer::from_str(text);
        json.deserialize_seq(&mut collector).and_then(|()| json.end())
    } else {
        lines.try_for_each(|entry| entry.map(|entry| collector.add(entry)))
    };

    let SeriesCollector { mut series, speed_warning } = collector;
    series.warnings.extend(speed_warning.map(|warning| FileError::new(path, warning)));
    match outcome {
        Ok(()) => {}
        Err(error) if error.is_eof() => series.cut_at_line = Some(text.lines().count()),
        Err(error) => {
            let line_of_snapshot = text[..lines.byte_offset()].matches('\n').count() + 1;
            return Err(
                FileError::new(path, cause_of(&error)).on_line(error.line().max(line_of_snapshot))
            );
        }
    }
    Ok(series)
}

/// Keeps each snapshot as soon as it is read, so that those before a cut are not lost.
#[derive(Default)]
struct SeriesCollector {
    series: Series,
    /// The warning about the first speed that could not be used.
    speed_warning: Option<String>,
}

impl SeriesCollector {
    fn add(&mut self, entry: SeriesEntry) {
        self.series.push(entry.vehicle, entry.sample);
        if self.speed_warning.is_none() {
            self.speed_warning = entry.speed_warning;
        }
    }
}

impl<'de> Visitor<'de> for &mut SeriesCollector {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of snapshots")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(entry) = entries.next_element()? {
            self.add(entry);
        }
        Ok(())
    }
}

/// One snapshot of a series.
struct SeriesEntry {
    sample: LogSample,
    vehicle: String,
    speed_warning: Option<String>,
}

impl<'de> Deserialize<'de> for SeriesEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = SnapshotReader::default();
        if let Err(error) = (&mut reader).deserialize(deserializer) {
            let message = error.to_string();
            let (cause, place) = split_off_place(&message);
            if cause.starts_with("EOF") {
                // Passed on unchanged, the error still tells `parse_series` that the text was cut off.
                return Err(error);
            }
            return Err(de::Error::custom(reader.located(cause) + place));
        }
        let sections = reader.finish().map_err(de::Error::custom)?;
        let time = reader.time.ok_or_else(|| {
            de::Error::custom(
                "A snapshot in a series needs a \"time\", which is a number of seconds",
            )
        })?;
        Ok(Self {
            sample: LogSample { time, speed: reader.speed, sections },
            vehicle: reader.vehicle,
            speed_warning: reader.speed_warning,
        })
    }
}

/// A number, which some loggers write in quotes.
fn number_in(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number.abs() <= Snapshot::LARGEST).then_some(number)
}

/// Reads cell by cell, so that even a syntax error, such as Lua's bare `nan`, can name its cell.
#[derive(Default)]
struct SnapshotReader {
    snapshot: Snapshot,
    seen: [bool; Cell::COUNT],
    /// The cell that is being read.
    cell: Option<usize>,
    /// The channel whose number is being read.
    channel: Option<Channel>,
    time: Option<f64>,
    speed: Option<f64>,
    speed_warning: Option<String>,
    vehicle: String,
}

impl SnapshotReader {
    fn read_field(&mut self, field: SeriesField, key: &str, value: Value) {
        match (field, number_in(&value)) {
            _ if value.is_null() => {}
            (SeriesField::Time { units_per_second }, time) => {
                self.time = self.time.or(time.map(|time| time / units_per_second));
            }
            (SeriesField::Speed { kmh_per_unit }, Some(speed)) => {
                self.speed = self.speed.or(Some(speed * kmh_per_unit))
            }
            (SeriesField::Speed { .. }, None) => {
                self.speed_warning = Some(format!("A {key:?} that is not a number is left out"));
            }
            (SeriesField::SpeedInUnknownUnit, _) => {
                self.speed_warning = Some(unknown_unit_warning(key))
            }
            (SeriesField::Vehicle, _) => match value {
                Value::String(name) => self.vehicle = name,
                Value::Number(id) => self.vehicle = id.to_string(),
                _ => {}
            },
        }
    }

    /// A message for `cause` that names the cell which was being read.
    fn located(&self, cause: &str) -> String {
        match (self.cell, self.channel) {
            (Some(cell), Some(channel)) => {
                format!("Cell {cell}: {} is not a usable number", channel.key())
            }
            (Some(cell), None) => format!("Cell {cell}: {cause}"),
            (None, _) => format!("This is not a JSON snapshot of 27 sections: {cause}"),
        }
    }

    fn finish(&self) -> Result<Snapshot, MissingCell> {
        let found = self.seen.iter().filter(|&&seen| seen).count();
        match self.seen.iter().position(|&seen| !seen) {
            None => Ok(self.snapshot),
            Some(index) => Err(MissingCell { index, found }),
        }
    }
}

/// Reads one cell into a snapshot.
struct CellReader<'a> {
    reader: &'a mut SnapshotReader,
    index: usize,
}

impl<'de> DeserializeSeed<'de> for CellReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self { reader, index } = self;
        reader.cell = Some(index);
        deserializer.deserialize_map(CellReader { reader, index })?;
        reader.cell = None;
        Ok(())
    }
}

impl<'de> Visitor<'de> for CellReader<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an object with {}", Channel::ALL.map(Channel::key).join(" and "))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let Self { reader, index } = self;
        let cell = Cell::new(index).ok_or_else(|| {
            de::Error::custom("there is no such cell; a snapshot has 27, from 0 to 26")
        })?;
        if std::mem::replace(&mut reader.seen[index], true) {
            return Err(de::Error::custom("it is given twice"));
        }
        let mut missing = Channel::ALL.to_vec();
        while let Some(key) = fields.next_key::<String>()? {
            reader.channel = Channel::ALL.into_iter().find(|channel| channel.key() == key);
            let Some(channel) = reader.channel else {
                fields.next_value::<IgnoredAny>()?;
                continue;
            };
            let value: f64 = fields.next_value()?;
            if value.abs() > Snapshot::LARGEST {
                return Err(de::Error::custom("too large"));
            }
            reader.channel = None;
            if value < 0.0 {
                return Err(de::Error::custom(format_args!("{key} {NEGATIVE_DAMAGE}")));
            }
            if !missing.contains(&channel) {
                return Err(de::Error::custom(format_args!("{key} is given twice")));
            }
            missing.retain(|&other| other != channel);
            reader.snapshot.add(channel, cell, value);
        }
        match missing.first() {
            Some(channel) => Err(de::Error::custom(format_args!("{} is missing", channel.key()))),
            None => Ok(()),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut SnapshotReader {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut SnapshotReader {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of cells, or an object with the keys \"0\" to \"26\"")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        let mut index = 0;
        while cells.next_element_seed(CellReader { reader: self, index })?.is_some() {
            index += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if let Ok(index) = key.parse() {
                entries.next_value_seed(CellReader { reader: self, index })?;
            } else if key == "sections" || key == "assessment" {
                entries.next_value_seed(&mut *self)?;
            } else if let Some(field) = SeriesField::titled(&key) {
                self.read_field(field, &key, entries.next_value()?);
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
