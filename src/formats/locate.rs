//! Finds the line of a value in RON text.
//!
//! The parser gives positions only with errors. So the text is read again, skipping all that is
//! not on the way to the value, and an error is raised on arriving there.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::project::Step;

const ARRIVED: &str = "arrived";

/// The line of the value at `path`, or of the nearest thing around it if the text leaves it out.
pub(super) fn line_of(text: &str, path: &[Step]) -> Option<usize> {
    (1..=path.len()).rev().find_map(|depth| {
        let error = ron::Options::default().from_str_seed(text, Walk(&path[..depth])).err()?;
        let arrived = matches!(&error.code, ron::Error::Message(message) if message == ARRIVED);
        arrived.then_some(error.span.end.line)
    })
}

/// The steps that are still to go.
struct Walk<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.0.is_empty() {
            return Err(de::Error::custom(ARRIVED));
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a struct or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match self.0 {
                [Step::Key(wanted), rest @ ..] if *wanted == key => {
                    fields.next_value_seed(Walk(rest))?
                }
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Step::Index(index), rest @ ..] = self.0 {
            for _ in 0..*index {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(Walk(rest))?;
        }
        Ok(())
    }
}
