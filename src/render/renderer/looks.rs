//! Gives the `solid` shaders a look, and keeps its textures on the GPU.

use blastlab_core::material::Color;
use blastlab_geometry::{Alpha, Look, Map, Wrap};
use image::imageops;
use three_d::{
    Context, CpuTexture, Interpolation, Mipmap, Program, Texture2D, TextureData, Vec3, Vec4,
    Wrapping, vec2,
};

/// Textures are drawn at no more than this many pixels a side, and this many together. A driver
/// without a GPU keeps them in the program's own memory. Exports always get the whole images.
const LONGEST_SIDE: u32 = 4096;
const MOST_PIXELS: u64 = 4 * (LONGEST_SIDE as u64).pow(2);

pub(super) struct Looks {
    context: Context,
    white: Texture2D,
    uploaded: Vec<(Map, Texture2D)>,
}

/// The shaders take a colour's square for its light.
fn as_shaded(linear: glam::Vec3) -> Vec3 {
    linear.to_array().map(|it| Color::to_shown(it.into()).powi(2) as f32).into()
}

fn cutoff_of(look: &Look) -> f32 {
    if let Alpha::Mask(cutoff) = look.alpha { cutoff } else { 0.0 }
}

/// The longest side at which all of `maps` fit into [`MOST_PIXELS`].
fn longest_side_for(maps: &[&Map]) -> u32 {
    let pixels_at = |side: u32| -> u64 {
        let sizes = maps.iter().map(|map| size_within(map, side));
        sizes.map(|(width, height)| u64::from(width) * u64::from(height)).sum()
    };
    let mut side = LONGEST_SIDE;
    while side > 1 && pixels_at(side) > MOST_PIXELS {
        side /= 2;
    }
    side
}

fn size_within(map: &Map, longest_side: u32) -> (u32, u32) {
    let (width, height) = map.texture.pixels.dimensions();
    (width.min(longest_side), height.min(longest_side))
}

impl Looks {
    pub fn new(context: &Context) -> Self {
        let white = CpuTexture {
            data: TextureData::RgbaU8(vec![[u8::MAX; 4]]),
            mipmap: None,
            ..CpuTexture::default()
        };
        Self {
            context: context.clone(),
            white: Texture2D::new(context, &white),
            uploaded: Vec::new(),
        }
    }

    /// Uploads the textures of `looks`, and frees all others. An upload takes
    /// the place of a texture that a shader has been given, so this must come before any is.
    pub fn prepare<'a>(&mut self, looks: impl Iterator<Item = &'a Look>) {
        let mut wanted: Vec<&Map> = Vec::new();
        for map in looks.flat_map(Look::maps).flatten() {
            if !wanted.contains(&map) {
                wanted.push(map);
            }
        }
        let longest_side = longest_side_for(&wanted);
        // An overlay needs no textures. They stay through it, so that switching back is quick.
        if !wanted.is_empty() {
            self.uploaded.retain(|(map, texture)| {
                wanted.contains(&map)
                    && (texture.width(), texture.height()) == size_within(map, longest_side)
            });
        }
        for map in wanted {
            if self.uploaded.iter().all(|(known, _)| known != map) {
                self.uploaded.push((map.clone(), self.upload(map, longest_side)));
            }
        }
    }

    /// Gives the shadow pass's `depth` shaders the look's colour map and alpha.
    pub fn apply_to_shadow(&self, program: &Program, look: &Look) {
        program.use_texture("colorMap", self.texture_of(look.color_map.as_ref()));
        program.use_uniform("baseAlpha", look.color.w);
        program.use_uniform("cutoff", cutoff_of(look));
    }

    fn texture_of(&self, map: Option<&Map>) -> &Texture2D {
        let found = self.uploaded.iter().find(|(known, _)| Some(known) == map);
        found.map_or(&self.white, |(_, texture)| texture)
    }

    pub fn apply(&self, program: &Program, look: &Look) {
        for (name, map) in
            ["colorMap", "metalMap", "normalMap", "emissiveMap"].into_iter().zip(look.maps())
        {
            program.use_texture(name, self.texture_of(map));
        }
        program.use_uniform("hasMaps", Vec4::from(look.maps().map(|it| f32::from(it.is_some()))));
        program.use_uniform("baseColor", as_shaded(look.color.truncate()).extend(look.color.w));
        program.use_uniform("metalAndRough", vec2(look.metallic, look.roughness));
        program.use_uniform("normalScale", look.normal_scale);
        program.use_uniform("emissive", as_shaded(look.emissive));
        program.use_uniform("cutoff", cutoff_of(look));
        program.use_uniform("blends", f32::from(look.alpha == Alpha::Blend));
    }

    fn upload(&self, map: &Map, longest_side: u32) -> Texture2D {
        let Map { texture, wraps, is_sharp } = map;
        let [wrap_s, wrap_t] = wraps.map(|it| match it {
            Wrap::Repeat => Wrapping::Repeat,
            Wrap::Mirror => Wrapping::MirroredRepeat,
            Wrap::Clamp => Wrapping::ClampToEdge,
        });
        let (width, height) = size_within(map, longest_side);
        let pixels = if (width, height) == texture.pixels.dimensions() {
            texture.pixels.as_chunks().0.to_vec()
        } else {
            imageops::thumbnail(&texture.pixels, width, height).as_chunks().0.to_vec()
        };
        let texture = CpuTexture {
            data: TextureData::RgbaU8(pixels),
            width,
            height,
            mag_filter: if *is_sharp { Interpolation::Nearest } else { Interpolation::Linear },
            mipmap: Some(Mipmap { max_levels: 14, ..Mipmap::default() }),
            wrap_s,
            wrap_t,
            ..CpuTexture::default()
        };
        Texture2D::new(&self.context, &texture)
    }
}
