//! Writes a scene's materials. FBX has no place for a map of metalness and roughness.

use blastlab_geometry::{AlphaMode, SurfaceMaterial, WrapMode};
use glam::Vec3;

use super::{
    images::{FbxImages, ImageFile, TextureUse, emission_strength},
    nodes::{
        self,
        FbxValue::{Bytes, Int, Real, Text},
        NodeWriter, ObjectClass, WriteResult,
    },
};
use crate::formats::scene::SceneMaterial;

/// Where the images of an FBX are.
#[derive(Clone, Copy)]
pub(crate) enum ImageStorage {
    Embedded,
    /// The FBX only names the images, and the caller writes them into its folder.
    SideFiles,
}

/// Writes a Material for each material, a Texture for each binding and a Video for each image file.
pub(super) fn write(
    nodes: &mut NodeWriter<'_>,
    materials: &[SceneMaterial],
    images: &FbxImages<'_>,
    storage: ImageStorage,
) -> WriteResult {
    for (index, SceneMaterial { look, .. }) in materials.iter().enumerate() {
        nodes.object(ObjectClass::Material, index, &look.name, |nodes| {
            write_material(nodes, look)
        })?;
    }
    for (index, binding) in images.bindings.iter().enumerate() {
        let name =
            format!("{}_{}", materials[binding.material].look.name, binding.usage.property());
        nodes.object(ObjectClass::Texture, index, &name, |nodes| {
            write_texture(nodes, &images.files[binding.file].name, binding.wraps)
        })?;
    }
    for (index, file) in images.files.iter().enumerate() {
        nodes.object(ObjectClass::Video, index, &file.name, |nodes| {
            write_video(nodes, file, storage)
        })?;
    }
    Ok(())
}

/// Attaches each Video to its Textures, and each Texture to its Material.
pub(super) fn connect(
    nodes: &mut NodeWriter<'_>,
    materials: &[SceneMaterial],
    images: &FbxImages<'_>,
) -> WriteResult {
    for (index, binding) in images.bindings.iter().enumerate() {
        let texture = ObjectClass::Texture.id(index);
        let material = ObjectClass::Material.id(binding.material);
        nodes.connect(ObjectClass::Video.id(binding.file), texture)?;
        nodes.connect_to_property(texture, material, binding.usage.property())?;
        let is_opaque = materials[binding.material].look.alpha == AlphaMode::Opaque;
        if binding.usage == TextureUse::Color && !is_opaque {
            nodes.connect_to_property(texture, material, "TransparencyFactor")?;
        }
    }
    Ok(())
}

fn write_material(nodes: &mut NodeWriter<'_>, look: &SurfaceMaterial) -> WriteResult {
    // A colour that is multiplied into its image is white here, for programs that multiply the two.
    let is_textured = look.color_map.is_some();
    let diffuse = if is_textured { Vec3::ONE } else { look.color.truncate() };
    let opacity = if look.alpha == AlphaMode::Blend && !is_textured { look.color.w } else { 1.0 };
    let strength = emission_strength(look);
    let emissive = if look.emissive_map.is_some() { Vec3::ONE } else { look.emissive / strength };
    let colors = [
        ("DiffuseColor", diffuse),
        ("EmissiveColor", emissive),
        // Autodesk's SDK multiplies the transparency by this colour, which is black unless it is set.
        ("TransparentColor", Vec3::ONE),
    ];
    let numbers = [
        ("DiffuseFactor", 1.0),
        ("EmissiveFactor", strength),
        ("Opacity", opacity),
        ("TransparencyFactor", 1.0 - opacity),
        // Blender and most other readers get the roughness back by the inverse of this.
        ("ShininessExponent", (10.0 * (1.0 - look.roughness)).powi(2)),
        ("ReflectionFactor", if look.metal_map.is_some() { 0.0 } else { look.metallic }),
    ];

    nodes.field("Version", Int(102))?;
    nodes.field("ShadingModel", Text("phong"))?;
    nodes.node("Properties70", &[], |nodes| {
        for (name, color) in colors {
            nodes.property(name, nodes::COLOR, color.as_dvec3().to_array().map(Real))?;
        }
        for (name, number) in numbers {
            nodes.property(name, nodes::NUMBER, [Real(number.into())])?;
        }
        Ok(())
    })
}

fn write_texture(nodes: &mut NodeWriter<'_>, file_name: &str, wraps: [WrapMode; 2]) -> WriteResult {
    nodes.field("Type", Text("TextureVideoClip"))?;
    nodes.field("Version", Int(202))?;
    nodes.node("Properties70", &[], |nodes| {
        // FBX has 0 to repeat and 1 to clamp. It cannot mirror.
        for (name, wrap) in ["WrapModeU", "WrapModeV"].into_iter().zip(wraps) {
            nodes.property(name, nodes::ENUM, [Int((wrap == WrapMode::Clamp).into())])?;
        }
        Ok(())
    })?;
    nodes.field("FileName", Text(file_name))?;
    nodes.field("RelativeFilename", Text(file_name))
}

fn write_video(
    nodes: &mut NodeWriter<'_>,
    file: &ImageFile<'_>,
    storage: ImageStorage,
) -> WriteResult {
    nodes.field("Type", Text("Clip"))?;
    // Autodesk's SDK unpacks the content only if the file is named by this property too.
    nodes.node("Properties70", &[], |nodes| {
        nodes.property("Path", nodes::URL, [Text(&file.name)])
    })?;
    nodes.field("Filename", Text(&file.name))?;
    nodes.field("RelativeFilename", Text(&file.name))?;
    match storage {
        ImageStorage::Embedded => nodes.field("Content", Bytes(&file.bytes)),
        ImageStorage::SideFiles => Ok(()),
    }
}
