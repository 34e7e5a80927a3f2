//! Reads the meshes of a glTF's scene, in the pose that the file shows.

mod accessors;
mod attributes;
mod document;
mod draco;
pub(super) mod fractured;
mod materials;
mod meshopt;
mod primitives;
mod specular;

use blastlab_geometry::{Axis, MeshPart, MeshRole};
use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, DVec4, Mat4};
use gltf::{Document, Node};
use serde_json::Value;

use self::{
    accessors::Accessors,
    document::{Container, shape_document},
    primitives::Deformation,
};
use crate::formats::scene::HIDDEN_SCALE;
use crate::{
    diagnostic::FileError,
    disk::Sources,
    formats::mesh::{Conventions, MeshBuilder},
};

pub(in crate::formats) fn read(
    bytes: &[u8],
    builder: &mut MeshBuilder<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    let Container { json, binary_chunk } = Container::parse(bytes, builder)?;
    let document = shape_document(&json, builder)?;
    let mut accessors = Accessors::new(builder.path, &document, binary_chunk, sources);
    let transforms = world_transforms(&document, builder)?;
    materials::add_slots(&json, &mut accessors, builder);
    let mut reader = NodeReader { json: &json, accessors, transforms };

    let scene = document.default_scene();
    let roots = match scene.or_else(|| document.scenes().find(|scene| scene.nodes().len() > 0)) {
        Some(scene) => scene.nodes().collect(),
        None => roots_of(&document),
    };
    // Depth first, in the file's order. Each node is listed with the role of its parent.
    let mut pending = Vec::from_iter(roots.into_iter().rev().map(|node| (node, MeshRole::Drawn)));
    let mut is_visited = vec![false; document.nodes().len()];
    while let Some((node, parent_role)) = pending.pop() {
        if std::mem::replace(&mut is_visited[node.index()], true) {
            return Err(not_a_tree(&node, builder));
        }
        let name = node.name().or(node.mesh().and_then(|mesh| mesh.name())).unwrap_or_default();
        let own_role =
            if reader.is_hidden(&node) { MeshRole::Hidden } else { MeshRole::by_name(name) };
        let role = own_role.inside(parent_role);
        reader.add_mesh_of(&node, &MeshPart { role, ..MeshPart::drawn(name) }, builder)?;

        let children = Vec::from_iter(node.children());
        pending.extend(children.into_iter().rev().map(|child| (child, role)));
    }
    Ok(Conventions { metres_per_unit: Some(1.0), up: Axis::PlusY, front: None })
}

struct NodeReader<'a> {
    json: &'a Value,
    accessors: Accessors<'a>,
    /// For each node, the transform from its own frame to the scene's.
    transforms: Vec<DAffine3>,
}

