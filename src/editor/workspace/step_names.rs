//! Names an undo step by what differs on its two sides, so that no edit has to name itself.

use std::cmp::Ordering;

use blastlab_core::{
    document::{Configuration, Scenario},
    material::{Library, Property},
};

pub(super) fn of_library(before: &Library, after: &Library) -> String {
    let (old, new) = (&before.materials, &after.materials);
    let mut changed = old.iter().zip(new).filter(|(old, new)| old != new);
    let (Ordering::Equal, Some((was, now))) = (old.len().cmp(&new.len()), changed.next()) else {
        return of_list(old, new, "material").unwrap_or("Change the library".to_owned());
    };
    let differs = |it: &&Property| was.get(**it).to_bits() != now.get(**it).to_bits();
    match *Vec::from_iter(Property::ALL.iter().filter(differs)) {
        _ if was.id != now.id => "Reorder materials".to_owned(),
        _ if changed.next().is_some() => "Change several materials".to_owned(),
        [only] => format!("Change {} of {}", only.label(), was.name),
        [] if was.name != now.name => format!("Rename {}", was.name),
        _ => format!("Change {}", was.name),
    }
}

pub(super) fn of_scenario(before: &Scenario, after: &Scenario) -> String {
    let (was, now) = (&before.family, &after.family);
    let settings = [
        (was.parts != now.parts, "what the asset is made of"),
        (was.anchors != now.anchors, "the anchors"),
        (was != now, "the asset"),
        (before.seed != after.seed, "the seed"),
        (before.debris != after.debris, "the debris budget"),
    ];
    let setting = settings.into_iter().find(|it| it.0).map(|(_, what)| format!("Change {what}"));
    setting
        .or_else(|| of_list(&before.forces, &after.forces, "force"))
        .or_else(|| of_list(&before.expectations, &after.expectations, "expectation"))
        .unwrap_or("Change the scenario's settings".to_owned())
}

pub(super) fn of_configuration(before: &Configuration, after: &Configuration) -> String {
    let of_rules =
        (before.rules != after.rules).then(|| format!("Use the {} rules", after.rules.key()));
    of_rules
        .or_else(|| of_list(before.weapons(), after.weapons(), "weapon"))
        .unwrap_or("Change the configuration".to_owned())
}

fn of_list<T: PartialEq>(before: &[T], after: &[T], noun: &str) -> Option<String> {
    let verb = match after.len().cmp(&before.len()) {
        Ordering::Greater => "Add",
        Ordering::Less => "Remove",
        Ordering::Equal => "Change",
    };
    (before != after).then(|| format!("{verb} {noun}"))
}
