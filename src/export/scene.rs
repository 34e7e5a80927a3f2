//! An asset with the names, materials and masses that every format needs.

use super::names::{UniqueNames, plain};
use crate::{
    asset::{Asset, Chunk, ChunkId, MaterialSlot, Polygon},
    material::Material,
    sim::Setup,
    study::Case,
};

/// How a polygon is drawn.
pub(super) struct Look {
    pub name: String,
    /// Linear red, green and blue.
    pub color: [f64; 3],
}

pub(super) struct Scene<'a> {
    pub name: String,
    pub asset: &'a Asset,
    pub setup: &'a Setup,
    pub part_names: Vec<String>,
    /// Those that chunks are made of.
    pub materials: Vec<&'a Material>,
    /// Each material's outside and then its inside. Unreal takes the odd ones for cuts.
    pub looks: Vec<Look>,
    /// By part, a position in `materials`.
    material_of_part: Vec<usize>,
}

impl<'a> Scene<'a> {
    pub fn new(case: &Case, asset: &'a Asset, setup: &'a Setup) -> Self {
        /// What the 3D view tints cuts by.
        const INSIDE: [f64; 3] = [0.78, 0.66, 0.52];
        let mut materials: Vec<&Material> = Vec::new();
        let mut material_of_part = vec![0; setup.materials().count()];
        for chunk in asset.support_chunks() {
            let material = setup.material(chunk.part);
            let is_it = |it: &&Material| (it.id, &it.name) == (material.id, &material.name);
            material_of_part[chunk.part.index()] =
                materials.iter().position(is_it).unwrap_or_else(|| {
                    materials.push(material);
                    materials.len() - 1
                });
        }
        let mut names = UniqueNames::default();
        let looks = materials.iter().flat_map(|material| {
            let name = names.take(&plain(&material.name, "material"));
            let color = material.preview_color().linear();
            let inside = [0, 1, 2].map(|channel| color[channel] * INSIDE[channel]);
            [
                Look { name: format!("{name}_outside"), color },
                Look { name: format!("{name}_inside"), color: inside },
            ]
        });
        let part_names = case.scenario.family.asset.part_names().into_iter().map(str::to_owned);
        Self {
            name: plain(&case.name, "asset"),
            asset,
            setup,
            part_names: part_names.collect(),
            looks: looks.collect(),
            materials,
            material_of_part,
        }
    }

    /// A position in `looks`.
    pub fn look_of(&self, chunk: &Chunk, polygon: &Polygon) -> usize {
        2 * self.material_of_part[chunk.part.index()]
            + usize::from(polygon.slot == MaterialSlot::Interior)
    }

    /// Godot gives a meaning to names that end in `_col`, `_wheel` and the like, so none ends in the user's words.
    pub fn root_name(&self) -> String {
        format!("{}_fractured", self.name)
    }

    pub fn chunk_name(&self, id: ChunkId) -> String {
        let digits = self.asset.chunk_ids().len().ilog10() as usize + 1;
        format!("{}_chunk_{:0digits$}", self.name, id.index())
    }

    /// kg
    pub fn mass_of(&self, chunk: &Chunk) -> f64 {
        chunk.volume() * self.setup.density(chunk.part)
    }

    /// For a format that holds only the support chunks.
    pub fn finer_chunks_note(&self) -> Option<String> {
        let has_finer = self.asset.support_ids().any(|it| !self.asset.children_of(it).is_empty());
        has_finer.then(|| {
            "The smaller chunks that the bonded ones fall into are left out; a .blast keeps them".to_owned()
        })
    }
}
