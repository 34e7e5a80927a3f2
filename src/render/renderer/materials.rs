//! Keeps the materials' textures on the GPU, and gives a material's parameters to the shaders.

use blastlab_core::material::Color;
use blastlab_geometry::{AlphaMode, SurfaceMaterial, TextureMap, WrapMode};
use image::imageops;
use three_d::{
    Context, CpuTexture, Interpolation, Mipmap, Program, Texture2D, TextureData, Vec3, Vec4,
    Wrapping, vec2,
};

/// Textures are scaled down to at most this many pixels a side. Exports always get the whole images.
const MAX_SIDE: u32 = 4096;
/// The most pixels in all textures together. A driver without a GPU keeps them in our own memory.
const MAX_TOTAL_PIXELS: u64 = 4 * (MAX_SIDE as u64).pow(2);
/// The samplers of `solid.frag`, in the order of [`SurfaceMaterial::maps`].
const SAMPLERS: [&str; 4] = ["colorMap", "metalMap", "normalMap", "emissiveMap"];

pub(super) struct GpuTextures {
    context: Context,
    /// Bound to the samplers of the maps that a material lacks.
    white: Texture2D,
    uploaded: Vec<(TextureMap, Texture2D)>,
}

impl GpuTextures {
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

    /// Uploads the textures of `materials`, and frees all others. An upload unbinds a texture that a
    /// shader was given, so call this before binding any.
    pub fn upload_for<'a>(&mut self, materials: impl Iterator<Item = &'a SurfaceMaterial>) {
        let mut wanted: Vec<&TextureMap> = Vec::new();
        for map in materials.flat_map(SurfaceMaterial::maps).flatten() {
            if !wanted.contains(&map) {
                wanted.push(map);
            }
        }
        // An overlay needs no textures. They are kept meanwhile, so that switching back is quick.
        if wanted.is_empty() {
            return;
        }

        let max_side = max_side_for(&wanted);
        self.uploaded.retain(|(map, texture)| {
            wanted.contains(&map)
                && [texture.width(), texture.height()] == limited_size(map, max_side)
        });
        for map in wanted {
            if !self.uploaded.iter().any(|(known, _)| known == map) {
                self.uploaded.push((map.clone(), self.upload(map, max_side)));
            }
        }
    }

    /// Gives `solid.frag` the material's textures and parameters.
    pub fn use_material(&self, program: &Program, material: &SurfaceMaterial) {
        for (sampler, map) in SAMPLERS.into_iter().zip(material.maps()) {
            program.use_texture(sampler, self.texture_of(map));
        }
        program.use_uniform(
            "hasMaps",
            Vec4::from(material.maps().map(|map| f32::from(map.is_some()))),
        );
        program.use_uniform(
            "baseColor",
            to_shader_color(material.color.truncate()).extend(material.color.w),
        );
        program.use_uniform("metallicRoughness", vec2(material.metallic, material.roughness));
        program.use_uniform("normalScale", material.normal_scale);
        program.use_uniform("emissive", to_shader_color(material.emissive));
        program.use_uniform("alphaCutoff", alpha_cutoff(material));
        program.use_uniform("isBlended", f32::from(material.alpha == AlphaMode::Blend));
    }

    /// Gives `depth.frag` what it needs to leave out the holes of a cut-out.
    pub fn use_shadow_material(&self, program: &Program, material: &SurfaceMaterial) {
        program.use_texture("colorMap", self.texture_of(material.color_map.as_ref()));
        program.use_uniform("baseAlpha", material.color.w);
        program.use_uniform("alphaCutoff", alpha_cutoff(material));
    }

    fn texture_of(&self, map: Option<&TextureMap>) -> &Texture2D {
        let found = self.uploaded.iter().find(|(known, _)| Some(known) == map);
        found.map_or(&self.white, |(_, texture)| texture)
    }

    fn upload(&self, map: &TextureMap, max_side: u32) -> Texture2D {
        let [wrap_s, wrap_t] = map.wraps.map(|wrap| match wrap {
            WrapMode::Repeat => Wrapping::Repeat,
            WrapMode::Mirror => Wrapping::MirroredRepeat,
            WrapMode::Clamp => Wrapping::ClampToEdge,
        });
        let to_pixels = |bytes: &[u8]| {
            let (pixels, _) = bytes.as_chunks();
            pixels.to_vec()
        };
        let image = &map.texture.pixels;
        let [width, height] = limited_size(map, max_side);
        let pixels = if (width, height) == image.dimensions() {
            to_pixels(image)
        } else {
            to_pixels(&imageops::thumbnail(image, width, height))
        };

        let texture = CpuTexture {
            data: TextureData::RgbaU8(pixels),
            width,
            height,
            mag_filter: if map.is_sharp { Interpolation::Nearest } else { Interpolation::Linear },
            mipmap: Some(Mipmap { max_levels: 14, ..Mipmap::default() }),
            wrap_s,
            wrap_t,
            ..CpuTexture::default()
        };
        Texture2D::new(&self.context, &texture)
    }
}

/// The shaders approximate sRGB by a gamma of 2. This gives the linear colour that they will show as
/// the exact sRGB of `linear`.
fn to_shader_color(linear: glam::Vec3) -> Vec3 {
    linear.to_array().map(|channel| Color::to_srgb(channel.into()).powi(2) as f32).into()
}

/// The alpha below which a pixel is discarded. It is 0 for all but cut-outs.
fn alpha_cutoff(material: &SurfaceMaterial) -> f32 {
    if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 }
}

/// The largest power of two to which the sides of `maps` can be limited within [`MAX_TOTAL_PIXELS`].
fn max_side_for(maps: &[&TextureMap]) -> u32 {
    let total_pixels = |side: u32| -> u64 {
        let sizes = maps.iter().map(|map| limited_size(map, side));
        sizes.map(|[width, height]| u64::from(width) * u64::from(height)).sum()
    };
    let mut side = MAX_SIDE;
    while side > 1 && total_pixels(side) > MAX_TOTAL_PIXELS {
        side /= 2;
    }
    side
}

fn limited_size(map: &TextureMap, max_side: u32) -> [u32; 2] {
    let (width, height) = map.texture.pixels.dimensions();
    [width.min(max_side), height.min(max_side)]
}
