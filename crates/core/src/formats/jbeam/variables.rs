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
    components::{self, Component, Written},
    expression::{self, Evaluated, Failure},
    remarks::Remarks,
    slots::Fitted,
    value::{Object, Value},
};
use crate::diagnostic::FileError;

/// How deep variables and components may refer to one another, their brackets included.
const DEEPEST: usize = 250;
/// The most values of slot variables and components that are evaluated for one vehicle.
const MOST_STEPS: usize = 2_000_000;

pub(super) struct Variables<'a> {
    parts: &'a [Fitted],
    remarks: &'a Remarks,
    /// The variables of the parts' `variables` tables, which count for the whole vehicle.
    declared: BTreeMap<Rc<str>, f64>,
    components: Component<'a>,
    /// The definitions that are being evaluated. One that names itself means the one that it hides.
    in_progress: RefCell<Vec<Written<'a>>>,
    steps: Cell<usize>,
}

impl<'a> Variables<'a> {
    /// `configured` has the values that a configuration gives to variables.
    pub fn new(
        parts: &'a [Fitted],
        configured: &Value,
        remarks: &'a Remarks,
    ) -> Result<Self, FileError> {
        components::refuse_too_many(parts)?;
        let mut variables = Self {
            parts,
            remarks,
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
                components.merge(Written { value, part, line: value.line() }, &key_of);
            }
        }
        components
    }

    /// Declares the variables of a part, and then those of the parts in its slots, last slot first.
    /// So as in the game, a part overrides the one that it is in, and an earlier slot a later one.
    fn declare(&mut self, part: usize, configured: &Value) -> Result<(), FileError> {
        let parts = self.parts;
        if let [header, rows @ ..] = parts[part].part.sections.get("variables").items() {
            let [name, default, min, max] = ["name", "default", "min", "max"]
                .map(|name| header.items().iter().position(|column| column.text() == Some(name)));
            for row in rows {
                let cell = |column: Option<usize>| match column
                    .and_then(|column| row.items().get(column))
                {
                    // A plain `$name` here is the variable's own name, and no reference.
                    Some(value) if value.text().is_some_and(|text| text.starts_with("$=")) => {
                        self.fill_in(Written { value, part, line: row.line() })
                    }
                    value => Ok(value.cloned().unwrap_or_default()),
                };
                let number = |column| -> Result<_, FileError> {
                    Ok(cell(column)?.number().filter(|number| !number.is_nan()))
                };
                let Value::Text(name) = cell(name)? else { continue };
                let given = configured.get(&name).number().filter(|number| !number.is_nan());
                let Some(mut value) = given.or(number(default)?) else {
                    continue;
                };
                if let (Some(a), Some(b)) = (number(min)?, number(max)?) {
                    let within = value.clamp(a.min(b), a.max(b));
                    if within != value {
                        let cause = format!(
                            "{name} is {value}, outside its range, so {within} is used as in the game"
                        );
                        let remark = parts[part].part.error(row.line(), cause);
                        self.remarks.add_at("variables out of range", &remark);
                    }
                    value = within;
                }
                self.declared.insert(name, value);
            }
        }
        for child in (part..parts.len()).rev() {
            if parts[child].parent == Some(part) {
                self.declare(child, configured)?;
            }
        }
        Ok(())
    }

    /// What a text that begins with `$` stands for. Any other value stays as it is. As in the game,
    /// one that stands for nothing gives nil, and a warning.
    pub fn fill_in(&self, written: Written<'_>) -> Result<Value, FileError> {
        match self.evaluate(written.value, written.part, 0) {
            Ok(Value::Nil) if !written.value.is_nil() => {
                self.warn(written, "a variable or component is not defined");
                Ok(Value::Nil)
            }
            Ok(value) => Ok(value),
            Err(Failure::NoValue(reason)) => {
                self.warn(written, &reason);
                Ok(Value::Nil)
            }
            Err(Failure::PastALimit(cause)) => {
                Err(self.parts[written.part].part.error(written.line, cause))
            }
        }
    }

    fn warn(&self, written: Written<'_>, reason: &str) {
        let text: String = written.value.text().unwrap_or_default().chars().take(80).collect();
        let cause = format!("{text:?} gives nothing and is left out, as {reason}");
        let remark = self.parts[written.part].part.error(written.line, cause);
        self.remarks.add_at("values that give nothing", &remark);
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
            Some(Written { value: variables.object()?.get(name)?, part, line: None })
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
            return Err(Failure::NoValue("its path does not begin with `components`".to_owned()));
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
        let mut object = Object::new();
        for (key, entry) in &component.entries {
            object.insert(key.clone(), self.value_of_component(entry, depth + 1)?);
        }
        Ok(Value::Object(object.into(), 1))
    }

    /// The value of the first of a name's definitions that gives one.
    fn first_value(
        &self,
        definitions: impl Iterator<Item = Written<'a>>,
        depth: usize,
    ) -> Evaluated {
        for definition in definitions {
            let is_same = |other: &Written<'_>| {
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
    fn evaluate_throughout(&self, written: Written<'_>, depth: usize) -> Evaluated {
        self.count_step(depth)?;
        let inner =
            |value: &Value| self.evaluate_throughout(Written { value, ..written }, depth + 1);
        match written.value {
            Value::List(items, line) => {
                let items: Vec<Value> = items.iter().map(inner).collect::<Result<_, _>>()?;
                Ok(Value::List(items.into(), *line))
            }
            Value::Object(entries, line) => {
                let mut object = Object::new();
                for (key, value) in entries.iter() {
                    object.insert(key.clone(), inner(value)?);
                }
                Ok(Value::Object(object.into(), *line))
            }
            value => match self.evaluate(value, written.part, depth) {
                Err(Failure::NoValue(reason)) => {
                    self.warn(written, &reason);
                    Ok(Value::Nil)
                }
                result => result,
            },
        }
    }

    /// A few lines in which each definition uses the one before twice would never end otherwise.
    fn count_step(&self, depth: usize) -> Result<(), Failure> {
        self.steps.set(self.steps.get() + 1);
        if depth > DEEPEST {
            return Err(Failure::PastALimit(format!(
                "Variables and components refer to one another more than the limit of {DEEPEST} deep"
            )));
        }
        if self.steps.get() > MOST_STEPS {
            return Err(Failure::PastALimit(format!(
                "Variables and components give more than the limit of {MOST_STEPS} values"
            )));
        }
        Ok(())
    }
}
