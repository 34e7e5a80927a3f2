//! Rows and cells, as spreadsheets save them.

pub(super) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// A title and notes may take this many rows above the header.
pub(super) const LONGEST_PREAMBLE: usize = 50;
pub(super) const MOST_CELLS: usize = 5_000_000;
pub(super) const OPEN_QUOTE: &str = "A quote is not closed, so its cell takes in the rows below";

#[derive(Default)]
pub(super) struct TableRow {
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether a cell has run on into the rows below.
    pub has_open_quote: bool,
}

/// A cell takes tens of times the memory of its delimiter, so they are counted before any is read.
pub(super) fn has_too_many_cells(text: &str) -> bool {
    text.bytes().filter(|byte| DELIMITERS.contains(byte)).nth(MOST_CELLS).is_some()
}

/// The rows that are not blank, with their cells trimmed.
pub(super) fn records(text: &str, delimiter: u8) -> impl Iterator<Item = TableRow> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    let record = move |record: csv::StringRecord| {
        // The reader counts only line feeds, and puts a row's start before any blank lines.
        let start = record.position().map_or(0, |it| it.byte() as usize).max(counted);
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[counted..start];
        (line, counted) =
            (line + passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count(), start);
        // At most, every letter of it was a doubled quote.
        let end = text.floor_char_boundary(start + 2 * record.as_slice().len() + 3 * record.len());
        TableRow {
            line,
            cells: record.iter().map(|cell| unquoted(cell).to_owned()).collect(),
            has_open_quote: record.iter().any(|cell| is_left_open(cell, &text[start..end])),
        }
    };
    reader
        .into_records()
        .map_while(Result::ok)
        .map(record)
        .filter(|it| it.cells.iter().any(|cell| !cell.is_empty()))
}

/// The reader takes a quote that is never closed to hold all up to the next one, or to the end.
fn is_left_open(cell: &str, source: &str) -> bool {
    let is_quoted = |cell: &str| source.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    cell.trim().contains(['\r', '\n']) && !is_quoted(cell) && !is_quoted(cell.trim_end_matches(' '))
}

/// The reader leaves the quotes on a cell that has a space before them.
fn unquoted(cell: &str) -> &str {
    let inner = cell.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inner.filter(|_| cell.starts_with(' ')).unwrap_or(cell).trim()
}

/// As a spreadsheet calls it.
pub(super) fn column_letter(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 {
        letter.to_string()
    } else {
        format!("{}{letter}", column_letter(index / 26 - 1))
    }
}
