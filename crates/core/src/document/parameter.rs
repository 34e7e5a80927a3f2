//! Describes each numeric setting once, for the editor's form and for the checks.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::Flaw;

/// The longest duration that a scenario may have, in seconds.
pub const LONGEST_RUN: f64 = 600.0;

/// Describes one setting of a scenario, for the form and for the checks alike.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The field's name in files.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    /// The allowed values. For a vector, this is the range of each component.
    pub range: RangeInclusive<f64>,
    /// How much one pixel of dragging changes the value.
    pub step: f64,
    pub help: &'static str,
}

/// The value that a [`Parameter`] describes.
pub enum ParameterValue<'a> {
    Number(&'a mut f64),
    Count(&'a mut u32),
    Point(&'a mut DVec3),
    /// A vector of any length but zero.
    Direction(&'a mut DVec3),
}

impl Parameter {
    pub fn check_all(settings: &[(Self, ParameterValue<'_>)]) -> Vec<Flaw> {
        settings.iter().filter_map(|(parameter, slot)| parameter.check(slot)).collect()
    }

    pub fn check(&self, slot: &ParameterValue<'_>) -> Option<Flaw> {
        let values = match slot {
            ParameterValue::Number(value) => vec![**value],
            ParameterValue::Count(value) => vec![f64::from(**value)],
            ParameterValue::Direction(vector) if vector.try_normalize().is_none() => {
                return Some(Flaw::at(self.key, format!("{} points nowhere", self.label)));
            }
            ParameterValue::Point(vector) | ParameterValue::Direction(vector) => {
                vector.to_array().to_vec()
            }
        };
        values.into_iter().find_map(|value| self.check_number(value))
    }

    pub fn check_number(&self, value: f64) -> Option<Flaw> {
        if self.range.contains(&value) {
            return None;
        }
        let cause = format!(
            "{} is {}; it must be from {} to {} {}",
            self.label,
            short_text(value),
            short_text(*self.range.start()),
            short_text(*self.range.end()),
            self.unit
        );
        Some(Flaw::at(self.key, cause.trim_end()))
    }
}

/// The number in full, or with an exponent if it is huge or tiny.
fn short_text(number: f64) -> String {
    let text = number.to_string();
    let is_huge = text.len() > 12 && number.fract() == 0.0;
    let is_tiny = number.abs() < 1e-6 && number != 0.0;
    if is_huge || is_tiny { format!("{number:e}") } else { text }
}
