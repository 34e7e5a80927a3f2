use serde::{Deserialize, Serialize};

use super::{Flaw, Front, Parameter, Slot, Step};
use crate::{
    asset::{Asset, BuiltIn, UsualPart},
    material::{Library, Material, MaterialId},
};

/// Names a material by id, so that renaming keeps the assignment, and by name, so that the
/// scenario also runs with another library that has a material of that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MaterialRef {
    #[serde(default, skip_serializing_if = "MaterialId::is_nil")]
    pub id: MaterialId,
    #[serde(default)]
    pub name: String,
}

impl MaterialRef {
    pub fn to(material: &Material) -> Self {
        Self { id: material.id, name: material.name.clone() }
    }

    /// The material's position in `library`. The name also settles which of several materials
    /// with one id is meant.
    pub fn position_in(&self, library: &Library) -> Option<usize> {
        let position =
            |matches: &dyn Fn(&Material) -> bool| library.materials.iter().position(matches);
        position(&|material| material.id == self.id && material.name == self.name)
            .or_else(|| position(&|material| material.id == self.id))
            .or_else(|| library.materials.element_offset(library.by_name(&self.name)?))
    }

    pub fn find<'a>(&self, library: &'a Library) -> Option<&'a Material> {
        self.position_in(library).map(|index| &library.materials[index])
    }
}

/// What one part of the asset is made of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    pub name: String,
    pub material: MaterialRef,
    pub density: f64,
}

impl Part {
    pub const DENSITY: Parameter = Parameter {
        key: "density",
        label: "Density",
        unit: "kg/m³",
        range: 1.0..=30_000.0,
        step: 5.0,
        help: "Heavier chunks load their bonds more, fly less far and land harder.\n\
               Wood is about 600, brick 1900, concrete 2400 and steel 7850.",
    };
}

/// Where an asset's chunks come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum AssetSource {
    BuiltIn(BuiltIn),
}

impl AssetSource {
    pub const SIZE: Parameter = Parameter {
        key: "size",
        label: "Size",
        unit: "m",
        range: BuiltIn::SIDE,
        step: 0.02,
        help: "Length (X), depth (Y) and height (Z).",
    };
    pub const CHUNKS: Parameter = Parameter {
        key: "chunks",
        label: "Chunks",
        unit: "",
        range: *BuiltIn::CHUNKS.start() as f64..=*BuiltIn::CHUNKS.end() as f64,
        step: 2.0,
        help: "How many chunks to aim for. More chunks share the load over more bonds, and take \
               longer to simulate.",
    };

    /// By part id.
    pub fn parts(&self) -> &'static [UsualPart] {
        let Self::BuiltIn(recipe) = self;
        recipe.shape.parts()
    }

    fn flaws(&self) -> Vec<Flaw> {
        let Self::BuiltIn(recipe) = self;
        let size = Self::SIZE.check(&Slot::Point(&mut { recipe.size }));
        size.into_iter().chain(Self::CHUNKS.check_number(recipe.chunks.into())).collect()
    }
}

/// All that decides an asset's chunks and bonds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(super) source: AssetSource,
    pub(super) seed: u64,
    /// A vehicle is not bonded to the ground.
    pub(super) anchored: bool,
}

impl Recipe {
    /// Fractures the asset, or says why it cannot be.
    pub fn build(&self) -> Result<Asset, Flaw> {
        let AssetSource::BuiltIn(shape) = &self.source;
        let asset = self
            .source
            .flaws()
            .into_iter()
            .next()
            .map_or_else(|| Ok(shape.build(self.seed)), Err)?;
        Ok(if self.anchored { asset } else { asset.without_anchors() })
    }
}

/// An asset with a material and a density for each of its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Family {
    pub asset: AssetSource,
    /// With a front, it is a vehicle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub front: Option<Front>,
    pub parts: Vec<Part>,
}

impl Family {
    /// A built-in shape with the materials that suit it, or `fallback` where the library lacks those.
    pub fn of(shape: BuiltIn, library: &Library, fallback: &MaterialRef) -> Self {
        let part = |usual: &UsualPart| Part {
            name: usual.name.to_owned(),
            material: library
                .by_name(usual.material)
                .map_or_else(|| fallback.clone(), MaterialRef::to),
            density: usual.density.round(),
        };
        Self {
            front: shape.shape.is_vehicle().then_some(Front::MinusY),
            parts: shape.shape.parts().iter().map(part).collect(),
            asset: AssetSource::BuiltIn(shape),
        }
    }

    /// In kg.
    pub fn mass_of(&self, asset: &Asset) -> f64 {
        let density =
            |usual: &UsualPart| self.part_named(usual.name).map_or(0.0, |part| part.density);
        let densities: Vec<f64> = self.asset.parts().iter().map(density).collect();
        asset
            .chunks()
            .iter()
            .map(|chunk| chunk.volume() * densities.get(chunk.part.index()).unwrap_or(&0.0))
            .sum()
    }

    pub fn part_named(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }

    /// Swaps the asset. Its materials stay if it has the same parts.
    pub fn set_shape(&mut self, shape: BuiltIn, library: &Library) {
        match self.parts.first() {
            Some(first) if shape.shape.parts() != self.asset.parts() => {
                *self = Self::of(shape, library, &first.material)
            }
            _ => self.asset = AssetSource::BuiltIn(shape),
        }
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws: Vec<Flaw> =
            self.asset.flaws().into_iter().map(|flaw| flaw.inside(&[Step::Key("asset")])).collect();
        let names: Vec<&str> = self.asset.parts().iter().map(|part| part.name).collect();
        for (index, part) in self.parts.iter().enumerate() {
            let complaint = if !names.contains(&part.name.as_str()) {
                Some(format!("The asset has no part {:?}; it has {}", part.name, names.join(", ")))
            } else if self.parts[..index].iter().any(|earlier| earlier.name == part.name) {
                Some(format!("The part {:?} is listed twice", part.name))
            } else {
                None
            };
            let found = complaint.map(|message| Flaw::at("name", message)).into_iter();
            let found = found.chain(Part::DENSITY.check_number(part.density));
            flaws.extend(found.map(|flaw| flaw.inside(&[Step::Key("parts"), Step::Index(index)])));
        }
        for name in names.iter().filter(|name| self.part_named(name).is_none()) {
            flaws.push(Flaw::at("parts", format!("The part {name:?} has no material; add it")));
        }
        flaws
    }
}
