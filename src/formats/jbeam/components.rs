//! The `components` of all a vehicle's parts, merged into one tree.

use std::{collections::BTreeMap, rc::Rc};

use super::value::Value;

/// A value as a file has it, before its variables are filled in.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub value: &'a Value,
    /// The index of the part whose variables it sees.
    pub part: usize,
    pub line: Option<usize>,
}

#[derive(Default)]
pub(super) struct Component<'a> {
    /// The values that parts have given it, of which the last counts. It may build on the others.
    pub values: Vec<Written<'a>>,
    /// Its entries, if it is an object.
    pub entries: BTreeMap<Rc<str>, Component<'a>>,
}

impl<'a> Component<'a> {
    /// Objects merge key by key, and any other value takes the place of what was there.
    /// `key_of` fills in the variables of a key.
    pub fn merge(&mut self, written: Written<'a>, key_of: &impl Fn(&Rc<str>) -> Rc<str>) {
        let Value::Object(entries, line) = written.value else {
            self.entries.clear();
            self.values.push(written);
            return;
        };
        self.values.clear();
        for (key, value) in entries.iter() {
            let entry = self.entries.entry(key_of(key)).or_default();
            entry.merge(Written { value, part: written.part, line: Some(*line) }, key_of);
        }
    }
}