impl NodeReader<'_> {
    fn is_hidden(&self, node: &Node<'_>) -> bool {
        let visibility = node.extension_value("KHR_node_visibility");
        // Scaling a node to nothing is how things were hidden before there was an extension for it.
        let has_no_size =
            self.transforms[node.index()].matrix3 == DMat3::ZERO && node.skin().is_none();
        visibility.is_some_and(|extension| extension["visible"] == false)
            || has_no_size
            || is_a_hidden_chunk(node)
    }

    fn add_mesh_of(
        &mut self,
        node: &Node<'_>,
        part: &MeshPart,
        builder: &mut MeshBuilder<'_>,
    ) -> Result<(), FileError> {
        let Some(mesh) = node.mesh() else { return Ok(()) };
        let deformation = Deformation {
            weights: node.weights().or(mesh.weights()).unwrap_or_default(),
            joints: self.joints_of(node)?,
        };
        let instances = self.instances_of(node)?;
        for primitive in mesh.primitives() {
            let triangles = primitives::triangles_of(
                &primitive,
                &self.json["meshes"][mesh.index()]["primitives"][primitive.index()],
                self.json,
                &deformation,
                &mut self.accessors,
                builder,
            )?;
            if triangles.is_empty() {
                continue;
            }
            // A skinned mesh is placed by its joints alone.
            let transform = if deformation.skins(&primitive) {
                DAffine3::IDENTITY
            } else {
                self.transforms[node.index()]
            };
            builder.check_triangle_count(triangles.len().saturating_mul(instances.len()))?;
            for &instance in &instances {
                builder.add(part, transform * instance, triangles.iter().copied())?;
            }
        }
        Ok(())
    }

    /// See [`Deformation::joints`].
    fn joints_of(&mut self, node: &Node<'_>) -> Result<Vec<DAffine3>, FileError> {
        let Some(skin) = node.skin() else { return Ok(Vec::new()) };
        let inverse_binds = match skin.inverse_bind_matrices() {
            Some(accessor) => self.accessors.read::<16>(&accessor)?,
            None => Vec::new(),
        };
        let transform_of = |(index, joint): (usize, Node<'_>)| {
            let inverse_bind =
                inverse_binds.get(index).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
            self.transforms[joint.index()] * DAffine3::from_mat4(inverse_bind)
        };
        Ok(skin.joints().enumerate().map(transform_of).collect())
    }

    /// Where the node has copies of its mesh, in its own frame. Most nodes have one, in place.
    fn instances_of(&mut self, node: &Node<'_>) -> Result<Vec<DAffine3>, FileError> {
        let Some(extension) = node.extension_value("EXT_mesh_gpu_instancing") else {
            return Ok(vec![DAffine3::IDENTITY]);
        };
        let attributes = &extension["attributes"];
        let translations = self.accessors.read_at::<3>(&attributes["TRANSLATION"])?;
        let rotations = self.accessors.read_at::<4>(&attributes["ROTATION"])?;
        let scales = self.accessors.read_at::<3>(&attributes["SCALE"])?;

        let lengths = [translations.len(), rotations.len(), scales.len()];
        let count = lengths.into_iter().fold(1, usize::max);
        if lengths.iter().any(|&length| length != 0 && length != count) {
            let cause = format!("The lists of node {}'s instances differ in length", node.index());
            return Err(self.accessors.error(cause));
        }
        let instance = |index: usize| {
            let rotation = rotations.get(index).copied().map_or(DVec4::W, DVec4::from);
            DAffine3::from_scale_rotation_translation(
                scales.get(index).copied().map_or(DVec3::ONE, DVec3::from),
                DQuat::from_vec4(rotation.normalize_or(DVec4::W)),
                translations.get(index).copied().map_or(DVec3::ZERO, DVec3::from),
            )
        };
        Ok((0..count).map(instance).collect())
    }
}

/// True for a chunk that one of Blastlab's animations hides. Other nodes may be scaled as much to
/// convert their units, so the name counts too.
fn is_a_hidden_chunk(node: &Node<'_>) -> bool {
    let (_, _, scale) = node.transform().decomposed();
    node.name().is_some_and(|name| name.contains("_chunk_"))
        && scale.iter().all(|factor| (factor / HIDDEN_SCALE - 1.0).abs() < 0.01)
}

fn not_a_tree(node: &Node<'_>, builder: &MeshBuilder<'_>) -> FileError {
    builder.error(format!("Node {} has two parents, or is its own ancestor", node.index()))
}

fn roots_of(document: &Document) -> Vec<Node<'_>> {
    let mut is_child = vec![false; document.nodes().len()];
    for child in document.nodes().flat_map(|node| node.children()) {
        is_child[child.index()] = true;
    }
    document.nodes().filter(|node| !is_child[node.index()]).collect()
}

/// See [`NodeReader::transforms`]. Joints may be outside the scene, so every node gets one.
fn world_transforms(
    document: &Document,
    builder: &MeshBuilder<'_>,
) -> Result<Vec<DAffine3>, FileError> {
    let mut transforms = vec![None; document.nodes().len()];
    let roots = roots_of(document).into_iter();
    let mut pending = Vec::from_iter(roots.map(|root| (root, DAffine3::IDENTITY)));
    while let Some((node, of_parent)) = pending.pop() {
        let local = Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let world = of_parent * DAffine3::from_mat4(local);
        if transforms[node.index()].replace(world).is_some() {
            return Err(not_a_tree(&node, builder));
        }
        pending.extend(node.children().map(|child| (child, world)));
    }
    // A node that no root leads to is in a cycle, or below one.
    let reached =
        |node: Node<'_>| transforms[node.index()].ok_or_else(|| not_a_tree(&node, builder));
    document.nodes().map(reached).collect()
}
