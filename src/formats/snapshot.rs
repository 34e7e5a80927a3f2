//! Reads the 27 sections of a vehicle from JSON, as a game dumps them or as Blastlab exports them.

use std::{fmt, path::Path};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::FileError;
use crate::sections::{Cell, Channel, Snapshot};

pub(super) fn parse(path: &Path, text: &str) -> Result<Snapshot, FileError> {
    let mut reader = Reader::default();
    let mut json = serde_json::Deserializer::from_str(text);
    if let Err(error) = (&mut reader).deserialize(&mut json).and_then(|()| json.end()) {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = match (reader.cell, reader.channel) {
            (Some(cell), Some(channel)) => {
                format!("Cell {cell}: {} is not a usable number", channel.key())
            }
            (Some(cell), None) => format!("Cell {cell}: {cause}"),
            (None, _) => format!("This is not a JSON snapshot of 27 sections: {cause}"),
        };
        return Err(FileError::new(path, cause).on_line(error.line().max(1)));
    }

    let found = reader.seen.iter().filter(|&&seen| seen).count();
    match reader.seen.iter().position(|&seen| !seen) {
        None => Ok(reader.snapshot),
        Some(missing) => {
            let cause = format!(
                "Cell {missing} is missing: a snapshot has 27 cells, 0 to 26, and this has {found}"
            );
            Err(FileError::new(path, cause).on_line(text.lines().count()))
        }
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
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
