//! Finds the two meshes in an exported `.glb`.

use godot::{
    classes::{Mesh, PackedScene, Skin},
    prelude::*,
};

#[derive(Clone)]
pub struct Model {
    /// What an unbroken copy draws.
    pub intact: Gd<Mesh>,
    /// The skinned mesh, in which each chunk and each seam follows a joint.
    pub chunks: Gd<Mesh>,
    pub joint_count: usize,
}

impl Model {
    /// `None` for a scene that Blastlab did not export for Godot. The scene is only read, because an
    /// instance of it would build a skeleton of thousands of bones.
    pub fn of(scene: &Gd<PackedScene>) -> Option<Self> {
        let state = scene.get_state()?;
        let property_of = |node_name: &str, property_name: &str| {
            let node = (0..state.get_node_count())
                .rfind(|&node| state.get_node_name(node) == node_name)?;
            let property = (0..state.get_node_property_count(node))
                .find(|&property| state.get_node_property_name(node, property) == property_name)?;
            Some(state.get_node_property_value(node, property))
        };
        let skin: Gd<Skin> = property_of("chunks", "skin")?.try_to().ok()?;
        Some(Self {
            intact: property_of("intact", "mesh")?.try_to().ok()?,
            chunks: property_of("chunks", "mesh")?.try_to().ok()?,
            joint_count: skin.get_bind_count() as usize,
        })
    }
}
