//! Puts a vehicle together from its parts, as a configuration asks.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    catalogue::{Catalogue, Part},
    value::{Object, Value},
};
use crate::formats::FileError;

/// As in the game.
const DEEPEST: usize = 50;
const MOST_PARTS: usize = 2000;

/// A part in its slot.
pub(super) struct Fitted {
    pub part: Rc<Part>,
    /// Those of its slot, over those of the slots that that is in.
    pub options: Rc<Object>,
    /// The slots that lead to it, as in `/body/engine/`.
    pub path: String,
}

#[derive(Default)]
pub(super) struct Assembly {
    /// Each before what is in its slots.
    pub parts: Vec<Fitted>,
    /// The names of those that were asked for, and are in no file.
    pub missing: BTreeSet<String>,
    /// The names and the paths of all slots.
    pub slots: BTreeSet<String>,
}

/// The rows of a table that takes no options from one row to the next, each by its columns' names.
pub(super) fn plain_rows(table: &Value) -> impl Iterator<Item = (Object, &Value)> {
    let (header, rows) = table.items().split_first().unwrap_or((&Value::Nil, &[]));
    rows.iter().filter(|it| !it.items().is_empty()).map(move |row| {
        let names = header.items().iter().map(|it| it.text().unwrap_or_default().to_owned());
        (names.zip(row.items().iter().cloned()).collect(), row)
    })
}

impl Assembly {
    /// `chosen` has the names of parts, by the name or the path of their slots.
    pub fn add(
        &mut self,
        fitted: Fitted,
        chosen: &Value,
        catalogue: &mut Catalogue<'_>,
        depth: usize,
    ) -> Result<(), FileError> {
        let (part, outer, way) = (fitted.part.clone(), fitted.options.clone(), fitted.path.clone());
        self.parts.push(fitted);
        for (slot, row) in
            ["slots", "slots2"].into_iter().flat_map(|it| plain_rows(part.sections.get(it)))
        {
            let column = |name: &str| slot.get(name).unwrap_or(&Value::Nil);
            let Some(name) = column("name").text().or(column("type").text()) else { continue };
            let fits = |part: &Rc<Part>| {
                let is_among = |types: &Value| {
                    part.sections
                        .get("slotType")
                        .texts()
                        .any(|own| types.texts().any(|it| it == own))
                };
                (is_among(column("type")) || is_among(column("allowTypes")))
                    && !is_among(column("denyTypes"))
            };
            let (mut child, path) = (None, format!("{way}{name}/"));
            self.slots.extend([name.to_owned(), path.clone()]);
            let wanted = [chosen.get(&path), chosen.get(name), column("default")]
                .into_iter()
                .filter_map(Value::text);
            for wanted in wanted.take_while(|it| !matches!(*it, "" | "none")) {
                child = catalogue.find(wanted)?.filter(fits);
                if child.is_some() {
                    break;
                }
                self.missing.insert(wanted.to_owned());
            }
            let Some(child) = child else { continue };
            let cause = match depth >= DEEPEST {
                true => format!(
                    "Slots are nested more than {DEEPEST} deep; does {:?} hold itself?",
                    child.name
                ),
                false => format!("The vehicle has more than the limit of {MOST_PARTS} parts"),
            };
            if depth >= DEEPEST || self.parts.len() >= MOST_PARTS {
                return Err(FileError::new(&part.file, cause).on_line(row.line()));
            }
            let own = row.items().last().and_then(Value::object);
            let options = own.map_or_else(
                || outer.clone(),
                |own| {
                    Rc::new(
                        outer
                            .iter()
                            .chain(own)
                            .map(|(key, it)| (key.clone(), it.clone()))
                            .collect(),
                    )
                },
            );
            self.add(Fitted { part: child, options, path }, chosen, catalogue, depth + 1)?;
        }
        Ok(())
    }
}
