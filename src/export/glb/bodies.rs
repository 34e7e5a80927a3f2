//! Offers the chunks' hulls to each program in the way that it takes them.

use serde_json::{Value, json};

use super::document::{Document, Node};
use crate::{export::Preset, formats::extras::ChunkExtras};

impl Preset {
    /// For hulls that are in the scene, and so must not be seen.
    pub(super) fn hull_material(self) -> Option<Value> {
        matches!(self, Self::Unity | Self::Unreal).then(|| {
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
            Self::Blender => {
                // Blender's bodies collide with the hull of what is drawn.
                let mut body =
                    json!({ "collider": { "geometry": { "node": number, "convexHull": true } } });
                if !is_fixed {
                    body["motion"] = json!({ "mass": chunk.mass });
                }
                node.extensions = Some(json!({ "KHR_physics_rigid_bodies": body }));
                document.extensions_used = vec!["KHR_physics_rigid_bodies"];
            }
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

/// Returns its number among the OMI shapes.
fn add_shape(document: &mut Document, mesh: u32) -> usize {
    let extensions =
        document.extensions.get_or_insert_with(|| json!({ "OMI_physics_shape": { "shapes": [] } }));
    extensions["OMI_physics_shape"]["shapes"].as_array_mut().map_or(0, |shapes| {
        shapes.push(json!({ "type": "convex", "convex": { "mesh": mesh } }));
        shapes.len() - 1
    })
}
