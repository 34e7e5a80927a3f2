//! A material, and the rule by which vector damage takes its health.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_geometry::Pattern;
use blastlab_runtime::BondMaterial;
use serde::{Deserialize, Serialize};

use super::{Color, Density, Grain, ImagePath, Interior, MaterialId, Property, RuleSet, Variant};

/// How bonds take damage. The numbers are `f32`, as they are in the engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default = "Material::unnamed", deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// The id that assignments refer to.
    pub id: MaterialId,
    /// The name by which people pick the material.
    pub name: String,
    /// See [`Property::Health`].
    pub health: f32,
    /// See [`Property::ForceDivider`].
    pub force_divider: f32,
    /// See [`Property::MinDamageThreshold`].
    pub min_damage_threshold: f32,
    /// See [`Property::MaxDamageThreshold`].
    pub max_damage_threshold: f32,
    /// See [`Property::StressLinearFactor`].
    pub stress_linear_factor: f32,
    /// See [`Property::StressAngularFactor`].
    pub stress_angular_factor: f32,
    /// The colour in the preview. Without one, a colour is derived from the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The density that a part takes when it is made of this material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density: Option<Density>,
    /// How an asset of this material is usually cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Pattern>,
    /// What the material looks like where it is cut.
    #[serde(skip_serializing_if = "Interior::is_unset")]
    pub interior: Interior,
    /// The record of the fit, if the material is a fitted variant of another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<Arc<Variant>>,
    /// The material's XML in an O3DE file, if that holds anything that would not be written anyway.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub o3de: Option<Arc<str>>,
    /// The material's own file, in a library that is a folder of single materials.
    #[serde(skip)]
    pub file: Option<Arc<Path>>,
}

impl Material {
    /// A material with a new id and the default values.
    pub fn new(name: impl Into<String>) -> Self {
        Self { id: MaterialId::random(), name: name.into(), ..Self::unnamed() }
    }

    /// A material with the default values, a nil id and an empty name.
    pub fn unnamed() -> Self {
        Self {
            id: MaterialId::default(),
            name: String::new(),
            health: Property::Health.default_value(),
            force_divider: Property::ForceDivider.default_value(),
            min_damage_threshold: Property::MinDamageThreshold.default_value(),
            max_damage_threshold: Property::MaxDamageThreshold.default_value(),
            stress_linear_factor: Property::StressLinearFactor.default_value(),
            stress_angular_factor: Property::StressAngularFactor.default_value(),
            color: None,
            density: None,
            pattern: None,
            interior: Interior::default(),
            variant: None,
            o3de: None,
            file: None,
        }
    }

    /// The value of one property.
    pub fn get(&self, property: Property) -> f32 {
        match property {
            Property::Health => self.health,
            Property::ForceDivider => self.force_divider,
            Property::MinDamageThreshold => self.min_damage_threshold,
            Property::MaxDamageThreshold => self.max_damage_threshold,
            Property::StressLinearFactor => self.stress_linear_factor,
            Property::StressAngularFactor => self.stress_angular_factor,
        }
    }

    /// Changes one property. The value is not checked here.
    pub fn set(&mut self, property: Property, value: f32) {
        *match property {
            Property::Health => &mut self.health,
            Property::ForceDivider => &mut self.force_divider,
            Property::MinDamageThreshold => &mut self.min_damage_threshold,
            Property::MaxDamageThreshold => &mut self.max_damage_threshold,
            Property::StressLinearFactor => &mut self.stress_linear_factor,
            Property::StressAngularFactor => &mut self.stress_angular_factor,
        } = value;
    }

    /// The six properties, in the order of [`Property::ALL`].
    pub fn values(&self) -> [f32; 6] {
        std::array::from_fn(|index| self.get(Property::ALL[index]))
    }

    /// This material with the six properties of `other`.
    pub fn with_values_of(&self, other: &Self) -> Self {
        let mut material = self.clone();
        for &property in Property::ALL {
            material.set(property, other.get(property));
        }
        material
    }

