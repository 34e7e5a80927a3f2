//! Reads the 27 sections of a vehicle from JSON, as a game dumps them or as Blastlab exports them.

use std::{fmt, path::Path};

use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::Value;

use super::FileError;
use crate::{
    sections::{Cell, Channel, Snapshot},
    study::Sample,
};

/// A message of serde_json, and the line that it ends with.
fn without_place(message: &str) -> (&str, &str) {
    message.split_at(message.rfind(" at line ").unwrap_or(message.len()))
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Snapshot, FileError> {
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
pub(super) fn is_series(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    is_list_of_snapshots(text)
        || values.next().is_some_and(|it| it.is_ok())
            && text[values.byte_offset()..].trim_start().starts_with(['{', '['])
}

pub(super) fn parse_series(path: &Path, text: &str) -> Result<Vec<Sample>, FileError> {
    let mut lines = serde_json::Deserializer::from_str(text).into_iter();
    let samples: Result<Vec<Timed>, _> = if is_list_of_snapshots(text) {
        serde_json::from_str(text)
    } else {
        lines.by_ref().collect()
    };
    samples.map(|all| all.into_iter().map(|Timed(it)| it).collect()).map_err(|error| {
        let line_of_snapshot = text[..lines.byte_offset()].matches('\n').count() + 1;
        FileError::new(path, without_place(&error.to_string()).0)
            .on_line(error.line().max(line_of_snapshot))
    })
}

/// One snapshot of a series.
struct Timed(Sample);

impl<'de> Deserialize<'de> for Timed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = Reader::default();
        if let Err(error) = (&mut reader).deserialize(deserializer) {
            let message = error.to_string();
            let (cause, place) = without_place(&message);
            let cause = match cause.starts_with("EOF") {
                true => {
                    "The log is cut short in this snapshot; remove it to read the rest".to_owned()
                }
                false => reader.fault(cause),
            };
            return Err(de::Error::custom(cause + place));
        }
        let sections = reader.finished().map_err(de::Error::custom)?;
        let time = reader.time.filter(|it| it.abs() <= Snapshot::LARGEST).ok_or_else(|| {
            de::Error::custom(
                "A snapshot in a series needs a \"time\", which is a number of seconds",
            )
        })?;
        Ok(Self(Sample { time, speed: reader.speed, sections }))
    }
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
}

impl Reader {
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
            } else if key == "time" {
                self.time = entries.next_value::<Value>()?.as_f64();
            } else if key == "speed" {
                self.speed = entries.next_value::<Value>()?.as_f64();
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
