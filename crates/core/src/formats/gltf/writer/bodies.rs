//! Offers the chunks' hulls to each program in the way that it takes them.

use blastlab_runtime::tuning::FRICTION;
use gltf_json::{
    mesh::{Mode, Primitive},
    validation::Checked::Valid,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::document::{GlbDocument, GlbNode};
use crate::formats::gltf::extras::ChunkExtras;

/// How a GLB offers its colliders, which no two programs take alike.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray,
)]
pub enum ColliderPreset {
    /// Hulls are meshes that the extras name
    #[default]
    Plain,
    /// Each chunk is a frozen body, by the OMI physics extensions
    Godot,
    /// Each chunk is a frozen body, for version 0.5.4 of Blender's KHR_physics_rigid_bodies add-on
    Blender,
    /// Hulls are invisible children of their chunks
    Unity,
    /// Hulls are nodes named UCX_
    Unreal,
}

impl ColliderPreset {
    /// True if nodes have the hulls as their meshes, so that a viewer would draw them.
    pub(super) fn puts_hulls_in_scene(self) -> bool {
        matches!(self, Self::Blender | Self::Unity | Self::Unreal)
    }

    /// `node` is the index of the chunk's node.
    pub(super) fn add_body(self, document: &mut GlbDocument, node: usize, chunk: &ChunkExtras) {
        match self {
            Self::Plain => {}
            Self::Godot => add_godot_body(document, node, chunk),
            Self::Blender => add_blender_body(document, node, chunk),
            Self::Unity => add_unity_hulls(document, node, chunk),
            Self::Unreal => add_unreal_hulls(document, node, chunk),
        }
    }
}

/// The list of physics materials, which both extensions spell alike. Every collider has the first.
fn physics_materials() -> Value {
    json!({ "physicsMaterials": [{ "staticFriction": FRICTION, "dynamicFriction": FRICTION }] })
}

/// Nothing holds the bodies together, so they are kinematic until a game frees them.
fn add_godot_body(document: &mut GlbDocument, node: usize, chunk: &ChunkExtras) {
    const BODY: &str = "OMI_physics_body";
    const SHAPE: &str = "OMI_physics_shape";
    document.extensions_used = vec![BODY, SHAPE];

    let body = &mut document.nodes[node];
    let chunk_name = body.name.clone();
    let motion = if chunk.anchored || chunk.is_static { "static" } else { "kinematic" };
    body.extensions = Some(json!({ BODY: { "motion": { "type": motion, "mass": chunk.mass } } }));
    // Godot makes a node either a body or a mesh, so the mesh moves to a child.
    let mesh = body.mesh.take();
    document
        .add_node(node, GlbNode { name: format!("{chunk_name}_mesh"), mesh, ..GlbNode::default() });

    for (number, &hull) in chunk.colliders.iter().enumerate() {
        let of_file = document
            .extensions
            .get_or_insert_with(|| json!({ BODY: physics_materials(), SHAPE: { "shapes": [] } }));
        let Some(shapes) = of_file[SHAPE]["shapes"].as_array_mut() else { return };
        let collider = json!({ "shape": shapes.len(), "physicsMaterial": 0 });
        let extensions = Some(json!({ BODY: { "collider": collider } }));
        shapes.push(json!({ "type": "convex", "convex": { "mesh": hull } }));
        let name = format!("{chunk_name}_hull_{number}");
        document.add_node(node, GlbNode { name, extensions, ..GlbNode::default() });
    }
}

/// Follows the draft of `KHR_physics_rigid_bodies` that Blender's add-on 0.5 reads. There a collider
/// names a node with its hull, and the add-on makes that node a child of the collider's.
///
/// The add-on makes a frozen body of a collider that has no `motion`. It fails on a motion that is
/// kinematic, so the mass is only in the extras.
fn add_blender_body(document: &mut GlbDocument, node: usize, chunk: &ChunkExtras) {
    const EXTENSION: &str = "KHR_physics_rigid_bodies";
    document.extensions = Some(json!({ EXTENSION: physics_materials() }));
    document.extensions_used = vec![EXTENSION];

    let chunk_name = document.nodes[node].name.clone();
    for (number, &hull) in chunk.colliders.iter().enumerate() {
        let corners = add_corners_of(document, hull);
        // Blender gives physics only to objects with a mesh.
        let with_corners =
            |name: String| GlbNode { name, mesh: Some(corners), ..GlbNode::default() };
        // A node has one collider, so each further hull of a concave chunk needs a node to hold it.
        let holder = if number == 0 {
            node
        } else {
            document.add_node(node, with_corners(format!("{chunk_name}_part_{number}")))
        };
        let shape = document.add_node(holder, with_corners(format!("{chunk_name}_hull_{number}")));
        let geometry = json!({ "node": shape, "convexHull": true });
        let body = json!({ "collider": { "geometry": geometry, "physicsMaterial": 0 } });
        document.nodes[holder].extensions = Some(json!({ EXTENSION: body }));
    }
}

/// Adds a mesh that has only the corners of a hull, and returns its index. Blender needs no more to
/// collide. Faces would lie on the chunk's own, and speckle a rendering even if they were clear.
fn add_corners_of(document: &mut GlbDocument, hull: u32) -> u32 {
    let hull = &document.meshes[hull as usize];
    let as_points =
        |faces: &Primitive| Primitive { indices: None, mode: Valid(Mode::Points), ..faces.clone() };
    let name = format!("{}_corners", hull.name.as_deref().unwrap_or_default());
    document.add_mesh(name, hull.primitives.iter().map(as_points).collect())
}

fn add_unity_hulls(document: &mut GlbDocument, node: usize, chunk: &ChunkExtras) {
    for (number, &hull) in chunk.colliders.iter().enumerate() {
        let name = format!("{}_hull_{number}", document.nodes[node].name);
        document.add_node(node, GlbNode { name, mesh: Some(hull), ..GlbNode::default() });
    }
}

/// Unreal pairs a hull with a mesh by its name, so the hulls are siblings of their chunk.
fn add_unreal_hulls(document: &mut GlbDocument, node: usize, chunk: &ChunkExtras) {
    let translation = document.nodes[node].translation;
    for (number, &hull) in chunk.colliders.iter().enumerate() {
        let name = format!("UCX_{}_{number:02}", document.nodes[node].name);
        document.meshes[hull as usize].name = Some(name.clone());
        document.add_node(
            document.root,
            GlbNode { name, mesh: Some(hull), translation, ..GlbNode::default() },
        );
    }
}
