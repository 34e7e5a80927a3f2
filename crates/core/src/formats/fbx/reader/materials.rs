//! Converts the materials that ufbx has read from an FBX or an MTL.

use std::sync::Arc;

use blastlab_geometry::{AlphaMode, SurfaceMaterial, TextureMap, Tint, WrapMode};
use glam::{DVec2, Vec2, Vec3, Vec4, dvec2, dvec4};
use image::Rgba;
use ufbx::{Material, MaterialMap, Scene, ShaderType};

use super::names::{name_after_options, unescape_name};
use crate::{
    disk::Sources,
    formats::mesh::{
        MeshBuilder,
        images::{FALLBACK_GREY, MeshImages},
    },
    material::Color,
};

/// Gives `builder` a slot for each of the scene's materials, in their order.
pub(in crate::formats) fn add_slots(
    scene: &Scene,
    builder: &mut MeshBuilder<'_>,
    sources: &mut Sources,
) {
    let mut reader = MaterialReader { images: MeshImages::new(builder), sources };
    for material in &scene.materials {
        // An OBJ can name a material that no MTL describes.
        let is_described = material.pbr.base_color.has_value || !material.textures.is_empty();
        builder.add_slots([(reader.look_of(material), is_described)]);
    }
    reader.images.report_to(builder);
}

/// True even if the image is missing, so that locating it changes nothing else.
pub(super) fn has_color_map(material: &Material) -> bool {
    material.pbr.base_color.texture.is_some()
}

/// FBX and OBJ hold vertex colours in sRGB, whereas a tint is linear.
pub(in crate::formats) fn tint_of_srgb(color: [f64; 3]) -> Tint {
    let [red, green, blue] = color.map(Color::to_linear);
    Tint::of(dvec4(red, green, blue, 1.0).as_vec4())
}

/// How a material's colour map moves the UVs. The result is baked into the mesh's own UVs.
#[derive(Clone, Copy)]
pub(in crate::formats) enum UvTransform {
    /// The transform of an FBX's texture.
    Matrix(ufbx::Matrix),
    /// The options `-s` and `-o` of an MTL's map.
    Tiled { scale: DVec2, offset: DVec2 },
}

impl Default for UvTransform {
    fn default() -> Self {
        Self::Tiled { scale: DVec2::ONE, offset: DVec2::ZERO }
    }
}

impl UvTransform {
    pub fn of(material: &Material) -> Self {
        let Some(texture) = &material.pbr.base_color.texture else { return Self::default() };
        if texture.has_uv_transform {
            return Self::Matrix(texture.uv_to_texture);
        }
        // A scale that is left out reads as 0.
        let scale = map_option(texture, "s").unwrap_or_default();
        Self::Tiled {
            scale: DVec2::select(scale.cmpeq(DVec2::ZERO), DVec2::ONE, scale),
            offset: map_option(texture, "o").unwrap_or_default(),
        }
    }

    pub fn apply(&self, uv: DVec2) -> Vec2 {
        match self {
            Self::Matrix(matrix) => {
                let moved =
                    ufbx::transform_position(matrix, ufbx::Vec3 { x: uv.x, y: uv.y, z: 0.0 });
                dvec2(moved.x, moved.y).as_vec2()
            }
            Self::Tiled { scale, offset } => (uv * scale + offset).as_vec2(),
        }
    }
}

/// The first two numbers of an option of an MTL's map. `name` is without its hyphen.
fn map_option(texture: &ufbx::Texture, name: &str) -> Option<DVec2> {
    let value = ufbx::find_prop(&texture.element.props, name)?.value_vec4;
    Some(dvec2(value.x, value.y)).filter(|numbers| numbers.is_finite())
}

/// A property's opaque colour, clamped to 0 to 1. A scalar property is in `x`.
fn value_or(property: &MaterialMap, default: f32) -> Vec4 {
    let value = property.value_vec4;
    let color = dvec4(value.x, value.y, value.z, 1.0).as_vec4();
    if property.has_value && color.is_finite() {
        color.clamp(Vec4::ZERO, Vec4::ONE)
    } else {
        Vec3::splat(default).extend(1.0)
    }
}

