//! The JSON of a material, for `info`, `fit` and `balance`.

use blastlab_geometry::Pattern;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::material::{Color, Density, Interior, Material, MaterialId, Variant};

/// The six properties of a material. A value that is not finite is `null`.
#[derive(Serialize, JsonSchema)]
struct PropertiesJson {
    /// The health that each bond starts with.
    #[schemars(with = "Option<f32>")]
    health: f32,
    /// The stress of an impact is divided by this.
    #[schemars(with = "Option<f32>")]
    force_divider: f32,
    /// Vector damage at or below this is ignored.
    #[schemars(with = "Option<f32>")]
    min_damage_threshold: f32,
    /// The most health that one hit of vector damage takes from a bond.
    #[schemars(with = "Option<f32>")]
    max_damage_threshold: f32,
    /// How much the push and pull of an impact count towards stress.
    #[schemars(with = "Option<f32>")]
    stress_linear_factor: f32,
    /// How much the bending and twisting of an impact count towards stress.
    #[schemars(with = "Option<f32>")]
    stress_angular_factor: f32,
}

impl PropertiesJson {
    fn of(material: &Material) -> Self {
        Self {
            health: material.health,
            force_divider: material.force_divider,
            min_damage_threshold: material.min_damage_threshold,
            max_damage_threshold: material.max_damage_threshold,
            stress_linear_factor: material.stress_linear_factor,
            stress_angular_factor: material.stress_angular_factor,
        }
    }
}

/// A material of a library. The keys that are not required are there only if the material sets them.
#[derive(Serialize, JsonSchema)]
pub struct MaterialJson<'a> {
    /// The UUID that scenarios and game entities refer to the material by.
    #[schemars(with = "String")]
    id: MaterialId,
    /// The name that people pick the material by.
    name: &'a str,
    #[serde(flatten)]
    properties: PropertiesJson,
    /// The sRGB colour that the preview paints the material in, as "#rrggbb".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    color: Option<Color>,
    /// The density that a part takes when it is made of this material, in kg/m³.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64")]
    density: Option<Density>,
    /// How an asset of this material is usually cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("enum" = Pattern::ALL))]
    pattern: Option<Pattern>,
    /// How cut faces look, with the keys of the library's file: `look`, `image`, and `size` in metres.
    #[serde(skip_serializing_if = "Interior::is_unset")]
    #[schemars(with = "Map<String, Value>")]
    interior: &'a Interior,
    /// What a variant was fitted from and to, with the keys of the library's file. `parent` is the id
    /// of the material that it came from, and `scenario` and `rules` are what it was fitted for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Map<String, Value>")]
    variant: Option<&'a Variant>,
}

impl<'a> MaterialJson<'a> {
    pub(super) fn of(material: &'a Material) -> Self {
        Self {
            id: material.id,
            name: &material.name,
            properties: PropertiesJson::of(material),
            color: material.color,
            density: material.density,
            pattern: material.pattern,
            interior: &material.interior,
            variant: material.variant.as_deref(),
        }
    }
}

/// A material's values before and after.
#[derive(Serialize, JsonSchema)]
pub(super) struct MaterialChangeJson<'a> {
    /// The material's UUID.
    #[schemars(with = "String")]
    id: MaterialId,
    /// The material's name.
    name: &'a str,
    /// The values that the material had.
    old: PropertiesJson,
    /// The values that were found.
    new: PropertiesJson,
}

impl<'a> MaterialChangeJson<'a> {
    pub fn of(old: &'a Material, new: &Material) -> Self {
        Self {
            id: old.id,
            name: &old.name,
            old: PropertiesJson::of(old),
            new: PropertiesJson::of(new),
        }
    }
}
