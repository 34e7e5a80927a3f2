//! Reads the 27 sections of a vehicle from JSON, as a game dumps them or as Blastlab exports them.

use std::{fmt, path::Path};

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::Value;

use super::series::{Field, NEGATIVE_DAMAGE, Series, unknown_unit_warning};
use crate::{
    diagnostic::FileError,
    sections::{Cell, Channel, Snapshot},
    study::Sample,
};

/// A message of serde_json, and the line that it ends with.
fn without_place(message: &str) -> (&str, &str) {
    message.split_at(message.rfind(" at line ").unwrap_or(message.len()))
}

pub(crate) fn parse(path: &Path, text: &str) -> Result<Snapshot, FileError> {
    if is_series(text) {
        return Err(FileError::new(
            path,
            "This is a series of snapshots, but one is needed here; `blastlab assess` reads a series",
        ));
    }
    let mut reader = Reader::default();
    let mut json = serde_json::Deserializer::from_str(text);
    if let Err(error) = (&mut reader).deserialize(&mut json).and_then(|()| json.end()) {
        let cause = reader.fault(without_place(&error.to_string()).0);
        return Err(FileError::new(path, cause).on_line(error.line().max(1)));
    }
    reader.finished().map_err(|cause| FileError::new(path, cause).on_line(text.lines().count()))
}

/// Whether it is a list whose items are not cells but hold them. It need not be whole.
fn is_list_of_snapshots(text: &str) -> bool {
    let first_value = Channel::ALL.iter().filter_map(|it| text.find(it.key())).min();
    let before = &text[..first_value.unwrap_or(0)];
    let depth =
        before.matches(['[', '{']).count().saturating_sub(before.matches([']', '}']).count());
    text.trim_start().starts_with('[') && depth > 2
}

/// A list of snapshots, or one after the other as in JSON lines.
pub(crate) fn is_series(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    is_list_of_snapshots(text)
        || values.next().is_some_and(|it| it.is_ok())
            && text[values.byte_offset()..].trim_start().starts_with(['{', '['])
}

/// Reads up to the cut, if the text breaks off inside a snapshot or before its list is closed.
pub(crate) fn parse_series(path: &Path, text: &str) -> Result<Series, FileError> {
    // A line break after a cut inside a string would be a syntax error, and not the text's end.
    let text = text.trim_end();
    let mut collector = Collector::default();
    let mut lines = serde_json::Deserializer::from_str(text).into_iter::<Entry>();
    let outcome = if is_list_of_snapshots(text) {
        let mut json = serde_json::Deserializer::from_str(text);
        json.deserialize_seq(&mut collector).and_then(|()| json.end())
    } else {
        lines.try_for_each(|entry| entry.map(|entry| collector.add(entry)))
    };

    let Collector { mut series, speed_warning } = collector;
    series.remarks.extend(speed_warning.map(|warning| FileError::new(path, warning)));
    match outcome {
        Ok(()) => {}
        Err(error) if error.is_eof() => series.cut_at_line = Some(text.lines().count()),
        Err(error) => {
            let line_of_snapshot = text[..lines.byte_offset()].matches('\n').count() + 1;
            return Err(FileError::new(path, without_place(&error.to_string()).0)
                .on_line(error.line().max(line_of_snapshot)));
        }
    }
    Ok(series)
}

/// Keeps each snapshot as soon as it is read, so that those before a cut are not lost.
#[derive(Default)]
struct Collector {
    series: Series,
    /// About the first speed that could not be used.
    speed_warning: Option<String>,
}

impl Collector {
    fn add(&mut self, entry: Entry) {
        self.series.push(entry.vehicle, entry.sample);
        if self.speed_warning.is_none() {
            self.speed_warning = entry.speed_warning;
        }
    }
}

