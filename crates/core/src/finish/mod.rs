//! How a material looks where its asset has no look of its own: on cuts, and on bare outsides.

mod interiors;
mod noise;
mod patterns;

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};

use blastlab_geometry::{Alpha, Look, Map, MaterialSlot, Texture};
use glam::{Vec2, Vec3, vec2, vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use rayon::prelude::*;

use self::{interiors::Interiors, patterns::Spot};
use crate::{
    diagnostic::FileError,
    material::{Color, Grain, Interior, Material, Tile},
};

/// Pixels.
const SIDE: u32 = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Coat {
    /// Its colour can be above 1, until it is tinted.
    pub look: Look,
    /// What the polygons' UVs, which are metres, are multiplied by.
    pub uv_scale: Vec2,
    /// Whether the material's colour multiplies it.
    pub is_tinted: bool,
}

#[derive(Debug, PartialEq)]
pub struct Finish {
    outside: Coat,
    /// For a chunk that is one brick, and so must not be painted with many.
    brick: Coat,
    blank: Coat,
    inside: Coat,
    /// Why the user's own image is not on the cuts.
    pub problem: Option<FileError>,
}

impl Finish {
    /// One for each of an asset's materials. Their images share one budget, and an image that is
    /// past it becomes its finish's problem.
    pub fn of_all<'a>(materials: impl IntoIterator<Item = &'a Material>) -> Vec<Arc<Self>> {
        let mut interiors = Interiors::new();
        materials.into_iter().map(|material| Self::with(material, &mut interiors)).collect()
    }

    /// For a material by itself. An asset's materials need [`Self::of_all`].
    pub fn of(material: &Material) -> Arc<Self> {
        Self::with(material, &mut Interiors::new())
    }

    /// Materials that look alike but for their colours get the same one, so that they are drawn together.
    fn with(material: &Material, interiors: &mut Interiors) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Finish>>> = Mutex::new(Vec::new());
        let Interior { image, size, .. } = &material.interior;
        let image = image.as_ref().map(|path| interiors.get(&path.0).map(Map::from));
        let finish = Self::new(material.grain(), image, size.unwrap_or(Tile::USUAL));

        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|known| known.strong_count() > 0);
        if let Some(known) = in_use.iter().filter_map(Weak::upgrade).find(|known| **known == finish)
        {
            return known;
        }
        let finish = Arc::new(finish);
        in_use.push(Arc::downgrade(&finish));
        finish
    }

    fn new(grain: Grain, image: Option<Result<Map, FileError>>, size: Tile) -> Self {
        let size = f64::from(size) as f32;
        let plain = |look: Look| Coat { look, uv_scale: Vec2::ONE, is_tinted: true };
        let smooth =
            |metallic: f32, roughness: f32| Look { metallic, roughness, ..Look::plain("") };
        let clear = |alpha: f32| {
            plain(Look { color: Vec3::ONE.extend(alpha), alpha: Alpha::Blend, ..smooth(0.0, 0.08) })
        };
        let (outside, mut inside) = match grain {
            Grain::Plain => (plain(Look::plain("")), PLAIN.coat(size)),
            Grain::Concrete => (CAST_CONCRETE.coat(2.5), AGGREGATE.coat(size)),
            Grain::Brick => (BRICKWORK.coat(1.5), CLAY.coat(size)),
            Grain::Stone => (ASHLAR.coat(2.4), CRYSTALS.coat(size)),
            Grain::Wood => (PLANKS.coat(1.6), FIBRES.coat(size)),
            Grain::Glass => (clear(0.3), clear(0.7)),
            Grain::Metal => {
                let Coat { look, uv_scale, .. } = TORN_METAL.coat(size);
                let look =
                    Look { color: Vec3::ONE.extend(1.0), metallic: 0.7, roughness: 0.55, ..look };
                (plain(smooth(0.25, 0.35)), Coat { look, uv_scale, is_tinted: false })
            }
        };
        let brick = match grain {
            Grain::Brick | Grain::Stone => Coat { uv_scale: Vec2::splat(0.7), ..inside.clone() },
            _ => outside.clone(),
        };
        let blank =
            if outside.look.color_map.is_none() { outside.clone() } else { plain(Look::plain("")) };
        if let Some(Ok(map)) = &image {
            let (width, height) = map.texture.pixels.dimensions();
            let look = Look { color_map: Some(map.clone()), ..Look::plain("") };
            inside = Coat {
                look,
                uv_scale: vec2(1.0, width as f32 / height as f32) / size,
                is_tinted: false,
            };
        }
        Self { outside, brick, blank, inside, problem: image.and_then(Result::err) }
    }

    /// `None` for a slot that has a look of the source's.
    pub fn coat(&self, slot: MaterialSlot, is_a_brick: bool) -> Option<&Coat> {
        match slot {
            MaterialSlot::Source(_) => None,
            MaterialSlot::Blank => Some(&self.blank),
            MaterialSlot::Bare if is_a_brick => Some(&self.brick),
            MaterialSlot::Bare => Some(&self.outside),
            MaterialSlot::Interior => Some(&self.inside),
        }
    }
}

