//! The numbers of hits that the user wants.

use std::collections::HashMap;

use blastlab_core::{
    document::Weapon,
    material::{Material, MaterialId},
    study::{Hits, Targets},
};

/// A cell of the table. Weapons have no ids, so scenarios and this key know them by their names.
#[derive(PartialEq, Eq, Hash)]
struct TargetKey {
    material: MaterialId,
    weapon: String,
}

impl TargetKey {
    fn new(material: &Material, weapon: &Weapon) -> Self {
        Self { material: material.id, weapon: weapon.name.clone() }
    }
}

/// What has been typed into each cell. A text need not be a target yet.
#[derive(Default)]
pub(super) struct TypedTargets {
    texts: HashMap<TargetKey, String>,
}

impl TypedTargets {
    pub fn text(&self, material: &Material, weapon: &Weapon) -> &str {
        self.texts.get(&TargetKey::new(material, weapon)).map_or("", String::as_str)
    }

    pub fn set_text(&mut self, material: &Material, weapon: &Weapon, text: String) {
        self.texts.insert(TargetKey::new(material, weapon), text);
    }

    /// The material's target for each weapon.
    pub fn row(&self, material: &Material, weapons: &[Weapon]) -> Targets {
        weapons.iter().map(|weapon| self.text(material, weapon).parse::<Hits>().ok()).collect()
    }

    pub fn set_row(&mut self, material: &Material, weapons: &[Weapon], targets: &Targets) {
        for (weapon, target) in weapons.iter().zip(targets) {
            if let Some(hits) = target {
                self.set_text(material, weapon, hits.to_string());
            }
        }
    }

    /// A text in a cell of these materials and weapons that is no target. Of several it is always the same one.
    pub fn first_typo(&self, materials: &[Material], weapons: &[Weapon]) -> Option<&str> {
        let is_typo = |text: &str| !text.trim().is_empty() && text.parse::<Hits>().is_err();
        let is_in_table = |key: &TargetKey| {
            materials.iter().any(|material| material.id == key.material)
                && weapons.iter().any(|weapon| weapon.name == key.weapon)
        };
        let typos = self.texts.iter().filter(|(key, text)| is_typo(text) && is_in_table(key));
        typos.map(|(_, text)| text.as_str()).min()
    }

    pub fn rename_weapon(&mut self, from: &str, to: &str) {
        let renamed: Vec<_> = self.texts.extract_if(|key, _| key.weapon == from).collect();
        for (key, text) in renamed {
            self.texts.insert(TargetKey { weapon: to.to_owned(), ..key }, text);
        }
    }
}
