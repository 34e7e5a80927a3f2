//! Finds the lines of values in RON text.
//!
//! The parser gives positions only with errors, but it can hand out a value as a slice of the text.
//! Each struct or list on the way to any of the values is read once.

use std::{collections::HashMap, fmt};

use ron::value::RawValue;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::document::PathStep;

/// For each path, the line of its value. If the text leaves a value out, the line is that of the
/// nearest struct or list around it. `None` if that is the whole document.
pub(crate) fn lines_of<'a>(
    text: &str,
    paths: impl Iterator<Item = &'a [PathStep]>,
) -> Vec<Option<usize>> {
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    // Every value is a slice of `text`, so its address gives its offset.
    let offset_of = |value: &str| value.as_ptr().addr() - text.as_ptr().addr();
    let mut members_by_offset: HashMap<usize, Members<'_>> = HashMap::new();
    let line_of = |path: &[PathStep]| {
        let mut value = text;
        for step in path {
            let members = members_by_offset.entry(offset_of(value)).or_insert_with(|| {
                ron::Options::default().from_str_seed(value, Members::default()).unwrap_or_default()
            });
            let Some(inner) = members.at(step) else { break };
            value = inner;
        }
        if value.len() == text.len() {
            return None;
        }
        Some(1 + line_ends.partition_point(|&end| end < offset_of(value)))
    };
    paths.map(line_of).collect()
}

pub(crate) fn line_of(text: &str, path: &[PathStep]) -> Option<usize> {
    lines_of(text, std::iter::once(path))[0]
}

/// The fields of a struct or the items of a list, each with its key and its text. Items have empty
/// keys.
#[derive(Default)]
struct Members<'a> {
    entries: Vec<(String, &'a RawValue)>,
}

impl<'a> Members<'a> {
    fn at(&self, step: &PathStep) -> Option<&'a str> {
        let (_, value) = match *step {
            PathStep::Key(wanted) => self.entries.iter().find(|(key, _)| key == wanted),
            PathStep::Index(index) => self.entries.get(index),
        }?;
        Some(value.trim().get_ron())
    }
}

impl<'de> DeserializeSeed<'de> for Members<'de> {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a struct or a list")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some(field) = fields.next_entry()? {
            self.entries.push(field);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.entries.push((String::new(), item));
        }
        Ok(self)
    }
}