impl<'de> Visitor<'de> for &mut Collector {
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
struct Entry {
    sample: Sample,
    vehicle: String,
    speed_warning: Option<String>,
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = Reader::default();
        if let Err(error) = (&mut reader).deserialize(deserializer) {
            let message = error.to_string();
            let (cause, place) = without_place(&message);
            if cause.starts_with("EOF") {
                // Unchanged, it still tells `parse_series` that the text was cut off.
                return Err(error);
            }
            return Err(de::Error::custom(reader.fault(cause) + place));
        }
        let sections = reader.finished().map_err(de::Error::custom)?;
        let time = reader.time.ok_or_else(|| {
            de::Error::custom(
                "A snapshot in a series needs a \"time\", which is a number of seconds",
            )
        })?;
        Ok(Self {
            sample: Sample { time, speed: reader.speed, sections },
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
struct Reader {
    snapshot: Snapshot,
    seen: [bool; Cell::COUNT],
    /// What is being read.
    cell: Option<usize>,
    channel: Option<Channel>,
    time: Option<f64>,
    speed: Option<f64>,
    speed_warning: Option<String>,
    vehicle: String,
}

impl Reader {
    fn read_field(&mut self, field: Field, key: &str, value: Value) {
        match (field, number_in(&value)) {
            _ if value.is_null() => {}
            (Field::Time(per_second), time) => {
                self.time = self.time.or(time.map(|time| time / per_second));
            }
            (Field::Speed(unit), Some(speed)) => self.speed = self.speed.or(Some(speed * unit)),
            (Field::Speed(_), None) => {
                self.speed_warning = Some(format!("A {key:?} that is not a number is left out"));
            }
            (Field::SpeedInUnknownUnit, _) => self.speed_warning = Some(unknown_unit_warning(key)),
            (Field::Vehicle, _) => match value {
                Value::String(name) => self.vehicle = name,
                Value::Number(id) => self.vehicle = id.to_string(),
                _ => {}
            },
        }
    }

    /// Says where it had come to when it met `cause`.
    fn fault(&self, cause: &str) -> String {
        match (self.cell, self.channel) {
            (Some(cell), Some(channel)) => {
                format!("Cell {cell}: {} is not a usable number", channel.key())
            }
            (Some(cell), None) => format!("Cell {cell}: {cause}"),
            (None, _) => format!("This is not a JSON snapshot of 27 sections: {cause}"),
        }
    }

    fn finished(&self) -> Result<Snapshot, String> {
        let found = self.seen.iter().filter(|&&seen| seen).count();
        match self.seen.iter().position(|&seen| !seen) {
            None => Ok(self.snapshot),
            Some(missing) => Err(format!(
                "Cell {missing} is missing: a snapshot has 27 cells, 0 to 26, and this has {found}"
            )),
        }
    }
}

/// Reads the cell with this index.
struct CellReader<'a>(&'a mut Reader, usize);

impl<'de> DeserializeSeed<'de> for CellReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.cell = Some(self.1);
        deserializer.deserialize_map(CellReader(self.0, self.1))?;
        self.0.cell = None;
        Ok(())
    }
}

impl<'de> Visitor<'de> for CellReader<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an object with {}", Channel::ALL.map(Channel::key).join(" and "))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let Self(reader, index) = self;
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
            if missing.extract_if(.., |it| *it == channel).count() == 0 {
                return Err(de::Error::custom(format_args!("{key} is given twice")));
            }
            reader.snapshot.add(channel, cell, value);
        }
        missing
            .first()
            .map_or(Ok(()), |it| Err(de::Error::custom(format_args!("{} is missing", it.key()))))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of cells, or an object with the keys \"0\" to \"26\"")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        let mut index = 0;
        while cells.next_element_seed(CellReader(self, index))?.is_some() {
            index += 1;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if let Ok(index) = key.parse() {
                entries.next_value_seed(CellReader(self, index))?;
            } else if key == "sections" || key == "assessment" {
                entries.next_value_seed(&mut *self)?;
            } else if let Some(field) = Field::titled(&key) {
                self.read_field(field, &key, entries.next_value()?);
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
