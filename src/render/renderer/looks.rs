//! Gives the `solid` shaders a look, and keeps its textures on the GPU.

use std::sync::Arc;

use three_d::{
    Context, CpuTexture, Interpolation, Mipmap, Program, Texture2D, TextureData, Vec3, Vec4,
    Wrapping, vec2,
};

use crate::{
    asset::{Alpha, Look, Map, Wrap},
    material::Color,
};

pub(super) struct Looks {
    context: Context,
    white: Texture2D,
    uploaded: Vec<(Map, Texture2D)>,
}

/// The shaders take a colour's square for its light.
fn as_shaded(linear: glam::Vec3) -> Vec3 {
    linear.to_array().map(|it| Color::to_shown(it.into()).powi(2) as f32).into()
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

    /// Uploads the textures of `looks`, and frees those that nothing else has any more. An upload takes
    /// the place of a texture that a shader has been given, so this must come before any is.
    pub fn prepare<'a>(&mut self, looks: impl Iterator<Item = &'a Look>) {
        let uploaded = &self.uploaded;
        let own_uses = |map: &Map| {
            uploaded.iter().filter(|it| Arc::ptr_eq(&it.0.texture, &map.texture)).count()
        };
        let is_wanted =
            uploaded.iter().map(|it| Arc::strong_count(&it.0.texture) > own_uses(&it.0));
        let mut is_wanted = Vec::from_iter(is_wanted).into_iter();
        self.uploaded.retain(|_| is_wanted.next() == Some(true));
        for map in looks.flat_map(Look::maps).flatten() {
            if self.uploaded.iter().all(|it| it.0 != *map) {
                self.uploaded.push((map.clone(), self.upload(map)));
            }
        }
    }

    pub fn apply(&self, program: &Program, look: &Look) {
        for (name, map) in
            ["colorMap", "metalMap", "normalMap", "emissiveMap"].into_iter().zip(look.maps())
        {
            let texture = self.uploaded.iter().find(|it| Some(&it.0) == map);
            program.use_texture(name, texture.map_or(&self.white, |it| &it.1));
        }
        program.use_uniform("hasMaps", Vec4::from(look.maps().map(|it| f32::from(it.is_some()))));
        program.use_uniform("baseColor", as_shaded(look.color.truncate()).extend(look.color.w));
        program.use_uniform("metalAndRough", vec2(look.metallic, look.roughness));
        program.use_uniform("normalScale", look.normal_scale);
        program.use_uniform("emissive", as_shaded(look.emissive));
        program
            .use_uniform("cutoff", if let Alpha::Mask(cutoff) = look.alpha { cutoff } else { 0.0 });
        program.use_uniform("blends", f32::from(look.alpha == Alpha::Blend));
    }

    fn upload(&self, Map { texture, wraps, is_sharp }: &Map) -> Texture2D {
        let [wrap_s, wrap_t] = wraps.map(|it| match it {
            Wrap::Repeat => Wrapping::Repeat,
            Wrap::Mirror => Wrapping::MirroredRepeat,
            Wrap::Clamp => Wrapping::ClampToEdge,
        });
        let texture = CpuTexture {
            data: TextureData::RgbaU8(texture.pixels.as_chunks().0.to_vec()),
            width: texture.pixels.width(),
            height: texture.pixels.height(),
            mag_filter: if *is_sharp { Interpolation::Nearest } else { Interpolation::Linear },
            mipmap: Some(Mipmap { max_levels: 14, ..Mipmap::default() }),
            wrap_s,
            wrap_t,
            ..CpuTexture::default()
        };
        Texture2D::new(&self.context, &texture)
    }
}
