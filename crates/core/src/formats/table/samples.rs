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
    diagnostic::FileError,
    formats::series::{Field, NEGATIVE_DAMAGE, Series, unknown_unit_warning},
    sections::{Cell, Channel, Snapshot},
    study::Sample,
};

/// A column of numbers.
#[derive(Clone, Copy)]
enum Quantity {
    /// With the number of its units in a second.
    Time(f64),
    /// With the km/h in one of its units.
    Speed(f64),
    Damage(Channel, Cell),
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

pub(crate) fn has_samples(text: &str) -> bool {
    !has_too_many_cells(text) && rows_of(text).is_some()
}

/// Where a row has what.
struct Columns<'a> {
    header: &'a TableRow,
    /// Each with its position in a row.
    numbers: Vec<(usize, Quantity)>,
    vehicle: Option<usize>,
    /// The title of a column of speeds that cannot be used, if there is no other.
    unusable_speed: Option<&'a str>,
}

impl<'a> Columns<'a> {
    fn of(header: &'a TableRow) -> Result<Self, String> {
        let titles = &header.cells;
        let only_column = |title: &str| {
            let wanted = title.replace([' ', '-'], "_");
            let mut found = (0..titles.len()).filter(|&column| is_titled(&titles[column], &wanted));
            match (found.next(), found.next()) {
                (Some(column), None) => Ok(column),
                (None, _) => Err(format!("The column {title} is missing")),
                (Some(_), Some(_)) => Err(format!("The column {title} is given twice")),
            }
        };

        // Of two columns that give one quantity in different units, the first is read.
        let (mut time, mut speed, mut vehicle, mut unusable_speed) = (None, None, None, None);
        for title in titles {
            match Field::titled(title) {
                Some(Field::Time(per_second)) if time.is_none() => {
                    time = Some((only_column(title)?, Quantity::Time(per_second)));
                }
                Some(Field::Speed(unit)) if speed.is_none() => {
                    speed = Some((only_column(title)?, Quantity::Speed(unit)));
                }
                Some(Field::Vehicle) if vehicle.is_none() => vehicle = Some(only_column(title)?),
                Some(Field::SpeedInUnknownUnit) => unusable_speed = Some(title.as_str()),
                _ => {}
            }
        }

        let mut numbers = vec![time.ok_or("The column time is missing")?];
        numbers.extend(speed);
        for channel in Channel::ALL {
            for cell in Cell::all() {
                let column = only_column(&format!("{}_{}", channel.name(), cell.index()))?;
                numbers.push((column, Quantity::Damage(channel, cell)));
            }
        }
        let unusable_speed = unusable_speed.filter(|_| speed.is_none());
        Ok(Self { header, numbers, vehicle, unusable_speed })
    }

    /// The decimal mark that the rows show, unless they show none or both.
    fn decimal_mark(&self, rows: &[TableRow]) -> Option<usize> {
        let mut marks = BTreeSet::new();
        for row in rows {
            for &(column, _) in &self.numbers {
                marks.extend(Readings::<f64>::of(text_in(row, column)).evidence());
            }
        }
        marks.first().copied().filter(|_| marks.len() == 1)
    }

    fn vehicle_in(&self, row: &'a TableRow) -> &'a str {
        self.vehicle.map_or("", |column| text_in(row, column))
    }

    fn sample_in(&self, row: &TableRow, mark: Option<usize>) -> Result<Sample, String> {
        if row.has_open_quote {
            return Err(OPEN_QUOTE.to_owned());
        } else if row.cells.iter().skip(self.header.cells.len()).any(|cell| !cell.is_empty()) {
            return Err("The row has more cells than the header".to_owned());
        }
        let mut sample = Sample::default();
        for &(column, quantity) in &self.numbers {
            let text = text_in(row, column);
            let fault = |cause: &str| {
                let (letter, title) = (column_letter(column), &self.header.cells[column]);
                format!("Column {letter} ({title}): {text:?} {cause}")
            };
            if text.is_empty() && matches!(quantity, Quantity::Speed(_)) {
                continue;
            }
            let value = Readings::<f64>::of(text).value(mark).map_err(|cause| fault(&cause))?;
            if value.is_nan() || value.abs() > Snapshot::LARGEST {
                return Err(fault("is not a usable number"));
            }
            match quantity {
                Quantity::Time(per_second) => sample.time = value / per_second,
                Quantity::Speed(unit) => sample.speed = Some(value * unit),
                Quantity::Damage(..) if value < 0.0 => return Err(fault(NEGATIVE_DAMAGE)),
                Quantity::Damage(channel, cell) => sample.sections.add(channel, cell, value),
            }
        }
        Ok(sample)
    }

    /// Whether the last of `rows` has lost cells or digits.
    fn is_cut_short(&self, rows: &[TableRow], ends_in_line_break: bool) -> bool {
        let Some((last, earlier)) = rows.split_last() else { return false };
        if ends_in_line_break {
            // An editor may have added the line break since. A spreadsheet drops only empty cells.
            return self.numbers.iter().any(|&(column, quantity)| {
                column >= last.cells.len() && matches!(quantity, Quantity::Damage(..))
            });
        }
        let last_column = self.header.cells.len() - 1;
        if last.cells.len() <= last_column {
            return true;
        }
        // Time and damage only grow, so a value below the one before has lost its end.
        let only_grows = self.numbers.iter().any(|&(column, quantity)| {
            column == last_column && !matches!(quantity, Quantity::Speed(_))
        });
        if !only_grows {
            return false;
        }
        let mark = self.decimal_mark(earlier);
        let value = |row: &TableRow| Readings::<f64>::of(text_in(row, last_column)).value(mark);
        let before = earlier.iter().rfind(|row| self.vehicle_in(row) == self.vehicle_in(last));
        match (before.map(value), value(last)) {
            (Some(Ok(before)), Ok(now)) => now < before,
            (_, now) => now.is_err(),
        }
    }
}

fn text_in(row: &TableRow, column: usize) -> &str {
    row.cells.get(column).map_or("", String::as_str)
}

/// Reads up to the cut, if the text breaks off inside a row.
pub(crate) fn read_samples(path: &Path, text: &str) -> Result<Series, FileError> {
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
    let at_row = |row: &TableRow, cause: String| FileError::new(path, cause).on_line(row.line);
    let columns = Columns::of(&header).map_err(|cause| at_row(&header, cause))?;
    let mut series = Series::default();
    if let Some(title) = columns.unusable_speed {
        series.remarks.push(at_row(&header, unknown_unit_warning(title)));
    }

    let mut rows = Vec::from_iter(rows);
    if columns.is_cut_short(&rows, text.ends_with(['\n', '\r'])) {
        series.cut_at_line = rows.pop().map(|row| row.line);
    }
    let mark = columns.decimal_mark(&rows);
    for row in &rows {
        let sample = columns.sample_in(row, mark).map_err(|cause| at_row(row, cause))?;
        series.push(columns.vehicle_in(row).to_owned(), sample);
    }
    Ok(series)
}
