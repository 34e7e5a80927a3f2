//! A scenario, the edits that can be made to it, and its checks.

use std::collections::BTreeSet;

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape};
use blastlab_runtime::{DebrisBudget, ForceId};

use super::{
    Action, ActiveObject, AssetSource, Expectation, Family, Flaw, Force, Link, LinkedContent,
    MaterialRef, Parameter, ParameterValue, Part, PathStep, SceneObject, Weapon,
    parameter::LONGEST_RUN,
};
use crate::material::{Library, Material};

/// Objects with their materials, the forces on them over time, and what is expected of the outcome.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// A line on what the scenario shows.
    pub description: String,
    /// How long the run lasts, in seconds.
    pub duration: f64,
    /// Picks one of the ways in which the asset can be fractured.
    pub seed: u64,
    /// Whether bonds carry the asset's weight. Loose pieces fall either way.
    pub self_weight: bool,
    pub debris: DebrisBudget,
    /// The scenario has at least one object.
    pub objects: Vec<SceneObject>,
    pub(crate) active: ActiveObject,
    pub forces: Vec<Force>,
    pub expectations: Vec<Expectation>,
}

impl Scenario {
    pub const MOST_FORCES: usize = 10_000;
    pub const DURATION: Parameter = Parameter {
        key: "duration",
        label: "Duration",
        unit: "s",
        range: 0.01..=LONGEST_RUN,
        step: 0.05,
        help: "How long the run lasts.",
    };

    /// A wall to which nothing happens yet.
    pub fn plain_wall(library: &Library) -> Self {
        let wall = BuiltIn::new(Shape::Wall, Fracture::new(Pattern::Voronoi, 400));
        let mut family = Family::of_shape(wall, library);
        if let Some(material) = family.parts[0].material.find(library) {
            family.assign(material, None);
        }
        Self {
            description: String::new(),
            duration: 6.0,
            seed: 1,
            self_weight: true,
            debris: DebrisBudget::default(),
            objects: vec![SceneObject::of(family)],
            active: ActiveObject::default(),
            forces: Vec::new(),
            expectations: Vec::new(),
        }
    }

    /// An asset to which nothing happens yet, made of what a plain wall is.
    pub fn of_asset(asset: AssetSource, seed: u64, library: &Library) -> Self {
        let plain = Self::plain_wall(library);
        let mut family = plain.family().with_asset(asset);
        if let Some(Ok(LinkedContent::Fractured(asset, _))) = family.asset.link().map(Link::target)
            && asset.base_health.is_some()
        {
            for part in &mut family.parts {
                part.density = Part::ENGINE_DENSITY;
            }
        }
        if family.asset.jbeam_vehicle().is_some()
            && let Some(material) = library.by_name(Family::BODY_MATERIAL)
        {
            family.assign(material, None);
            family.assign_vehicle_materials(library);
        }
        Self { seed, objects: vec![SceneObject::of(family)], ..plain }
    }

    /// The same for a mesh or an asset that has been read. A mesh gets the usual cut.
    pub fn of_file(file: Link, library: &Library) -> Self {
        let plain = Self::plain_wall(library);
        Self::of_asset(AssetSource::of_file(file, &plain.family().asset), plain.seed, library)
    }

    /// The forces in the order of their times, each with its position in the list.
    pub fn forces_by_time(&self) -> Vec<(usize, &Force)> {
        let mut forces: Vec<_> = self.forces.iter().enumerate().collect();
        forces.sort_by(|(_, first), (_, second)| first.time.total_cmp(&second.time));
        forces
    }

    /// The forces that are not muted.
    pub fn unmuted_forces(&self) -> impl Iterator<Item = &Force> + Clone {
        self.forces.iter().filter(|force| !force.muted)
    }

    /// The forces that an [`Expectation::NoDamage`] with this `title` is about. Files name forces by title,
    /// and this is the one place where a title becomes ids.
    pub fn forces_titled(&self, title: &str) -> Vec<ForceId> {
        let mut ids = Vec::new();
        for (index, force) in self.forces.iter().enumerate() {
            if force.title() == title.trim() {
                ids.push(ForceId::at(index));
            }
        }
        ids
    }

    pub fn ends_before(&self, force: &Force) -> bool {
        force.time > self.duration
    }

    /// A sentence for each force that plays no part in the run. A run may pass only for lack of
    /// such a force.
    pub(crate) fn idle_forces(&self) -> impl Iterator<Item = String> {
        self.forces.iter().filter_map(|force| {
            let cause = if force.muted {
                "is muted"
            } else if self.ends_before(force) {
                "comes after the end"
            } else {
                return None;
            };
            Some(format!("{} at {} s {cause}", force.title(), force.time))
        })
    }

    /// Makes every part of the active object of `material`. If that has a density, they take it too,
    /// unless the object is a vehicle.
    pub fn assign(&mut self, material: &Material) {
        self.family_mut().assign(material, None);
    }

    /// The flaws that the editor's form has no way to mend.
    pub fn part_flaws(&self) -> Vec<Flaw> {
        self.family_flaws(Family::part_flaws)
    }

    /// Replaces a force. If no force has its former title afterwards, the expectations with that
    /// title get the new one.
    pub fn replace_force(&mut self, index: usize, force: Force) {
        let Some(place) = self.forces.get_mut(index) else { return };
        let former = std::mem::replace(place, force);
        let title = place.title().to_owned();
        if !self.forces_titled(former.title()).is_empty() {
            return;
        }
        for expectation in &mut self.expectations {
            if let Expectation::NoDamage { hit } = expectation.condition_mut()
                && hit == former.title()
            {
                hit.clone_from(&title);
            }
        }
    }

