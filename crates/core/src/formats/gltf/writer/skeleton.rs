//! Writes a rig as joints, and its chunks as one skinned mesh.

use glam::{DVec3, Mat4, Vec3};
use gltf_json::{Index, Skin};

use super::{
    buffer::ViewKind,
    document::{GlbDocument, GlbNode},
    merged::MergedMesh,
};
use crate::formats::{
    EncodeError,
    gltf::extras::to_y_up,
    scene::{ExportScene, HIDDEN_SCALE, Rig},
};

/// A vertex has 16 bits for the number of its joint.
const MOST_JOINTS: usize = 1 << 16;

/// The joints of a rig, in its order.
pub(super) struct Skeleton {
    /// The index of each joint's node.
    pub nodes: Vec<usize>,
    /// Where each joint is among the mesh's vertices, with Z up.
    pivots: Vec<DVec3>,
}

impl Skeleton {
    /// Adds joints for a game to move. They are all at the file's origin, so that a piece's pose is
    /// its joints' transform as it is.
    pub fn at_origin(document: &mut GlbDocument, scene: &ExportScene<'_>, rig: &Rig) -> Self {
        let chunk_names = rig.chunks.iter().map(|&id| scene.chunk_name(id));
        let seam_names = rig.seams.iter().map(|&seam| scene.seam_name(seam));
        let add = |name| document.add_node(document.root, GlbNode { name, ..GlbNode::default() });
        let nodes = chunk_names.chain(seam_names).map(add).collect();
        Self { nodes, pivots: vec![DVec3::ZERO; rig.joint_count()] }
    }

    /// Adds joints for an animation to move. Each is at its chunk's centre of mass, which flies in a
    /// smooth curve and so needs few keyframes. A seam's joint is a child of its chunk's.
    pub fn at_centers(document: &mut GlbDocument, scene: &ExportScene<'_>, rig: &Rig) -> Self {
        let mut nodes = Vec::new();
        let mut pivots = Vec::new();
        for &id in &rig.chunks {
            nodes.push(document.add_node(document.root, GlbNode::of_chunk(scene, id)));
            pivots.push(scene.base + scene.asset.chunk(id).centroid());
        }
        for &seam in &rig.seams {
            let parent = rig.joint_of_chunk(seam[0]);
            let scale = Some(Vec3::splat(HIDDEN_SCALE));
            let node = GlbNode { name: scene.seam_name(seam), scale, ..GlbNode::default() };
            nodes.push(document.add_node(nodes[parent], node));
            pivots.push(pivots[parent]);
        }
        Self { nodes, pivots }
    }

    /// Adds the rig's chunks as a mesh that these joints move.
    pub fn add_mesh(
        &self,
        document: &mut GlbDocument,
        scene: &ExportScene<'_>,
        rig: &Rig,
        name: String,
    ) -> Result<(), EncodeError> {
        if self.nodes.len() > MOST_JOINTS {
            return Err(EncodeError::TooManyJoints { count: self.nodes.len(), limit: MOST_JOINTS });
        }
        let inverse_bind =
            |&pivot: &DVec3| Mat4::from_translation(Vec3::ZERO - to_y_up(pivot)).to_cols_array();
        let inverse_binds = Vec::from_iter(self.pivots.iter().map(inverse_bind));
        let skin = Skin {
            inverse_bind_matrices: Some(
                document.buffer.add_floats(ViewKind::Matrices, &inverse_binds),
            ),
            joints: self.nodes.iter().map(|&node| Index::new(node as u32)).collect(),
            skeleton: None,
            name: None,
            extensions: None,
            extras: None,
        };
        let skin = Some(Index::push(&mut document.skins, skin));
        let primitives = MergedMesh::rigged(scene, rig).write_skinned(&mut document.buffer);
        let mesh = Some(document.add_mesh(name.clone(), primitives));
        // The transforms of a skinned mesh's parents have no effect, so glTF wants it to have none.
        document.add_top_node(GlbNode { name, mesh, skin, ..GlbNode::default() });
        Ok(())
    }
}
