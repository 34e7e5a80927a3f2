use std::ops::RangeInclusive;

use glam::DVec3;

use super::Flaw;

/// Seconds.
pub const LONGEST_RUN: f64 = 600.0;

/// Describes one setting of a scenario, for the form and for the checks alike.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    /// For a vector, the range of each component.
    pub range: RangeInclusive<f64>,
    /// How much one pixel of dragging changes it.
    pub step: f64,
    pub help: &'static str,
}

/// The value that a [`Parameter`] describes.
pub enum Slot<'a> {
    Number(&'a mut f64),
    Count(&'a mut u32),
    Point(&'a mut DVec3),
    /// A vector of any length but zero.
    Direction(&'a mut DVec3),
}

impl Parameter {
    pub fn check_all(settings: &[(Self, Slot<'_>)]) -> Vec<Flaw> {
        settings.iter().filter_map(|(about, slot)| about.check(slot)).collect()
    }

    pub fn check(&self, slot: &Slot<'_>) -> Option<Flaw> {
        let values = match slot {
            Slot::Number(value) => vec![**value],
            Slot::Count(value) => vec![f64::from(**value)],
            Slot::Direction(vector) if vector.try_normalize().is_none() => {
                return Some(Flaw::at(self.key, format!("{} points nowhere", self.label)));
            }
            Slot::Point(vector) | Slot::Direction(vector) => vector.to_array().to_vec(),
        };
        values.into_iter().find_map(|value| self.check_number(value))
    }

    pub fn check_number(&self, value: f64) -> Option<Flaw> {
        let (label, low, high) = (self.label, self.range.start(), self.range.end());
        let text = |it: f64| {
            if it.to_string().len() > 12 && it.fract() == 0.0 || it.abs() < 1e-6 && it != 0.0 {
                format!("{it:e}")
            } else {
                it.to_string()
            }
        };
        (!self.range.contains(&value)).then(|| {
            let [value, low, high] = [value, *low, *high].map(text);
            Flaw::at(
                self.key,
                format!("{label} is {value}; it must be from {low} to {high} {}", self.unit)
                    .trim_end(),
            )
        })
    }
}
