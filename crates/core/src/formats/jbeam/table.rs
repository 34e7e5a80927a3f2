//! The rows of one section through all of a vehicle's parts, with their options and variables.

use std::rc::Rc;

use super::{
    catalogue::JbeamPart,
    components::RawValue,
    options,
    placement::{self, Placement},
    slots::FittedPart,
    value::{JbeamObject, Value},
    variables::Variables,
    warnings::{VehicleWarnings, WarningKind},
};
use crate::diagnostic::FileError;

/// The most rows in one section, its option rows included.
const MOST_ROWS: usize = 200_000;

pub(super) struct SectionTables<'a> {
    parts: &'a [FittedPart],
    variables: Variables<'a>,
    /// The plain values at the top of the parts, which are options for the whole vehicle.
    vehicle_options: JbeamObject,
}

/// A row whose variables have been filled in.
pub(super) struct SectionRow<'a> {
    part: &'a JbeamPart,
    line: Option<usize>,
    /// The row's columns and its own options.
    own: JbeamObject,
    /// The options of the row's slot and of the option rows before it, in earlier parts too.
    carried: &'a JbeamObject,
    vehicle_options: &'a JbeamObject,
}

impl<'a> SectionTables<'a> {
    pub fn new(parts: &'a [FittedPart], variables: Variables<'a>) -> Result<Self, FileError> {
        let mut vehicle_options = JbeamObject::new();
        for (part, fitted) in parts.iter().enumerate() {
            for (key, value) in fitted.part.sections.entries() {
                let name = key.trim_start_matches(['$', '+', '*', '<', '>']);
                if value.is_table() || !options::is_read(name) {
                    continue;
                }
                let value = variables.fill_in(RawValue { value, part, line: None })?;
                // A prefix such as `$+` combines the value with that of the earlier parts.
                let old = vehicle_options.get(name).and_then(Value::number);
                let merged = match (&key[..key.len() - name.len()], old.zip(value.number())) {
                    ("$+", Some((old, new))) => Value::Number(old + new),
                    ("$*", Some((old, new))) => Value::Number(old * new),
                    ("$<", Some((old, new))) => Value::Number(old.min(new)),
                    ("$>", Some((old, new))) => Value::Number(old.max(new)),
                    _ => value,
                };
                if !merged.is_nil() {
                    vehicle_options.insert(name.into(), merged);
                }
            }
        }
        Ok(Self { parts, variables, vehicle_options })
    }

    /// Whether any part has anything in the section.
    pub fn has(&self, section: &str) -> bool {
        self.parts.iter().any(|fitted| match fitted.part.sections.get(section) {
            Value::Nil => false,
            Value::List(rows, _) => rows.iter().skip(1).any(|row| row.object().is_none()),
            _ => true,
        })
    }

    /// Whether any table takes rows from another file.
    pub fn includes_rows(&self) -> bool {
        let sections = self.parts.iter().flat_map(|fitted| fitted.part.sections.entries());
        sections.flat_map(|(_, table)| table.items()).any(|row| row.get("include").is_true())
    }

    /// The entries of a section that is an object and no table, through all parts.
    pub fn entries_of(&self, section: &str) -> impl Iterator<Item = (&Rc<str>, &Value)> {
        self.parts.iter().flat_map(move |fitted| fitted.part.sections.get(section).entries())
    }

