//! Writes a rig as joints, and its chunks as one skinned mesh.

use glam::Mat4;
use gltf_json::{Index, Skin};

use super::{
    buffer::ViewKind,
    document::{GlbDocument, GlbNode, ROOT},
    merged::MergedMesh,
};
use crate::formats::{
    EncodeError,
    scene::{ExportScene, Rig},
};

/// A vertex has 16 bits for the number of its joint.
const MOST_JOINTS: usize = 1 << 16;

/// Adds a node with this `name` for the skinned mesh, and returns the index of each joint's node.
///
/// Every joint is at the file's origin, so a piece's pose is its joints' transform as it is.
pub(super) fn add_skinned_chunks(
    document: &mut GlbDocument,
    scene: &ExportScene<'_>,
    rig: &Rig,
    name: String,
) -> Result<Vec<usize>, EncodeError> {
    if rig.joint_count() > MOST_JOINTS {
        return Err(EncodeError::TooManyJoints { count: rig.joint_count(), limit: MOST_JOINTS });
    }
    let chunk_names = rig.chunks.iter().map(|&id| scene.chunk_name(id));
    let seam_names = rig.seams.iter().map(|&seam| scene.seam_name(seam));
    let mut joints = Vec::new();
    for name in chunk_names.chain(seam_names) {
        joints.push(document.add_node(ROOT, GlbNode { name, ..GlbNode::default() }));
    }
    let inverse_binds = vec![Mat4::IDENTITY.to_cols_array(); joints.len()];

    let skin = Skin {
        inverse_bind_matrices: Some(document.buffer.add_floats(ViewKind::Matrices, &inverse_binds)),
        joints: joints.iter().map(|&node| Index::new(node as u32)).collect(),
        skeleton: None,
        name: None,
        extensions: None,
        extras: None,
    };
    let skin = Some(Index::push(&mut document.skins, skin));
    let primitives = MergedMesh::rigged(scene, rig).write(&mut document.buffer);
    let mesh = Some(document.add_mesh(name.clone(), primitives));
    // The transforms of a skinned mesh's parents have no effect, so glTF wants it to have none.
    document.add_top_node(GlbNode { name, mesh, skin, ..GlbNode::default() });
    Ok(joints)
}
