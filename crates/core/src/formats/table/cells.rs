//! Writes cells so that a spreadsheet leaves them as they are.

/// The text of a table whose rows all have one length.
pub(super) fn join_rows(rows: impl Iterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    for row in rows {
        // Rows of one length cannot fail to be written to memory.
        let _ = writer.write_record(row);
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Adds a byte-order mark to text that is not ASCII. Without one, Excel uses the system's code page.
pub(super) fn file_bytes(text: &str) -> Vec<u8> {
    format!("{}{text}", if text.is_ascii() { "" } else { "\u{feff}" }).into_bytes()
}

/// Adds apostrophes that keep a spreadsheet from taking text for a formula, a number or a date, and
/// a reader from trimming it. Different texts stay different, so that [`unescape_cell`] can undo this.
pub(crate) fn escape_cell(text: &str) -> String {
    let looks_numeric = text.contains(|letter: char| letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_digit() || " .,:/-%eE".contains(letter));
    let needs_apostrophe = looks_numeric || text.starts_with(['=', '+', '-', '@', '\'']);
    if text.trim() != text || (needs_apostrophe && text.ends_with('\'')) {
        format!("'{text}'")
    } else if needs_apostrophe {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// Removes the apostrophes that [`escape_cell`] added, and no others.
pub(super) fn unescape_cell(cell: &str) -> &str {
    let Some(rest) = cell.strip_prefix('\'') else { return cell };
    match rest.strip_suffix('\'') {
        Some(inner) if escape_cell(inner) == cell => inner,
        _ if escape_cell(rest) == cell => rest,
        _ => cell,
    }
}
