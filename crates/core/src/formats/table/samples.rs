//! Reads a series of snapshots from a table with the columns that `run --csv` writes.

use std::path::Path;

use super::{
    numbers::{DecimalMark, NumberCell},
    records::{
        DELIMITERS, LONGEST_PREAMBLE, MOST_CELLS, TableRow, column_letter, has_too_many_cells,
        split_rows,
    },
};
use crate::{
    diagnostic::FileError,
    formats::{
        LineFault,
        series::{NEGATIVE_DAMAGE, Series, SeriesField, unknown_unit_warning},
    },
    sections::{Cell, Channel, Snapshot},
    study::LogSample,
};

/// What a column of numbers holds.
#[derive(Clone, Copy)]
enum Quantity {
    Time { units_per_second: f64 },
    Speed { kmh_per_unit: f64 },
    Damage(Channel, Cell),
}

fn is_titled(cell: &str, title: &str) -> bool {
    cell.replace([' ', '-'], "_").eq_ignore_ascii_case(title)
}

/// Returns the header, and the rows under it.
fn split_at_header(text: &str) -> Option<(TableRow, impl Iterator<Item = TableRow>)> {
    let is_header = |row: &TableRow| {
        row.cells.iter().any(|cell| is_titled(cell, "beam_0") || is_titled(cell, "collision_0"))
    };
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = split_rows(text, delimiter);
        let header = rows.by_ref().take(LONGEST_PREAMBLE).find(is_header)?;
        Some((header, rows))
    })
}

/// Whether the table is meant as a series of snapshots, whatever faults its rows have.
pub(crate) fn has_samples(text: &str) -> bool {
    !has_too_many_cells(text) && split_at_header(text).is_some()
}

/// The index of the one column with this title.
fn only_column(header: &TableRow, title: &str) -> Result<usize, LineFault> {
    let wanted = title.replace([' ', '-'], "_");
    let mut found =
        (0..header.cells.len()).filter(|&column| is_titled(&header.cells[column], &wanted));
    match (found.next(), found.next()) {
        (Some(column), None) => Ok(column),
        (None, _) => Err(header.fault(format!("The column {title} is missing"))),
        (Some(_), Some(_)) => Err(header.fault(format!("The column {title} is given twice"))),
    }
}

/// Which column holds what.
struct SampleColumns<'a> {
    header: &'a TableRow,
    /// The columns of numbers, each with its index.
    numbers: Vec<(usize, Quantity)>,
    vehicle: Option<usize>,
    /// The title of a column of speeds that cannot be used, if there is no other.
    unusable_speed: Option<&'a str>,
}

impl<'a> SampleColumns<'a> {
    fn of(header: &'a TableRow) -> Result<Self, LineFault> {
        let mut time = None;
        let mut speed = None;
        let mut vehicle = None;
        let mut unusable_speed = None;
        // Of two columns that give one quantity in different units, the first is read.
        for title in &header.cells {
            let column = || only_column(header, title);
            match SeriesField::titled(title) {
                Some(SeriesField::Time { units_per_second }) if time.is_none() => {
                    time = Some((column()?, Quantity::Time { units_per_second }));
                }
                Some(SeriesField::Speed { kmh_per_unit }) if speed.is_none() => {
                    speed = Some((column()?, Quantity::Speed { kmh_per_unit }));
                }
                Some(SeriesField::Vehicle) if vehicle.is_none() => vehicle = Some(column()?),
                Some(SeriesField::SpeedInUnknownUnit) => unusable_speed = Some(title.as_str()),
                _ => {}
            }
        }

        let mut numbers = vec![time.ok_or_else(|| header.fault("The column time is missing"))?];
        if let Some(speed) = speed {
            numbers.push(speed);
            unusable_speed = None;
        }
        for channel in Channel::ALL {
            for cell in Cell::all() {
                let column = only_column(header, &format!("{}_{}", channel.name(), cell.index()))?;
                numbers.push((column, Quantity::Damage(channel, cell)));
            }
        }
        Ok(Self { header, numbers, vehicle, unusable_speed })
    }

    fn decimal_mark(&self, rows: &[TableRow]) -> Option<DecimalMark> {
        let cells = rows
            .iter()
            .flat_map(|row| self.numbers.iter().map(|&(column, _)| text_in(row, column)));
        DecimalMark::shown_by(cells.map(NumberCell::<f64>::parse))
    }

    fn vehicle_in(&self, row: &'a TableRow) -> &'a str {
        self.vehicle.map_or("", |column| text_in(row, column))
    }

    fn sample_in(&self, row: &TableRow, mark: Option<DecimalMark>) -> Result<LogSample, LineFault> {
        row.refuse_open_quote()?;
        if row.filled_cells().any(|(column, _)| column >= self.header.cells.len()) {
            return Err(row.fault("The row has more cells than the header"));
        }
        let mut sample = LogSample::default();
        for &(column, quantity) in &self.numbers {
            let text = text_in(row, column);
            if text.is_empty() && matches!(quantity, Quantity::Speed { .. }) {
                continue;
            }
            let fault = |cause: &str| {
                let title = &self.header.cells[column];
                row.fault(format!("Column {} ({title}): {text:?} {cause}", column_letter(column)))
            };
            let value = NumberCell::<f64>::parse(text).value(mark);
            let value = value.map_err(|error| fault(&error.to_string()))?;
            if value.is_nan() || value.abs() > Snapshot::LARGEST {
                return Err(fault("is not a usable number"));
            }
            match quantity {
                Quantity::Time { units_per_second } => sample.time = value / units_per_second,
                Quantity::Speed { kmh_per_unit } => sample.speed = Some(value * kmh_per_unit),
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
            column == last_column && !matches!(quantity, Quantity::Speed { .. })
        });
        if !only_grows {
            return false;
        }
        let mark = self.decimal_mark(earlier);
        let value =
            |row: &TableRow| NumberCell::<f64>::parse(text_in(row, last_column)).value(mark);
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
        let cause = format!("The table has more than the limit of {MOST_CELLS} cells");
        return Err(FileError::new(path, cause));
    }
    let (header, rows) = split_at_header(text).ok_or_else(|| {
        let cause = "This is not a log: it needs the columns time, beam_0 to beam_26 and \
                     collision_0 to collision_26";
        FileError::new(path, cause)
    })?;
    let columns = SampleColumns::of(&header).map_err(|fault| fault.in_file(path))?;
    let mut series = Series::default();
    if let Some(title) = columns.unusable_speed {
        series.warnings.push(header.fault(unknown_unit_warning(title)).in_file(path));
    }

    let mut rows = Vec::from_iter(rows);
    if columns.is_cut_short(&rows, text.ends_with(['\n', '\r'])) {
        series.cut_at_line = rows.pop().map(|row| row.line);
    }
    let mark = columns.decimal_mark(&rows);
    for row in &rows {
        let sample = columns.sample_in(row, mark).map_err(|fault| fault.in_file(path))?;
        series.push(columns.vehicle_in(row).to_owned(), sample);
    }
    Ok(series)
}
