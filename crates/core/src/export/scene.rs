//! An asset with the names, materials and masses that every format needs.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use blastlab_geometry::{Asset, Chunk, ChunkId, Import, Look, MaterialSlot, Polygon};
use glam::{DVec3, Vec2, Vec4};

use super::names::{UniqueNames, plain};
use crate::{
    disk::ProjectFolder,
    document::AssetSource,
    figures::rounded,
    finish::Finish,
    formats::extras::{MADE_FOR_BLANKS, MADE_FOR_CUTS, MADE_FOR_OUTSIDES},
    material::Material,
    project::images_outside,
    sim::Setup,
    study::Case,
};

/// One of the exported file's materials.
pub(super) struct Paint {
    pub look: Look,
    /// What the polygons' UVs are multiplied by.
    pub uv_scale: Vec2,
    /// `None` for one of the source's own.
    pub made_for: Option<&'static str>,
}

/// A slot, and unless that is the source's, the position of a material and whether its chunks are bricks.
type PaintKey = (MaterialSlot, usize, bool);

pub(super) struct Scene<'a> {
    pub name: String,
    pub asset: &'a Asset,
    pub setup: &'a Setup,
    /// Where the asset's own origin, the middle of its base, is in the export. Adding it to a point
    /// of the asset puts that point back where the source file has it.
    pub base: DVec3,
    pub part_names: Vec<String>,
    /// Those that chunks are made of.
    pub materials: Vec<&'a Material>,
    /// Those of the cuts come last.
    pub paints: Vec<Paint>,
    paint_keys: Vec<PaintKey>,
    /// By part, a position in `materials`.
    material_of_part: Vec<usize>,
    pub problems: Vec<String>,
}

impl<'a> Scene<'a> {
    pub fn new(case: &Case, asset: &'a Asset, setup: &'a Setup) -> Self {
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
        let part_names = case.scenario.family.asset.part_names().into_iter().map(str::to_owned);
        let (name, part_names) = (plain(&case.name, "asset"), part_names.collect());
        let (paints, paint_keys, problems) = Default::default();
        let mut scene = Self {
            name,
            asset,
            setup,
            base: base_of(&case.scenario.family.asset, asset),
            part_names,
            materials,
            paints,
            paint_keys,
            material_of_part,
            problems,
        };
        scene.mix_paints();
        scene.problems.extend(import_note(&case.scenario.family.asset));
        scene
    }

    fn mix_paints(&mut self) {
        let finishes: Vec<Arc<Finish>> = Finish::of_all(self.materials.iter().copied());
        self.problems =
            finishes.iter().filter_map(|it| Some(it.problem.as_ref()?.to_string())).collect();
        let mut paints: BTreeMap<PaintKey, Paint> = BTreeMap::new();
        for chunk in self.asset.chunk_ids().map(|it| self.asset.chunk(it)) {
            for key in chunk.surface.polygons.iter().map(|it| self.key_of(chunk, it)) {
                paints.entry(key).or_insert_with(|| self.paint_for(key, &finishes[key.1]));
            }
        }
        let mut names = UniqueNames::default();
        paints.values_mut().for_each(|it| it.look.name = names.take(&it.look.name));
        (self.paint_keys, self.paints) = paints.into_iter().unzip();
    }

    fn key_of(&self, chunk: &Chunk, polygon: &Polygon) -> PaintKey {
        match polygon.slot {
            slot @ MaterialSlot::Source(_) => (slot, 0, false),
            slot => (
                slot,
                self.material_of_part[chunk.part.index()],
                slot == MaterialSlot::Bare && chunk.is_a_brick(),
            ),
        }
    }

    fn paint_for(&self, (slot, material, is_a_brick): PaintKey, finish: &Finish) -> Paint {
        let (made_for, ending) = match slot {
            MaterialSlot::Source(number) => {
                let look = self
                    .asset
                    .looks
                    .get(number as usize)
                    .cloned()
                    .unwrap_or_else(|| Look::plain(""));
                return Paint {
                    look: Look { name: plain(&look.name, "material"), ..look },
                    uv_scale: Vec2::ONE,
                    made_for: None,
                };
            }
            MaterialSlot::Blank => (MADE_FOR_BLANKS, "outside"),
            MaterialSlot::Bare => (MADE_FOR_OUTSIDES, "outside"),
            MaterialSlot::Interior => (MADE_FOR_CUTS, "inside"),
        };
        let (material, coat) = (self.materials[material], finish.coat(slot, is_a_brick));
        let mut look = coat.map_or_else(|| Look::plain(""), |it| it.look.clone());
        if coat.is_some_and(|it| it.is_tinted) {
            look.color =
                (look.color * material.preview_color().linear().extend(1.0)).min(Vec4::ONE);
        }
        look.name = format!("{}_{ending}", plain(&material.name, "material"));
        Paint { look, uv_scale: coat.map_or(Vec2::ONE, |it| it.uv_scale), made_for: Some(made_for) }
    }

    /// A position in `paints`.
    pub fn paint_of(&self, chunk: &Chunk, polygon: &Polygon) -> usize {
        let key = self.key_of(chunk, polygon);
        self.paint_keys.partition_point(|it| *it < key)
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

    /// The files of the images that it shows, and that lie neither under `home` nor with the mesh.
    pub fn outside_images(&self, case: &Case, home: Option<&ProjectFolder>) -> Vec<PathBuf> {
        let looks = self.paints.iter().map(|paint| &paint.look);
        let files = looks.flat_map(Look::image_files);
        images_outside(files, &case.scenario.family.asset, home)
    }

    /// For a format that holds only the support chunks.
    pub fn finer_chunks_note(&self) -> Option<String> {
        let has_finer = self.asset.support_ids().any(|it| !self.asset.children_of(it).is_empty());
        has_finer.then(|| {
            "The smaller chunks that the bonded ones fall into are left out; a .blast keeps them".to_owned()
        })
    }
}

fn base_of(source: &AssetSource, asset: &Asset) -> DVec3 {
    /// A smaller offset than this share of the asset's size is an error of rounding.
    const ROUNDING: f64 = 1e-6;
    let is_centred = asset.place_in_source.length() < ROUNDING * asset.bounds().size().length();
    // A built-in shape has no file, and stands on its origin.
    if is_centred || source.link().is_none() { DVec3::ZERO } else { asset.place_in_source }
}

/// Says so if the import settings keep the export from lying exactly on the intact mesh.
fn import_note(source: &AssetSource) -> Option<String> {
    let mesh_asset = source.mesh_asset()?;
    let (import, mesh) = (&mesh_asset.import, mesh_asset.mesh().ok()?);
    let as_in_file = Import { size: None, up: None, front: None, ..import.clone() };
    let axes = |import: &Import| (import.up_of(mesh), import.front_of(mesh));
    let scale = import.size_of(mesh).length() / as_in_file.size_of(mesh).length();
    let change = match (axes(import) != axes(&as_in_file), (scale - 1.0).abs() > 1e-3) {
        (false, false) => return None,
        (true, false) => "turned".to_owned(),
        (false, true) => format!("scaled by {}", rounded(scale, 4)),
        (true, true) => format!("turned, and scaled by {},", rounded(scale, 4)),
    };
    Some(format!(
        "The export is {change} about the origin of {}, as the import settings ask",
        mesh_asset.file.name()
    ))
}