/// A property as the file states it, before ufbx has interpreted it.
fn raw_number(material: &Material, property: &str) -> Option<f32> {
    let number = material.element.props.find_prop(property)?.value_vec4.x as f32;
    number.is_finite().then_some(number)
}

fn roughness_of(material: &Material) -> f32 {
    let is_mtl = material.shader_type == ShaderType::WavefrontMtl;
    match (raw_number(material, "Pr"), raw_number(material, "Ns")) {
        // An MTL's exponent runs to 1000. ufbx takes 100 for the top, as FBX has it.
        (None, Some(exponent)) if is_mtl => 1.0 - (exponent / 1000.0).clamp(0.0, 1.0).sqrt(),
        _ => value_or(&material.pbr.roughness, 0.8).x,
    }
}

fn opacity_of(material: &Material) -> f32 {
    // Programs disagree about FBX's transparency factor and colour, but `Opacity` combines the two.
    if let Some(stated @ 0.0..=1.0) = raw_number(material, "Opacity") {
        return stated;
    }
    let transparency = match raw_number(material, "Tr") {
        // An MTL's `Tr` is 1 − `d`, and counts only without `d`. Some exporters write 1 for opaque.
        Some(stated @ 0.0..1.0) => stated,
        _ => {
            let fbx = &material.fbx;
            value_or(&fbx.transparency_factor, 0.0).x * value_or(&fbx.transparency_color, 1.0).x
        }
    };
    value_or(&material.pbr.opacity, 1.0 - transparency).x
}

struct MaterialReader<'a> {
    images: MeshImages,
    sources: &'a mut Sources,
}

