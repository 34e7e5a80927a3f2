//! Numbers as spreadsheets in any country write them.

use std::{cmp::Ordering, fmt::Display, str::FromStr};

use crate::figures::parse_with_separators;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark that a table's cells show, unless they show none or both.
    pub fn shown_by<T>(cells: impl Iterator<Item = NumberCell<T>>) -> Option<Self> {
        let mut marks = cells.filter_map(|cell| match (cell.with_point, cell.with_comma) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        });
        let first = marks.next()?;
        marks.all(|mark| mark == first).then_some(first)
    }
}

/// Why a cell gives no number, as the rest of a sentence whose subject is the cell.
#[derive(Debug, thiserror::Error)]
pub(super) enum NumberError<T> {
    #[error(
        "could be {with_point} or {with_comma}, and no other cell shows which mark is the decimal \
         one; write it without a thousands separator, or with a fourth decimal"
    )]
    Ambiguous { with_point: T, with_comma: T },
    #[error("is not a number")]
    NotANumber,
}

/// A cell's value if the point is its decimal mark, and its value if the comma is.
#[derive(Clone, Copy)]
pub(super) struct NumberCell<T> {
    with_point: Option<T>,
    with_comma: Option<T>,
}

impl<T: Copy + Display + FromStr + PartialOrd> NumberCell<T> {
    pub fn parse(cell: &str) -> Self {
        Self {
            with_point: parse_with_separators(cell, '.', ','),
            with_comma: parse_with_separators(cell, ',', '.'),
        }
    }

    /// `mark` is the one that the rest of the table shows. It only counts if the cell allows both.
    pub fn value(self, mark: Option<DecimalMark>) -> Result<T, NumberError<T>> {
        match (self.with_point, self.with_comma, mark) {
            (Some(with_point), Some(with_comma), None)
                if with_point.partial_cmp(&with_comma).is_some_and(Ordering::is_ne) =>
            {
                Err(NumberError::Ambiguous { with_point, with_comma })
            }
            (_, Some(value), Some(DecimalMark::Comma))
            | (Some(value), _, _)
            | (None, Some(value), _) => Ok(value),
            (None, None, _) => Err(NumberError::NotANumber),
        }
    }
}

/// Prints a number, but never with exactly three decimals, which could be read as a thousands group.
pub(super) fn unambiguous(value: f32) -> String {
    let text = value.to_string();
    if text.len() > 16 {
        format!("{value:e}")
    } else if NumberCell::<f32>::parse(&text).value(None).is_ok() {
        text
    } else {
        text + "0"
    }
}
