//! The `components` of all a vehicle's parts, merged into one tree.

use std::{collections::BTreeMap, rc::Rc};

use super::{slots::FittedPart, value::Value};
use crate::diagnostic::FileError;

/// The most keys in all the parts' `components`, which take far more memory than other values.
const MOST_KEYS: usize = 100_000;

/// A value as a file has it, before its variables are filled in.
#[derive(Clone, Copy)]
pub(super) struct RawValue<'a> {
    pub value: &'a Value,
    /// The index of the part whose variables the value sees.
    pub part: usize,
    pub line: Option<usize>,
}

#[derive(Default)]
pub(super) struct Component<'a> {
    /// The values that parts have given the component. The last counts, and may refer to earlier ones.
    pub values: Vec<RawValue<'a>>,
    /// The component's entries, if it is an object.
    pub entries: BTreeMap<Rc<str>, Component<'a>>,
}

impl<'a> Component<'a> {
    /// Objects merge key by key, and any other value takes the place of what was there.
    /// `key_of` fills in the variables of a key.
    pub fn merge(&mut self, written: RawValue<'a>, key_of: &impl Fn(&Rc<str>) -> Rc<str>) {
        let Value::Object(entries, line) = written.value else {
            self.entries.clear();
            self.values.push(written);
            return;
        };
        self.values.clear();
        for (key, value) in entries.iter() {
            let entry = self.entries.entry(key_of(key)).or_default();
            entry.merge(RawValue { value, part: written.part, line: Some(*line) }, key_of);
        }
    }
}

pub(super) fn refuse_too_many(parts: &[FittedPart]) -> Result<(), FileError> {
    let mut count = 0;
    for FittedPart { part, .. } in parts {
        let components = part.sections.get("components");
        count += key_count(components);
        if count > MOST_KEYS {
            let cause = format!("There are more than the limit of {MOST_KEYS} components");
            return Err(part.error(components.line(), cause));
        }
    }
    Ok(())
}

fn key_count(value: &Value) -> usize {
    value.entries().map(|(_, entry)| 1 + key_count(entry)).sum()
}
