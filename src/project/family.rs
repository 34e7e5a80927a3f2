use serde::{Deserialize, Serialize};

use super::{Flaw, Parameter, Slot, Step};
use crate::{
    asset::{Asset, BuiltIn},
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

    pub fn part_names(&self) -> &'static [&'static str] {
        let Self::BuiltIn(recipe) = self;
        recipe.shape.parts()
    }

    /// Fractures the asset, or says why it cannot be.
    pub fn build(&self, seed: u64) -> Result<Asset, Flaw> {
        let Self::BuiltIn(recipe) = self;
        self.flaws().into_iter().next().map_or_else(|| Ok(recipe.build(seed)), Err)
    }

    fn flaws(&self) -> Vec<Flaw> {
        let Self::BuiltIn(recipe) = self;
        let size = Self::SIZE.check(&Slot::Point(&mut { recipe.size }));
        size.into_iter().chain(Self::CHUNKS.check_number(recipe.chunks.into())).collect()
    }
}

/// An asset with a material and a density for each of its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Family {
    pub asset: AssetSource,
    pub parts: Vec<Part>,
}

impl Family {
    /// Swaps the asset. Parts that it does not share with the old one start as the first part.
    pub fn set_asset(&mut self, asset: AssetSource) {
        let carried_over = |name: &&str| {
            let like = self.parts.iter().find(|part| part.name == *name).or(self.parts.first())?;
            Some(Part { name: (*name).to_owned(), ..like.clone() })
        };
        self.parts = asset.part_names().iter().filter_map(carried_over).collect();
        self.asset = asset;
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws: Vec<Flaw> =
            self.asset.flaws().into_iter().map(|flaw| flaw.inside(&[Step::Key("asset")])).collect();
        let names = self.asset.part_names();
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
        for name in names.iter().filter(|name| self.parts.iter().all(|part| part.name != **name)) {
            flaws.push(Flaw::at("parts", format!("The part {name:?} has no material; add it")));
        }
        flaws
    }
}
