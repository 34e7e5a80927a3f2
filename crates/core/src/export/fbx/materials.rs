//! A scene's paints as FBX materials. The format has no place for a map of metal and roughness.

use blastlab_geometry::{Alpha, Look, Wrap};
use fbxcel::writer::v7400::binary::Result;
use glam::Vec3;

use super::{
    ImagePlace,
    images::{Binding, Channel, ImageFile, Images, emission_strength},
    writer::{
        Class, Nodes,
        Value::{Bytes, Id, Int, Real, Text},
    },
};
use crate::export::scene::Paint;

/// Writes a Material for each paint, a Texture for each binding and a Video for each image file.
pub(super) fn write(
    nodes: &mut Nodes<'_>,
    paints: &[Paint],
    images: &Images<'_>,
    place: ImagePlace,
) -> Result<()> {
    for (index, Paint { look, .. }) in paints.iter().enumerate() {
        Class::Material.write(nodes, (index, &look.name), |nodes| write_material(nodes, look))?;
    }
    for (index, binding) in images.bindings.iter().enumerate() {
        let name = format!("{}_{}", paints[binding.material].look.name, property_of(binding));
        Class::Texture.write(nodes, (index, &name), |nodes| {
            write_texture(nodes, &images.files[binding.file].name, binding.wraps)
        })?;
    }
    for (index, file) in images.files.iter().enumerate() {
        Class::Video.write(nodes, (index, &file.name), |nodes| write_video(nodes, file, place))?;
    }
    Ok(())
}

pub(super) fn connect(nodes: &mut Nodes<'_>, paints: &[Paint], images: &Images<'_>) -> Result<()> {
    for (index, binding) in images.bindings.iter().enumerate() {
        let texture = Class::Texture.id(index);
        let material = Class::Material.id(binding.material);
        nodes.leaf("C", &[Text("OO"), Id(Class::Video.id(binding.file)), Id(texture)])?;
        nodes.leaf("C", &[Text("OP"), Id(texture), Id(material), Text(property_of(binding))])?;
        let is_opaque = paints[binding.material].look.alpha == Alpha::Opaque;
        if binding.channel == Channel::Color && !is_opaque {
            nodes
                .leaf("C", &[Text("OP"), Id(texture), Id(material), Text("TransparencyFactor")])?;
        }
    }
    Ok(())
}

fn property_of(binding: &Binding) -> &'static str {
    match binding.channel {
        Channel::Color => "DiffuseColor",
        Channel::Normal => "NormalMap",
        Channel::Emission => "EmissiveColor",
    }
}

fn write_material(nodes: &mut Nodes<'_>, look: &Look) -> Result<()> {
    // A colour that is multiplied into its image is white here, for programs that multiply the two.
    let is_textured = look.color_map.is_some();
    let diffuse = if is_textured { Vec3::ONE } else { look.color.truncate() };
    let opacity = if look.alpha == Alpha::Blend && !is_textured { look.color.w } else { 1.0 };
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
        // As Blender and most readers convert it back.
        ("ShininessExponent", (10.0 * (1.0 - look.roughness)).powi(2)),
        ("ReflectionFactor", if look.metal_map.is_some() { 0.0 } else { look.metallic }),
    ];
    nodes.fields([("Version", Int(102)), ("ShadingModel", Text("phong"))])?;
    nodes.node("Properties70", &[], |nodes| {
        for (name, color) in colors {
            nodes.property([name, "Color", "", "A"], color.as_dvec3().to_array().map(Real))?;
        }
        for (name, number) in numbers {
            nodes.property([name, "Number", "", "A"], [Real(number.into())])?;
        }
        Ok(())
    })
}

fn write_texture(nodes: &mut Nodes<'_>, file_name: &str, wraps: [Wrap; 2]) -> Result<()> {
    nodes.fields([("Type", Text("TextureVideoClip")), ("Version", Int(202))])?;
    nodes.node("Properties70", &[], |nodes| {
        // FBX has 0 to repeat and 1 to clamp. It cannot mirror.
        for (name, wrap) in ["WrapModeU", "WrapModeV"].into_iter().zip(wraps) {
            nodes.property([name, "enum", "", ""], [Int((wrap == Wrap::Clamp).into())])?;
        }
        Ok(())
    })?;
    nodes.fields([("FileName", Text(file_name)), ("RelativeFilename", Text(file_name))])
}

fn write_video(nodes: &mut Nodes<'_>, file: &ImageFile<'_>, place: ImagePlace) -> Result<()> {
    nodes.leaf("Type", &[Text("Clip")])?;
    // Autodesk's SDK unpacks the content only if the file is named by this property too.
    nodes.node("Properties70", &[], |nodes| {
        nodes.property(["Path", "KString", "XRefUrl", ""], [Text(&file.name)])
    })?;
    nodes.fields([("Filename", Text(&file.name)), ("RelativeFilename", Text(&file.name))])?;
    match place {
        ImagePlace::Embedded => nodes.leaf("Content", &[Bytes(&file.bytes)]),
        ImagePlace::Beside => Ok(()),
    }
}
