//! Reads a glTF's materials from the bare JSON, so that a fault in one costs only that material.

use blastlab_geometry::{AlphaMode, SurfaceMaterial, TextureMap, WrapMode};
use glam::{Affine2, Vec2, Vec3, Vec4};
use serde_json::Value;

use super::{
    accessors::{Accessors, decode_data_uri, file_name_in},
    specular::SpecularGlossiness,
};
use crate::formats::mesh::{
    MeshBuilder,
    images::{FALLBACK_GREY, MeshImages, TextureError},
};

/// Gives `builder` a slot for each of the file's materials, in their order.
pub(super) fn add_slots(
    json: &Value,
    accessors: &mut Accessors<'_>,
    builder: &mut MeshBuilder<'_>,
) {
    let mut images = MeshImages::new(builder);
    for (index, material) in json["materials"].as_array().into_iter().flatten().enumerate() {
        let name = match material["name"].as_str() {
            Some(name) => name.to_owned(),
            None => format!("Material {index}"),
        };
        let uvs = UvMapping::of_material(material);
        let maps = MaterialTextures::of(material).map(|info| {
            if info.is_object() && UvMapping::of_texture(info) != uvs {
                builder.remarks.push(format!(
                    "A texture of the material {name} has other UVs than its first, and is left out"
                ));
                return None;
            }
            map_of(json, element_at(json, "textures", &info["index"]), &mut images, accessors)
        });
        builder.add_slots([(look_of(name, material, maps, &mut images), true)]);
    }
    images.report_to(builder);
}

/// The element of one of the file's top-level lists that `index` names, or null.
pub(super) fn element_at<'a>(json: &'a Value, list: &str, index: &Value) -> &'a Value {
    index.as_u64().map_or(&Value::Null, |index| &json[list][index as usize])
}

fn number_or(value: &Value, default: f32) -> f32 {
    value
        .as_f64()
        .map(|number| number as f32)
        .filter(|number| number.is_finite())
        .unwrap_or(default)
}

/// A number, clamped to 0 to 1.
fn factor_or(value: &Value, default: f32) -> f32 {
    number_or(value, default).clamp(0.0, 1.0)
}

fn factors_or<const N: usize>(list: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| factor_or(&list[index], default))
}

/// The material's settings for the older shading model, if it uses that.
fn specular_glossiness_of(material: &Value) -> Option<&Value> {
    let extension = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    extension.is_object().then_some(extension)
}

/// One value for each texture that a material can have.
struct MaterialTextures<T> {
    color: T,
    /// Metalness and roughness, or specular colour and glossiness.
    surface: T,
    normal: T,
    emissive: T,
    occlusion: T,
}

impl<'a> MaterialTextures<&'a Value> {
    /// The material's `textureInfo` objects, with null for those that it lacks.
    fn of(material: &'a Value) -> Self {
        let pbr = &material["pbrMetallicRoughness"];
        let (color, surface) = match specular_glossiness_of(material) {
            Some(older) => (&older["diffuseTexture"], &older["specularGlossinessTexture"]),
            None => (&pbr["baseColorTexture"], &pbr["metallicRoughnessTexture"]),
        };
        Self {
            color,
            surface,
            normal: &material["normalTexture"],
            emissive: &material["emissiveTexture"],
            occlusion: &material["occlusionTexture"],
        }
    }

    fn first(&self) -> &'a Value {
        let all = [self.color, self.surface, self.normal, self.emissive, self.occlusion];
        all.into_iter().find(|info| info.is_object()).unwrap_or(&Value::Null)
    }

    fn map<T>(&self, mut convert: impl FnMut(&Value) -> T) -> MaterialTextures<T> {
        MaterialTextures {
            color: convert(self.color),
            surface: convert(self.surface),
            normal: convert(self.normal),
            emissive: convert(self.emissive),
            occlusion: convert(self.occlusion),
        }
    }
}

/// Which set of UVs a texture takes, and how it moves them.
#[derive(PartialEq)]
pub(super) struct UvMapping {
    pub set: u64,
    pub transform: Affine2,
}

impl UvMapping {
    /// A chunk has one set of UVs, so the material's first texture decides.
    pub fn of_material(material: &Value) -> Self {
        Self::of_texture(MaterialTextures::of(material).first())
    }

