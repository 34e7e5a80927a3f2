//! The materials of an FBX or of an OBJ's MTL, and the normals, UVs and colours of their corners.

use std::sync::Arc;

use blastlab_geometry::{Alpha, Look, Map, Shading, Tint, Wrap};
use glam::{DVec2, DVec4, Vec3, Vec4, dvec2, dvec3, dvec4};
use image::Rgba;
use ufbx::{Material, MaterialMap, Scene, ShaderType, WrapMode};

use super::{Soup, images::Images, mtl::unescape_name};
use crate::{disk::Sources, material::Color};

pub(super) fn add_slots(scene: &Scene, soup: &mut Soup<'_>, sources: &mut Sources) {
    let mut reader = Reader { images: Images::of(soup), sources };
    // An OBJ can name a material that no MTL describes.
    let is_described = |it: &Material| it.pbr.base_color.has_value || !it.textures.is_empty();
    soup.add_slots(scene.materials.iter().map(|it| (reader.look_of(it), is_described(it))));
    reader.images.report_to(soup);
}

/// True even if the image is missing, so that locating it changes nothing else.
pub(super) fn has_color_map(material: &Material) -> bool {
    material.pbr.base_color.texture.is_some()
}

/// What a corner lacks, or has a bad index for, stays as it is.
pub(super) fn shade(
    shading: &mut Shading,
    mesh: &ufbx::Mesh,
    corners: [u32; 3],
    material: Option<&Material>,
) {
    fn at<T: Copy>(values: &[T], indices: &[u32], corners: [u32; 3]) -> Option<[T; 3]> {
        let [a, b, c] = corners.map(|it| values.get(*indices.get(it as usize)? as usize).copied());
        Some([a?, b?, c?])
    }
    let normals = at(&mesh.skinned_normal.values, &mesh.skinned_normal.indices, corners);
    shading.normals =
        normals.map_or(shading.normals, |it| it.map(|it| dvec3(it.x, it.y, it.z).as_vec3()));

    let texture = material.and_then(|it| it.pbr.base_color.texture.as_deref());
    let set =
        texture.and_then(|texture| mesh.uv_sets.iter().find(|it| *it.name == *texture.uv_set));
    let uvs = set.map_or(&mesh.vertex_uv, |it| &it.vertex_uv);
    // The options of an MTL's map. A scale that is left out reads as 0.
    let [scale, offset] = ["s", "o"].map(|name| option_of(texture, name).unwrap_or_default());
    let scale = DVec2::select(scale.cmpeq(DVec2::ZERO), DVec2::ONE, scale);
    let placed = |uv: ufbx::Vec2| match texture.filter(|it| it.has_uv_transform) {
        Some(texture) => {
            let uv = ufbx::transform_position(
                &texture.uv_to_texture,
                ufbx::Vec3 { x: uv.x, y: uv.y, z: 0.0 },
            );
            dvec2(uv.x, uv.y).as_vec2()
        }
        None => (dvec2(uv.x, uv.y) * scale + offset).as_vec2(),
    };
    shading.uvs = at(&uvs.values, &uvs.indices, corners).map(|it| it.map(placed));

    // These formats hold vertex colours as they are shown, and not in proportion to their light.
    let tint = |it: ufbx::Vec4| {
        let [red, green, blue] = [it.x, it.y, it.z].map(Color::to_linear);
        Tint::of(dvec4(red, green, blue, 1.0).as_vec4())
    };
    let colors = at(&mesh.vertex_color.values, &mesh.vertex_color.indices, corners);
    shading.tints = colors.map_or(shading.tints, |it| it.map(tint));
}

fn option_of(texture: Option<&ufbx::Texture>, name: &str) -> Option<DVec2> {
    let value = ufbx::find_prop(&texture?.element.props, name)?.value_vec4;
    Some(dvec2(value.x, value.y)).filter(|it| it.is_finite())
}

struct Reader<'a> {
    images: Images,
    sources: &'a mut Sources,
}

fn value(map: &MaterialMap, otherwise: f32) -> Vec4 {
    let own = DVec4::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z, 1.0).as_vec4();
    if map.has_value && own.is_finite() {
        own.clamp(Vec4::ZERO, Vec4::ONE)
    } else {
        Vec3::splat(otherwise).extend(1.0)
    }
}

fn number(material: &Material, property: &str) -> Option<f32> {
    let number = material.element.props.find_prop(property)?.value_vec4.x as f32;
    number.is_finite().then_some(number)
}

fn roughness_of(material: &Material) -> f32 {
    let is_mtl = material.shader_type == ShaderType::WavefrontMtl;
    match (number(material, "Pr"), number(material, "Ns")) {
        // An MTL's exponent runs to 1000. The library takes 100 for the top, as FBX has it.
        (None, Some(exponent)) if is_mtl => 1.0 - (exponent / 1000.0).clamp(0.0, 1.0).sqrt(),
        _ => value(&material.pbr.roughness, 0.8).x,
    }
}

fn opacity_of(material: &Material) -> f32 {
    // Programs disagree about FBX's factor and colour, and `Opacity` is their product.
    if let Some(stated) = number(material, "Opacity").filter(|stated| (0.0..=1.0).contains(stated))
    {
        return stated;
    }
    // An MTL's `Tr` is 1 − `d`, and counts only without that. Some exporters write 1 for opaque.
    let of_mtl = number(material, "Tr").filter(|clear| (0.0..1.0).contains(clear));
    let fbx = &material.fbx;
    let of_fbx = value(&fbx.transparency_factor, 0.0).x * value(&fbx.transparency_color, 1.0).x;
    value(&material.pbr.opacity, 1.0 - of_mtl.unwrap_or(of_fbx)).x
}