impl MaterialReader<'_> {
    /// In these formats a texture replaces its property's value, whereas a look multiplies the two.
    fn look_of(&mut self, material: &Material) -> SurfaceMaterial {
        let mut look = SurfaceMaterial::plain(&unescape_name(&material.element.name));
        self.add_color(material, &mut look);
        self.add_emission(material, &mut look);
        self.add_normal_map(material, &mut look);
        self.add_metal_and_roughness(material, &mut look);
        self.add_alpha(material, &mut look);
        look
    }

    /// The property's texture, if it has one that can be used.
    fn map_of(&mut self, property: &MaterialMap) -> Option<TextureMap> {
        let file = property.texture.as_ref()?.file_textures.first()?;
        let names =
            [&file.relative_filename, &file.filename, &file.absolute_filename, &file.element.name];
        let mut name: &str = names.into_iter().find(|name| !name.is_empty())?;
        if let Some(arguments) = file.element.props.find_prop("obj|args")
            && arguments.value_str.starts_with('-')
        {
            name = name_after_options(&arguments.value_str);
        }
        let name = unescape_name(name);
        let texture = match &file.content[..] {
            [] => self.images.linked(&name, self.sources)?,
            embedded => self.images.embedded(&name, || Ok(embedded.to_vec()))?,
        };

        // An MTL says `-clamp on`. ufbx takes the first words of the name for more of that value.
        let clamp = file.element.props.find_prop("clamp");
        let is_clamped = clamp.is_some_and(|option| option.value_str.starts_with("on"));
        let wrap = |mode: ufbx::WrapMode| {
            if is_clamped || mode == ufbx::WrapMode::Clamp {
                WrapMode::Clamp
            } else {
                WrapMode::Repeat
            }
        };
        Some(TextureMap { texture, wraps: [wrap(file.wrap_u), wrap(file.wrap_v)], is_sharp: false })
    }

    fn add_color(&mut self, material: &Material, look: &mut SurfaceMaterial) {
        let stated = value_or(&material.pbr.base_color, FALLBACK_GREY);
        look.color_map = self.map_of(&material.pbr.base_color);
        look.color = if look.color_map.is_some() {
            Vec4::ONE
        } else if has_color_map(material) {
            // The texture is lost, and the colour beside a texture is usually white.
            stated.truncate().min(Vec3::splat(FALLBACK_GREY)).extend(1.0)
        } else {
            stated
        };
    }

    fn add_emission(&mut self, material: &Material, look: &mut SurfaceMaterial) {
        let pbr = &material.pbr;
        look.emissive_map = self.map_of(&pbr.emission_color);
        let color = match look.emissive_map {
            Some(_) => Vec3::ONE,
            None => value_or(&pbr.emission_color, 0.0).truncate(),
        };
        look.emissive = color * value_or(&pbr.emission_factor, 1.0).x;
    }

    fn add_normal_map(&mut self, material: &Material, look: &mut SurfaceMaterial) {
        let normal_map = &material.pbr.normal_map;
        // Blender writes a normal map as a bump map. A true bump map is grey, and is left out.
        look.normal_map = self.map_of(normal_map).or_else(|| self.map_of(&material.fbx.bump));
        if look.normal_map.as_ref().is_some_and(|map| !is_bluish(map)) {
            look.normal_map = None;
            let warning =
                format!("The bump map of {} is no normal map, and is left out", look.name);
            self.images.warnings.push(warning);
        }
        let strength = normal_map.texture.as_ref().and_then(|texture| map_option(texture, "bm"));
        look.normal_scale = strength.map_or(1.0, |strength| strength.x as f32);
    }

    /// Packs the two maps into one, with roughness in green and metalness in blue as in glTF.
    fn add_metal_and_roughness(&mut self, material: &Material, look: &mut SurfaceMaterial) {
        let roughness_map = self.map_of(&material.pbr.roughness);
        let metalness_map = self.map_of(&material.pbr.metalness);
        let maps = [roughness_map.as_ref(), metalness_map.as_ref()];
        look.metal_map = self.images.combine(&look.name, maps, "metal", |[rough, metal]| {
            Rgba([u8::MAX, rough[0], metal[0], u8::MAX])
        });

        let is_packed = look.metal_map.is_some();
        look.roughness =
            if is_packed && roughness_map.is_some() { 1.0 } else { roughness_of(material) };
        look.metallic = if is_packed && metalness_map.is_some() {
            1.0
        } else {
            value_or(&material.pbr.metalness, 0.0).x
        };
    }

    /// Moves an opacity map into the alpha of the colour map, which must be set already.
    fn add_alpha(&mut self, material: &Material, look: &mut SurfaceMaterial) {
        let fbx = &material.fbx;
        let properties = [&material.pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        let Some(opacity) = properties.into_iter().find_map(|property| self.map_of(property))
        else {
            look.color.w = opacity_of(material);
            look.alpha = if look.color.w < 0.99 { AlphaMode::Blend } else { AlphaMode::Opaque };
            return;
        };

        let color_map = look.color_map.as_ref();
        if !color_map.is_some_and(|map| Arc::ptr_eq(&map.texture, &opacity.texture)) {
            let has_alpha = opacity.texture.pixels.pixels().any(|pixel| pixel[3] < u8::MAX);
            let channel = if has_alpha { 3 } else { 0 };
            let maps = [color_map, Some(&opacity)];
            let combined = self.images.combine(&look.name, maps, "alpha", |[color, opacity]| {
                Rgba([color[0], color[1], color[2], opacity[channel]])
            });
            look.color_map = combined.or(look.color_map.take());
        }
        let is_cutout = look.color_map.as_ref().is_some_and(is_cutout);
        look.alpha = if is_cutout { AlphaMode::Mask(0.5) } else { AlphaMode::Blend };
    }
}

/// True if fewer than a twentieth of the pixels are partly transparent.
fn is_cutout(map: &TextureMap) -> bool {
    let pixels = map.texture.pixels.pixels();
    let count = pixels.len();
    pixels.filter(|pixel| (16..240).contains(&pixel[3])).count() < count / 20
}

/// True if blue exceeds red by more than 40 levels on average, as it does in a normal map.
fn is_bluish(map: &TextureMap) -> bool {
    let excess = |&Rgba([red, _, blue, _]): &Rgba<u8>| i64::from(blue) - i64::from(red) - 40;
    map.texture.pixels.pixels().map(excess).sum::<i64>() > 0
}
