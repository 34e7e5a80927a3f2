//! A glTF's materials, and the normals, UVs and colours of its vertices. A fault in any of them costs
//! only that, so they are read from the bare JSON.

use blastlab_geometry::{Alpha, Look, Map, Shading, Tint, Wrap};
use glam::{Affine2, DVec3, DVec4, Vec2, Vec3, Vec4, vec2};
use serde_json::Value;

use super::{
    Accessors, Soup,
    accessors::{embedded_in, file_name_in},
    specular::SpecularGlossiness,
};
use crate::formats::mesh::images::Images;

const OLD_SHADING: &str = "KHR_materials_pbrSpecularGlossiness";

fn number(value: &Value, otherwise: f32) -> f32 {
    value.as_f64().map(|it| it as f32).filter(|it| it.is_finite()).unwrap_or(otherwise)
}

fn shares<const N: usize>(list: &Value, otherwise: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&list[index], otherwise).clamp(0.0, 1.0))
}

/// The item of one of the file's lists that `index` names.
fn item<'a>(json: &'a Value, list: &str, index: &Value) -> &'a Value {
    index.as_u64().map_or(&Value::Null, |it| &json[list][it as usize])
}

/// The references to a material's colour, metal or specular, normal, emissive and occlusion textures.
fn textures_of(material: &Value) -> [&Value; 5] {
    let (pbr, old) = (&material["pbrMetallicRoughness"], &material["extensions"][OLD_SHADING]);
    let (color, surface) = if old.is_object() {
        (&old["diffuseTexture"], &old["specularGlossinessTexture"])
    } else {
        (&pbr["baseColorTexture"], &pbr["metallicRoughnessTexture"])
    };
    [
        color,
        surface,
        &material["normalTexture"],
        &material["emissiveTexture"],
        &material["occlusionTexture"],
    ]
}

