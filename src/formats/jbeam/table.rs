//! The rows of one section through all of a vehicle's parts, with their options and variables.

use std::{cell::RefCell, collections::BTreeMap};

use super::{
    expression::{DEEPEST, Failure, LONGEST, evaluate},
    slots::{Fitted, plain_rows},
    value::{Object, Value},
};
use crate::formats::FileError;

/// In one section, with its option rows.
const MOST_ROWS: usize = 200_000;

pub(super) struct Tables<'a> {
    parts: &'a [Fitted],
    variables: Object,
    /// The plain values at the top of the parts, which count for the whole vehicle.
    common: Object,
    /// The first expression that gave nothing, and how many did.
    pub failed: RefCell<Option<(FileError, usize)>>,
}

/// A value as it is written, with the part and the row that it is in.
#[derive(Clone, Copy)]
struct Written<'a>(&'a Value, &'a Fitted, &'a Value);

pub(super) struct Row<'a, 'b> {
    tables: &'b Tables<'a>,
    header: &'a [Value],
    row: Written<'a>,
    /// Of the option rows before it, in earlier parts too.
    options: &'b BTreeMap<&'a str, Written<'a>>,
}

impl<'a> Tables<'a> {
    /// `set` has the values that a configuration gives to variables.
    pub fn new(parts: &'a [Fitted], set: &Value) -> Result<Self, FileError> {
        let mut tables =
            Self { parts, variables: Object::new(), common: Object::new(), failed: None.into() };
        for (row, _) in parts.iter().flat_map(|it| plain_rows(it.part.sections.get("variables"))) {
            let number = |column: &str| row.get(column)?.number().filter(|it| !it.is_nan());
            let Some(name) = row.get("name").and_then(Value::text) else { continue };
            let Some(value) = set.get(name).number().or(number("default")) else { continue };
            let within =
                number("min").zip(number("max")).map(|(a, b)| value.clamp(a.min(b), a.max(b)));
            tables.variables.insert(name.to_owned(), Value::Number(within.unwrap_or(value)));
        }
        for fitted in parts {
            let sections = &fitted.part.sections;
            let is_used = |key: &str| {
                ["node", "beam", "scalenode", "scalebeam"].iter().any(|it| key.starts_with(it))
            };
            for (key, value) in
                sections.object().into_iter().flatten().filter(|it| it.1.line().is_none())
            {
                let name = key.trim_start_matches(['$', '+', '*', '<', '>']);
                if !is_used(name) {
                    continue;
                }
                let value = tables.worked_out(Written(value, fitted, sections))?;
                let both = tables.common.get(name).and_then(Value::number).zip(value.number());
                let merged = both.and_then(|(old, new)| match &key[..key.len() - name.len()] {
                    "$+" => Some(old + new),
                    "$*" => Some(old * new),
                    "$<" => Some(old.min(new)),
                    "$>" => Some(old.max(new)),
                    _ => None,
                });
                tables.common.insert(name.to_owned(), merged.map_or(value, Value::Number));
            }
        }
        Ok(tables)
    }

    fn worked_out(&self, Written(value, fitted, row): Written<'_>) -> Result<Value, FileError> {
        let variable = |name: &str| {
            let own = fitted
                .options
                .get("variables")
                .map(|it| it.get(name))
                .filter(|it| **it != Value::Nil);
            own.or(self.variables.get(name)).cloned().unwrap_or_default()
        };
        let Some(text) = value.text().filter(|it| it.starts_with('$')) else {
            return Ok(value.clone());
        };
        let Some(expression) = text.strip_prefix("$=") else { return Ok(variable(text)) };
        let error = |cause: String| FileError::new(&fitted.part.file, cause).on_line(row.line());
        evaluate(expression, &variable).or_else(|failure| match failure {
            Failure::PastALimit => Err(error(format!(
                "An expression is past the limit of {LONGEST} letters, or of brackets {DEEPEST} deep"
            ))),
            Failure::Unknown(cause) => {
                let first = || (error(format!("An expression gives nothing, as {cause}")), 0);
                self.failed.borrow_mut().get_or_insert_with(first).1 += 1;
                Ok(Value::Nil)
            }
        })
    }

    /// Whether any part has anything in that section.
    pub fn has(&self, section: &str) -> bool {
        let is_filled = |it: &Value| {
            it.items().iter().skip(1).any(|row| !row.items().is_empty()) || it.object().is_some()
        };
        self.parts.iter().any(|it| is_filled(it.part.sections.get(section)))
    }

