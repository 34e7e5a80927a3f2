//! Finds the lines of values in RON text.
//!
//! The parser gives positions only with errors, but it can hand out a value as a slice of the text.
//! Each struct or list on the way to any of the values is read once.

use std::{collections::HashMap, fmt};

use ron::value::RawValue;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::document::Step;

/// For each path the line of its value, or of the nearest thing around it if the text leaves it out.
pub(crate) fn lines_of<'a>(
    text: &str,
    paths: impl Iterator<Item = &'a [Step]>,
) -> Vec<Option<usize>> {
    let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let offset_of = |value: &str| value.as_ptr().addr() - text.as_ptr().addr();
    let mut known: HashMap<usize, Members<'_>> = HashMap::new();
    let line_of = |path: &[Step]| {
        let mut value = text;
        for step in path {
            let members = known.entry(offset_of(value)).or_insert_with(|| {
                ron::Options::default().from_str_seed(value, Members::default()).unwrap_or_default()
            });
            let Some(inner) = members.at(step) else { break };
            value = inner;
        }
        (value.len() < text.len())
            .then(|| 1 + line_ends.partition_point(|&end| end < offset_of(value)))
    };
    paths.map(line_of).collect()
}

pub(crate) fn line_of(text: &str, path: &[Step]) -> Option<usize> {
    lines_of(text, std::iter::once(path))[0]
}

/// The text of each field of a struct, or of each item of a list, which has no key.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Members<'a> {
    fn at(&self, step: &Step) -> Option<&'a str> {
        let (_, value) = match *step {
            Step::Key(wanted) => self.0.iter().find(|(key, _)| key == wanted),
            Step::Index(index) => self.0.get(index),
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
            self.0.push(field);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push((String::new(), item));
        }
        Ok(self)
    }
}
