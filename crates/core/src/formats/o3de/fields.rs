//! Reads an object's fields as leniently as the engine does, and warns of what that hides.

use std::{fmt::Display, str::FromStr};

use super::stream::{Element, EngineField};
use crate::{diagnostic::misspelt, formats::LineFault};

/// Reads a number as C does: as much of the text as makes one, or else 0. Returns `None` if the
/// element has no value.
pub(super) fn read_number<T: FromStr + Default + Display>(
    element: &Element,
    label: &str,
    warnings: &mut Vec<LineFault>,
) -> Option<T> {
    /// No number that the engine writes has as many characters.
    const LONGEST: usize = 400;
    let Some(text) = element.value().map(str::trim) else {
        let cause = format!("{label} has no value, so the engine uses its default");
        warnings.push(LineFault::new(element.line, cause));
        return None;
    };
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    let mut prefixes = (1..text.len().min(LONGEST)).rev().filter_map(|end| text.get(..end));
    let number: T = prefixes.find_map(|prefix| prefix.parse().ok()).unwrap_or_default();
    let cause =
        format!("{label} is {text:?}, which is not a number; the engine reads it as {number}");
    warnings.push(LineFault::new(element.line, cause));
    Some(number)
}

/// The engine skips a field that it does not know, which hides a misspelling or a wrong type. This
/// warns of each child that seems to be meant as one of the `known` fields that `parent` lacks.
pub(super) fn warn_of_skipped_fields(
    parent: &Element,
    known: &[EngineField],
    warnings: &mut Vec<LineFault>,
) {
    let missing = Vec::from_iter(known.iter().filter(|&&field| parent.child(field).is_none()));
    for child in &parent.children {
        let name = child.field();
        let mut meant = misspelt(name, missing.iter().map(|field| field.name));
        if meant.is_none() && !child.is_named_as_any(known) {
            meant = missing.iter().find(|field| child.is_a(field.class)).map(|field| field.name);
        }
        let cause = match meant {
            Some(meant) if meant.eq_ignore_ascii_case(name) => {
                format!("{name} has the wrong type or none, so the engine uses its default")
            }
            Some(meant) => format!("The engine ignores `{name}`; did you mean `{meant}`?"),
            None => continue,
        };
        warnings.push(LineFault::new(child.line, cause));
    }
}
