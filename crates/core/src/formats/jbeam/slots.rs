//! Puts a vehicle together from its parts, as a configuration asks.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    catalogue::{Catalogue, JbeamPart},
    configuration::PartConfiguration,
    options,
    value::{JbeamObject, Value},
    warnings::{VehicleWarnings, WarningKind},
};
use crate::diagnostic::FileError;

/// The deepest nesting of slots, as in the game.
const DEEPEST: usize = 50;
const MOST_PARTS: usize = 2000;
/// The most slots in one part.
const MOST_SLOTS: usize = 2000;
/// The most letters in the names of a slot and of the slots that it is in.
const LONGEST_PATH: usize = 5000;

/// A part in its slot. A vehicle is a list of these, in which each comes before those in its slots.
pub(super) struct FittedPart {
    pub part: Rc<JbeamPart>,
    /// The index of the part that has the slot. The main part has none.
    pub parent: Option<usize>,
    /// The slot's options, over those of the slots that it is in.
    pub options: JbeamObject,
    /// The slot's own `variables`.
    pub variables: Value,
}

/// A row of `slots` or `slots2`.
struct Slot {
    name: Rc<str>,
    allowed_types: Value,
    denied_types: Value,
    /// The name of the part that fills the slot unless the configuration says otherwise.
    default: Value,
    options: JbeamObject,
    line: Option<usize>,
}

impl Slot {
    fn accepts(&self, part: &JbeamPart) -> bool {
        let own_types: BTreeSet<&str> = part.sections.get("slotType").texts().collect();
        let is_among = |types: &Value| types.texts().any(|listed| own_types.contains(listed));
        is_among(&self.allowed_types) && !is_among(&self.denied_types)
    }
}

/// A part's slots, in the order in which they are filled.
fn slots_of(part: &JbeamPart, warnings: &VehicleWarnings) -> Result<Vec<Slot>, FileError> {
    let mut slots = Vec::new();
    for (section, name_column) in [("slots", "type"), ("slots2", "name")] {
        let table = part.sections.get(section);
        let Some((first, rest)) = table.items().split_first() else { continue };
        if rest.len() > MOST_SLOTS {
            let cause = format!("The part has more than the limit of {MOST_SLOTS} slots");
            return Err(part.error(table.line(), cause));
        }
        let (header, rows): (Vec<&str>, _) = if first.texts().any(|column| column == name_column) {
            (first.items().iter().map(|column| column.text().unwrap_or_default()).collect(), rest)
        } else if section == "slots" {
            // Old mods leave this header out, and the game supplies it.
            (vec!["type", "default", "description"], table.items())
        } else {
            let cause = "`slots2` does not begin with the names of its columns, so it is left out";
            warnings.add_at(WarningKind::FaultySlots, &part.error(table.line(), cause));
            continue;
        };
        slots.extend(slots_in_rows(&header, rows));
    }
    Ok(slots)
}

/// The slots in a table's rows that are not disabled. `header` has the names of its columns.
fn slots_in_rows(header: &[&str], rows: &[Value]) -> Vec<Slot> {
    let [name, slot_type, allowed_types, denied_types, default] =
        ["name", "type", "allowTypes", "denyTypes", "default"]
            .map(|title| header.iter().position(|&column| column == title));
    let mut slots = Vec::new();
    // A row of options in braces applies to all the slots after it.
    let mut carried = JbeamObject::new();
    for row in rows {
        add_options(&mut carried, row);
        let cell = |column: Option<usize>| row.items().get(column?).cloned();
        // In `slots`, a slot's type is both its name and the one type that it allows.
        let Some(Value::Text(name)) = cell(name).or(cell(slot_type)) else { continue };
        let mut options = carried.clone();
        if let Some(own) = row.items().last() {
            add_options(&mut options, own);
        }
        let is_disabled = options.get("disable") == Some(&Value::Bool(true))
            || options.get("variables").is_some_and(|own| *own.get("disable") == Value::Bool(true));
        if !is_disabled {
            slots.push(Slot {
                name,
                allowed_types: cell(allowed_types).or(cell(slot_type)).unwrap_or_default(),
                denied_types: cell(denied_types).unwrap_or_default(),
                default: cell(default).unwrap_or_default(),
                options,
                line: row.line(),
            });
        }
    }
    slots
}

/// Copies the options that are read from `written`, if it is an object.
fn add_options(options: &mut JbeamObject, written: &Value) {
    for (key, value) in written.entries() {
        if options::is_read(key) || &**key == "variables" {
            options.insert(key.clone(), value.clone());
        }
    }
}