    fn of_texture(info: &Value) -> Self {
        let extension = &info["extensions"]["KHR_texture_transform"];
        let vector = |key: &str, default: f32| {
            Vec2::from([0, 1].map(|axis| number_or(&extension[key][axis], default)))
        };
        Self {
            set: extension["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0),
            transform: Affine2::from_scale_angle_translation(
                vector("scale", 1.0),
                -number_or(&extension["rotation"], 0.0),
                vector("offset", 0.0),
            ),
        }
    }
}

fn look_of(
    name: String,
    material: &Value,
    maps: MaterialTextures<Option<TextureMap>>,
    images: &mut MeshImages,
) -> SurfaceMaterial {
    // The factors beside a texture are usually 1, which without it would be glaring or a mirror.
    let infos = MaterialTextures::of(material);
    let color_is_lost = infos.color.is_object() && maps.color.is_none();
    let surface_is_lost = infos.surface.is_object() && maps.surface.is_none();
    let emission_is_lost = infos.emissive.is_object() && maps.emissive.is_none();

    let pbr = &material["pbrMetallicRoughness"];
    let older = specular_glossiness_of(material);
    let color = older.map_or(&pbr["baseColorFactor"], |older| &older["diffuseFactor"]);
    let dimming = if color_is_lost { FALLBACK_GREY } else { 1.0 };
    let emissive = factors_or(&material["emissiveFactor"], 0.0);
    let mut look = SurfaceMaterial {
        name,
        color: Vec4::from(factors_or(color, 1.0)) * Vec3::splat(dimming).extend(1.0),
        color_map: maps.color,
        metallic: if surface_is_lost { 0.0 } else { factor_or(&pbr["metallicFactor"], 1.0) },
        roughness: factor_or(&pbr["roughnessFactor"], 1.0),
        metal_map: maps.surface,
        normal_scale: number_or(&infos.normal["scale"], 1.0),
        normal_map: maps.normal,
        emissive: if emission_is_lost { Vec3::ZERO } else { emissive.into() },
        emissive_map: maps.emissive,
        occlusion: maps.occlusion.map(|map| (map, factor_or(&infos.occlusion["strength"], 1.0))),
        alpha: alpha_of(material),
        is_double_sided: material["doubleSided"] == true,
    };

    match older {
        Some(_) if surface_is_lost => look.roughness = SurfaceMaterial::plain("").roughness,
        Some(older) => {
            let specular = SpecularGlossiness {
                specular: factors_or(&older["specularFactor"], 1.0).into(),
                glossiness: factor_or(&older["glossinessFactor"], 1.0),
                map: look.metal_map.take(),
            };
            specular.apply(&mut look, images);
        }
        None => {}
    }

    // A look cannot refract, so glass is blended instead. The clearest keeps a quarter of its alpha.
    let transmission = &material["extensions"]["KHR_materials_transmission"]["transmissionFactor"];
    let transmission = factor_or(transmission, 0.0);
    if transmission > 0.0 {
        look.color.w *= 1.0 - 0.75 * transmission;
        look.alpha = AlphaMode::Blend;
    }
    look
}

fn alpha_of(material: &Value) -> AlphaMode {
    match material["alphaMode"].as_str() {
        Some("MASK") => AlphaMode::Mask(number_or(&material["alphaCutoff"], 0.5).max(0.0)),
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    }
}

fn map_of(
    json: &Value,
    texture: &Value,
    images: &mut MeshImages,
    accessors: &mut Accessors<'_>,
) -> Option<TextureMap> {
    // Extensions such as `EXT_texture_webp` name the image in their own object.
    let extensions = texture["extensions"].as_object().into_iter().flat_map(|all| all.values());
    let mut sources = std::iter::once(texture).chain(extensions).map(|holder| &holder["source"]);
    let source = sources.find(|source| source.is_u64())?;
    let image = element_at(json, "images", source);
    let name = match image["name"].as_str() {
        Some(name) => format!("{name} (number {source})"),
        None => format!("number {source}"),
    };
    let decoded = match image["uri"].as_str() {
        Some(uri) if uri.starts_with("data:") => images.embedded(&name, || {
            decode_data_uri(uri).and_then(Result::ok).ok_or(TextureError::BadDataUri)
        }),
        Some(uri) => images.linked(&file_name_in(uri), accessors.sources),
        None => images.embedded(&name, || {
            let view = image["bufferView"].as_u64().ok_or(TextureError::MissingBytes)?;
            let bytes = accessors.view(view as usize).map_err(|_| TextureError::MissingBytes)?;
            Ok(bytes.to_vec())
        }),
    };

    let sampler = element_at(json, "samplers", &texture["sampler"]);
    let wrap = |key: &str| {
        WrapMode::ALL.into_iter().find(|wrap| sampler[key] == wrap.gl_code()).unwrap_or_default()
    };
    Some(TextureMap {
        texture: decoded?,
        wraps: [wrap("wrapS"), wrap("wrapT")],
        is_sharp: sampler["magFilter"] == gltf_json::texture::NEAREST,
    })
}
