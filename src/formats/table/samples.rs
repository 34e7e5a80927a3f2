//! A series of snapshots as a table, with the columns that `run --csv` writes.

use std::{collections::BTreeSet, path::Path};

use super::{
    numbers::Readings,
    records::{
        DELIMITERS, LONGEST_PREAMBLE, MOST_CELLS, OPEN_QUOTE, TableRow, column_letter,
        has_too_many_cells, records,
    },
};
use crate::{
    formats::FileError,
    sections::{Cell, Channel, Snapshot},
    study::Sample,
};

#[derive(Clone, Copy)]
enum Quantity {
    Time,
    Speed,
    Damage(Channel, Cell),
}

impl Quantity {
    fn all() -> impl Iterator<Item = Self> {
        let of_channel = |channel| Cell::all().map(move |cell| Self::Damage(channel, cell));
        [Self::Time, Self::Speed].into_iter().chain(Channel::ALL.into_iter().flat_map(of_channel))
    }

    fn title(self) -> String {
        match self {
            Self::Time => "time".to_owned(),
            Self::Speed => "speed".to_owned(),
            Self::Damage(channel, cell) => format!("{}_{}", channel.name(), cell.index()),
        }
    }
}

fn is_titled(cell: &str, title: &str) -> bool {
    cell.replace([' ', '-'], "_").eq_ignore_ascii_case(title)
}

/// The header, and the rows under it.
fn rows_of(text: &str) -> Option<(TableRow, impl Iterator<Item = TableRow>)> {
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = records(text, delimiter);
        let is_first_cell = |it: &String| is_titled(it, "beam_0") || is_titled(it, "collision_0");
        let header =
            rows.by_ref().take(LONGEST_PREAMBLE).find(|it| it.cells.iter().any(is_first_cell))?;
        Some((header, rows))
    })
}

#[cfg(feature = "gui")]
pub(in crate::formats) fn has_samples(text: &str) -> bool {
    !has_too_many_cells(text) && rows_of(text).is_some()
}

/// Each with its position in a row.
fn columns_of(header: &TableRow) -> Result<Vec<(usize, Quantity)>, String> {
    let mut columns = Vec::new();
    for quantity in Quantity::all() {
        let title = quantity.title();
        let mut found = (0..header.cells.len()).filter(|&it| is_titled(&header.cells[it], &title));
        match (found.next(), found.next(), quantity) {
            (Some(column), None, _) => columns.push((column, quantity)),
            (None, _, Quantity::Speed) => {}
            (None, ..) => return Err(format!("The column {title} is missing")),
            (Some(_), Some(_), _) => return Err(format!("The column {title} is given twice")),
        }
    }
    Ok(columns)
}

pub(in crate::formats) fn read_samples(path: &Path, text: &str) -> Result<Vec<Sample>, FileError> {
    if has_too_many_cells(text) {
        return Err(FileError::new(
            path,
            format!("The table has more than the limit of {MOST_CELLS} cells"),
        ));
    }
    let (header, rows) = rows_of(text).ok_or_else(|| {
        let cause = "This is not a log: it needs the columns time, beam_0 to beam_26 and collision_0 to collision_26";
        FileError::new(path, cause)
    })?;
    let refuse = |row: &TableRow, cause: String| FileError::new(path, cause).on_line(row.line);
    let (columns, rows) =
        (columns_of(&header).map_err(|it| refuse(&header, it))?, Vec::from_iter(rows));
    let readings = |row: &TableRow, column: usize| {
        Readings::<f64>::of(row.cells.get(column).map_or("", String::as_str))
    };
    let cells =
        rows.iter().flat_map(|row| columns.iter().map(move |&(column, _)| readings(row, column)));
    let marks = BTreeSet::from_iter(cells.filter_map(Readings::evidence));
    let mark = marks.first().copied().filter(|_| marks.len() == 1);

    let sample = |row: &TableRow| {
        if row.has_open_quote {
            return Err(OPEN_QUOTE.to_owned());
        } else if row.cells.iter().skip(header.cells.len()).any(|it| !it.is_empty()) {
            return Err("The row has more cells than the header".to_owned());
        }
        let mut sample = Sample::default();
        for &(column, quantity) in &columns {
            let cell = row.cells.get(column).map_or("", String::as_str);
            let usable = |it: f64| {
                (it.abs() <= Snapshot::LARGEST)
                    .then_some(it)
                    .ok_or("is not a usable number".to_owned())
            };
            let value = readings(row, column).value(mark).and_then(usable).map_err(|cause| {
                format!("Column {} ({}): {cell:?} {cause}", column_letter(column), quantity.title())
            });
            match quantity {
                Quantity::Time => sample.time = value?,
                Quantity::Speed if cell.is_empty() => {}
                Quantity::Speed => sample.speed = Some(value?),
                Quantity::Damage(channel, cell) => sample.sections.add(channel, cell, value?),
            }
        }
        Ok(sample)
    };
    rows.iter().map(|row| sample(row).map_err(|cause| refuse(row, cause))).collect()
}
