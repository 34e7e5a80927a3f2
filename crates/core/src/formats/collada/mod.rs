//! Reads objects from Collada's `.dae` files, in which BeamNG's vehicles keep their visible meshes.

mod document;
mod triangles;

use std::collections::{BTreeSet, HashMap};

use blastlab_geometry::{Bounds, Shading};
use glam::{DAffine3, DMat3, DMat4, DVec3, Vec4};

use self::{document::ColladaDocument, triangles::TriangleReader};
use super::{LineFault, xml::Element};

/// A node of the scene that has a mesh.
pub(super) struct ColladaObject {
    pub name: String,
    /// From the object's own frame to the scene's, in metres with Z up.
    pub transform: DAffine3,
    /// In the object's own frame. Each one's `slot` is an index into `materials`.
    pub triangles: Vec<Shading>,
    /// The box of the triangles.
    pub bounds: Bounds,
    pub materials: Vec<ColladaMaterial>,
}

pub(super) struct ColladaMaterial {
    pub name: String,
    /// The diffuse colour, if the file gives one and no texture.
    pub color: Option<Vec4>,
}

/// Reads the first object with each of the `wanted` names. Together they may have `most_triangles`.
pub(super) fn read_objects(
    text: &str,
    wanted: &BTreeSet<&str>,
    most_triangles: usize,
) -> Result<Vec<ColladaObject>, LineFault> {
    let root = Element::parse(text)?;
    if root.tag != "COLLADA" {
        return Err(LineFault::new(root.line, "The XML is not Collada"));
    }
    let document = ColladaDocument::new(text, &root);
    let mut reader = SceneReader {
        document: &document,
        triangles: TriangleReader::new(&document, most_triangles),
        wanted: wanted.clone(),
        objects: Vec::new(),
    };
    let to_metres = frame_of(&document, &root)?;
    for scene in root.children_named("library_visual_scenes").flat_map(|scenes| &scenes.children) {
        reader.read_nodes_in(scene, to_metres)?;
    }
    Ok(reader.objects)
}

/// From the file's unit and up axis to metres with Z up. As in the game, a file that names no axis has Z up.
fn frame_of(document: &ColladaDocument<'_>, root: &Element) -> Result<DAffine3, LineFault> {
    let mut metres = 1.0;
    if let Some(unit) = root.at_path(&["asset", "unit"])
        && let Some(written) = unit.attribute("meter")
    {
        let number = written.trim().parse().ok().filter(|&number: &f64| number > 0.0);
        metres =
            number.ok_or_else(|| LineFault::new(unit.line, "`meter` is no positive number"))?;
    }
    let turn = match root.at_path(&["asset", "up_axis"]).map(|axis| document.text_of(axis).trim()) {
        Some("Y_UP") => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        Some("X_UP") => DMat3::from_cols(DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y),
        _ => DMat3::IDENTITY,
    };
    Ok(DAffine3::from_mat3(turn * metres))
}

struct SceneReader<'a> {
    document: &'a ColladaDocument<'a>,
    triangles: TriangleReader<'a>,
    /// The names that have not been found yet.
    wanted: BTreeSet<&'a str>,
    objects: Vec<ColladaObject>,
}

impl<'a> SceneReader<'a> {
    fn read_nodes_in(&mut self, parent: &'a Element, outer: DAffine3) -> Result<(), LineFault> {
        for node in parent.children_named("node") {
            let transform = outer * self.transform_of(node)?;
            let name = node.attribute("name").or(node.attribute("id")).unwrap_or_default();
            if node.at_path(&["instance_geometry"]).is_some() && self.wanted.remove(name) {
                self.read_object(node, name, transform)?;
            }
            self.read_nodes_in(node, transform)?;
        }
        Ok(())
    }

    fn transform_of(&self, node: &Element) -> Result<DAffine3, LineFault> {
        let mut transform = DAffine3::IDENTITY;
        for step in &node.children {
            transform *= match &*step.tag {
                "matrix" => DAffine3::from_mat4(
                    DMat4::from_cols_array(&self.document.array(step)?).transpose(),
                ),
                "translate" => DAffine3::from_translation(self.document.array(step)?.into()),
                "scale" => DAffine3::from_scale(self.document.array(step)?.into()),
                "rotate" => {
                    let [x, y, z, degrees] = self.document.array(step)?;
                    rotation(DVec3::new(x, y, z).normalize_or(DVec3::Z), degrees)
                }
                _ => continue,
            };
        }
        Ok(transform)
    }

    fn read_object(
        &mut self,
        node: &'a Element,
        name: &str,
        transform: DAffine3,
    ) -> Result<(), LineFault> {
        let mut triangles = Vec::new();
        let mut materials = Vec::new();
        for instance in node.children_named("instance_geometry") {
            let bindings = instance.at_path(&["bind_material", "technique_common"]);
            let bound: HashMap<&str, &Element> = (bindings.iter())
                .flat_map(|bindings| &bindings.children)
                .filter_map(|binding| Some((binding.attribute("symbol")?, binding)))
                .collect();
            let geometry = self.document.linked(instance, "url")?;
            for primitive in geometry.children_named("mesh").flat_map(|mesh| &mesh.children) {
                let read = self.triangles.read(primitive, materials.len() as u32)?;
                if !read.is_empty() {
                    let symbol = primitive.attribute("material").unwrap_or_default();
                    materials.push(self.material_of(symbol, bound.get(symbol).copied()));
                    triangles.extend(read);
                }
            }
        }
        if !triangles.is_empty() {
            let bounds = Bounds::around(triangles.iter().flat_map(|triangle| triangle.corners));
            let name = name.to_owned();
            self.objects.push(ColladaObject { name, transform, triangles, bounds, materials });
        }
        Ok(())
    }

    /// A mesh is of use without its material, so one that cannot be followed is plain.
    fn material_of(&self, symbol: &str, binding: Option<&Element>) -> ColladaMaterial {
        let document = self.document;
        let material = binding.and_then(|binding| document.linked(binding, "target").ok());
        let color = material.and_then(|material| {
            let effect = document.linked(material.at_path(&["instance_effect"])?, "url").ok()?;
            let shaders = &effect.at_path(&["profile_COMMON", "technique"])?.children;
            let color = shaders.iter().find_map(|shader| shader.at_path(&["diffuse", "color"]))?;
            let channels: [f64; 4] = document.array(color).ok()?;
            Some(Vec4::from(channels.map(|channel| channel.clamp(0.0, 1.0) as f32)))
        });
        let name = material.and_then(|material| material.attribute("name")).unwrap_or(symbol);
        ColladaMaterial { name: name.to_owned(), color }
    }
}

/// Rodrigues' rotation. It uses `libm`, because a mesh's shape reaches the run.
fn rotation(axis: DVec3, degrees: f64) -> DAffine3 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    let [x, y, z] = DVec3::AXES.map(|point| {
        point * cos + axis.cross(point) * sin + axis * (axis.dot(point) * (1.0 - cos))
    });
    DAffine3::from_mat3(DMat3::from_cols(x, y, z))
}
