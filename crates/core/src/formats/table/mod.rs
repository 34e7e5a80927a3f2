//! Tables, as CSV files and as rows on the clipboard: of a library, of balance targets and of damage.

mod numbers;
mod reading;
mod records;
mod samples;
mod targets;

use std::path::Path;

pub(crate) use self::reading::has_materials;
pub use reading::{Table, read_rows, rows_in};
pub use targets::{read_targets, targets_csv};

pub(crate) use self::samples::{has_samples, read_samples};
use crate::{
    disk::Encoded,
    material::{Library, Material, Property},
};

pub const TABLE_EXTENSIONS: [&str; 3] = ["csv", "tsv", "txt"];

/// With a header row, and the JSON keys as its names.
pub fn table_text<'a>(materials: impl Iterator<Item = &'a Material>, delimiter: u8) -> String {
    let header = ["id", "name"]
        .into_iter()
        .chain(Property::ALL.iter().map(|it| it.key()))
        .map(str::to_owned)
        .collect();
    let row = |material: &Material| -> Vec<String> {
        let values = Property::ALL.iter().map(|&it| numbers::unmistakable(material.get(it)));
        [material.id.to_string(), as_text(&material.name)].into_iter().chain(values).collect()
    };
    write_rows(std::iter::once(header).chain(materials.map(row)), delimiter)
}

fn write_rows(mut rows: impl Iterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    // Rows of one length cannot fail to be written to memory.
    let _ = rows.try_for_each(|it| writer.write_record(it));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Without a byte-order mark, Excel takes other letters for those of the system's code page.
fn with_mark(text: &str) -> Vec<u8> {
    format!("{}{text}", if text.is_ascii() { "" } else { "\u{feff}" }).into_bytes()
}

pub(crate) fn encode(library: &Library, path: &Path) -> Encoded {
    let text = table_text(
        library.materials.iter(),
        if crate::disk::has_extension(path, "csv") { b',' } else { b'\t' },
    );
    let has_more = library
        .materials
        .iter()
        .any(|it| it.color.is_some() || it.has_notes() || it.o3de.is_some());
    let loss = has_more
        .then(|| "A table leaves out preview colours, and all else but the ids, the names and the six properties".to_owned());
    Encoded {
        files: vec![(path.to_owned(), with_mark(&text))],
        losses: loss.into_iter().collect(),
        makes_folders: false,
    }
}

/// Keeps a spreadsheet from taking text for a formula, a number or a date, and a reader from
/// trimming it. Different texts stay different, so that [`from_text`] can undo it.
pub(crate) fn as_text(text: &str) -> String {
    let is_figures = text.contains(|it: char| it.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_digit() || " .,:/-%eE".contains(it));
    let needs_a_mark = is_figures || text.starts_with(['=', '+', '-', '@', '\'']);
    if text.trim() != text || (needs_a_mark && text.ends_with('\'')) {
        format!("'{text}'")
    } else if needs_a_mark {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

fn from_text(cell: &str) -> &str {
    let rest = cell.strip_prefix('\'');
    let readings = [rest.and_then(|rest| rest.strip_suffix('\'')), rest];
    readings.into_iter().flatten().find(|text| as_text(text) == cell).unwrap_or(cell)
}