struct Assembler<'a, 'b> {
    catalogue: &'a mut Catalogue<'b>,
    configuration: &'a PartConfiguration,
    warnings: &'a VehicleWarnings,
    parts: Vec<FittedPart>,
    /// The parts that were asked for, and are in no file or do not fit.
    missing: BTreeSet<String>,
    /// The slots that the configuration fills, and that no part has been found to have.
    unknown_slots: BTreeSet<&'a str>,
}

/// The vehicle's parts. Each comes before the parts in its slots.
pub(super) fn assemble(
    main: Rc<JbeamPart>,
    configuration: &PartConfiguration,
    catalogue: &mut Catalogue<'_>,
    warnings: &VehicleWarnings,
) -> Result<Vec<FittedPart>, FileError> {
    let filled = configuration.parts.entries().filter(|(_, choice)| part_name(choice).is_some());
    let mut assembler = Assembler {
        catalogue,
        configuration,
        warnings,
        parts: Vec::new(),
        missing: BTreeSet::new(),
        unknown_slots: filled.map(|(slot, _)| &**slot).collect(),
    };
    // Some configurations list the main part as if it were in a slot.
    assembler.unknown_slots.remove("main");
    let main =
        FittedPart { part: main, parent: None, options: JbeamObject::new(), variables: Value::Nil };
    assembler.add(main, "/", &configuration.parts_tree, 0)?;
    warnings.add_list(
        "Parts that do not fit their slots, or are in none of the files (the game's shared \
         parts are in its common.zip)",
        assembler.missing,
    );
    warnings
        .add_list("Slots that the configuration fills and no part has", assembler.unknown_slots);
    Ok(assembler.parts)
}

/// The name of the chosen part. `None` for a choice that leaves its slot empty.
fn part_name(choice: &Value) -> Option<&str> {
    choice.text().filter(|name| !matches!(*name, "" | "none"))
}

impl<'a> Assembler<'a, '_> {
    /// Adds a part and fills its slots. `path` names the slots that lead to it, as in
    /// `/body/engine/`, and `branch` is its place in the configuration's tree of parts.
    fn add(
        &mut self,
        fitted: FittedPart,
        path: &str,
        branch: &'a Value,
        depth: usize,
    ) -> Result<(), FileError> {
        let index = self.parts.len();
        let part = fitted.part.clone();
        self.parts.push(fitted);
        let slots = slots_of(&part, self.warnings)?;
        let names: BTreeSet<&str> = slots.iter().map(|slot| &*slot.name).collect();
        for (name, child) in branch.get("children").entries() {
            if part_name(child.get("chosenPartName")).is_some() && !names.contains(&**name) {
                self.unknown_slots.insert(name);
            }
        }

        for slot in &slots {
            let refuse = |cause: String| Err(part.error(slot.line, cause));
            if path.len() + slot.name.len() > LONGEST_PATH {
                return refuse(format!(
                    "The names of nested slots come to more than the limit of {LONGEST_PATH} \
                     letters"
                ));
            }
            let path = format!("{path}{}/", slot.name);
            let branch = branch.get("children").get(&slot.name);
            let Some(child) = self.choose_part(slot, &path, branch)? else { continue };
            if depth >= DEEPEST {
                return refuse(format!(
                    "Slots are nested more than {DEEPEST} deep; does {:?} hold itself?",
                    child.name
                ));
            }
            if self.parts.len() >= MOST_PARTS {
                return refuse(format!(
                    "The vehicle has more than the limit of {MOST_PARTS} parts"
                ));
            }
            let mut options = self.parts[index].options.clone();
            options.extend(slot.options.clone());
            let variables = options.remove("variables").unwrap_or_default();
            let child = FittedPart { part: child, parent: Some(index), options, variables };
            self.add(child, &path, branch, depth + 1)?;
        }
        Ok(())
    }

    /// The part that the configuration asks for, or the slot's default if that is not to be had.
    fn choose_part(
        &mut self,
        slot: &Slot,
        path: &str,
        branch: &Value,
    ) -> Result<Option<Rc<JbeamPart>>, FileError> {
        let listed = &self.configuration.parts;
        let choices = [listed.get(&slot.name), listed.get(path), branch.get("chosenPartName")];
        if listed.object().is_some() {
            self.unknown_slots.remove(&*slot.name);
            self.unknown_slots.remove(path);
        }
        let chosen = choices.into_iter().find(|choice| choice.text().is_some());
        for choice in chosen.into_iter().chain([&slot.default]) {
            let Some(name) = part_name(choice) else { break };
            match self.catalogue.find(name)? {
                Some(part) if slot.accepts(&part) => return Ok(Some(part)),
                _ => self.missing.insert(name.to_owned()),
            };
        }
        Ok(None)
    }
}
