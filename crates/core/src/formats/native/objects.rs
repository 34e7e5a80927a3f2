//! A scenario's objects as its file has them.
//!
//! One object at rest at the origin is written as just its `family`. In a list of `objects`, one whose
//! family equals that of an earlier one is written as a `copy_of` it.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::document::{Family, Flaw, PathStep, Placement, Scenario, SceneObject};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ObjectEntry {
    #[serde(default, skip_serializing_if = "is_default")]
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    turn: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    velocity: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    fixed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    copy_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    family: Option<Family>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The objects of a file that has either a `family` or `entries`. There is at least one.
pub(super) fn read(
    family: Option<Family>,
    entries: Vec<ObjectEntry>,
) -> Result<Vec<SceneObject>, Flaw> {
    match (family, entries.len()) {
        (Some(family), 0) => return Ok(vec![SceneObject::of(family)]),
        (None, 0) => {
            let cause = "`family` is missing; a scenario needs that, or a list of `objects`";
            return Err(Flaw::at("objects", cause));
        }
        (Some(_), _) => {
            let cause = "There are `objects` as well as a `family`; move that into an object";
            return Err(Flaw::at("family", cause));
        }
        (None, count) if count > Scenario::MOST_OBJECTS => {
            return Err(Scenario::too_many_objects());
        }
        (None, _) => {}
    }

    let mut objects = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        let place = [PathStep::Key("objects"), PathStep::Index(index)];
        objects.push(entry.into_object(&objects).map_err(|flaw| flaw.inside(&place))?);
    }
    Ok(objects)
}

pub(super) fn entries_of(objects: &[SceneObject]) -> Vec<ObjectEntry> {
    let mut entries = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        let earlier = &objects[..index];
        // A copy is read from the first object of that name, and names may be doubled in a draft.
        let original = earlier.iter().find(|other| other.family == object.family);
        let copy_of = original.map(SceneObject::title).filter(|title| {
            family_titled(earlier, title).is_some_and(|family| *family == object.family)
        });

        let Placement { position, turn, velocity } = object.placement;
        entries.push(ObjectEntry {
            name: object.name.clone(),
            position,
            turn,
            velocity,
            fixed: object.is_fixed,
            seed: object.seed,
            family: if copy_of.is_none() { Some(object.family.clone()) } else { None },
            copy_of,
        });
    }
    entries
}

fn family_titled<'a>(objects: &'a [SceneObject], title: &str) -> Option<&'a Family> {
    Some(&objects.iter().find(|object| object.title() == title.trim())?.family)
}

impl ObjectEntry {
    fn into_object(self, earlier: &[SceneObject]) -> Result<SceneObject, Flaw> {
        let Self { name, position, turn, velocity, fixed, seed, copy_of, family } = self;
        let family = match (family, copy_of) {
            (Some(family), None) => family,
            (None, Some(title)) => family_titled(earlier, &title).cloned().ok_or_else(|| {
                Flaw::at("copy_of", format!("No object above this one is called {title:?}"))
            })?,
            _ => {
                let cause = "An object needs either a `family`, or to be a `copy_of` another";
                return Err(Flaw::at("copy_of", cause));
            }
        };
        let placement = Placement { position, turn, velocity };
        Ok(SceneObject { name, placement, is_fixed: fixed, seed, family })
    }
}
