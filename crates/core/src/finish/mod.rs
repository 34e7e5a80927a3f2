//! The materials for faces that the source mesh gives none: cuts, and untextured outsides.
//!
//! The 3D view and the exports both take them from here, so that an export looks like its preview.

mod interiors;
mod noise;
mod patterns;
mod procedural;

use std::sync::{Arc, Mutex, PoisonError, Weak};

use blastlab_geometry::{AlphaMode, MaterialSlot, SurfaceMaterial, TextureMap};
use glam::{Vec2, Vec3, Vec4, vec2};

use self::{
    interiors::InteriorImages,
    procedural::{
        AGGREGATE, ASHLAR, BRICKWORK, CAST_CONCRETE, CLAY, CRYSTALS, FIBRES, PLAIN, PLANKS,
        TORN_METAL,
    },
};
use crate::{
    diagnostic::FileError,
    material::{Grain, Material, Tile},
};

/// How one kind of face is shaded: PBR parameters and textures, and how they are laid on the face.
#[derive(Clone, Debug, PartialEq)]
pub struct FaceMaterial {
    /// The parameters and textures. The base colour may exceed 1 until the tint is applied.
    pub surface: SurfaceMaterial,
    /// Texture repeats per metre. It multiplies the polygons' UVs, which are in metres.
    pub uv_scale: Vec2,
    /// Whether the destruction material's preview colour multiplies the base colour.
    pub is_tinted: bool,
}

impl FaceMaterial {
    fn untextured(look: SurfaceMaterial) -> Self {
        Self { surface: look, uv_scale: Vec2::ONE, is_tinted: true }
    }

    fn matt() -> Self {
        Self::untextured(SurfaceMaterial::plain(""))
    }

    fn glass(opacity: f32) -> Self {
        let color = Vec3::ONE.extend(opacity);
        Self::untextured(SurfaceMaterial {
            color,
            alpha: AlphaMode::Blend,
            roughness: 0.08,
            ..SurfaceMaterial::plain("")
        })
    }

    fn painted_metal() -> Self {
        Self::untextured(SurfaceMaterial {
            metallic: 0.25,
            roughness: 0.35,
            ..SurfaceMaterial::plain("")
        })
    }

    /// Bare metal, which does not take the colour of the paint.
    fn torn_metal(tile_size: f32) -> Self {
        let FaceMaterial { surface: look, uv_scale, .. } = TORN_METAL.material(tile_size);
        let look = SurfaceMaterial { color: Vec4::ONE, metallic: 0.7, roughness: 0.55, ..look };
        Self { surface: look, uv_scale, is_tinted: false }
    }

    /// The user's own image, `tile_size` metres wide and with its aspect ratio kept.
    fn of_image(image: &TextureMap, tile_size: f32) -> Self {
        let (width, height) = image.texture.pixels.dimensions();
        Self {
            surface: SurfaceMaterial {
                color_map: Some(image.clone()),
                ..SurfaceMaterial::plain("")
            },
            uv_scale: vec2(1.0, width as f32 / height as f32) / tile_size,
            is_tinted: false,
        }
    }
}

/// A material set: the [`FaceMaterial`] that a destruction material has for each kind of face.
#[derive(Debug, PartialEq)]
pub struct MaterialSet {
    /// For outer faces that have neither UVs nor a material in the source.
    outside: FaceMaterial,
    /// Replaces `outside` on a chunk that is a single brick, which must not show a pattern of many.
    single_brick: FaceMaterial,
    /// For outer faces with the source's own UVs. These are not in metres, so it has no texture.
    blank: FaceMaterial,
    /// For cuts.
    inside: FaceMaterial,
    /// Why the material's interior image could not be used. The cuts then get a generated texture.
    pub image_error: Option<FileError>,
}

impl MaterialSet {
    /// The set of each of an asset's materials. Their interior images share one memory budget, and an
    /// image that exceeds it is reported in [`Self::image_error`].
    pub fn of_all<'a>(materials: impl IntoIterator<Item = &'a Material>) -> Vec<Arc<Self>> {
        let mut images = InteriorImages::new();
        materials.into_iter().map(|material| Self::new(material, &mut images).interned()).collect()
    }

    /// The set of a single material, with a whole budget. For an asset, use [`Self::of_all`].
    pub fn of(material: &Material) -> Arc<Self> {
        Self::new(material, &mut InteriorImages::new()).interned()
    }

    fn new(material: &Material, images: &mut InteriorImages) -> Self {
        let grain = material.grain();
        let tile_size = f64::from(material.interior.size.unwrap_or(Tile::USUAL)) as f32;
        let (outside, mut inside) = match grain {
            Grain::Plain => (FaceMaterial::matt(), PLAIN.material(tile_size)),
            Grain::Concrete => (CAST_CONCRETE.material(2.5), AGGREGATE.material(tile_size)),
            Grain::Brick => (BRICKWORK.material(1.5), CLAY.material(tile_size)),
            Grain::Stone => (ASHLAR.material(2.4), CRYSTALS.material(tile_size)),
            Grain::Wood => (PLANKS.material(1.6), FIBRES.material(tile_size)),
            Grain::Glass => (FaceMaterial::glass(0.3), FaceMaterial::glass(0.7)),
            Grain::Metal => (FaceMaterial::painted_metal(), FaceMaterial::torn_metal(tile_size)),
        };
        let single_brick = match grain {
            Grain::Brick | Grain::Stone => {
                FaceMaterial { uv_scale: Vec2::splat(0.7), ..inside.clone() }
            }
            _ => outside.clone(),
        };
        let blank = if outside.surface.color_map.is_none() {
            outside.clone()
        } else {
            FaceMaterial::matt()
        };

        let mut problem = None;
        if let Some(image) = &material.interior.image {
            match images.load(&image.0) {
                Ok(texture) => inside = FaceMaterial::of_image(&texture.into(), tile_size),
                Err(error) => problem = Some(error),
            }
        }
        Self { outside, single_brick, blank, inside, image_error: problem }
    }

    /// Returns an equal set that is in use already, if there is one. Materials that differ only in
    /// colour thus share a pointer, and the renderer draws them together.
    fn interned(self) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<MaterialSet>>> = Mutex::new(Vec::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|known| known.strong_count() > 0);
        if let Some(known) = in_use.iter().filter_map(Weak::upgrade).find(|known| **known == self) {
            return known;
        }
        let shared = Arc::new(self);
        in_use.push(Arc::downgrade(&shared));
        shared
    }

    /// The material of the faces in `slot`. `None` if the source mesh supplies their material.
    pub fn for_slot(&self, slot: MaterialSlot, is_a_brick: bool) -> Option<&FaceMaterial> {
        match slot {
            MaterialSlot::Source(_) => None,
            MaterialSlot::Blank => Some(&self.blank),
            MaterialSlot::Bare if is_a_brick => Some(&self.single_brick),
            MaterialSlot::Bare => Some(&self.outside),
            MaterialSlot::Interior => Some(&self.inside),
        }
    }
}
