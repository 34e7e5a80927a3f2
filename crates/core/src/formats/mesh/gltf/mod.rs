//! glTF and GLB, which are in metres with Y up, in the pose that the file shows.

mod accessors;
mod document;
pub(crate) mod extras;
pub(super) mod fractured;
mod looks;
mod packing;
mod primitives;
mod specular;

use blastlab_geometry::{Axis, MeshPart, Role};
use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, DVec4, Mat4};
use gltf::{Document, Node};

use self::{accessors::Accessors, primitives::NodePose};
use super::{Conventions, Soup};
use crate::{diagnostic::FileError, disk::Sources};

pub(super) fn read(
    bytes: &[u8],
    soup: &mut Soup<'_>,
    sources: &mut Sources,
) -> Result<Conventions, FileError> {
    let (json, blob) = document::split(bytes, soup)?;
    let document = document::of(&json, soup)?;
    let mut accessors = Accessors::new(soup.path, &document, blob, sources);
    let places = places_in(&document, soup)?;
    looks::add_slots(&json, &mut accessors, soup);

    let scene =
        document.default_scene().or_else(|| document.scenes().find(|it| it.nodes().len() > 0));
    let mut pending: Vec<(Node<'_>, Role)> = match scene {
        Some(scene) => scene.nodes().map(|node| (node, Role::Drawn)).collect(),
        None => roots_of(&document).into_iter().map(|node| (node, Role::Drawn)).collect(),
    };
    pending.reverse();
    let mut seen = vec![false; places.len()];
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(tangled(&node, soup));
        }
        let name = node.name().or(node.mesh().and_then(|it| it.name())).unwrap_or_default();
        let visible =
            node.extension_value("KHR_node_visibility").and_then(|it| it["visible"].as_bool());
        // Scaling a node to nothing is how things were hidden before there was an extension for it.
        let has_no_size = places[node.index()].matrix3 == DMat3::ZERO && node.skin().is_none();
        let is_hidden = visible == Some(false) || has_no_size || is_a_hidden_chunk(&node);
        let role = if is_hidden { Role::Hidden } else { Role::by_name(name) }.inside(parent);
        if let Some(mesh) = node.mesh() {
            let joints = joints_of(&node, &places, &mut accessors)?;
            let pose =
                NodePose { weights: node.weights().or(mesh.weights()).unwrap_or_default(), joints };
            let instances = instances_of(&node, &mut accessors, soup)?;
            for primitive in mesh.primitives() {
                let own = &json["meshes"][mesh.index()]["primitives"][primitive.index()];
                let triangles = primitives::triangles_of(
                    (&primitive, &json, own),
                    &pose,
                    &mut accessors,
                    soup,
                )?;
                // Its joints alone place a skinned mesh.
                let place =
                    if pose.moves(&primitive) { DAffine3::IDENTITY } else { places[node.index()] };
                soup.expect(triangles.len().saturating_mul(instances.len()))?;
                for &instance in instances.iter().take_while(|_| !triangles.is_empty()) {
                    soup.add(
                        &MeshPart { role, ..MeshPart::drawn(name) },
                        place * instance,
                        triangles.iter().copied(),
                    )?;
                }
            }
        }
        let children: Vec<Node<'_>> = node.children().collect();
        pending.extend(children.into_iter().rev().map(|child| (child, role)));
    }
    Ok(Conventions { metres_per_unit: Some(1.0), up: Axis::PlusY, front: None })
}

/// Whether it is a chunk that one of Blastlab's animations hides. Other nodes may be as small for
/// their units, so the name counts too.
fn is_a_hidden_chunk(node: &Node<'_>) -> bool {
    let (_, _, scale) = node.transform().decomposed();
    node.name().is_some_and(|name| name.contains("_chunk_"))
        && scale.iter().all(|factor| (factor / extras::HIDDEN_SCALE - 1.0).abs() < 0.01)
}

fn tangled(node: &Node<'_>, soup: &Soup<'_>) -> FileError {
    soup.error(format!("Node {} has two parents, or is its own ancestor", node.index()))
}

fn roots_of(document: &Document) -> Vec<Node<'_>> {
    let mut is_child = vec![false; document.nodes().len()];
    document.nodes().flat_map(|node| node.children()).for_each(|it| is_child[it.index()] = true);
    document.nodes().filter(|node| !is_child[node.index()]).collect()
}

/// By node, the move from its own frame to the scene's.
fn places_in(document: &Document, soup: &Soup<'_>) -> Result<Vec<DAffine3>, FileError> {
    let mut places = vec![None; document.nodes().len()];
    let mut pending: Vec<_> =
        roots_of(document).into_iter().map(|it| (it, DAffine3::IDENTITY)).collect();
    while let Some((node, parent)) = pending.pop() {
        let own = Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let place = parent * DAffine3::from_mat4(own);
        if places[node.index()].replace(place).is_some() {
            return Err(tangled(&node, soup));
        }
        pending.extend(node.children().map(|child| (child, place)));
    }
    let placed =
        |(node, place): (Node<'_>, Option<DAffine3>)| place.ok_or_else(|| tangled(&node, soup));
    document.nodes().zip(places).map(placed).collect()
}

/// For each joint of the node's skin, the move from the mesh as it was bound to the scene.
fn joints_of(
    node: &Node<'_>,
    places: &[DAffine3],
    accessors: &mut Accessors<'_>,
) -> Result<Vec<DAffine3>, FileError> {
    let Some(skin) = node.skin() else { return Ok(Vec::new()) };
    let unbinding = skin.inverse_bind_matrices().map(|it| accessors.read::<16>(&it)).transpose()?;
    let unbinding =
        unbinding.into_iter().flatten().map(|it| DAffine3::from_mat4(DMat4::from_cols_array(&it)));
    let unbinding = unbinding.chain(std::iter::repeat(DAffine3::IDENTITY));
    Ok(skin.joints().zip(unbinding).map(|(joint, unbind)| places[joint.index()] * unbind).collect())
}

/// Where the node has copies of its mesh, in its own frame. Most have one, in place.
fn instances_of(
    node: &Node<'_>,
    accessors: &mut Accessors<'_>,
    soup: &Soup<'_>,
) -> Result<Vec<DAffine3>, FileError> {
    let Some(extension) = node.extension_value("EXT_mesh_gpu_instancing") else {
        return Ok(vec![DAffine3::IDENTITY]);
    };
    let index = |name: &str| extension["attributes"][name].as_u64();
    let places = accessors.read_numbered::<3>(index("TRANSLATION"))?;
    let turns = accessors.read_numbered::<4>(index("ROTATION"))?;
    let scales = accessors.read_numbered::<3>(index("SCALE"))?;
    let instance = |index: usize| {
        DAffine3::from_scale_rotation_translation(
            scales.get(index).map_or(DVec3::ONE, |&it| it.into()),
            turns.get(index).map_or(DQuat::IDENTITY, |&it| {
                DQuat::from_vec4(DVec4::from(it).normalize_or(DVec4::W))
            }),
            places.get(index).map_or(DVec3::ZERO, |&it| it.into()),
        )
    };
    let counts = [places.len(), turns.len(), scales.len()];
    let count = counts.into_iter().fold(1, usize::max);
    if counts.iter().any(|&it| it != 0 && it != count) {
        return Err(
            soup.error(format!("The lists of node {}'s instances differ in length", node.index()))
        );
    }
    Ok((0..count).map(instance).collect())
}