/// A pattern, whose textures are made when it is first needed.
struct Generated {
    spot: fn(Vec2) -> Spot,
    /// The colour that the texture is made in. glTF can only darken a texture, so it is as light as
    /// any material of its kind is likely to be.
    natural: Color,
    maps: OnceLock<[Map; 2]>,
}

static PLAIN: Generated = Generated::new(patterns::plain, [240, 240, 240]);
static CAST_CONCRETE: Generated = Generated::new(patterns::cast_concrete, [208, 208, 208]);
static AGGREGATE: Generated = Generated::new(patterns::aggregate, [208, 208, 208]);
static BRICKWORK: Generated = Generated::new(patterns::brickwork, [200, 104, 78]);
static CLAY: Generated = Generated::new(patterns::clay, [210, 150, 130]);
static ASHLAR: Generated = Generated::new(patterns::ashlar, [212, 208, 200]);
static CRYSTALS: Generated = Generated::new(patterns::crystals, [212, 208, 200]);
static PLANKS: Generated = Generated::new(patterns::planks, [210, 175, 135]);
static FIBRES: Generated = Generated::new(patterns::fibres, [200, 165, 125]);
static TORN_METAL: Generated = Generated::new(patterns::torn_metal, [170, 173, 178]);

impl Generated {
    const fn new(spot: fn(Vec2) -> Spot, natural: [u8; 3]) -> Self {
        Self { spot, natural: Color(natural), maps: OnceLock::new() }
    }

    /// It repeats after so many `metres`.
    fn coat(&self, metres: f32) -> Coat {
        // Not made inside the lock, where a thread of the pool could come to wait for itself.
        let [color_map, normal_map] = self
            .maps
            .get()
            .cloned()
            .unwrap_or_else(|| {
                let maps = self.draw();
                self.maps.get_or_init(|| maps).clone()
            })
            .map(Some);
        let look = Look {
            color: self.natural.linear().recip().extend(1.0),
            color_map,
            normal_map,
            ..Look::plain("")
        };
        Coat { look, uv_scale: Vec2::splat(metres.recip()), is_tinted: true }
    }

    /// Its colours and its normals.
    fn draw(&self) -> [Map; 2] {
        /// Looked up, by 4096 steps of light.
        static SHOWN: LazyLock<Vec<u8>> = LazyLock::new(|| {
            (0..4096)
                .map(|it| (255.0 * Color::to_shown(f64::from(it) / 4095.0)).round() as u8)
                .collect()
        });
        let point = |index: u32| {
            (vec2((index % SIDE) as f32, (SIDE - 1 - index / SIDE) as f32) + 0.5) / SIDE as f32
        };
        let spots: Vec<Spot> =
            (0..SIDE * SIDE).into_par_iter().map(|it| (self.spot)(point(it))).collect();
        let at = |x: u32, y: u32| &spots[(y % SIDE * SIDE + x % SIDE) as usize];
        let natural = self.natural.linear();
        let color = |x: u32, y: u32| {
            (at(x, y).tone * natural)
                .to_array()
                .map(|it| SHOWN[(it.clamp(0.0, 1.0) * 4095.0) as usize])
        };
        let normal = |x: u32, y: u32| {
            let [across, down] =
                [(at(x + SIDE - 1, y), at(x + 1, y)), (at(x, y + SIDE - 1), at(x, y + 1))]
                    .map(|(from, to)| to.height - from.height);
            (vec3(-across, down, 2.0).normalize() * 127.0 + 128.0).to_array().map(|it| it as u8)
        };
        [&color as &dyn Fn(u32, u32) -> [u8; 3], &normal].map(|pixel| {
            let opaque = |x: u32, y: u32| {
                let [red, green, blue] = pixel(x, y);
                Rgba([red, green, blue, u8::MAX])
            };
            Arc::new(Texture::new(RgbaImage::from_fn(SIDE, SIDE, opaque), ImageFormat::Jpeg)).into()
        })
    }
}
