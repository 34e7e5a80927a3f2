//! Reads the images that a mesh's materials name. An unusable image costs only a warning.

use std::{collections::HashMap, sync::Arc};

use blastlab_geometry::{Texture, TextureMap};
use image::{ImageFormat, Rgba, RgbaImage};

use super::{
    MeshBuilder,
    side_files::{Search, SideFile, SideFileError},
};
use crate::{
    disk::Sources,
    formats::texture::{self, ImageBudget, UnusableImage},
};

/// The brightness that stands in for a colour texture that cannot be used.
pub(in crate::formats) const FALLBACK_GREY: f32 = 0.6;

/// Why a texture cannot be used, as a clause that follows "as".
#[derive(Debug, thiserror::Error)]
pub(in crate::formats) enum TextureError {
    #[error(transparent)]
    File(#[from] SideFileError),
    #[error(transparent)]
    Image(#[from] UnusableImage),
    #[error("it is damaged")]
    BadDataUri,
    #[error("its bytes are missing")]
    MissingBytes,
}

/// Identifies a map that is computed from two textures.
#[derive(PartialEq, Eq, Hash)]
struct CombinedKey {
    method: String,
    /// Addresses, which are stable because [`MeshImages::by_name`] keeps the textures alive.
    inputs: [Option<*const Texture>; 2],
}

/// The images of one mesh. Each is decoded once, however many materials use it.
pub(in crate::formats) struct MeshImages {
    search: Search,
    /// Keyed by the name that the mesh uses. `None` for an image that cannot be used.
    by_name: HashMap<String, Option<Arc<Texture>>>,
    budget: ImageBudget,
    combined: HashMap<CombinedKey, Arc<Texture>>,
    combined_budget: ImageBudget,
    /// The names of the image files that are missing or cannot be used.
    missing: Vec<String>,
    pub warnings: Vec<String>,
}

impl MeshImages {
    pub fn new(builder: &MeshBuilder<'_>) -> Self {
        Self {
            search: builder.search.clone(),
            by_name: HashMap::new(),
            budget: ImageBudget::OF_MESH,
            combined: HashMap::new(),
            combined_budget: ImageBudget::OF_COMBINED_MAPS,
            missing: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Hands the warnings and the names of the missing files to `builder`.
    pub fn report_to(self, builder: &mut MeshBuilder<'_>) {
        builder.remarks.extend(self.warnings);
        builder.missing_textures.extend(self.missing);
    }

    /// Decodes an image inside the mesh's file. `bytes` is only called for a new `name`.
    pub fn embedded(
        &mut self,
        name: &str,
        bytes: impl FnOnce() -> Result<Vec<u8>, TextureError>,
    ) -> Option<Arc<Texture>> {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let texture = bytes().and_then(|bytes| Ok(texture::decode(bytes, name, &mut self.budget)?));
        self.remember(name, texture)
    }

    /// Finds and decodes an image that has a file of its own.
    pub fn linked(&mut self, name: &str, sources: &mut Sources) -> Option<Arc<Texture>> {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let texture = self.read_file(name, sources);
        if texture.is_err() {
            self.missing.push(name.to_owned());
        }
        self.remember(name, texture)
    }

    fn read_file(&mut self, name: &str, sources: &mut Sources) -> Result<Texture, TextureError> {
        let SideFile { path, bytes } = self.search.read(name, sources)?;
        Ok(texture::decode_file(bytes, &path, &mut self.budget)?)
    }

    fn remember(
        &mut self,
        name: &str,
        texture: Result<Texture, TextureError>,
    ) -> Option<Arc<Texture>> {
        if let Err(cause) = &texture {
            let warning = format!("The texture {name} has a plain colour in its place, as {cause}");
            self.warnings.push(warning);
        }
        let texture = texture.ok().map(Arc::new);
        self.by_name.insert(name.to_owned(), texture.clone());
        texture
    }

    /// Computes one map from two, at the size of the larger. An absent map counts as white.
    /// `method` must name all that `join` depends on, because materials share the result.
    pub fn combine(
        &mut self,
        material: &str,
        maps: [Option<&TextureMap>; 2],
        method: &str,
        join: impl Fn([Rgba<u8>; 2]) -> Rgba<u8>,
    ) -> Option<TextureMap> {
        let largest = maps.into_iter().flatten().max_by_key(|map| map.texture.pixels.len())?;
        let textures = maps.map(|map| map.map(|map| &*map.texture));
        let inputs = textures.map(|texture| texture.map(std::ptr::from_ref));
        let key = CombinedKey { method: method.to_owned(), inputs };
        if let Some(texture) = self.combined.get(&key) {
            return Some(TextureMap { texture: texture.clone(), ..largest.clone() });
        }

        let (width, height) = largest.texture.pixels.dimensions();
        if let Err(cause) = self.combined_budget.spend(width, height, 0) {
            self.warnings.push(format!("A map of the material {material} is left out, as {cause}"));
            return None;
        }
        let pixels = RgbaImage::from_fn(width, height, |x, y| {
            join(textures.map(|texture| match texture {
                Some(Texture { pixels, .. }) => {
                    *pixels.get_pixel(x * pixels.width() / width, y * pixels.height() / height)
                }
                None => Rgba([u8::MAX; 4]),
            }))
        });
        let texture = Texture::new(pixels, ImageFormat::Png);
        let texture = Arc::new(texture.made_of(textures.into_iter().flatten()));
        self.combined.insert(key, texture.clone());
        Some(TextureMap { texture, ..largest.clone() })
    }
}
