//! Gives the meshes' materials the looks that the vehicle's `*.materials.json` files define.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use blastlab_geometry::{AlphaMode, SurfaceMaterial, Texture, TextureMap};
use glam::Vec4;

use super::{
    files::{VehicleFile, VehicleFiles, is_materials_file},
    value::Value,
    warnings::{VehicleWarnings, WarningKind},
};
use crate::{
    diagnostic::FileError,
    disk::has_extension,
    formats::{
        collada::ColladaMaterial,
        mesh::images::FALLBACK_GREY,
        texture::{self, ImageBudget},
    },
};

/// The most files of materials that are read.
const MOST_FILES: usize = 32;
/// The colour of a window whose material does not say how clear it is.
const TINTED_GLASS: Vec4 = Vec4::new(0.03, 0.05, 0.06, 0.7);

pub(super) struct VehicleLooks<'a> {
    files: VehicleFiles<'a>,
    listing: &'a [&'a VehicleFile],
    warnings: &'a VehicleWarnings,
    /// The game's materials, by the names in lower case that the meshes have for them.
    definitions: HashMap<String, Value>,
    looks: Vec<SurfaceMaterial>,
    /// The index of the look for a material's name, on a window or elsewhere.
    slots: HashMap<(String, bool), u32>,
    /// By the paths that the materials give. `None` for an image that cannot be used.
    textures: HashMap<String, Option<Arc<Texture>>>,
    missing_textures: BTreeSet<String>,
    budget: ImageBudget,
}