    /// The six properties, as the rules take them.
    pub fn bond_material(&self) -> BondMaterial {
        BondMaterial {
            health: self.health,
            force_divider: self.force_divider,
            min_damage_threshold: self.min_damage_threshold,
            max_damage_threshold: self.max_damage_threshold,
            stress_linear_factor: self.stress_linear_factor,
            stress_angular_factor: self.stress_angular_factor,
        }
    }

    /// The health that a bond loses when `amount` of vector damage reaches it.
    pub fn vector_damage(&self, amount: f32) -> f32 {
        self.bond_material().vector_damage(amount)
    }

    /// How many hits of `amount` break a fresh bond, or `None` if they never do.
    pub fn hits_to_break(&self, amount: f32) -> Option<u64> {
        let damage = f64::from(self.vector_damage(amount));
        let to_lose = f64::from(self.health) - self.bond_material().negligible_health();
        if to_lose <= 0.0 {
            return Some(0);
        }
        if damage > 0.0 { Some((to_lose / damage).ceil() as u64) } else { None }
    }

    /// The lasting load that a bond carries without harm: the minimum threshold, or in the engine
    /// the product of Health and Force divider.
    pub fn load_capacity(&self, rules: RuleSet) -> f64 {
        match rules {
            RuleSet::Documented => self.min_damage_threshold.into(),
            RuleSet::O3de => f64::from(self.health) * f64::from(self.force_divider),
        }
    }

    pub fn preview_color(&self) -> Color {
        self.color.unwrap_or_else(|| Color::derived_from(self.id))
    }

    pub(crate) fn grain(&self) -> Grain {
        self.interior.look.unwrap_or_else(|| Grain::by_name(&self.name))
    }

    pub(crate) fn image_mut(&mut self) -> Option<&mut PathBuf> {
        self.interior.image.as_mut().map(|ImagePath(path)| path)
    }

    /// Whether the material has settings besides its six properties and its colour. Engines have no
    /// place for those.
    pub(crate) fn has_editor_settings(&self) -> bool {
        self.density.is_some()
            || self.pattern.is_some()
            || self.variant.is_some()
            || !self.interior.is_unset()
    }

    /// Whether the two behave alike in a simulation. Bits are compared, so that a material
    /// holding a NaN still equals itself.
    pub fn behaves_like(&self, other: &Self) -> bool {
        Property::ALL
            .iter()
            .all(|&property| self.get(property).to_bits() == other.get(property).to_bits())
    }
}

/// Compares all that is saved, so not the path of the material's file.
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            && self.name == other.name
            && self.color == other.color
            && self.density == other.density
            && self.pattern == other.pattern
            && self.interior == other.interior
            && self.variant == other.variant
            && self.o3de == other.o3de
            && self.behaves_like(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn material(health: f32, min: f32, max: f32) -> Material {
        Material {
            health,
            min_damage_threshold: min,
            max_damage_threshold: max,
            ..Material::new("Test")
        }
    }

    #[test]
    fn hits_to_break_follows_the_thresholds() {
        let material = material(100.0, 10.0, 40.0);
        let hits = [10.0, 25.0, 26.0, 500.0].map(|amount| material.hits_to_break(amount));
        assert_eq!(hits, [None, Some(4), Some(4), Some(3)]);
    }

    #[test]
    fn rounding_never_asks_for_an_extra_hit() {
        for tenths in 1..100_u8 {
            for hits in 1..50_u8 {
                let health = f32::from(u16::from(tenths) * u16::from(hits)) / 10.0;
                let material = material(health, 0.0, f32::from(tenths) / 10.0);
                assert_eq!(material.hits_to_break(1e3), Some(hits.into()), "{material:?}");
            }
        }
    }

    #[test]
    fn each_property_has_a_field_of_its_own() {
        let mut material = Material::new("Test");
        for (value, &property) in (10..).zip(Property::ALL) {
            material.set(property, value as f32);
        }
        let json = serde_json::to_value(&material).unwrap();
        for (value, &property) in (10..).zip(Property::ALL) {
            assert_eq!(material.get(property), value as f32);
            assert_eq!(json[property.key()], f64::from(value));
        }
    }
}
