//! Builds the scene that the writers take from a case and its fractured asset.

use std::{collections::BTreeSet, path::PathBuf};

use blastlab_geometry::{Asset, Import, MaterialSlot, SurfaceMaterial};
use blastlab_runtime::{PartId, Pose};
use glam::{DVec3, Vec2, Vec4};

use crate::{
    disk::ProjectFolder,
    document::AssetSource,
    figures::rounded,
    finish::MaterialSet,
    formats::scene::{
        ExportScene, SceneMaterial, ScenePart, SurfaceKey, UniqueNames, portable_name,
    },
    material::Material,
    project::images_outside,
    sim::Setup,
    study::Case,
};

/// A scene, with what else an export needs to know of the case that it was built from.
pub(super) struct CaseScene<'a> {
    pub scene: ExportScene<'a>,
    pub case: &'a Case,
    pub setup: &'a Setup,
    /// The Blast materials that chunks are made of, in the order of their first chunks.
    pub blast_materials: Vec<&'a Material>,
    /// Tells of interior images that cannot be used, and of import settings that move the export.
    pub notes: Vec<String>,
}

impl<'a> CaseScene<'a> {
    pub fn new(case: &'a Case, asset: &'a Asset, setup: &'a Setup) -> Self {
        let source = &case.scenario.family().asset;
        let (parts, blast_materials) = parts_of(asset, setup);
        let health_of = |bond| setup.material(setup.part_of(asset, bond)).health;
        let mut scene = ExportScene {
            name: portable_name(&case.name, "asset"),
            asset,
            base: base_of(source, asset),
            place: Pose::default(),
            part_names: source.part_names().into_iter().map(str::to_owned).collect(),
            parts,
            bond_healths: asset.bonds().iter().map(health_of).collect(),
            materials: Vec::new(),
            includes_intact: false,
            most_hulls: None,
        };

        let finishes = MaterialSet::of_all(blast_materials.iter().copied());
        let mut names = UniqueNames::default();
        for key in keys_in(&scene) {
            let index = key.blast_material_index;
            let mut material = match key.slot {
                MaterialSlot::Source(number) => source_material(key, asset, number),
                _ => made_material(key, blast_materials[index], &finishes[index]),
            };
            material.look.name = names.claim(&material.look.name);
            scene.materials.push(material);
        }

        let problems = finishes.iter().filter_map(|finish| finish.image_error.as_ref());
        let notes = problems.map(ToString::to_string).chain(import_note(source)).collect();
        Self { scene, case, setup, blast_materials, notes }
    }

    /// The image files in the scene that lie neither under `home` nor with the mesh.
    pub fn outside_images(&self, home: Option<&ProjectFolder>) -> Vec<PathBuf> {
        let files = self.scene.materials.iter().flat_map(|material| material.look.image_files());
        images_outside(files, &self.case.scenario.family().asset, home)
    }
}

/// Returns the scene's parts, and the Blast materials that their indices refer to.
fn parts_of<'a>(asset: &Asset, setup: &'a Setup) -> (Vec<ScenePart>, Vec<&'a Material>) {
    let part_of = |(index, material): (usize, &Material)| ScenePart {
        blast_material: material.name.clone(),
        blast_material_index: 0,
        density: setup.density(PartId::at(index)),
    };
    let mut parts = Vec::from_iter(setup.materials().enumerate().map(part_of));
    let mut used: Vec<&Material> = Vec::new();
    for chunk in asset.support_chunks() {
        let material = setup.material(chunk.part);
        let known =
            used.iter().position(|other| other.id == material.id && other.name == material.name);
        parts[chunk.part.index()].blast_material_index = known.unwrap_or_else(|| {
            used.push(material);
            used.len() - 1
        });
    }
    (parts, used)
}

fn keys_in(scene: &ExportScene<'_>) -> BTreeSet<SurfaceKey> {
    let mut keys = BTreeSet::new();
    for id in scene.asset.chunk_ids() {
        let chunk = scene.asset.chunk(id);
        keys.extend(chunk.surface.polygons.iter().map(|polygon| scene.key_of(chunk, polygon)));
    }
    keys
}

/// The source mesh's material with this `number`.
fn source_material(key: SurfaceKey, asset: &Asset, number: u32) -> SceneMaterial {
    let mut look =
        asset.looks.get(number as usize).cloned().unwrap_or_else(|| SurfaceMaterial::plain(""));
    look.name = portable_name(&look.name, "material");
    SceneMaterial { key, look, uv_scale: Vec2::ONE }
}

/// The material that a Blast material's finish gives to polygons that have none from the source.
fn made_material(
    key: SurfaceKey,
    blast_material: &Material,
    finish: &MaterialSet,
) -> SceneMaterial {
    let mut material = SceneMaterial { key, look: SurfaceMaterial::plain(""), uv_scale: Vec2::ONE };
    if let Some(coat) = finish.for_slot(key.slot, key.is_brick) {
        material.look = coat.surface.clone();
        material.uv_scale = coat.uv_scale;
        if coat.is_tinted {
            let tint = blast_material.preview_color().linear().extend(1.0);
            material.look.color = (coat.surface.color * tint).min(Vec4::ONE);
        }
    }
    let side = if key.slot == MaterialSlot::Interior { "inside" } else { "outside" };
    material.look.name = format!("{}_{side}", portable_name(&blast_material.name, "material"));
    material
}

/// See [`ExportScene::base`].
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
    let mesh = mesh_asset.mesh().ok()?;
    let import = &mesh_asset.import;
    let as_in_file = Import { size: None, up: None, front: None, ..import.clone() };

    let is_turned = import.up_of(mesh) != as_in_file.up_of(mesh)
        || import.front_of(mesh) != as_in_file.front_of(mesh);
    let scale = import.size_of(mesh).length() / as_in_file.size_of(mesh).length();
    let is_scaled = (scale - 1.0).abs() > 1e-3;
    let change = match (is_turned, is_scaled) {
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
