//! The numbers of hits that a project wants its materials to take.

use serde::{Deserialize, Serialize};

use super::{Flaw, HitGoal, HitRange, MaterialRef, PathStep, Weapon};
use crate::{
    diagnostic::correction,
    material::{Library, Material},
};

/// The hits of one weapon that one material is meant to take, on every spot, seed and asset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub material: MaterialRef,
    /// The weapon's name.
    pub weapon: String,
    pub hits: HitRange,
    #[serde(default, skip_serializing_if = "HitGoal::is_first_piece")]
    pub until: HitGoal,
}

/// A project's targets, and where they must hold besides the assets that use each material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Targets {
    pub list: Vec<Target>,
    /// The names of the scenarios on whose assets every material is counted.
    pub test_assets: Vec<String>,
}

impl Targets {
    /// The most targets that a project may have.
    pub const MAX_COUNT: usize = 10_000;

    /// A material's own targets, without those that a variant inherits from its parent.
    pub fn own_of<'a>(
        &'a self,
        material: &'a Material,
        library: &'a Library,
    ) -> impl Iterator<Item = &'a Target> {
        self.list.iter().filter(|target| target.is_for(material, library))
    }

    /// The material's own targets. A variant also has those of its parent that it does not replace.
    pub fn of<'a>(&'a self, material: &'a Material, library: &'a Library) -> Vec<&'a Target> {
        let mut targets = Vec::from_iter(self.own_of(material, library));
        let parent = material.variant.as_ref().and_then(|variant| library.by_id(variant.parent));
        for inherited in parent.into_iter().flat_map(|parent| self.own_of(parent, library)) {
            if !targets.iter().any(|own| own.asks_the_same(inherited)) {
                targets.push(inherited);
            }
        }
        targets
    }

    /// Sets one cell's target, or with `None` removes it.
    pub fn set(
        &mut self,
        (material, library): (&Material, &Library),
        weapon: &Weapon,
        until: HitGoal,
        hits: Option<HitRange>,
    ) {
        let is_of_cell = |target: &Target| {
            target.until == until
                && weapon.is_called(&target.weapon)
                && target.is_for(material, library)
        };
        match (self.list.iter().position(is_of_cell), hits) {
            (Some(index), Some(hits)) => self.list[index].hits = hits,
            (Some(index), None) => _ = self.list.remove(index),
            (None, Some(hits)) => {
                let material = MaterialRef::to(material);
                self.list.push(Target { material, weapon: weapon.name.clone(), hits, until });
            }
            (None, None) => {}
        }
    }

    /// Brings the ids and names of the targets' materials up to date with `library`.
    pub fn refresh_references(&mut self, library: &Library) {
        for target in &mut self.list {
            if let Some(material) = target.material.find(library) {
                target.material = MaterialRef::to(material);
            }
        }
    }

    /// The goals that have targets, each once, in the order of their first targets.
    pub fn goals(&self) -> Vec<HitGoal> {
        let mut goals = Vec::new();
        for target in &self.list {
            if !goals.contains(&target.until) {
                goals.push(target.until);
            }
        }
        goals
    }

    /// What is wrong with the targets, whatever the library.
    pub fn flaws(&self, weapons: &[Weapon]) -> Vec<Flaw> {
        if self.list.len() > Self::MAX_COUNT {
            let cause = format!("There are more than the limit of {} targets", Self::MAX_COUNT);
            return vec![Flaw::at("targets", cause)];
        }
        let names = Vec::from_iter(weapons.iter().map(|weapon| weapon.name.as_str()));
        let mut flaws = Vec::new();
        for (index, target) in self.list.iter().enumerate() {
            let place = place_of(index);
            if !weapons.iter().any(|weapon| weapon.is_called(&target.weapon)) {
                let cause = format!(
                    "A target is for {:?}, which is no weapon of the project; {}",
                    target.weapon,
                    correction(&target.weapon, &names)
                );
                flaws.push(Flaw::at("weapon", cause).inside(&place));
            }
            let mut until = target.until;
            if let Some((parameter, size)) = until.size_mut()
                && let Some(flaw) = parameter.check_number(*size)
            {
                flaws.push(flaw.inside(&place));
            }
        }
        flaws
    }

    /// A flaw for each target whose material is not in `library`, or whose cell has an earlier target.
    pub fn flaws_with(&self, library: &Library) -> Vec<Flaw> {
        let mut earlier: Vec<Vec<&Target>> = vec![Vec::new(); library.materials.len()];
        let mut flaws = Vec::new();
        for (index, target) in self.list.iter().enumerate() {
            let Target { material: MaterialRef { name, .. }, weapon, .. } = target;
            let cause = match target.material.position_in(library) {
                None => format!("A target is for {name:?}, which is no material of the library"),
                Some(row) if earlier[row].iter().any(|other| other.asks_the_same(target)) => {
                    format!("{name:?} has a target for {weapon} already; remove one")
                }
                Some(row) => {
                    earlier[row].push(target);
                    continue;
                }
            };
            flaws.push(Flaw::at("material", cause).inside(&place_of(index)));
        }
        flaws
    }

    /// A flaw for each test asset that is none of the `scenarios`.
    pub fn missing_test_assets(&self, scenarios: &[&str]) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        for (index, name) in self.test_assets.iter().enumerate() {
            if !scenarios.contains(&name.as_str()) {
                let message = format!(
                    "The test asset {name:?} is no scenario of the project; {}",
                    correction(name, scenarios)
                );
                let path = vec![PathStep::Key("test_assets"), PathStep::Index(index)];
                flaws.push(Flaw { path, message });
            }
        }
        flaws
    }
}

fn place_of(index: usize) -> [PathStep; 2] {
    [PathStep::Key("targets"), PathStep::Index(index)]
}

impl Target {
    pub fn is_for(&self, material: &Material, library: &Library) -> bool {
        self.material.find(library).is_some_and(|found| found.id == material.id)
    }

    /// Whether the two count the same weapon until the same goal.
    fn asks_the_same(&self, other: &Self) -> bool {
        self.until == other.until && Weapon::is_same_name(&self.weapon, &other.weapon)
    }
}
