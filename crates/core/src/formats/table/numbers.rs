//! Numbers as spreadsheets in any country write them.

use std::{cmp::Ordering, fmt::Display, str::FromStr};

use crate::figures::read_with_marks;

/// A cell's value if the point is its decimal mark, and if the comma is.
#[derive(Clone, Copy)]
pub(super) struct Readings<T>([Option<T>; 2]);

impl<T: Copy + Display + FromStr + PartialOrd> Readings<T> {
    pub fn of(cell: &str) -> Self {
        Self([('.', ','), (',', '.')].map(|(decimal, group)| read_with_marks(cell, decimal, group)))
    }

    /// Which mark the cell must have, if only one makes sense of it.
    pub fn evidence(self) -> Option<usize> {
        (self.0[0].is_some() != self.0[1].is_some()).then(|| usize::from(self.0[1].is_some()))
    }

    /// `mark` is the one that the rest of the table shows.
    pub fn value(self, mark: Option<usize>) -> Result<T, String> {
        match (self.0, mark) {
            ([Some(point), Some(comma)], None)
                if point.partial_cmp(&comma).is_some_and(Ordering::is_ne) =>
            {
                Err(format!(
                    "could be {point} or {comma}, and no other cell shows which mark is the decimal one; write it without a thousands separator, or with a fourth decimal"
                ))
            }
            ([Some(_), Some(comma)], Some(1)) => Ok(comma),
            ([Some(value), _] | [None, Some(value)], _) => Ok(value),
            ([None, None], _) => Err("is not a number".to_owned()),
        }
    }
}

/// Never with exactly three decimals, which could be read as a thousands separator.
pub(super) fn unmistakable(value: f32) -> String {
    let text = value.to_string();
    match Readings::<f32>::of(&text).value(None) {
        _ if text.len() > 16 => format!("{value:e}"),
        Ok(_) => text,
        Err(_) => text + "0",
    }
}
