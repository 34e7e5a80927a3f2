//! Fills in the texts that begin with `$`: variables, expressions, components and `$.` names.
//!
//! A value is evaluated when a row needs it, so a fault in one that no row needs does no harm.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    iter::successors,
    rc::Rc,
};

use super::{
    components::{self, Component, RawValue},
    expression::{self, EvalError, Evaluated, Limit, NoValue},
    slots::FittedPart,
    value::{JbeamObject, Value},
    warnings::{VehicleWarnings, WarningKind},
};
use crate::diagnostic::FileError;

/// How deep variables and components may refer to one another, their brackets included.
const DEEPEST: usize = 250;
/// The most values of slot variables and components that are evaluated for one vehicle.
const MOST_STEPS: usize = 2_000_000;

pub(super) struct Variables<'a> {
    parts: &'a [FittedPart],
    warnings: &'a VehicleWarnings,
    /// The variables of the parts' `variables` tables, which count for the whole vehicle.
    declared: BTreeMap<Rc<str>, f64>,
    components: Component<'a>,
    /// The definitions that are being evaluated. One that names itself means the one that it hides.
    in_progress: RefCell<Vec<RawValue<'a>>>,
    /// How many values have been evaluated, for [`MOST_STEPS`].
    steps: Cell<usize>,
}

impl<'a> Variables<'a> {
    /// `configured` has the values that a configuration gives to variables.
    pub fn new(
        parts: &'a [FittedPart],
        configured: &Value,
        warnings: &'a VehicleWarnings,
    ) -> Result<Self, FileError> {
        components::refuse_too_many(parts)?;
        let mut variables = Self {
            parts,
            warnings,
            declared: BTreeMap::new(),
            components: Component::default(),
            in_progress: RefCell::default(),
            steps: Cell::new(0),
        };
        // A declaration may use the main part's components, and any component's key a variable.
        variables.components = variables.merge_components(1);
        variables.declare(0, configured)?;
        variables.components = variables.merge_components(parts.len());
        Ok(variables)
    }

