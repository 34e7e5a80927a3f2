//! Splits a table into rows and cells, as spreadsheets save them.

use std::cmp::Reverse;

use crate::formats::LineFault;

pub(super) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// A title and notes may take this many rows above the header.
pub(super) const LONGEST_PREAMBLE: usize = 50;
pub(super) const MOST_CELLS: usize = 5_000_000;

#[derive(Default)]
pub(super) struct TableRow {
    /// The line on which the row begins, counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether a cell has run on into the rows below.
    has_open_quote: bool,
}

impl TableRow {
    pub fn fault(&self, cause: impl Into<String>) -> LineFault {
        LineFault::new(self.line, cause)
    }

    pub fn refuse_open_quote(&self) -> Result<(), LineFault> {
        if self.has_open_quote {
            return Err(self.fault("A quote is not closed, so its cell takes in the rows below"));
        }
        Ok(())
    }

    /// The cells that are not empty, each with its column.
    pub fn filled_cells(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

/// A cell takes tens of times the memory of its delimiter, so they are counted before any is read.
pub(super) fn has_too_many_cells(text: &str) -> bool {
    text.bytes().filter(|byte| DELIMITERS.contains(byte)).nth(MOST_CELLS).is_some()
}

/// The rows that are not blank, with their cells trimmed.
pub(super) fn split_rows(text: &str, delimiter: u8) -> impl Iterator<Item = TableRow> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut line = 1;
    let mut previous_start = 0;
    let row_of = move |record: csv::StringRecord| {
        // The `csv` crate counts only line feeds, and puts a row's start before any blank lines.
        let stated = record.position().map_or(0, |position| position.byte() as usize);
        let from_start = text[stated.max(previous_start)..].trim_start_matches(['\r', '\n']);
        let start = text.len() - from_start.len();
        let passed = &text[previous_start..start];
        line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        previous_start = start;

        // The row's text is longest if every letter of it was a doubled quote.
        let end = text.floor_char_boundary(start + 2 * record.as_slice().len() + 3 * record.len());
        TableRow {
            line,
            cells: record.iter().map(|cell| unquoted(cell).to_owned()).collect(),
            has_open_quote: record.iter().any(|cell| is_left_open(cell, &text[start..end])),
        }
    };
    let rows = reader.into_records().map_while(Result::ok).map(row_of);
    rows.filter(|row| row.filled_cells().next().is_some())
}

/// Where a table's header is, and how its cells are parted.
#[derive(Clone, Copy)]
pub(super) struct HeaderPosition {
    /// How many rows come before the header.
    skipped_rows: usize,
    pub delimiter: u8,
}

impl HeaderPosition {
    /// Finds the row and the delimiter with the best score, which must be at least `least`. Of equal
    /// rows the first wins, and then the last of `delimiters`.
    pub fn find(
        text: &str,
        delimiters: [u8; 3],
        least: usize,
        score_of: impl Fn(&TableRow) -> usize,
    ) -> Option<Self> {
        let mut candidates = Vec::new();
        for delimiter in delimiters {
            for (skipped_rows, row) in
                split_rows(text, delimiter).take(LONGEST_PREAMBLE).enumerate()
            {
                candidates.push((score_of(&row), Self { skipped_rows, delimiter }));
            }
        }
        let rank = |&(score, position): &(usize, Self)| (score, Reverse(position.skipped_rows));
        let (score, position) = candidates.into_iter().max_by_key(rank)?;
        (score >= least).then_some(position)
    }

    /// Returns the header, and the rows under it without any repeats of the header.
    pub fn split(self, text: &str) -> (TableRow, impl Iterator<Item = TableRow>) {
        let mut rows = split_rows(text, self.delimiter).skip(self.skipped_rows);
        let header = rows.next().unwrap_or_default();
        let titles = header.cells.clone();
        (header, rows.filter(move |row| row.cells != titles))
    }
}

/// The `csv` crate lets a quote that is never closed hold all up to the next one, or to the end.
fn is_left_open(cell: &str, source: &str) -> bool {
    let is_quoted = |cell: &str| source.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    cell.trim().contains(['\r', '\n']) && !is_quoted(cell) && !is_quoted(cell.trim_end_matches(' '))
}

/// The `csv` crate leaves the quotes on a cell that has a space before them.
fn unquoted(cell: &str) -> &str {
    let inner = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inner {
        Some(inner) if cell.starts_with(' ') => inner.trim(),
        _ => cell.trim(),
    }
}

/// What a spreadsheet calls the column with this index: A to Z, then AA.
pub(super) fn column_letter(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 {
        letter.to_string()
    } else {
        format!("{}{letter}", column_letter(index / 26 - 1))
    }
}
