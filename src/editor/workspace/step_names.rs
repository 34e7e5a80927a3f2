//! Names an undo step by what differs on its two sides, so that no edit has to name itself.

use std::cmp::Ordering;

use blastlab_core::{
    document::{Configuration, Scenario},
    material::{Library, Material, Property},
};

pub(super) fn of_library(before: &Library, after: &Library) -> String {
    let mut changes = before.materials.iter().zip(&after.materials).filter(|(old, new)| old != new);
    let is_same_length = before.materials.len() == after.materials.len();
    match changes.next() {
        Some((old, new)) if is_same_length => {
            if old.id != new.id {
                "Reorder materials".to_owned()
            } else if changes.next().is_some() {
                "Change several materials".to_owned()
            } else {
                of_material(old, new)
            }
        }
        _ => of_list(&before.materials, &after.materials, "material")
            .unwrap_or_else(|| "Change the library".to_owned()),
    }
}

fn of_material(old: &Material, new: &Material) -> String {
    // Bits are compared, as a value may be NaN.
    let differs = |&property: &Property| old.get(property).to_bits() != new.get(property).to_bits();
    let changed: Vec<Property> = Property::ALL.iter().copied().filter(differs).collect();
    match changed[..] {
        [only] => format!("Change {} of {}", only.label(), old.name),
        [] if old.name != new.name => format!("Rename {}", old.name),
        _ => format!("Change {}", old.name),
    }
}

pub(super) fn of_scenario(before: &Scenario, after: &Scenario) -> String {
    if before.objects.len() != after.objects.len() {
        return of_list(&before.objects, &after.objects, "object").unwrap_or_default();
    }
    let (old, new) = (&before.objects[after.active()], after.object());
    let setting = if old.placement != new.placement {
        return format!("Move {}", new.title());
    } else if old.name != new.name {
        return format!("Rename {}", old.title());
    } else if old.family.parts != new.family.parts {
        "what the asset is made of"
    } else if old.family.anchors != new.family.anchors {
        "the anchors"
    } else if old.family != new.family || old.is_fixed != new.is_fixed {
        "the asset"
    } else if before.seed != after.seed || old.seed != new.seed {
        "the seed"
    } else if before.debris != after.debris {
        "the debris budget"
    } else if let Some(name) = of_list(&before.forces, &after.forces, "force") {
        return name;
    } else if let Some(name) = of_list(&before.expectations, &after.expectations, "expectation") {
        return name;
    } else {
        "the scenario's settings"
    };
    format!("Change {setting}")
}

pub(super) fn of_configuration(before: &Configuration, after: &Configuration) -> String {
    if before.rules != after.rules {
        return format!("Use the {} rules", after.rules.key());
    }
    of_list(before.weapons(), after.weapons(), "weapon")
        .or_else(|| of_list(&before.targets.list, &after.targets.list, "target"))
        .or_else(|| of_list(&before.targets.test_assets, &after.targets.test_assets, "test asset"))
        .unwrap_or_else(|| "Change the configuration".to_owned())
}

/// `None` if the lists are equal.
fn of_list<T: PartialEq>(before: &[T], after: &[T], noun: &str) -> Option<String> {
    let verb = match after.len().cmp(&before.len()) {
        Ordering::Greater => "Add",
        Ordering::Less => "Remove",
        Ordering::Equal if before == after => return None,
        Ordering::Equal => "Change",
    };
    Some(format!("{verb} {noun}"))
}
