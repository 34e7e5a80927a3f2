//! Finds the header and the rows in whatever a spreadsheet has saved.

use std::path::Path;

use super::{
    from_text,
    numbers::Readings,
    records::{
        DELIMITERS, LONGEST_PREAMBLE, MOST_CELLS, OPEN_QUOTE, TableRow, column_letter,
        has_too_many_cells, records,
    },
};
use crate::{
    diagnostic::{FileError, misspelt},
    disk::{Text, refuse_conflict},
    formats::content::{MOST_MATERIALS, too_many_materials},
    material::{Field, MergeRow, Property},
};

pub struct Table {
    pub rows: Vec<MergeRow>,
    /// Says which columns were not read, and whether the encoding is a guess.
    pub remark: Option<String>,
}

pub fn read_rows(path: &Path) -> Result<Table, FileError> {
    let text = Text::read(path)?;
    let Table { rows, remark } = rows_in(path, &text.text, None)?;
    let remark = remark.into_iter().chain(text.remark()).reduce(|a, b| format!("{a}. {b}"));
    Ok(Table { rows, remark })
}

/// Without a header, rows that were pasted are taken to have the columns `by_position`.
pub fn rows_in(path: &Path, text: &str, by_position: Option<&[Field]>) -> Result<Table, FileError> {
    let at = |(line, cause): (usize, String)| FileError::new(path, cause).on_line(line);
    refuse_conflict(path, text)?;
    if has_too_many_cells(text) {
        let cause = format!(
            "The table is past the limit of {MOST_MATERIALS} materials, or of {MOST_CELLS} cells"
        );
        return Err(FileError::new(path, cause));
    }
    let Some((place, delimiter)) = find_header(text) else {
        let cause =
            "No header was found; a row must name the columns, as in name, health, force_divider";
        let fields = by_position.ok_or_else(|| at((1, cause.to_owned())))?;
        return Ok(Table {
            rows: within_limits(records(text, b'\t'))
                .and_then(|it| pasted(it, fields))
                .map_err(at)?,
            remark: None,
        });
    };
    let mut rest = records(text, delimiter).skip(place);
    let header = rest.next().unwrap_or_default();
    let columns = columns_of(&header).map_err(at)?;
    let mut rest = within_limits(rest.filter(|record| record.cells != header.cells)).map_err(at)?;
    let summaries = rest.extract_if(.., |record| is_a_summary(record, &columns));
    let summaries: Vec<String> = summaries.map(|record| record.line.to_string()).collect();
    let unread = header
        .cells
        .iter()
        .zip(&columns)
        .filter(|(title, field)| field.is_none() && !title.is_empty());
    let unread: Vec<String> = unread.map(|(title, _)| format!("{title:?}")).collect();
    let mut remarks = Vec::new();
    if !unread.is_empty() {
        remarks.push(format!("These columns are not read: {}", unread.join(", ")));
    }
    if !summaries.is_empty() {
        let lines = summaries.join(", ");
        remarks.push(format!("The sums and averages on these lines are not read: {lines}"));
    }
    let remark = (!remarks.is_empty()).then(|| remarks.join(". "));
    Ok(Table { rows: rows_of(&rest, &columns, delimiter).map_err(at)?, remark })
}

/// Whether the row is one that spreadsheets add under a table. A material of such a name needs an id.
fn is_a_summary(record: &TableRow, columns: &[Option<Field>]) -> bool {
    const TITLES: [&str; 7] =
        ["total", "totals", "grandtotal", "subtotal", "sum", "average", "mean"];
    let cell_of = |field: Field| {
        let column = columns.iter().position(|&column| column == Some(field))?;
        record.cells.get(column).filter(|cell| !cell.is_empty())
    };
    let title = cell_of(Field::Id).or(cell_of(Field::Name));
    title.is_some_and(|title| TITLES.contains(&letters_of(title).as_str()))
}

/// Stops at the first record that is past a limit.
fn within_limits(
    records: impl Iterator<Item = TableRow>,
) -> Result<Vec<TableRow>, (usize, String)> {
    let checked = |(index, record): (usize, TableRow)| {
        if index < MOST_MATERIALS { Ok(record) } else { Err((record.line, too_many_materials())) }
    };
    records.enumerate().map(checked).collect()
}

/// Whether it is meant as a library, whatever faults its rows have.
pub(crate) fn has_materials(path: &Path) -> bool {
    Text::read(path)
        .is_ok_and(|it| !has_too_many_cells(&it.text) && find_header(&it.text).is_some())
}

/// Its place among the records, and the delimiter.
fn find_header(text: &str) -> Option<(usize, u8)> {
    let header_with = |delimiter: u8| {
        let known = |record: &TableRow| {
            let count =
                |is_one: &dyn Fn(&str) -> bool| record.cells.iter().filter(|it| is_one(it)).count();
            let exact = count(&|title| field_called(title).is_some());
            // One right name and misspelt ones still make a header, which is then refused with a hint.
            if exact == 1 {
                count(&|title| fields().any(|field| is_like(title, field)))
            } else {
                exact
            }
        };
        let candidates = records(text, delimiter).take(LONGEST_PREAMBLE).enumerate();
        let best =
            candidates.map(|(place, record)| (known(&record), std::cmp::Reverse(place))).max()?;
        (best.0 >= 2).then_some((best, delimiter))
    };
    let best = DELIMITERS.into_iter().filter_map(header_with).max_by_key(|it| it.0);
    best.map(|((_, std::cmp::Reverse(place)), delimiter)| (place, delimiter))
}