    /// The positions of the forces that have the name and the kind of the one at `index`, itself
    /// included. A force without a name is like no other.
    pub fn forces_like(&self, index: usize) -> impl Iterator<Item = usize> {
        let model = self.forces.get(index).filter(|force| !force.name.is_empty());
        let is_like = move |other: &Force| {
            model.is_some_and(|model| {
                model.name == other.name && model.action.is_same_kind(&other.action)
            })
        };
        (0..self.forces.len()).filter(move |&other| is_like(&self.forces[other]))
    }

    /// Replaces a force, and gives the [forces like it](Self::forces_like) its new name and each
    /// number that has changed. Their times, places and directions stay.
    pub fn replace_forces_like(&mut self, index: usize, mut force: Force) {
        let Some(mut former) = self.forces.get(index).cloned() else { return };
        let others: Vec<usize> = self.forces_like(index).filter(|&other| other != index).collect();
        for other in others {
            let other = &mut self.forces[other];
            other.name.clone_from(&force.name);
            let changes = former.action.parameters().into_iter().zip(force.action.parameters());
            for (((_, old), (_, new)), (_, own)) in changes.zip(other.action.parameters()) {
                use ParameterValue::{Count, Number};
                match (old, new, own) {
                    (Number(old), Number(new), Number(own)) if old != new => *own = *new,
                    (Count(old), Count(new), Count(own)) if old != new => *own = *new,
                    _ => {}
                }
            }
        }
        self.replace_force(index, force);
    }

    /// The positions in `library` of the materials that the scenario uses, each once and in order.
    pub fn materials_in(&self, library: &Library) -> Vec<usize> {
        let parts = self.families().flat_map(Family::parts_by_id);
        BTreeSet::from_iter(parts.filter_map(|part| part.material.position_in(library)))
            .into_iter()
            .collect()
    }

    /// Brings the ids and names of the scenario's materials up to date with `library`.
    pub fn refresh_references(&mut self, library: &Library) {
        for part in self.parts_mut() {
            if let Some(material) = part.material.find(library) {
                part.material = MaterialRef::to(material);
            }
        }
    }

    /// Everything that is wrong with the scenario, whatever the library.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = self.run_flaws();
        for (index, expectation) in self.expectations.iter().enumerate() {
            let place = [PathStep::Key("expectations"), PathStep::Index(index)];
            let mut found = expectation.flaws();
            if let (Some(title), None) = (expectation.object(), self.object_of(expectation)) {
                found.push(Flaw::at("object", self.no_such_object(title)));
            }
            flaws.extend(found.into_iter().map(|flaw| flaw.inside(&place)));
        }
        flaws
    }

    /// The flaws that keep the scenario from being simulated at all.
    pub(crate) fn run_flaws(&self) -> Vec<Flaw> {
        let mut flaws: Vec<Flaw> = Self::DURATION.check_number(self.duration).into_iter().collect();
        let mut add = |found: Vec<Flaw>, outer: &[PathStep]| {
            flaws.extend(found.into_iter().map(|flaw| flaw.inside(outer)));
        };
        add(super::debris_settings::flaws(&self.debris), &[PathStep::Key("debris")]);
        add(self.object_flaws(), &[]);
        for (index, force) in self.forces.iter().enumerate() {
            let mut found = force.flaws();
            found.extend(self.vehicle_flaw(force));
            add(found, &[PathStep::Key("forces"), PathStep::Index(index)]);
        }
        let rounds: u64 = self.forces.iter().map(|force| u64::from(force.rounds)).sum();
        if rounds > Self::MOST_FORCES as u64 {
            flaws.push(Flaw::at(
                "forces",
                format!("There are more than the limit of {} forces and rounds", Self::MOST_FORCES),
            ));
        }
        flaws
    }

    /// What is wrong with the vehicle that a force is for.
    fn vehicle_flaw(&self, force: &Force) -> Option<Flaw> {
        let is_crash = matches!(force.action, Action::Crash(_));
        let title = &force.object;
        if !is_crash && !title.is_empty() {
            let cause = "Only a crash names an object; any other force acts on all that it reaches";
            return Some(Flaw::at("object", cause));
        }
        if !is_crash || self.vehicle_in(force).is_some() {
            return None;
        }
        if !title.is_empty() && self.object_titled(title).is_none() {
            return Some(Flaw::at("object", self.no_such_object(title)));
        }
        let cause = "A crash needs a vehicle; give the asset a front, or remove the crash";
        Some(Flaw::at("action", cause))
    }

    /// A flaw for each shot whose weapon is not among `weapons`.
    pub fn missing_weapons(&self, weapons: &[Weapon]) -> Vec<Flaw> {
        let names: Vec<&str> = weapons.iter().map(|weapon| weapon.name.as_str()).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        let mut flaws = Vec::new();
        for (index, force) in self.forces.iter().enumerate() {
            if matches!(force.action_with(weapons), Action::Weapon(_)) {
                let cause = format!("The project has no weapon {:?}; it has {known}", force.name);
                flaws.push(
                    Flaw::at("name", cause)
                        .inside(&[PathStep::Key("forces"), PathStep::Index(index)]),
                );
            }
        }
        flaws
    }

    /// A flaw for each part whose material is not in `library`.
    pub fn missing_materials(&self, library: &Library) -> Vec<Flaw> {
        self.family_flaws(|family| {
            let mut flaws = Vec::new();
            for (index, Part { name, material, .. }) in family.parts.iter().enumerate() {
                if material.find(library).is_none() {
                    let message = format!(
                        "The library has no material {:?}, which the part {name:?} is made of",
                        material.name
                    );
                    let part = [PathStep::Key("parts"), PathStep::Index(index)];
                    flaws.push(Flaw::at("material", message).inside(&part));
                }
            }
            flaws
        })
    }
}
