use std::collections::HashMap;

use blastlab_core::{
    document::Weapon,
    material::{Material, MaterialId},
    study::{Goal, Hits, Targets},
};

/// A material, and the name of a weapon.
pub(super) type CellKey = (MaterialId, String);

#[derive(Default)]
pub(crate) struct BalanceView {
    pub goal: Goal,
    /// What has been typed into each cell, which may not be a target yet.
    pub(super) typed: HashMap<CellKey, String>,
}

impl BalanceView {
    pub fn targets_of(&self, material: &Material, weapons: &[Weapon]) -> Targets {
        let target = |weapon: &Weapon| {
            self.typed.get(&(material.id, weapon.name.clone()))?.parse::<Hits>().ok()
        };
        weapons.iter().map(target).collect()
    }

    /// What is typed into a cell of one of `materials` and is no target, if anything.
    pub(super) fn typo(&self, materials: &[Material], weapons: &[Weapon]) -> Option<&str> {
        let is_shown = |(id, weapon): &CellKey| {
            materials.iter().any(|it| it.id == *id) && weapons.iter().any(|it| it.name == *weapon)
        };
        let typos = self
            .typed
            .iter()
            .filter(|(_, it)| !it.trim().is_empty() && it.parse::<Hits>().is_err());
        typos.filter(|(cell, _)| is_shown(cell)).map(|(_, it)| it.as_str()).min()
    }

    pub(super) fn set_targets(
        &mut self,
        material: &Material,
        weapons: &[Weapon],
        targets: &Targets,
    ) {
        for (weapon, hits) in weapons.iter().zip(targets) {
            self.typed.extend(hits.map(|it| ((material.id, weapon.name.clone()), it.to_string())));
        }
    }

    pub fn follow_rename(&mut self, former: &str, name: &str) {
        let renamed = Vec::from_iter(self.typed.extract_if(|(_, weapon), _| weapon == former));
        self.typed.extend(renamed.into_iter().map(|((id, _), text)| ((id, name.to_owned()), text)));
    }
}
