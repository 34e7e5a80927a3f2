//! Reads the 27 sections of a vehicle from JSON, as a game dumps them or as Blastlab exports them.

use std::{fmt, path::Path};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::FileError;
use crate::sections::{Cell, Channel, Snapshot};

pub(super) fn parse(path: &Path, text: &str) -> Result<Snapshot, FileError> {
    let mut reader = Reader::default();
    let mut json = serde_json::Deserializer::from_str(text);
    if let Err(error) = (&mut reader).deserialize(&mut json).and_then(|()| json.end()) {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = match (reader.reading, error.is_data()) {
            (Some(cell), true) => format!("Cell {cell}: {cause}"),
            (Some(cell), false) => {
                format!("Cell {cell} is not JSON, or holds something that is not a number: {cause}")
            }
            (None, _) => format!("This is not a snapshot of 27 sections: {cause}"),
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
    reading: Option<usize>,
}

impl Reader {
    fn take(&mut self, index: usize, values: &Map<String, Value>) -> Result<(), String> {
        let cell =
            Cell::new(index).ok_or("there is no such cell; a snapshot has 27, from 0 to 26")?;
        if std::mem::replace(&mut self.seen[index], true) {
            return Err("it is given twice".to_owned());
        }
        for channel in Channel::ALL {
            let key = channel.key();
            let value = values.get(key).ok_or_else(|| format!("{key} is missing"))?;
            let number =
                value.as_f64().ok_or_else(|| format!("{key} is {value}, which is not a number"))?;
            if number.abs() > Snapshot::LARGEST {
                return Err(format!(
                    "{key} is {number:e}, which is past the limit of {:e}",
                    Snapshot::LARGEST
                ));
            }
            self.snapshot.add(channel, cell, number);
        }
        self.reading = None;
        Ok(())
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
        for index in 0.. {
            self.reading = Some(index);
            let Some(values) = cells.next_element()? else { break };
            self.take(index, &values).map_err(de::Error::custom)?;
        }
        self.reading = None;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            if let Ok(index) = key.parse() {
                self.reading = Some(index);
                self.take(index, &entries.next_value()?).map_err(de::Error::custom)?;
            } else if key == "sections" || key == "assessment" {
                entries.next_value_seed(&mut *self)?;
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