/// Which set of UVs a texture takes, and how it moves them.
fn placing_of(reference: &Value) -> (u64, Affine2) {
    let moved = &reference["extensions"]["KHR_texture_transform"];
    let pair =
        |key: &str, otherwise: f32| Vec2::from([0, 1].map(|it| number(&moved[key][it], otherwise)));
    let (scale, angle) = (pair("scale", 1.0), -number(&moved["rotation"], 0.0));
    let set = moved["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0);
    (set, Affine2::from_scale_angle_translation(scale, angle, pair("offset", 0.0)))
}

/// A chunk has one set of UVs, so they are those of the material's first texture.
fn placing_for(material: &Value) -> (u64, Affine2) {
    placing_of(textures_of(material).into_iter().find(|it| it.is_object()).unwrap_or(&Value::Null))
}

pub(super) fn add_slots(json: &Value, accessors: &mut Accessors<'_>, soup: &mut Soup<'_>) {
    let mut images = Images::of(soup);
    for (index, material) in json["materials"].as_array().into_iter().flatten().enumerate() {
        let name =
            material["name"].as_str().map_or_else(|| format!("Material {index}"), str::to_owned);
        let maps = textures_of(material).map(|reference| {
            if reference.is_object() && placing_of(reference) != placing_for(material) {
                soup.remarks.push(format!(
                    "A texture of the material {name} has other UVs than its first, and is left out"
                ));
                return None;
            }
            map_of(json, item(json, "textures", &reference["index"]), &mut images, accessors)
        });
        soup.add_slots([(look_of(&name, material, maps, &mut images), true)]);
    }
    images.report_to(soup);
}

fn look_of(name: &str, material: &Value, maps: [Option<Map>; 5], images: &mut Images) -> Look {
    /// In the place of a texture that cannot be had.
    const GREY: f32 = 0.6;
    let (pbr, old) = (&material["pbrMetallicRoughness"], &material["extensions"][OLD_SHADING]);
    let [color_is_lost, metal_is_lost, _, glow_is_lost] = std::array::from_fn(|index| {
        textures_of(material)[index].is_object() && maps[index].is_none()
    });
    let [color_map, metal_map, normal_map, emissive_map, occlusion] = maps;
    let color = if old.is_object() { &old["diffuseFactor"] } else { &pbr["baseColorFactor"] };
    let share = |factor: &Value| number(factor, 1.0).clamp(0.0, 1.0);
    let mut look = Look {
        name: name.to_owned(),
        color: Vec4::from(shares(color, 1.0))
            * Vec3::splat(if color_is_lost { GREY } else { 1.0 }).extend(1.0),
        color_map,
        metallic: if metal_is_lost { 0.0 } else { share(&pbr["metallicFactor"]) },
        roughness: share(&pbr["roughnessFactor"]),
        metal_map,
        normal_scale: number(&material["normalTexture"]["scale"], 1.0),
        normal_map,
        emissive: if glow_is_lost {
            Vec3::ZERO
        } else {
            shares(&material["emissiveFactor"], 0.0).into()
        },
        emissive_map,
        occlusion: occlusion
            .map(|it| (it, number(&material["occlusionTexture"]["strength"], 1.0).clamp(0.0, 1.0))),
        alpha: match material["alphaMode"].as_str() {
            Some("MASK") => Alpha::Mask(number(&material["alphaCutoff"], 0.5).max(0.0)),
            Some("BLEND") => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        is_double_sided: material["doubleSided"] == true,
    };
    if old.is_object() && metal_is_lost {
        // The factors are usually 1 beside a map, which by themselves would make a mirror.
        look.roughness = Look::plain("").roughness;
    } else if old.is_object() {
        let specular = SpecularGlossiness {
            specular: shares(&old["specularFactor"], 1.0).into(),
            glossiness: share(&old["glossinessFactor"]),
            map: look.metal_map.take(),
        };
        specular.apply(&mut look, images);
    }
    let clear =
        number(&material["extensions"]["KHR_materials_transmission"]["transmissionFactor"], 0.0);
    if clear > 0.0 {
        (look.color.w, look.alpha) = (look.color.w * (1.0 - 0.75 * clear.min(1.0)), Alpha::Blend);
    }
    look
}

fn map_of(
    json: &Value,
    texture: &Value,
    images: &mut Images,
    accessors: &mut Accessors<'_>,
) -> Option<Map> {
    const NEAREST: u64 = 9728;
    let others =
        texture["extensions"].as_object().into_iter().flatten().map(|(_, it)| &it["source"]);
    let source = std::iter::once(&texture["source"]).chain(others).find(|it| it.is_u64())?;
    let image = item(json, "images", source);
    let name = image["name"]
        .as_str()
        .map_or(format!("number {source}"), |it| format!("{it} (number {source})"));
    let found = match (image["uri"].as_str(), image["bufferView"].as_u64()) {
        (Some(uri), _) if uri.starts_with("data:") => images.embedded(&name, || {
            embedded_in(uri).and_then(Result::ok).ok_or("it is damaged".to_owned())
        }),
        (Some(uri), _) => images.linked(&file_name_in(uri), accessors.sources),
        (None, view) => images.embedded(&name, || {
            let bytes = view.and_then(|it| Some(accessors.view(it as usize).ok()?.to_vec()));
            bytes.ok_or("its bytes are missing".to_owned())
        }),
    };
    let sampler = item(json, "samplers", &texture["sampler"]);
    let wrap = |key: &str| {
        Wrap::ALL.into_iter().find(|it| sampler[key] == it.gl_code()).unwrap_or_default()
    };
    Some(Map {
        texture: found?,
        wraps: ["wrapS", "wrapT"].map(wrap),
        is_sharp: sampler["magFilter"] == NEAREST,
    })
}

/// What a primitive has besides positions. Each list is by vertex, and may be empty.
pub(super) struct Vertices {
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    tints: Vec<Tint>,
    pub material: Option<usize>,
}

impl Vertices {
    pub fn of(json: &Value, primitive: &Value, accessors: &mut Accessors<'_>) -> Self {
        let attribute = |name: &str| primitive["attributes"][name].as_u64();
        let (set, placing) = placing_for(item(json, "materials", &primitive["material"]));
        let normals = accessors.read_numbered::<3>(attribute("NORMAL")).unwrap_or_default();
        let uvs =
            accessors.read_numbered::<2>(attribute(&format!("TEXCOORD_{set}"))).unwrap_or_default();
        let colors = accessors.read_numbered::<4>(attribute("COLOR_0")).unwrap_or_else(|_| {
            let opaque = accessors.read_numbered::<3>(attribute("COLOR_0")).unwrap_or_default();
            opaque.into_iter().map(|[red, green, blue]| [red, green, blue, 1.0]).collect()
        });
        // glTF's V runs downwards.
        let upright = |[u, v]: [f64; 2]| {
            let uv = placing.transform_point2(vec2(u as f32, v as f32));
            vec2(uv.x, 1.0 - uv.y)
        };
        Self {
            normals: normals.into_iter().map(|it| DVec3::from(it).as_vec3()).collect(),
            uvs: uvs.into_iter().map(upright).collect(),
            tints: colors.into_iter().map(|it| Tint::of(DVec4::from(it).as_vec4())).collect(),
            material: primitive["material"].as_u64().map(|it| it as usize),
        }
    }

    pub fn shading(&self, vertices: [usize; 3], corners: [DVec3; 3]) -> Shading {
        fn at<T: Copy>(list: &[T], [a, b, c]: [usize; 3]) -> Option<[T; 3]> {
            Some([*list.get(a)?, *list.get(b)?, *list.get(c)?])
        }
        let flat = Shading::flat(corners);
        Shading {
            normals: at(&self.normals, vertices).unwrap_or(flat.normals),
            uvs: at(&self.uvs, vertices),
            tints: at(&self.tints, vertices).unwrap_or(flat.tints),
            ..flat
        }
    }
}