impl<'a> VehicleLooks<'a> {
    /// Of two definitions of a material, the one that is earlier in `listing` counts.
    pub fn new(
        mut files: VehicleFiles<'a>,
        listing: &'a [&'a VehicleFile],
        warnings: &'a VehicleWarnings,
    ) -> Self {
        let mut definitions = HashMap::new();
        let mut material_files = listing.iter().filter(|file| is_materials_file(&file.path));
        for file in material_files.by_ref().take(MOST_FILES) {
            let materials = files.read_value(file).unwrap_or_else(|fault| {
                warnings.add_left_out(WarningKind::BrokenFiles, &fault);
                Value::Nil
            });
            for (key, material) in materials.entries() {
                let name = material.get("mapTo").text().unwrap_or(key);
                definitions.entry(name.to_lowercase()).or_insert_with(|| material.clone());
            }
        }
        warnings.add_list(
            &format!(
                "Files of materials that are past the limit of {MOST_FILES}, and are left out"
            ),
            material_files.map(|file| warnings.name_of(&file.path)),
        );
        Self {
            files,
            listing,
            warnings,
            definitions,
            looks: Vec::new(),
            slots: HashMap::new(),
            textures: HashMap::new(),
            missing_textures: BTreeSet::new(),
            budget: ImageBudget::OF_MESH,
        }
    }

    /// The index of a material's look.
    pub fn slot_of(&mut self, material: &ColladaMaterial, is_a_window: bool) -> u32 {
        let key = (material.name.to_lowercase(), is_a_window);
        if let Some(&slot) = self.slots.get(&key) {
            return slot;
        }
        let definition = self.definitions.get(&key.0).cloned().unwrap_or_default();
        let mut look = self.look_of(material, &definition);
        if is_a_window && look.alpha == AlphaMode::Opaque && look.color_map.is_none() {
            look = SurfaceMaterial {
                color: TINTED_GLASS,
                alpha: AlphaMode::Blend,
                roughness: 0.1,
                ..SurfaceMaterial::plain(&material.name)
            };
        }
        let slot = self.looks.len() as u32;
        self.looks.push(look);
        self.slots.insert(key, slot);
        slot
    }

    /// Only the first of a material's layers is drawn. Each value has a newer key and older ones.
    fn look_of(&mut self, material: &ColladaMaterial, definition: &Value) -> SurfaceMaterial {
        let layer = definition.get("Stages").items().first().unwrap_or(&Value::Nil);
        let share = |value: &Value| {
            value
                .number()
                .filter(|number| !number.is_nan())
                .map(|number| number.clamp(0.0, 1.0) as f32)
        };
        let factor = ["baseColorFactor", "diffuseColor"].into_iter().find_map(|key| {
            let channels: Vec<f32> = layer.get(key).items().iter().filter_map(share).collect();
            let &[red, green, blue] = channels.first_chunk()?;
            Some(Vec4::new(red, green, blue, channels.get(3).copied().unwrap_or(1.0)))
        });
        let image = ["baseColorMap", "colorMap", "diffuseMap"]
            .into_iter()
            .find_map(|key| layer.get(key).text().filter(|path| !path.is_empty()));
        let color_map = image.and_then(|path| self.texture(path)).map(TextureMap::from);

        let grey = Vec4::splat(FALLBACK_GREY).with_w(1.0);
        let mut color = match (&color_map, factor) {
            (Some(_), factor) => factor.unwrap_or(Vec4::ONE),
            (None, Some(factor)) if image.is_some() => factor * grey,
            (None, factor) => factor.or(material.color).unwrap_or(grey),
        };
        color.w *= share(layer.get("opacityFactor")).unwrap_or(1.0);
        let has_alpha = color.w < 1.0 || color_map.is_some();
        let is_blended = definition.get("translucent").is_true() && has_alpha;
        SurfaceMaterial {
            color: if is_blended { color } else { color.with_w(1.0) },
            color_map,
            // Where a map is meant to scale the metalness, its factor alone would make chrome of it all.
            metallic: match layer.get("metallicMap") {
                Value::Nil => share(layer.get("metallicFactor")).unwrap_or(0.0),
                _ => 0.0,
            },
            roughness: roughness_of(definition).unwrap_or(0.6),
            alpha: if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..SurfaceMaterial::plain(&material.name)
        }
    }

    /// Materials name their images by paths in the game's folders, so an image is found by its name.
    fn texture(&mut self, path: &str) -> Option<Arc<Texture>> {
        if let Some(known) = self.textures.get(path) {
            return known.clone();
        }
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let has_stem = |file: &&&VehicleFile| {
            file.path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
                && texture::IMAGE_EXTENSIONS.iter().any(|kind| has_extension(&file.path, kind))
        };
        let texture = match self.listing.iter().find(has_stem).map(|file| self.decode(file)) {
            Some(Ok(texture)) => Some(Arc::new(texture)),
            Some(Err(fault)) => {
                self.warnings.add_left_out(WarningKind::BrokenFiles, &fault);
                None
            }
            None => {
                self.missing_textures.insert(name.to_owned());
                None
            }
        };
        self.textures.insert(path.to_owned(), texture.clone());
        texture
    }

    fn decode(&mut self, file: &VehicleFile) -> Result<Texture, FileError> {
        let bytes = self.files.read_bytes(file)?;
        texture::decode(bytes, &file.path.to_string_lossy(), &mut self.budget).map_err(|cause| {
            FileError::new(&file.path, format!("The image cannot be used, as {cause}"))
        })
    }

    pub fn finish(self) -> Vec<SurfaceMaterial> {
        self.warnings.add_list(
            "Textures that have a plain colour in their place, as they are missing or only there \
             as .dds (a .png of the same name would be used)",
            self.missing_textures,
        );
        self.looks
    }
}

/// The roughness of the first layer. Paint under a clear coat is as smooth as that coat.
fn roughness_of(definition: &Value) -> Option<f32> {
    const CLEAR_COAT: f32 = 0.35;
    let layers = definition.get("Stages").items();
    if layers.iter().any(|layer| layer.get("clearCoatFactor").number() > Some(0.5)) {
        return Some(CLEAR_COAT);
    }
    let roughness = layers.first()?.get("roughnessFactor").number()?;
    if (0.0..=1.0).contains(&roughness) { Some(roughness as f32) } else { None }
}
