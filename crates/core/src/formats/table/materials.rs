//! Writes a library as a table, and reads materials from whatever a spreadsheet has saved.

use std::path::Path;

use super::{
    cells::{escape_cell, file_bytes, join_rows, unescape_cell},
    columns::{columns_of, find_header, normalized},
    numbers::{DecimalMark, NumberCell, unambiguous},
    records::{
        HeaderPosition, MOST_CELLS, TableRow, column_letter, has_too_many_cells, split_rows,
    },
};
use crate::{
    diagnostic::FileError,
    disk::{DecodedText, Encoded, has_extension, refuse_conflict},
    formats::{
        LineFault,
        content::{MOST_MATERIALS, too_many_materials},
    },
    material::{Library, Material, MaterialField, MaterialId, MergeRow, Property},
};

/// The materials as rows, under a header that has the properties' JSON keys.
pub fn table_text<'a>(materials: impl Iterator<Item = &'a Material>, delimiter: u8) -> String {
    let keys = Property::ALL.iter().map(|property| property.key());
    let header = ["id", "name"].into_iter().chain(keys).map(str::to_owned).collect();
    let row_of = |material: &Material| -> Vec<String> {
        let values = Property::ALL.iter().map(|&property| unambiguous(material.get(property)));
        [material.id.to_string(), escape_cell(&material.name)].into_iter().chain(values).collect()
    };
    join_rows(std::iter::once(header).chain(materials.map(row_of)), delimiter)
}

/// A `.csv` has commas between its cells, and any other file tabs.
pub(crate) fn encode(library: &Library, path: &Path) -> Encoded {
    let delimiter = if has_extension(path, "csv") { b',' } else { b'\t' };
    let text = table_text(library.materials.iter(), delimiter);
    let has_more = |material: &Material| {
        material.color.is_some() || material.has_editor_settings() || material.o3de.is_some()
    };
    let mut losses = Vec::new();
    if library.materials.iter().any(has_more) {
        let loss = "A table leaves out preview colours, and all else but the ids, the names and \
                    the six properties";
        losses.push(loss.to_owned());
    }
    Encoded { files: vec![(path.to_owned(), file_bytes(&text))], losses, makes_folders: false }
}

/// The materials that a table holds.
pub struct MaterialTable {
    pub rows: Vec<MergeRow>,
    /// Says which columns and rows were not read, and whether the encoding is a guess.
    pub warning: Option<String>,
}

/// Whether the file is meant as a library, whatever faults its rows have.
pub(crate) fn has_materials(path: &Path) -> bool {
    let Ok(DecodedText { text, .. }) = DecodedText::read(path) else { return false };
    !has_too_many_cells(&text) && find_header(&text).is_some()
}

pub fn read_material_table(path: &Path) -> Result<MaterialTable, FileError> {
    let text = DecodedText::read(path)?;
    let MaterialTable { rows, warning: remark } = parse_material_table(path, &text.text, None)?;
    Ok(MaterialTable {
        rows,
        warning: joined_sentences(remark.into_iter().chain(text.encoding_warning()).collect()),
    })
}

/// Without a header, rows that were pasted are taken to have the columns `by_position`.
pub fn parse_material_table(
    path: &Path,
    text: &str,
    by_position: Option<&[MaterialField]>,
) -> Result<MaterialTable, FileError> {
    refuse_conflict(path, text)?;
    if has_too_many_cells(text) {
        let cause = format!(
            "The table is past the limit of {MOST_MATERIALS} materials, or of {MOST_CELLS} cells"
        );
        return Err(FileError::new(path, cause));
    }
    let table = match (find_header(text), by_position) {
        (Some(header), _) => read_with_header(text, header),
        (None, Some(fields)) => read_pasted(text, fields),
        (None, None) => Err(LineFault::new(
            1,
            "No header was found; a row must name the columns, as in name, health, force_divider",
        )),
    };
    table.map_err(|fault| fault.in_file(path))
}

fn joined_sentences(sentences: Vec<String>) -> Option<String> {
    if sentences.is_empty() { None } else { Some(sentences.join(". ")) }
}

fn read_with_header(text: &str, position: HeaderPosition) -> Result<MaterialTable, LineFault> {
    let (header, rows) = position.split(text);
    let columns = columns_of(&header)?;
    let mut rows = collect_within_limit(rows)?;

    let mut remarks = Vec::new();
    let unread = header.filled_cells().filter(|&(column, _)| columns[column].is_none());
    let unread = Vec::from_iter(unread.map(|(_, title)| format!("{title:?}")));
    if !unread.is_empty() {
        remarks.push(format!("These columns are not read: {}", unread.join(", ")));
    }
    let summaries = rows.extract_if(.., |row| is_summary(row, &columns));
    let summary_lines = Vec::from_iter(summaries.map(|row| row.line.to_string()));
    if !summary_lines.is_empty() {
        let lines = summary_lines.join(", ");
        remarks.push(format!("The sums and averages on these lines are not read: {lines}"));
    }
    let rows = read_materials(&rows, &columns, position.delimiter)?;
    Ok(MaterialTable { rows, warning: joined_sentences(remarks) })
}