/// Of a map in an MTL file. After an option, the library takes only the last word of a name.
fn name_after_options(mut line: &str) -> &str {
    let mut former = "";
    while let Some((word, rest)) = line.split_once(char::is_whitespace) {
        let is_a_value = word.parse::<f64>().is_ok() || matches!(word, "on" | "off");
        if !(word.starts_with('-') || is_a_value || matches!(former, "-imfchan" | "-type")) {
            break;
        }
        (former, line) = (word, rest.trim_start());
    }
    line
}

impl Reader<'_> {
    fn map(&mut self, map: &MaterialMap) -> Option<Map> {
        let file = map.texture.as_ref()?.file_textures.first()?;
        let names =
            [&file.relative_filename, &file.filename, &file.absolute_filename, &file.element.name];
        let name: &str = names.into_iter().find(|it| !it.is_empty())?;
        let line = file.element.props.find_prop("obj|args").map(|it| &*it.value_str);
        let name =
            &unescape_name(line.filter(|it| it.starts_with('-')).map_or(name, name_after_options));
        let texture = match &file.content[..] {
            [] => self.images.linked(name, self.sources),
            embedded => self.images.embedded(name, || Ok(embedded.to_vec())),
        };
        // An MTL says `-clamp on`. The library takes the first words of a name for more of that value.
        let option = file.element.props.find_prop("clamp");
        let is_clamped = option.is_some_and(|option| option.value_str.starts_with("on"));
        let wrap = |mode: WrapMode| {
            if is_clamped || mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat }
        };
        Some(Map {
            texture: texture?,
            wraps: [wrap(file.wrap_u), wrap(file.wrap_v)],
            is_sharp: false,
        })
    }

    fn look_of(&mut self, material: &Material) -> Look {
        /// For a texture that cannot be had, on a material that counts on it for all of its colour.
        const GREY: f32 = 0.6;
        let (pbr, mut look) = (&material.pbr, Look::plain(&unescape_name(&material.element.name)));
        // Here a texture takes the place of its value.
        look.color_map = self.map(&pbr.base_color);
        look.color = match (&look.color_map, &pbr.base_color.texture) {
            (Some(_), _) => Vec4::ONE,
            (None, Some(_)) => {
                value(&pbr.base_color, GREY).truncate().min(Vec3::splat(GREY)).extend(1.0)
            }
            (None, None) => value(&pbr.base_color, GREY),
        };
        look.emissive_map = self.map(&pbr.emission_color);
        let glow =
            look.emissive_map.as_ref().map_or(value(&pbr.emission_color, 0.0), |_| Vec4::ONE);
        look.emissive = glow.truncate() * value(&pbr.emission_factor, 1.0).x;
        // Blender writes a normal map as a bump map, but a true one of those is grey.
        look.normal_map = self.map(&pbr.normal_map).or_else(|| self.map(&material.fbx.bump));
        if look.normal_map.take_if(|it| !is_bluish(it)).is_some() {
            let remark = format!("The bump map of {} is no normal map, and is left out", look.name);
            self.images.remarks.push(remark);
        }
        look.normal_scale =
            option_of(pbr.normal_map.texture.as_deref(), "bm").map_or(1.0, |it| it.x as f32);

        let (rough, metal) = (self.map(&pbr.roughness), self.map(&pbr.metalness));
        let maps = [rough.as_ref(), metal.as_ref()];
        look.metal_map = self.images.combine(&look.name, maps, "metal", |[rough, metal]| {
            Rgba([u8::MAX, rough[0], metal[0], u8::MAX])
        });
        let [has_rough, has_metal] = maps.map(|map| map.is_some() && look.metal_map.is_some());
        look.roughness = if has_rough { 1.0 } else { roughness_of(material) };
        look.metallic = if has_metal { 1.0 } else { value(&pbr.metalness, 0.0).x };
        self.add_alpha(material, &mut look);
        look
    }

    fn add_alpha(&mut self, material: &Material, look: &mut Look) {
        let (pbr, fbx) = (&material.pbr, &material.fbx);
        let maps = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
        let Some(cutout) = maps.into_iter().find_map(|it| self.map(it)) else {
            look.color.w = opacity_of(material);
            look.alpha = if look.color.w < 0.99 { Alpha::Blend } else { Alpha::Opaque };
            return;
        };
        let has_alpha = cutout.texture.pixels.pixels().any(|it| it[3] < u8::MAX);
        if look.color_map.as_ref().is_none_or(|it| !Arc::ptr_eq(&it.texture, &cutout.texture)) {
            let maps = [look.color_map.as_ref(), Some(&cutout)];
            let combined = self.images.combine(&look.name, maps, "alpha", |[color, cutout]| {
                Rgba([color[0], color[1], color[2], cutout[if has_alpha { 3 } else { 0 }]])
            });
            look.color_map = combined.or(look.color_map.take());
        }
        let alphas =
            || look.color_map.iter().flat_map(|it| it.texture.pixels.pixels()).map(|it| it[3]);
        let is_a_cutout =
            alphas().filter(|it| (16..240).contains(it)).count() < alphas().count() / 20;
        look.alpha = if is_a_cutout { Alpha::Mask(0.5) } else { Alpha::Blend };
    }
}

fn is_bluish(map: &Map) -> bool {
    map.texture.pixels.pixels().map(|it| i64::from(it[2]) - i64::from(it[0]) - 40).sum::<i64>() > 0
}
