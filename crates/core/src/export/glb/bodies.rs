//! Offers the chunks' hulls to each program in the way that it takes them.

use serde_json::{Value, json};

use super::document::{Document, Node, Primitive};
use crate::{export::Preset, formats::extras::ChunkExtras};

impl Preset {
    /// For hulls that are in the scene, and so must not be seen.
    pub(super) fn hull_material(self) -> Option<Value> {
        matches!(self, Self::Blender | Self::Unity | Self::Unreal).then(|| {
            json!({
                "name": "collider",
                "alphaMode": "MASK",
                "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 0] },
            })
        })
    }

    /// `number` is that of the chunk's node.
    pub(super) fn add_body(self, document: &mut Document, number: usize, chunk: &ChunkExtras) {
        let (node, is_fixed) = (&mut document.nodes[number], chunk.anchored || chunk.is_static);
        let (name, translation) = (node.name.clone(), node.translation);
        let hulls = chunk.colliders.iter().enumerate();
        let hulls = hulls.map(|(index, &mesh)| (format!("{name}_hull_{index}"), mesh));
        match self {
            Self::Plain => {}
            Self::Godot => {
                let kind = if is_fixed { "static" } else { "dynamic" };
                let motion = json!({ "motion": { "type": kind, "mass": chunk.mass } });
                node.extensions = Some(json!({ "OMI_physics_body": motion }));
                // Godot makes a node one thing, so the body's mesh is a child of it.
                let drawn = Node {
                    name: format!("{name}_mesh"),
                    mesh: node.mesh.take(),
                    ..Node::default()
                };
                document.add_node(number, drawn);
                document.extensions_used = vec!["OMI_physics_body", "OMI_physics_shape"];
                for (name, mesh) in hulls {
                    let collider = json!({ "collider": { "shape": add_shape(document, mesh) } });
                    let extensions = Some(json!({ "OMI_physics_body": collider }));
                    document.add_node(number, Node { name, extensions, ..Node::default() });
                }
            }
            Self::Blender => add_blender_body(document, number, chunk, is_fixed),
            Self::Unity => {
                for (name, mesh) in hulls {
                    document.add_node(number, Node { name, mesh: Some(mesh), ..Node::default() });
                }
            }
            Self::Unreal => {
                for (index, &mesh) in chunk.colliders.iter().enumerate() {
                    let name = format!("UCX_{name}_{index:02}");
                    document.meshes[mesh as usize].name.clone_from(&name);
                    document.add_node(
                        0,
                        Node { name, mesh: Some(mesh), translation, ..Node::default() },
                    );
                }
            }
        }
    }
}

/// Follows the draft of `KHR_physics_rigid_bodies` that Blender's add-on 0.5 reads. There a collider
/// names a node with its hull, and the add-on makes that node a child of the collider's.
fn add_blender_body(document: &mut Document, number: usize, chunk: &ChunkExtras, is_fixed: bool) {
    const EXTENSION: &str = "KHR_physics_rigid_bodies";
    // The add-on reads no body unless the file has this object, though it may be empty.
    document.extensions = Some(json!({ EXTENSION: {} }));
    document.extensions_used = vec![EXTENSION];

    let chunk_name = document.nodes[number].name.clone();
    for (index, &collider) in chunk.colliders.iter().enumerate() {
        let mesh = add_corners_of(document, collider);
        // Blender gives physics only to objects with a mesh.
        let node = |name: String| Node { name, mesh: Some(mesh), ..Node::default() };
        // A node has one collider, so each further hull of a concave chunk needs a node to hold it.
        let holder = if index == 0 {
            number
        } else {
            document.add_node(number, node(format!("{chunk_name}_part_{index}")))
        };
        let hull = document.add_node(holder, node(format!("{chunk_name}_hull_{index}")));
        let mut body = json!({ "collider": { "geometry": { "node": hull, "convexHull": true } } });
        if holder == number && !is_fixed {
            body["motion"] = json!({ "mass": chunk.mass });
        }
        document.nodes[holder].extensions = Some(json!({ EXTENSION: body }));
    }
}

/// Adds a mesh that has only the corners of a hull, and returns its number. Blender needs no more
/// to collide. Faces would lie on the chunk's own, and speckle a rendering even if they were clear.
fn add_corners_of(document: &mut Document, hull: u32) -> u32 {
    const POINTS: u32 = 0;
    let hull = &document.meshes[hull as usize];
    let corners = hull.primitives.iter().map(|faces| Primitive {
        attributes: faces.attributes.clone(),
        indices: None,
        mode: Some(POINTS),
        material: faces.material,
        targets: Vec::new(),
    });
    document.add_mesh(format!("{}_corners", hull.name), corners.collect())
}

/// Returns its number among the OMI shapes.
fn add_shape(document: &mut Document, mesh: u32) -> usize {
    let extensions =
        document.extensions.get_or_insert_with(|| json!({ "OMI_physics_shape": { "shapes": [] } }));
    extensions["OMI_physics_shape"]["shapes"].as_array_mut().map_or(0, |shapes| {
        shapes.push(json!({ "type": "convex", "convex": { "mesh": mesh } }));
        shapes.len() - 1
    })
}
