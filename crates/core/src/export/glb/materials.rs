//! A scene's paints as glTF's materials, with their images in the file.

use std::sync::Arc;

use blastlab_geometry::{Alpha, Map, Texture};
use image::ImageResult;
use serde_json::{Value, json};

use super::document::Document;
use crate::export::scene::Paint;

pub(super) fn add_all(document: &mut Document, paints: &[Paint]) -> ImageResult<()> {
    let mut images: Vec<Arc<Texture>> = Vec::new();
    for Paint { look, made_for, .. } in paints {
        let mut material = json!({
            "name": look.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": look.color,
                "metallicFactor": look.metallic,
                "roughnessFactor": look.roughness,
            },
            "emissiveFactor": look.emissive,
        });
        let mut reference = |map: &Option<Map>| {
            map.as_ref().map(|it| reference_to(it, &mut images, document)).transpose()
        };
        if let Some(it) = reference(&look.color_map)? {
            material["pbrMetallicRoughness"]["baseColorTexture"] = it;
        }
        if let Some(it) = reference(&look.metal_map)? {
            material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = it;
        }
        if let Some(mut it) = reference(&look.normal_map)? {
            it["scale"] = look.normal_scale.into();
            material["normalTexture"] = it;
        }
        if let Some(it) = reference(&look.emissive_map)? {
            material["emissiveTexture"] = it;
        }
        if let Some((map, strength)) = &look.occlusion {
            material["occlusionTexture"] = reference_to(map, &mut images, document)?;
            material["occlusionTexture"]["strength"] = (*strength).into();
        }
        match look.alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into())
            }
            Alpha::Blend => material["alphaMode"] = "BLEND".into(),
        }
        if look.is_double_sided {
            material["doubleSided"] = true.into();
        }
        made_for.inspect(|it| material["extras"] = json!({ "made_for": it }));
        document.materials.push(material);
    }
    Ok(())
}

/// `images` are those that the document has so far.
fn reference_to(
    map: &Map,
    images: &mut Vec<Arc<Texture>>,
    document: &mut Document,
) -> ImageResult<Value> {
    /// OpenGL's codes for the nearest pixel and for a blend.
    const FILTERS: [u32; 2] = [9728, 9729];
    let source = images.iter().position(|it| Arc::ptr_eq(it, &map.texture)).unwrap_or(images.len());
    if source == images.len() {
        let (format, _) = map.texture.encoded()?;
        let view = document.buffer.image(&map.texture)?;
        document.images.push(json!({ "bufferView": view, "mimeType": format.to_mime_type() }));
        images.push(map.texture.clone());
    }
    let [across, up] = map.wraps.map(|it| it.gl_code());
    let sampler =
        json!({ "wrapS": across, "wrapT": up, "magFilter": FILTERS[usize::from(!map.is_sharp)] });
    let texture = json!({ "source": source, "sampler": place_in(&mut document.samplers, sampler) });
    Ok(json!({ "index": place_in(&mut document.textures, texture) }))
}

fn place_in(list: &mut Vec<Value>, item: Value) -> usize {
    list.iter().position(|it| *it == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
