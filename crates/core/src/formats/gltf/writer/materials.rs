//! Writes a scene's materials, with their images inside the file.

use std::sync::Arc;

use blastlab_geometry::{AlphaMode, Texture, TextureMap, WrapMode};
use gltf_json::{
    Image, Index, Material,
    image::MimeType,
    material::{
        self, AlphaCutoff, EmissiveFactor, NormalTexture, OcclusionTexture, PbrBaseColorFactor,
        PbrMetallicRoughness, StrengthFactor,
    },
    texture::{Info, MagFilter, Sampler, WrappingMode},
    validation::Checked::Valid,
};
use image::ImageResult;

use super::document::GlbDocument;
use crate::formats::{EncodeError, gltf::extras::MaterialExtras, scene::SceneMaterial};

/// Adds `materials` to a document that has none yet, so that they keep their indices.
pub(super) fn add_all(
    document: &mut GlbDocument,
    materials: &[SceneMaterial],
) -> Result<(), EncodeError> {
    let mut writer = MaterialWriter { document, images: Vec::new() };
    for material in materials {
        let material = writer.convert(material)?;
        writer.document.materials.push(material);
    }
    Ok(())
}

/// The material for hulls that are part of the scene, and so must not be seen.
pub(super) fn invisible() -> Material {
    Material {
        name: Some("collider".to_owned()),
        alpha_mode: Valid(material::AlphaMode::Mask),
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor([0.0; 4]),
            ..PbrMetallicRoughness::default()
        },
        ..Material::default()
    }
}

struct MaterialWriter<'a> {
    document: &'a mut GlbDocument,
    /// The source of each of the document's images.
    images: Vec<Arc<Texture>>,
}

impl MaterialWriter<'_> {
    fn convert(&mut self, material: &SceneMaterial) -> Result<Material, EncodeError> {
        let look = &material.look;
        // Godot unpacks each image into a file that has its name.
        let name_for = |usage: &str| format!("{}_{usage}", look.name);
        let pbr_metallic_roughness = PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(look.color.to_array()),
            base_color_texture: self.info_of(&look.color_map, name_for("color"))?,
            metallic_factor: StrengthFactor(look.metallic),
            roughness_factor: StrengthFactor(look.roughness),
            metallic_roughness_texture: self.info_of(&look.metal_map, name_for("roughness"))?,
            ..PbrMetallicRoughness::default()
        };
        let mut converted = Material {
            name: Some(look.name.clone()),
            pbr_metallic_roughness,
            emissive_factor: EmissiveFactor(look.emissive.to_array()),
            double_sided: look.is_double_sided,
            ..Material::default()
        };

        if let Some(map) = &look.normal_map {
            converted.normal_texture = Some(NormalTexture {
                index: self.texture_of(map, name_for("normal"))?,
                scale: look.normal_scale,
                tex_coord: 0,
                extensions: None,
                extras: None,
            });
        }
        converted.emissive_texture = self.info_of(&look.emissive_map, name_for("emissive"))?;
        if let Some((map, strength)) = &look.occlusion {
            converted.occlusion_texture = Some(OcclusionTexture {
                index: self.texture_of(map, name_for("occlusion"))?,
                strength: StrengthFactor(*strength),
                tex_coord: 0,
                extensions: None,
                extras: None,
            });
        }
        match look.alpha {
            AlphaMode::Opaque => {}
            AlphaMode::Mask(cutoff) => {
                converted.alpha_mode = Valid(material::AlphaMode::Mask);
                converted.alpha_cutoff = Some(AlphaCutoff(cutoff));
            }
            AlphaMode::Blend => converted.alpha_mode = Valid(material::AlphaMode::Blend),
        }
        if let Some(made_for) = material.key.made_for() {
            converted.extras = Some(serde_json::value::to_raw_value(&MaterialExtras { made_for })?);
        }
        Ok(converted)
    }

    fn info_of(&mut self, map: &Option<TextureMap>, name: String) -> ImageResult<Option<Info>> {
        let Some(map) = map else { return Ok(None) };
        Ok(Some(Info {
            index: self.texture_of(map, name)?,
            tex_coord: 0,
            extensions: None,
            extras: None,
        }))
    }

    /// Textures, images and samplers are each added only once. An image keeps the `name` of its first use.
    fn texture_of(
        &mut self,
        map: &TextureMap,
        name: String,
    ) -> ImageResult<Index<gltf_json::Texture>> {
        let source = self.image_of(&map.texture, name)?;
        let sampler = Some(self.sampler_of(map));
        let texture =
            gltf_json::Texture { source, sampler, name: None, extensions: None, extras: None };
        let is_same =
            |known: &gltf_json::Texture| known.source == source && known.sampler == sampler;
        Ok(find_or_push(&mut self.document.textures, is_same, texture))
    }

    fn image_of(&mut self, texture: &Arc<Texture>, name: String) -> ImageResult<Index<Image>> {
        if let Some(index) = self.images.iter().position(|known| Arc::ptr_eq(known, texture)) {
            return Ok(Index::new(index as u32));
        }
        let (format, _) = texture.encoded()?;
        let image = Image {
            buffer_view: Some(self.document.buffer.add_image(texture)?),
            mime_type: Some(MimeType(format.to_mime_type().to_owned())),
            name: Some(name),
            uri: None,
            extensions: None,
            extras: None,
        };
        self.images.push(texture.clone());
        Ok(Index::push(&mut self.document.images, image))
    }

    fn sampler_of(&mut self, map: &TextureMap) -> Index<Sampler> {
        let [wrap_s, wrap_t] = map.wraps.map(|wrap| match wrap {
            WrapMode::Repeat => Valid(WrappingMode::Repeat),
            WrapMode::Mirror => Valid(WrappingMode::MirroredRepeat),
            WrapMode::Clamp => Valid(WrappingMode::ClampToEdge),
        });
        let mag_filter =
            Some(Valid(if map.is_sharp { MagFilter::Nearest } else { MagFilter::Linear }));
        let is_same = |known: &Sampler| {
            known.wrap_s == wrap_s && known.wrap_t == wrap_t && known.mag_filter == mag_filter
        };
        let sampler = Sampler { wrap_s, wrap_t, mag_filter, ..Sampler::default() };
        find_or_push(&mut self.document.samplers, is_same, sampler)
    }
}

fn find_or_push<T>(list: &mut Vec<T>, is_same: impl Fn(&T) -> bool, new: T) -> Index<T> {
    match list.iter().position(is_same) {
        Some(index) => Index::new(index as u32),
        None => Index::push(list, new),
    }
}
