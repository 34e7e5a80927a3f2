//! Bakes the procedural patterns into colour and normal maps, once each and on first use.

use std::sync::{Arc, LazyLock, OnceLock};

use blastlab_geometry::{SurfaceMaterial, Texture, TextureMap};
use glam::{Vec2, vec2, vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use rayon::prelude::*;

use super::{
    FaceMaterial,
    patterns::{self, Texel},
};
use crate::material::Color;

/// The width and height of each map, in pixels.
const SIZE: u32 = 512;

pub(super) static PLAIN: ProceduralTexture =
    ProceduralTexture::new(patterns::plain, [240, 240, 240]);
pub(super) static CAST_CONCRETE: ProceduralTexture =
    ProceduralTexture::new(patterns::cast_concrete, [208, 208, 208]);
pub(super) static AGGREGATE: ProceduralTexture =
    ProceduralTexture::new(patterns::aggregate, [208, 208, 208]);
pub(super) static BRICKWORK: ProceduralTexture =
    ProceduralTexture::new(patterns::brickwork, [200, 104, 78]);
pub(super) static CLAY: ProceduralTexture = ProceduralTexture::new(patterns::clay, [210, 150, 130]);
pub(super) static ASHLAR: ProceduralTexture =
    ProceduralTexture::new(patterns::ashlar, [212, 208, 200]);
pub(super) static CRYSTALS: ProceduralTexture =
    ProceduralTexture::new(patterns::crystals, [212, 208, 200]);
pub(super) static PLANKS: ProceduralTexture =
    ProceduralTexture::new(patterns::planks, [210, 175, 135]);
pub(super) static FIBRES: ProceduralTexture =
    ProceduralTexture::new(patterns::fibres, [200, 165, 125]);
pub(super) static TORN_METAL: ProceduralTexture =
    ProceduralTexture::new(patterns::torn_metal, [170, 173, 178]);

pub(super) struct ProceduralTexture {
    pattern: fn(Vec2) -> Texel,
    /// The colour that the pattern is baked in. A glTF factor can only darken a texture, so this is as
    /// light as any material of the kind is likely to be.
    baked_color: Color,
    maps: OnceLock<BakedMaps>,
}

struct BakedMaps {
    color: TextureMap,
    normal: TextureMap,
}

impl ProceduralTexture {
    const fn new(pattern: fn(Vec2) -> Texel, baked_color: [u8; 3]) -> Self {
        Self { pattern, baked_color: Color(baked_color), maps: OnceLock::new() }
    }

    /// A material in which the texture repeats every `tile_size` metres.
    pub fn material(&self, tile_size: f32) -> FaceMaterial {
        let maps = self.maps();
        let look = SurfaceMaterial {
            // This cancels the baked colour, so that the tint alone decides the colour.
            color: self.baked_color.linear().recip().extend(1.0),
            color_map: Some(maps.color.clone()),
            normal_map: Some(maps.normal.clone()),
            ..SurfaceMaterial::plain("")
        };
        FaceMaterial { surface: look, uv_scale: Vec2::splat(tile_size.recip()), is_tinted: true }
    }

    fn maps(&self) -> &BakedMaps {
        if let Some(maps) = self.maps.get() {
            return maps;
        }
        // Baking must happen outside the lock. It uses rayon, where a waiting thread takes on other
        // jobs, and one of those could ask for this texture and deadlock.
        let maps = self.bake();
        self.maps.get_or_init(|| maps)
    }

    fn bake(&self) -> BakedMaps {
        // Rows run from the top, and V runs from the bottom.
        let uv_of = |index: u32| {
            (vec2((index % SIZE) as f32, (SIZE - 1 - index / SIZE) as f32) + 0.5) / SIZE as f32
        };
        let texels: Vec<Texel> =
            (0..SIZE * SIZE).into_par_iter().map(|index| (self.pattern)(uv_of(index))).collect();
        let wrapped = |x: u32, y: u32| &texels[(y % SIZE * SIZE + x % SIZE) as usize];

        let baked_color = self.baked_color.linear();
        let color = opaque_map(|x, y| (wrapped(x, y).tone * baked_color).to_array().map(to_srgb));
        let normal = opaque_map(|x, y| {
            // Central differences, which span two pixels.
            let rightward = wrapped(x + 1, y).height - wrapped(x + SIZE - 1, y).height;
            let downward = wrapped(x, y + 1).height - wrapped(x, y + SIZE - 1).height;
            let normal = vec3(-rightward, downward, 2.0).normalize();
            (normal * 127.0 + 128.0).to_array().map(|channel| channel as u8)
        });
        BakedMaps { color, normal }
    }
}

fn opaque_map(rgb_at: impl Fn(u32, u32) -> [u8; 3]) -> TextureMap {
    let pixels = RgbaImage::from_fn(SIZE, SIZE, |x, y| {
        let [red, green, blue] = rgb_at(x, y);
        Rgba([red, green, blue, u8::MAX])
    });
    Arc::new(Texture::new(pixels, ImageFormat::Jpeg)).into()
}

/// Encodes a linear channel as sRGB. A table of 4096 steps saves a power for each channel of each pixel.
fn to_srgb(linear: f32) -> u8 {
    static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..4096)
            .map(|step| (255.0 * Color::to_srgb(f64::from(step) / 4095.0)).round() as u8)
            .collect()
    });
    TABLE[(linear.clamp(0.0, 1.0) * 4095.0) as usize]
}