/// The rows may have an id before `fields`, and may stop short of the last of those.
fn read_pasted(text: &str, fields: &[MaterialField]) -> Result<MaterialTable, LineFault> {
    let rows = collect_within_limit(split_rows(text, b'\t'))?;
    let first = rows.first().ok_or_else(|| LineFault::new(1, "There are no rows in it"))?;
    let mut columns = Vec::from_iter(fields.iter().copied().map(Some));
    if first.cells[0].parse::<MaterialId>().is_ok() {
        columns.insert(0, Some(MaterialField::Id));
    }
    columns.truncate(first.cells.len());
    if columns.len() < 2 {
        let cause = "A row needs a name and at least one value, with tabs between them";
        return Err(LineFault::new(1, cause));
    }
    Ok(MaterialTable { rows: read_materials(&rows, &columns, b'\t')?, warning: None })
}

fn collect_within_limit(
    mut rows: impl Iterator<Item = TableRow>,
) -> Result<Vec<TableRow>, LineFault> {
    let within = rows.by_ref().take(MOST_MATERIALS).collect();
    match rows.next() {
        Some(one_more) => Err(one_more.fault(too_many_materials())),
        None => Ok(within),
    }
}

/// Whether the row is one that spreadsheets add under a table. A material of such a name needs an id.
fn is_summary(row: &TableRow, columns: &[Option<MaterialField>]) -> bool {
    const TITLES: [&str; 7] =
        ["total", "totals", "grandtotal", "subtotal", "sum", "average", "mean"];
    let cell_of = |field: MaterialField| {
        let column = columns.iter().position(|&column| column == Some(field))?;
        row.cells.get(column).filter(|cell| !cell.is_empty())
    };
    let title = cell_of(MaterialField::Id).or(cell_of(MaterialField::Name));
    title.is_some_and(|title| TITLES.contains(&normalized(title).as_str()))
}

fn read_materials(
    rows: &[TableRow],
    columns: &[Option<MaterialField>],
    delimiter: u8,
) -> Result<Vec<MergeRow>, LineFault> {
    for row in rows {
        row.refuse_open_quote()?;
    }
    let cells = rows.iter().flat_map(|row| row.cells.iter().zip(columns));
    let numbers = cells.filter(|(_, field)| matches!(field, Some(MaterialField::Property(_))));
    let mark = DecimalMark::shown_by(numbers.map(|(cell, _)| NumberCell::<f32>::parse(cell)));
    let reader = MaterialRowReader { columns, delimiter, mark };

    // A row with something only in columns that are not read is a note.
    let is_note =
        |row: &TableRow| row.filled_cells().all(|(column, _)| columns.get(column) == Some(&None));
    rows.iter().filter(|row| !is_note(row)).map(|row| reader.read(row)).collect()
}

struct MaterialRowReader<'a> {
    columns: &'a [Option<MaterialField>],
    delimiter: u8,
    /// The decimal mark that the whole table shows.
    mark: Option<DecimalMark>,
}

impl MaterialRowReader<'_> {
    fn read(&self, row: &TableRow) -> Result<MergeRow, LineFault> {
        self.check_length(row)?;
        let mut material = MergeRow { line: row.line, ..MergeRow::default() };
        for (column, cell) in row.filled_cells() {
            let Some(field) = self.columns[column] else { continue };
            let fault = |cause: &str| {
                let letter = column_letter(column);
                row.fault(format!("Cell {letter}{} ({}), {cell:?}, {cause}", row.line, field.key()))
            };
            match field {
                MaterialField::Id => {
                    let id =
                        cell.parse().map_err(|_| fault("is not a UUID; clear it to match by name"));
                    material.id = Some(id?);
                }
                MaterialField::Name => material.name = Some(unescape_cell(cell).to_owned()),
                MaterialField::Property(property) => {
                    let value = NumberCell::parse(cell).value(self.mark_for(cell));
                    material
                        .values
                        .push((property, value.map_err(|error| fault(&error.to_string()))?));
                }
            }
        }
        if material.id.is_none() && material.name.is_none() {
            return Err(row.fault("This row has neither a name nor an id"));
        }
        Ok(material)
    }

    /// Where commas part the cells, a point that nothing speaks against is a decimal point.
    fn mark_for(&self, cell: &str) -> Option<DecimalMark> {
        match self.mark {
            None if self.delimiter == b',' && !cell.contains(',') => Some(DecimalMark::Point),
            mark => mark,
        }
    }

    /// A row must reach the last column that is read, and have nothing beyond the header.
    fn check_length(&self, row: &TableRow) -> Result<(), LineFault> {
        let is_short = self.columns.iter().skip(row.cells.len()).any(Option::is_some);
        let is_long = row.filled_cells().any(|(column, _)| column >= self.columns.len());
        if !is_short && !is_long {
            return Ok(());
        }
        let hint = if is_long && self.delimiter == b',' {
            "; a value with a comma in it needs quotes"
        } else if row.cells.last().is_some_and(|last| last.contains(char::from(self.delimiter))) {
            "; a quote may not be closed"
        } else {
            ""
        };
        Err(row.fault(format!(
            "The header has {} cells, and this row has {}{hint}",
            self.columns.len(),
            row.cells.len()
        )))
    }
}
