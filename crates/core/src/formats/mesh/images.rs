//! Reads the images that a mesh's materials name. One that cannot be had costs only a remark.

use std::{collections::HashMap, sync::Arc};

use blastlab_geometry::{Map, Texture};
use image::{ImageFormat, Rgba, RgbaImage};

use super::{Soup, search::Search};
use crate::{
    disk::Sources,
    formats::texture::{self, ImageBudget},
};

/// How a combined map is computed, and the addresses of the two textures that it is computed from.
type Combination = (String, [Option<*const Texture>; 2]);

pub(super) struct Images {
    search: Search,
    /// By the name that the mesh has for each.
    known: HashMap<String, Option<Arc<Texture>>>,
    budget: ImageBudget,
    combined: HashMap<Combination, Arc<Texture>>,
    combined_budget: ImageBudget,
    /// The names of the image files that are missing or cannot be used.
    missing: Vec<String>,
    pub remarks: Vec<String>,
}

impl Images {
    pub fn of(soup: &Soup<'_>) -> Self {
        Self {
            search: soup.search.clone(),
            known: HashMap::new(),
            budget: ImageBudget::OF_MESH,
            combined: HashMap::new(),
            combined_budget: ImageBudget::OF_COMBINED_MAPS,
            missing: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Tells `soup` what could not be read.
    pub fn report_to(self, soup: &mut Soup<'_>) {
        soup.remarks.extend(self.remarks);
        soup.missing_textures.extend(self.missing);
    }

    /// An image within the mesh's file. `bytes` is called only the first time that `name` is asked for.
    pub fn embedded(
        &mut self,
        name: &str,
        bytes: impl FnOnce() -> Result<Vec<u8>, String>,
    ) -> Option<Arc<Texture>> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let texture = bytes().and_then(|bytes| texture::decode(bytes, name, &mut self.budget));
        self.remember(name, texture.map(Arc::new))
    }

    /// An image in a file of its own.
    pub fn linked(&mut self, name: &str, sources: &mut Sources) -> Option<Arc<Texture>> {
        if let Some(known) = self.known.get(name) {
            return known.clone();
        }
        let texture = match self.search.find(name, sources) {
            Some(file) => texture::read(&file, sources, &mut self.budget).map(Arc::new),
            None => Err("it is missing".to_owned()),
        };
        if texture.is_err() {
            self.missing.push(name.to_owned());
        }
        self.remember(name, texture)
    }

    fn remember(
        &mut self,
        name: &str,
        texture: Result<Arc<Texture>, String>,
    ) -> Option<Arc<Texture>> {
        if let Err(cause) = &texture {
            self.remarks
                .push(format!("The texture {name} has a plain colour in its place, as {cause}"));
        }
        let texture = texture.ok();
        self.known.insert(name.to_owned(), texture.clone());
        texture
    }

    /// One map that is computed from two, at the size of the larger. A map that is not there counts
    /// as white. `method` must name all that `join` depends on, because materials share the result.
    pub fn combine(
        &mut self,
        material: &str,
        maps: [Option<&Map>; 2],
        method: &str,
        join: impl Fn([Rgba<u8>; 2]) -> Rgba<u8>,
    ) -> Option<Map> {
        let largest = maps.into_iter().flatten().max_by_key(|map| map.texture.pixels.len())?;
        let textures = maps.map(|map| map.map(|map| &*map.texture));
        let key = (method.to_owned(), textures.map(|texture| texture.map(std::ptr::from_ref)));
        if let Some(texture) = self.combined.get(&key) {
            return Some(Map { texture: texture.clone(), ..largest.clone() });
        }
        let (width, height) = largest.texture.pixels.dimensions();
        if let Err(cause) = self.combined_budget.spend(width, height, 0) {
            self.remarks.push(format!("A map of the material {material} is left out, as {cause}"));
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
        Some(Map { texture, ..largest.clone() })
    }
}
