//! The value of one figure, and how it scatters over a run and its repeats.

use std::{collections::BTreeSet, fmt};

use schemars::JsonSchema;
use serde::Serialize;

use crate::figures::{MedianAndRange, compact};

/// The value of a figure: a number, or a name such as a severity. It is "none" where a run has no value.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Figure {
    Number(f64),
    Text(String),
}

impl Figure {
    pub(super) fn number_or_none(number: Option<f64>) -> Self {
        number.map_or(Self::text_or_none(None), Self::Number)
    }

    pub(super) fn text_or_none(text: Option<String>) -> Self {
        Self::Text(text.unwrap_or_else(|| "none".to_owned()))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 100.0 => write!(formatter, "{number:.0}"),
            // With two decimals, small figures that differ would read "0 → 0".
            Self::Number(number) if number.abs() < 1.0 => formatter.write_str(&compact(*number)),
            Self::Number(number) => write!(formatter, "{}", (number * 100.0).round() / 100.0),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

/// The values that one figure had in a run and its repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// The median of the numbers. If there are none, the name that the run itself has.
    pub typical: Figure,
    numbers: Option<MedianAndRange>,
    names: BTreeSet<String>,
}

impl Scatter {
    /// `None` if there are no figures.
    pub(super) fn of(figures: impl Iterator<Item = Figure>) -> Option<Self> {
        let mut numbers = Vec::new();
        let mut names = Vec::new();
        for figure in figures {
            match figure {
                Figure::Number(number) => numbers.push(number),
                Figure::Text(name) => names.push(name),
            }
        }

        let numbers = if numbers.is_empty() { None } else { Some(MedianAndRange::of(numbers)) };
        let typical = match numbers {
            Some(spread) => Figure::Number(spread.median),
            None => Figure::Text(names.first()?.clone()),
        };
        Some(Self { typical, numbers, names: names.into_iter().collect() })
    }

    pub(super) fn median(&self) -> Option<f64> {
        self.numbers.map(|spread| spread.median)
    }

    /// True if the ranges of the numbers overlap, or the two have a name in common.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let ranges = self.numbers.zip(other.numbers);
        ranges.is_some_and(|(a, b)| a.low <= b.high && b.low <= a.high)
            || !self.names.is_disjoint(&other.names)
    }

    /// The lowest and the highest number, and then each name.
    pub fn extent(&self) -> Vec<Figure> {
        let mut extent = Vec::new();
        if let Some(MedianAndRange { low, high, .. }) = self.numbers {
            extent.extend([Figure::Number(low), Figure::Number(high)]);
        }
        extent.extend(self.names.iter().cloned().map(Figure::Text));
        extent
    }
}

impl fmt::Display for Scatter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut alternatives = Vec::new();
        if let Some(spread) = self.numbers {
            let low = Figure::Number(spread.low).to_string();
            let high = Figure::Number(spread.high).to_string();
            alternatives.push(if low == high { low } else { format!("{low}–{high}") });
        }
        alternatives.extend(self.names.iter().cloned());
        formatter.write_str(&alternatives.join(" or "))
    }
}