fn pasted(records: Vec<TableRow>, fields: &[Field]) -> Result<Vec<MergeRow>, (usize, String)> {
    let first = records.first().ok_or((1, "There are no rows in it".to_owned()))?;
    let has_id = first.cells[0].parse::<crate::material::MaterialId>().is_ok();
    let fields = has_id.then_some(Field::Id).into_iter().chain(fields.iter().copied());
    let columns: Vec<Option<Field>> = fields.take(first.cells.len()).map(Some).collect();
    if columns.len() < 2 {
        return Err((
            1,
            "A row needs a name and at least one value, with tabs between them".to_owned(),
        ));
    }
    rows_of(&records, &columns, b'\t')
}

fn letters_of(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn fields() -> impl Iterator<Item = Field> {
    [Field::Id, Field::Name].into_iter().chain(Property::ALL.iter().map(|&it| Field::Property(it)))
}

fn names_of(field: Field) -> Vec<&'static str> {
    match field {
        Field::Id => vec!["id", "uid", "uuid", "material id"],
        Field::Name => vec!["name", "material name", "material"],
        Field::Property(property) => {
            let others: &[&str] = match property {
                Property::ForceDivider => &["divider"],
                Property::MinDamageThreshold => &["min damage", "minimum threshold"],
                Property::MaxDamageThreshold => &["max damage", "maximum threshold"],
                _ => &[],
            };
            [&[property.key(), property.label(), property.short_label()], others].concat()
        }
    }
}

fn field_called(title: &str) -> Option<Field> {
    let title = letters_of(title);
    fields().find(|&field| names_of(field).into_iter().any(|name| letters_of(name) == title))
}

fn is_like(title: &str, field: Field) -> bool {
    let names: Vec<String> = names_of(field).into_iter().map(letters_of).collect();
    misspelt(&letters_of(title), names.iter().map(String::as_str)).is_some()
}

fn columns_of(header: &TableRow) -> Result<Vec<Option<Field>>, (usize, String)> {
    let columns: Vec<Option<Field>> = header.cells.iter().map(|it| field_called(it)).collect();
    for (index, (title, column)) in header.cells.iter().zip(&columns).enumerate() {
        let is_meant = |&field: &Field| !columns.contains(&Some(field)) && is_like(title, field);
        let cause = match column {
            Some(field) if columns[..index].contains(column) => {
                format!("is a second column for `{}`; remove one", field.key())
            }
            None if let Some(field) = fields().find(is_meant) => {
                format!("is not known; did you mean `{}`?", field.key())
            }
            _ => continue,
        };
        return Err((header.line, format!("Column {}, {title:?}, {cause}", column_letter(index))));
    }
    let has_a_key = columns.contains(&Some(Field::Id)) || columns.contains(&Some(Field::Name));
    has_a_key.then_some(columns).ok_or((
        header.line,
        "There is no `name` or `id` column to tell the materials by".to_owned(),
    ))
}

fn rows_of(
    records: &[TableRow],
    columns: &[Option<Field>],
    delimiter: u8,
) -> Result<Vec<MergeRow>, (usize, String)> {
    if let Some(record) = records.iter().find(|it| it.has_open_quote) {
        return Err((record.line, OPEN_QUOTE.to_owned()));
    }
    let numeric = |record: &'_ TableRow| -> Vec<Readings<f32>> {
        let cells = record
            .cells
            .iter()
            .zip(columns)
            .filter(|(_, it)| matches!(it, Some(Field::Property(_))));
        cells.map(|(cell, _)| Readings::of(cell)).collect()
    };
    let mut evidence = records.iter().flat_map(numeric).filter_map(Readings::evidence);
    let mark = evidence.next().filter(|&first| evidence.all(|other| other == first));
    let needed = columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);

    let row_of = |TableRow { line, cells, .. }: &TableRow| {
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if cells.len() < needed || used > columns.len() {
            let hint = if used > columns.len() && delimiter == b',' {
                "; a value with a comma in it needs quotes"
            } else if cells.last().is_some_and(|it| it.contains(char::from(delimiter))) {
                "; a quote may not be closed"
            } else {
                ""
            };
            return Err((
                *line,
                format!(
                    "The header has {} cells, and this row has {}{hint}",
                    columns.len(),
                    cells.len()
                ),
            ));
        }
        let mut row = MergeRow { line: *line, ..MergeRow::default() };
        for (index, (cell, &field)) in
            cells.iter().zip(columns).enumerate().filter(|(_, (cell, _))| !cell.is_empty())
        {
            let Some(field) = field else { continue };
            let fault = |cause: &str| {
                (
                    *line,
                    format!(
                        "Cell {}{line} ({}), {cell:?}, {cause}",
                        column_letter(index),
                        field.key()
                    ),
                )
            };
            match field {
                Field::Id => {
                    row.id = Some(
                        cell.parse()
                            .map_err(|_| fault("is not a UUID; clear it to match by name"))?,
                    )
                }
                Field::Name => row.name = Some(from_text(cell).to_owned()),
                Field::Property(property) => {
                    // Where commas part the cells, a point that nothing speaks against is a decimal point.
                    let mark = mark.or((delimiter == b',' && !cell.contains(',')).then_some(0));
                    row.values.push((
                        property,
                        Readings::of(cell).value(mark).map_err(|cause| fault(&cause))?,
                    ));
                }
            }
        }
        let is_named = row.id.is_some() || row.name.is_some();
        is_named.then_some(row).ok_or((*line, "This row has neither a name nor an id".to_owned()))
    };
    let has_content = |record: &&TableRow| {
        record
            .cells
            .iter()
            .enumerate()
            .any(|(index, cell)| !cell.is_empty() && columns.get(index) != Some(&None))
    };
    records.iter().filter(has_content).map(row_of).collect()
}
