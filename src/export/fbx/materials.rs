//! A scene's paints as FBX materials, with their images in the file. The format has no place for a
//! map of metal and roughness.

use std::sync::Arc;

use fbxcel::writer::v7400::binary::{Error, Result};

use super::writer::{
    Class, Nodes,
    Value::{Bytes, Id, Int, Real, Text},
};
use crate::{
    asset::{Alpha, Texture},
    export::Scene,
};

pub(super) struct Materials<'a> {
    scene: &'a Scene<'a>,
    pub textures: Vec<&'a Arc<Texture>>,
    /// A texture, and the material and the property that it is on.
    uses: Vec<(usize, usize, &'static str)>,
}

impl<'a> Materials<'a> {
    pub fn of(scene: &'a Scene<'a>) -> Self {
        let (mut textures, mut uses) = (Vec::<&Arc<Texture>>::new(), Vec::new());
        for (material, look) in scene.paints.iter().map(|it| &it.look).enumerate() {
            let cutout = look.color_map.as_ref().filter(|_| look.alpha != Alpha::Opaque);
            for (map, property) in [
                (look.color_map.as_ref(), "DiffuseColor"),
                (cutout, "TransparencyFactor"),
                (look.normal_map.as_ref(), "NormalMap"),
                (look.emissive_map.as_ref(), "EmissiveColor"),
            ] {
                let Some(map) = map else { continue };
                let known = textures.iter().position(|it| Arc::ptr_eq(it, &map.texture));
                uses.push((known.unwrap_or(textures.len()), material, property));
                textures.extend(known.is_none().then_some(&map.texture));
            }
        }
        Self { scene, textures, uses }
    }

    pub fn write(&self, nodes: &mut Nodes<'_>) -> Result<()> {
        for (index, look) in self.scene.paints.iter().map(|it| &it.look).enumerate() {
            let opacity = if look.alpha == Alpha::Blend { look.color.w.into() } else { 1.0 };
            let numbers = [
                ("Opacity", opacity),
                ("TransparencyFactor", 1.0 - opacity),
                // As Blender and most readers convert it back.
                ("ShininessExponent", (10.0 * (1.0 - f64::from(look.roughness))).powi(2)),
                (
                    "ReflectionFactor",
                    if look.metal_map.is_some() { 0.0 } else { look.metallic.into() },
                ),
            ];
            Class::Material.write(nodes, (index, &look.name), |nodes| {
                nodes.fields([("Version", Int(102)), ("ShadingModel", Text("phong"))])?;
                nodes.node("Properties70", &[], |nodes| {
                    for (name, color) in
                        [("DiffuseColor", look.color.truncate()), ("EmissiveColor", look.emissive)]
                    {
                        nodes.property(
                            [name, "Color", "", "A"],
                            color.as_dvec3().to_array().map(Real),
                        )?;
                    }
                    numbers.into_iter().try_for_each(|(name, it)| {
                        nodes.property([name, "Number", "", "A"], [Real(it)])
                    })
                })
            })?;
        }
        for (index, texture) in self.textures.iter().enumerate() {
            let (format, bytes) =
                texture.encoded().map_err(|error| Error::UserDefined(error.into()))?;
            let name = format!("{}_{index}", self.scene.name);
            let file = format!("{name}.{}", format.extensions_str()[0]);
            Class::Texture.write(nodes, (index, &name), |it| {
                it.fields([
                    ("Type", Text("TextureVideoClip")),
                    ("Version", Int(202)),
                    ("FileName", Text(&file)),
                    ("RelativeFilename", Text(&file)),
                ])
            })?;
            Class::Video.write(nodes, (index, &name), |it| {
                it.fields([
                    ("Type", Text("Clip")),
                    ("Filename", Text(&file)),
                    ("RelativeFilename", Text(&file)),
                    ("Content", Bytes(bytes)),
                ])
            })?;
        }
        Ok(())
    }

    pub fn connect(&self, nodes: &mut Nodes<'_>) -> Result<()> {
        for index in 0..self.textures.len() {
            nodes.leaf(
                "C",
                &[Text("OO"), Id(Class::Video.id(index)), Id(Class::Texture.id(index))],
            )?;
        }
        self.uses.iter().try_for_each(|&(texture, material, property)| {
            nodes.leaf(
                "C",
                &[
                    Text("OP"),
                    Id(Class::Texture.id(texture)),
                    Id(Class::Material.id(material)),
                    Text(property),
                ],
            )
        })
    }
}