    /// The components of the first `count` parts.
    fn merge_components(&self, count: usize) -> Component<'a> {
        let mut components = Component::default();
        for (part, fitted) in self.parts[..count].iter().enumerate() {
            let key_of = |key: &Rc<str>| match self.evaluate(&Value::Text(key.clone()), part, 0) {
                Ok(Value::Text(evaluated)) => evaluated,
                _ => key.clone(),
            };
            let value = fitted.part.sections.get("components");
            if value.object().is_some() {
                components.merge(RawValue { value, part, line: value.line() }, &key_of);
            }
        }
        components
    }

    /// Declares the variables of a part, and then those of the parts in its slots, last slot first.
    /// So as in the game, a part overrides the one that it is in, and an earlier slot a later one.
    fn declare(&mut self, part: usize, configured: &Value) -> Result<(), FileError> {
        let parts = self.parts;
        if let [header, rows @ ..] = parts[part].part.sections.get("variables").items() {
            let columns = ["name", "default", "min", "max"]
                .map(|title| header.items().iter().position(|column| column.text() == Some(title)));
            for row in rows {
                if let Some((name, value)) = self.declaration(columns, row, part, configured)? {
                    self.declared.insert(name, value);
                }
            }
        }
        for child in (part..parts.len()).rev() {
            if parts[child].parent == Some(part) {
                self.declare(child, configured)?;
            }
        }
        Ok(())
    }

    /// The name and the value of the variable in one row of a part's `variables`, if it has both.
    /// The array has the index of each column.
    fn declaration(
        &self,
        [name, default, min, max]: [Option<usize>; 4],
        row: &Value,
        part: usize,
        configured: &Value,
    ) -> Result<Option<(Rc<str>, f64)>, FileError> {
        let cell = |column: Option<usize>| {
            match column.and_then(|column| row.items().get(column)) {
                // Only expressions are evaluated, as a plain `$name` here is the variable's own name.
                Some(value) if value.text().is_some_and(|text| text.starts_with("$=")) => {
                    self.fill_in(RawValue { value, part, line: row.line() })
                }
                value => Ok(value.cloned().unwrap_or_default()),
            }
        };
        let number_in = |value: &Value| value.number().filter(|number| !number.is_nan());

        let Value::Text(name) = cell(name)? else { return Ok(None) };
        let default = number_in(&cell(default)?);
        let Some(value) = number_in(configured.get(&name)).or(default) else { return Ok(None) };
        let (Some(min), Some(max)) = (number_in(&cell(min)?), number_in(&cell(max)?)) else {
            return Ok(Some((name, value)));
        };
        // Files have the bounds in either order.
        let clamped = value.clamp(min.min(max), min.max(max));
        if clamped != value {
            let cause = format!(
                "{name} is {value}, outside its range, so {clamped} is used as in the game"
            );
            let warning = self.parts[part].part.error(row.line(), cause);
            self.warnings.add_at(WarningKind::VariablesOutOfRange, &warning);
        }
        Ok(Some((name, clamped)))
    }

    /// What a text that begins with `$` stands for. Any other value stays as it is. As in the game,
    /// one that stands for nothing gives nil, and a warning.
    pub fn fill_in(&self, written: RawValue<'_>) -> Result<Value, FileError> {
        match self.evaluate(written.value, written.part, 0) {
            Ok(Value::Nil) if !written.value.is_nil() => {
                self.warn(written, &NoValue::Undefined);
                Ok(Value::Nil)
            }
            Ok(value) => Ok(value),
            Err(EvalError::NoValue(reason)) => {
                self.warn(written, &reason);
                Ok(Value::Nil)
            }
            Err(EvalError::PastALimit(limit)) => {
                Err(self.parts[written.part].part.error(written.line, limit.to_string()))
            }
        }
    }

    fn warn(&self, written: RawValue<'_>, reason: &NoValue) {
        let text: String = written.value.text().unwrap_or_default().chars().take(80).collect();
        let cause = format!("{text:?} gives nothing and is left out, as {reason}");
        let warning = self.parts[written.part].part.error(written.line, cause);
        self.warnings.add_at(WarningKind::ValuesThatGiveNothing, &warning);
    }

    fn evaluate(&self, value: &Value, part: usize, depth: usize) -> Evaluated {
        let Some(text) = value.text().filter(|text| text.starts_with('$')) else {
            return Ok(value.clone());
        };
        if let Some(source) = text.strip_prefix("$=") {
            expression::evaluate(source, &|name, nesting| self.lookup(name, part, depth + nesting))
        } else if let Some(path) = text.strip_prefix("$>>") {
            self.component(path, depth)
        } else if let Some(name) = text.strip_prefix("$.") {
            let prefix = self.lookup("$prefix", part, depth)?;
            let suffix = self.lookup("$suffix", part, depth)?;
            let pieces = [&prefix, &Value::Text(name.into()), &suffix];
            expression::joined(&Vec::from_iter(pieces.into_iter().filter(|piece| !piece.is_nil())))
        } else {
            self.lookup(text, part, depth)
        }
    }

    /// A slot's variables hide those of the slots that it is in, and all hide the declared ones.
    fn lookup(&self, name: &str, part: usize, depth: usize) -> Evaluated {
        if name.split('.').next() == Some("$components") {
            return self.component(&name[1..], depth);
        }
        let outwards = successors(Some(part), |&part| self.parts[part].parent);
        let definitions = outwards.filter_map(|part| {
            let variables = &self.parts[part].variables;
            Some(RawValue { value: variables.object()?.get(name)?, part, line: None })
        });
        match (self.first_value(definitions, depth)?, self.declared.get(name)) {
            (Value::Nil, Some(&declared)) => Ok(Value::Number(declared)),
            (value, _) => Ok(value),
        }
    }

    /// The component at a path such as `components.body.top`.
    fn component(&self, path: &str, depth: usize) -> Evaluated {
        let mut steps = path.split('.');
        if steps.next() != Some("components") {
            return Err(EvalError::NoValue(NoValue::NotAComponent));
        }
        let mut steps = steps.peekable();
        let mut component = &self.components;
        while let Some(entry) = steps.peek().and_then(|step| component.entries.get(*step)) {
            component = entry;
            steps.next();
        }
        if steps.peek().is_some() && component.values.is_empty() {
            return Ok(Value::Nil);
        }
        // The rest of the path leads into an object that the component takes from elsewhere.
        let value = self.value_of_component(component, depth)?;
        Ok(steps.fold(&value, Value::get).clone())
    }

    fn value_of_component(&self, component: &Component<'a>, depth: usize) -> Evaluated {
        self.count_step(depth)?;
        if !component.values.is_empty() {
            return self.first_value(component.values.iter().rev().copied(), depth);
        }
        let mut object = JbeamObject::new();
        for (key, entry) in &component.entries {
            object.insert(key.clone(), self.value_of_component(entry, depth + 1)?);
        }
        Ok(Value::Object(object.into(), 1))
    }

    /// The value of the first of a name's definitions that gives one.
    fn first_value(
        &self,
        definitions: impl Iterator<Item = RawValue<'a>>,
        depth: usize,
    ) -> Evaluated {
        for definition in definitions {
            let is_same = |other: &RawValue<'_>| {
                std::ptr::eq(other.value, definition.value) && other.part == definition.part
            };
            if self.in_progress.borrow().iter().any(is_same) {
                continue;
            }
            self.in_progress.borrow_mut().push(definition);
            let value = self.evaluate_throughout(definition, depth + 1);
            self.in_progress.borrow_mut().pop();
            if !matches!(value, Ok(Value::Nil)) {
                return value;
            }
        }
        Ok(Value::Nil)
    }

    /// Evaluates a definition, and all the values in it if it is a table.
    fn evaluate_throughout(&self, written: RawValue<'_>, depth: usize) -> Evaluated {
        self.count_step(depth)?;
        let inner =
            |value: &Value| self.evaluate_throughout(RawValue { value, ..written }, depth + 1);
        match written.value {
            Value::List(items, line) => {
                let items: Vec<Value> = items.iter().map(inner).collect::<Result<_, _>>()?;
                Ok(Value::List(items.into(), *line))
            }
            Value::Object(entries, line) => {
                let mut object = JbeamObject::new();
                for (key, value) in entries.iter() {
                    object.insert(key.clone(), inner(value)?);
                }
                Ok(Value::Object(object.into(), *line))
            }
            value => match self.evaluate(value, written.part, depth) {
                Err(EvalError::NoValue(reason)) => {
                    self.warn(written, &reason);
                    Ok(Value::Nil)
                }
                result => result,
            },
        }
    }

    /// Enforces the limits. Without them, a few definitions that each use the one before twice would
    /// take for ever.
    fn count_step(&self, depth: usize) -> Result<(), EvalError> {
        self.steps.set(self.steps.get() + 1);
        if depth > DEEPEST {
            return Err(EvalError::PastALimit(Limit::ReferenceDepth(DEEPEST)));
        }
        if self.steps.get() > MOST_STEPS {
            return Err(EvalError::PastALimit(Limit::ValueCount(MOST_STEPS)));
        }
        Ok(())
    }
}