    /// Like [`Self::for_each_row`], for a section that the vehicle can do without. A faulty row is
    /// skipped with a warning, and so is the rest of a faulty table.
    pub fn for_each_sound_row(
        &self,
        section: &str,
        warnings: &VehicleWarnings,
        mut take: impl FnMut(&SectionRow<'_>) -> Result<(), FileError>,
    ) {
        let warn_of = |outcome: Result<(), FileError>| {
            if let Err(fault) = outcome {
                warnings.add_left_out(WarningKind::FaultyRows, &fault);
            }
        };
        warn_of(self.for_each_row(section, |row| {
            warn_of(take(row));
            Ok(())
        }));
    }

    /// Calls `take` with each row that is not disabled. As in the game, the first part's header
    /// names the columns for all parts.
    pub fn for_each_row(
        &self,
        section: &str,
        mut take: impl FnMut(&SectionRow<'_>) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut first_header = None;
        let mut carried = JbeamObject::new();
        let mut count = 0;
        for (index, FittedPart { part, options: slot_options, .. }) in self.parts.iter().enumerate()
        {
            let table = part.sections.get(section);
            let table =
                self.variables.fill_in(RawValue { value: table, part: index, line: None })?;
            let Some((header, rows)) = split_header(&table, section, part)? else { continue };
            let header = first_header.get_or_insert_with(|| header.clone()).items();
            self.add_options(&mut carried, slot_options, index, None)?;
            for written in rows {
                let line = written.line().or(table.line());
                count += 1;
                if count > MOST_ROWS {
                    let cause =
                        format!("There are more than the limit of {MOST_ROWS} rows of {section}");
                    return Err(part.error(line, cause));
                }
                match self.variables.fill_in(RawValue { value: written, part: index, line })? {
                    Value::Nil => {}
                    Value::Object(options, _) => {
                        self.add_options(&mut carried, &*options, index, line)?;
                    }
                    Value::List(cells, _) => {
                        let own = self.own_values(header, &cells, index, line)?;
                        let vehicle_options = &self.vehicle_options;
                        let row =
                            SectionRow { part, line, own, carried: &carried, vehicle_options };
                        if *row.get("disable") != Value::Bool(true) {
                            take(&row)?;
                        }
                    }
                    _ => {
                        let cause =
                            format!("A row of {section} is neither a list nor options in braces");
                        return Err(part.error(line, cause));
                    }
                }
            }
            // A slot's options end with its part, and take any option rows for their keys along.
            carried.retain(|key, _| !slot_options.contains_key(key));
        }
        Ok(())
    }

    /// A row's cells by the names of their columns, over the options that it may end with.
    fn own_values(
        &self,
        header: &[Value],
        cells: &[Value],
        part: usize,
        line: Option<usize>,
    ) -> Result<JbeamObject, FileError> {
        let mut own = JbeamObject::new();
        if let Some(last) = cells.last()
            && (cells.len() > header.len() || last.object().is_some())
        {
            let options = self.variables.fill_in(RawValue { value: last, part, line })?;
            self.add_options(&mut own, options.entries(), part, line)?;
        }
        let columns = header.iter().zip(cells).filter_map(|(column, cell)| match column {
            Value::Text(name) if cell.object().is_none() => Some((name, cell)),
            _ => None,
        });
        self.add_options(&mut own, columns, part, line)?;
        Ok(own)
    }

    /// Evaluates the entries of `written` that are read, and puts them into `options`. An entry that
    /// gives nothing leaves the earlier value.
    fn add_options<'v>(
        &self,
        options: &mut JbeamObject,
        written: impl IntoIterator<Item = (&'v Rc<str>, &'v Value)>,
        part: usize,
        line: Option<usize>,
    ) -> Result<(), FileError> {
        for (key, value) in written.into_iter().filter(|(key, _)| options::is_read(key)) {
            let mut value = self.variables.fill_in(RawValue { value, part, line })?;
            if options::is_vector(key)
                && let Value::Object(vector, start) = &value
            {
                let mut filled = JbeamObject::new();
                for field in placement::FIELDS {
                    if let Some((field, value)) = vector.get_key_value(field) {
                        let value = self.variables.fill_in(RawValue { value, part, line })?;
                        filled.insert(field.clone(), value);
                    }
                }
                value = Value::Object(filled.into(), *start);
            }
            if let Value::List(names, start) = &value {
                let fill_in = |value| self.variables.fill_in(RawValue { value, part, line });
                let names: Result<Vec<Value>, FileError> = names.iter().map(fill_in).collect();
                value = Value::List(names?.into(), *start);
            }
            if !value.is_nil() {
                options.insert(key.clone(), value);
            }
        }
        Ok(())
    }
}

/// Returns a table's header and its rows, or `None` if the part has nothing in this section.
fn split_header<'t>(
    table: &'t Value,
    section: &str,
    part: &JbeamPart,
) -> Result<Option<(&'t Value, &'t [Value])>, FileError> {
    match table.items() {
        [header, rows @ ..] if is_header(header) => Ok(Some((header, rows))),
        [] if matches!(table, Value::Nil | Value::List(..)) => Ok(None),
        _ => {
            let cause =
                format!("`{section}` must be a list that begins with the names of its columns");
            Err(part.error(table.line(), cause))
        }
    }
}

fn is_header(row: &Value) -> bool {
    !row.items().is_empty() && row.items().iter().all(|column| column.text().is_some())
}

impl SectionRow<'_> {
    pub fn error(&self, cause: impl Into<String>) -> FileError {
        self.part.error(self.line, cause)
    }

    /// An error that names the row's part, for a fault that all its rows are likely to share.
    pub fn part_error(&self, cause: impl Into<String>) -> FileError {
        self.part.error(None, cause)
    }

    /// A column or an option. An empty text cancels an option.
    pub fn get(&self, key: &str) -> &Value {
        let value = self.own.get(key).or_else(|| self.carried.get(key));
        let value = value.filter(|value| value.text() != Some(""));
        value.or_else(|| self.vehicle_options.get(key)).unwrap_or(&Value::Nil)
    }

    /// A number, times its `scale` option. Without a `default` the row must have it.
    pub fn number(&self, key: &str, default: Option<f64>) -> Result<f64, FileError> {
        let value = self.get(key);
        if value.is_nil() {
            let missing = || format!("`{key}` is missing, or its expression gives nothing");
            return default.ok_or_else(|| self.error(missing()));
        }
        let Some(number) = value.number().filter(|number| !number.is_nan()) else {
            return Err(self.error(format!("`{key}` is not a number")));
        };
        Ok(number * self.get(&format!("scale{key}")).number().unwrap_or(1.0))
    }

    /// Like [`Self::number`], but `None` for anything that is no finite number. Files cancel an
    /// option with `false` too.
    pub fn finite(&self, key: &str) -> Option<f64> {
        self.number(key, None).ok().filter(|number| number.is_finite())
    }

    /// The options that move a node, with their keys, in the order in which they act.
    pub fn placements(&self) -> Vec<(Placement, &str)> {
        let keys = self.own.keys().chain(self.carried.keys());
        let mut placements: Vec<_> =
            keys.filter_map(|key| Some((Placement::of_key(key)?, &**key))).collect();
        placements.sort();
        placements.dedup();
        placements.retain(|(_, key)| self.get(key).is_table());
        placements
    }
}
