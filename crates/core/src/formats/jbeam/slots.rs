//! Puts a vehicle together from its parts, as a configuration asks.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    catalogue::{Catalogue, Part},
    configuration::Configuration,
    options,
    remarks::Remarks,
    value::{Object, Value},
};
use crate::diagnostic::FileError;

/// The deepest nesting of slots, as in the game.
const DEEPEST: usize = 50;
const MOST_PARTS: usize = 2000;
/// The most slots in one part.
const MOST_SLOTS: usize = 2000;
/// The most letters in the names of a slot and of the slots that it is in.
const LONGEST_PATH: usize = 5000;

/// A part in its slot.
pub(super) struct Fitted {
    pub part: Rc<Part>,
    /// The index of the part that has the slot. The main part has none.
    pub parent: Option<usize>,
    /// The slot's options, over those of the slots that it is in.
    pub options: Object,
    /// The slot's own `variables`.
    pub variables: Value,
}

/// A row of `slots` or `slots2`.
struct Slot {
    name: Rc<str>,
    allowed_types: Value,
    denied_types: Value,
    default: Value,
    options: Object,
    line: Option<usize>,
}

impl Slot {
    fn takes(&self, part: &Part) -> bool {
        let own_types: BTreeSet<&str> = part.sections.get("slotType").texts().collect();
        let is_among = |types: &Value| types.texts().any(|listed| own_types.contains(listed));
        is_among(&self.allowed_types) && !is_among(&self.denied_types)
    }
}

/// A part's slots, in the order in which they are filled.
fn slots_of(part: &Part, remarks: &Remarks) -> Result<Vec<Slot>, FileError> {
    let mut slots = Vec::new();
    for (section, name_column) in [("slots", "type"), ("slots2", "name")] {
        let table = part.sections.get(section);
        let Some((first, rest)) = table.items().split_first() else { continue };
        if rest.len() > MOST_SLOTS {
            let cause = format!("The part has more than the limit of {MOST_SLOTS} slots");
            return Err(part.error(table.line(), cause));
        }
        let (header, rows) = if first.texts().any(|column| column == name_column) {
            (first.items().iter().map(|column| column.text().unwrap_or_default()).collect(), rest)
        } else if section == "slots" {
            // Old mods leave this header out, and the game supplies it.
            (vec!["type", "default", "description"], table.items())
        } else {
            let cause = "`slots2` does not begin with the names of its columns, so it is left out";
            remarks.add_at("faulty slots", &part.error(table.line(), cause));
            continue;
        };
        let [name, slot_type, allowed_types, denied_types, default] =
            ["name", "type", "allowTypes", "denyTypes", "default"]
                .map(|name| header.iter().position(|column| *column == name));

        let mut carried = Object::new();
        for row in rows {
            add_options(&mut carried, row);
            let cell = |column: Option<usize>| row.items().get(column?).cloned();
            let Some(Value::Text(name)) = cell(name).or(cell(slot_type)) else { continue };
            let mut options = carried.clone();
            if let Some(own) = row.items().last() {
                add_options(&mut options, own);
            }
            let switches =
                [options.get("disable"), options.get("variables").map(|set| set.get("disable"))];
            if !switches.contains(&Some(&Value::Bool(true))) {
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
    }
    Ok(slots)
}

fn add_options(options: &mut Object, written: &Value) {
    for (key, value) in written.entries() {
        if options::is_read(key) || &**key == "variables" {
            options.insert(key.clone(), value.clone());
        }
    }
}

struct Assembler<'a, 'b> {
    catalogue: &'a mut Catalogue<'b>,
    configuration: &'a Configuration,
    remarks: &'a Remarks,
    parts: Vec<Fitted>,
    /// The parts that were asked for, and are in no file or do not fit.
    missing: BTreeSet<String>,
    /// The slots that the configuration fills, and that no part has been found to have.
    unknown_slots: BTreeSet<&'a str>,
}

/// The vehicle's parts. Each comes before the parts in its slots.
pub(super) fn assemble(
    main: Rc<Part>,
    configuration: &Configuration,
    catalogue: &mut Catalogue<'_>,
    remarks: &Remarks,
) -> Result<Vec<Fitted>, FileError> {
    let filled = configuration.parts.entries().filter(|(_, choice)| part_name(choice).is_some());
    let mut assembler = Assembler {
        catalogue,
        configuration,
        remarks,
        parts: Vec::new(),
        missing: BTreeSet::new(),
        unknown_slots: filled.map(|(slot, _)| &**slot).collect(),
    };
    // Some configurations list the main part as if it were in a slot.
    assembler.unknown_slots.remove("main");
    let main = Fitted { part: main, parent: None, options: Object::new(), variables: Value::Nil };
    assembler.add(main, "/", &configuration.parts_tree, 0)?;
    remarks.add_list(
        "Parts that do not fit their slots, or are in none of the files (the game's shared parts are in its common.zip)",
        assembler.missing,
    );
    remarks.add_list("Slots that the configuration fills and no part has", assembler.unknown_slots);
    Ok(assembler.parts)
}

/// `None` for a choice that leaves its slot empty.
fn part_name(choice: &Value) -> Option<&str> {
    choice.text().filter(|name| !matches!(*name, "" | "none"))
}

impl<'a> Assembler<'a, '_> {
    /// Adds a part and fills its slots. `path` names the slots that lead to it, as in
    /// `/body/engine/`, and `branch` is its place in the configuration's tree of parts.
    fn add(
        &mut self,
        fitted: Fitted,
        path: &str,
        branch: &'a Value,
        depth: usize,
    ) -> Result<(), FileError> {
        let (index, part) = (self.parts.len(), fitted.part.clone());
        self.parts.push(fitted);
        let slots = slots_of(&part, self.remarks)?;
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
                    "The names of nested slots come to more than the limit of {LONGEST_PATH} letters"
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
            let child = Fitted { part: child, parent: Some(index), options, variables };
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
    ) -> Result<Option<Rc<Part>>, FileError> {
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
                Some(part) if slot.takes(&part) => return Ok(Some(part)),
                _ => self.missing.insert(name.to_owned()),
            };
        }
        Ok(None)
    }
}