    /// The first part's header names the columns for all.
    pub fn each_row(
        &self,
        section: &str,
        mut take: impl FnMut(&Row<'a, '_>) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let (mut header, mut options, mut count) = (None, BTreeMap::new(), 0);
        for fitted in self.parts {
            let table = fitted.part.sections.get(section);
            let refuse = |at: &Value, cause: String| {
                Err(FileError::new(&fitted.part.file, cause)
                    .on_line(at.line().or(table.line()).or(fitted.part.sections.line())))
            };
            let (names, rows) = match table {
                Value::Nil => continue,
                Value::List(items, _) if items.is_empty() => continue,
                Value::List(items, _)
                    if items[0].texts().count() == items[0].items().len().max(1) =>
                {
                    (items[0].items(), &items[1..])
                }
                _ => {
                    return refuse(
                        table,
                        format!(
                            "`{section}` must be a list that begins with the names of its columns"
                        ),
                    );
                }
            };
            for row in rows {
                count += 1;
                match row {
                    _ if count > MOST_ROWS => {
                        return refuse(
                            row,
                            format!(
                                "There are more than the limit of {MOST_ROWS} rows of {section}"
                            ),
                        );
                    }
                    Value::Object(own, _) => options.extend(
                        own.iter().map(|(key, it)| (key.as_str(), Written(it, fitted, row))),
                    ),
                    Value::List(..) => {
                        let row = Row {
                            tables: self,
                            header: header.get_or_insert(names),
                            row: Written(row, fitted, row),
                            options: &options,
                        };
                        if row.get("disable")? != Value::Bool(true) {
                            take(&row)?;
                        }
                    }
                    _ => {
                        return refuse(
                            row,
                            format!("A row of {section} is neither a list nor options in braces"),
                        );
                    }
                }
            }
            header.get_or_insert(names);
        }
        Ok(())
    }
}

impl<'a> Row<'a, '_> {
    pub fn error(&self, cause: impl Into<String>) -> FileError {
        FileError::new(&self.row.1.part.file, cause).on_line(self.row.0.line())
    }

    fn written(&self, key: &str) -> Option<Written<'a>> {
        let Written(row, fitted, _) = self.row;
        let column = self.header.iter().position(|it| it.text() == Some(key));
        let own = column.and_then(|it| row.items().get(it)).filter(|it| it.object().is_none());
        let own = own.or_else(|| row.items().last()?.object()?.get(key));
        let option = self.options.get(key).copied();
        // A slot's options come before the part's own option rows, and after those of earlier parts.
        let of_slot =
            fitted.options.get(key).filter(|_| option.is_none_or(|it| !std::ptr::eq(it.1, fitted)));
        own.or(of_slot).map(|it| Written(it, fitted, row)).or(option)
    }

    /// An empty text cancels an option.
    pub fn get(&self, key: &str) -> Result<Value, FileError> {
        let value = self.written(key).map(|it| self.tables.worked_out(it)).transpose()?;
        let value = value.filter(|it| *it != Value::Nil && it.text() != Some(""));
        Ok(value.or_else(|| self.tables.common.get(key).cloned()).unwrap_or_default())
    }

    /// Without a `usual` value it must be there.
    pub fn number(&self, key: &str, usual: Option<f64>) -> Result<f64, FileError> {
        match self.get(key)? {
            Value::Nil => usual.ok_or_else(|| {
                self.error(format!("`{key}` is missing, or its expression gives nothing"))
            }),
            value => {
                let number = value.number().filter(|it| !it.is_nan());
                let number =
                    number.ok_or_else(|| self.error(format!("`{key}` is not a number")))?;
                Ok(number * self.get(&format!("scale{key}"))?.number().unwrap_or(1.0))
            }
        }
    }

    /// Of an option such as `nodeOffset`. What it lacks is 0.
    pub fn vector(&self, key: &str) -> Result<glam::DVec3, FileError> {
        let mut vector = glam::DVec3::ZERO;
        if let Some(Written(value, fitted, row)) = self.written(key) {
            for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
                vector[axis] = self
                    .tables
                    .worked_out(Written(value.get(name), fitted, row))?
                    .number()
                    .unwrap_or(0.0);
            }
        }
        Ok(vector)
    }
}
