//! Writes many chunks as one mesh, which takes one draw call for each material.

use std::collections::BTreeMap;

use blastlab_geometry::{Chunk, Polygon};
use gltf_json::{
    Accessor, Index,
    mesh::{Primitive, Semantic},
    validation::Checked::Valid,
};

use super::{
    buffer::{GlbBuffer, ViewKind},
    meshes::PrimitiveBuilder,
};
use crate::formats::scene::{ExportScene, Rig};

/// A mesh whose vertices are in the file's own frame.
#[derive(Default)]
pub(super) struct MergedMesh {
    /// Keyed by an index into the scene's materials.
    primitives: BTreeMap<usize, MergedPrimitive>,
}

#[derive(Default)]
struct MergedPrimitive {
    builder: PrimitiveBuilder,
    /// The joint that each vertex follows.
    joints: Vec<u32>,
}

impl MergedMesh {
    /// What is seen of the asset while it is whole.
    pub fn intact(scene: &ExportScene<'_>) -> Self {
        let mut mesh = Self::default();
        for (chunk, polygon) in scene.intact_polygons() {
            mesh.add(scene, chunk, polygon, 0);
        }
        mesh
    }

    /// All polygons of the rig's chunks, each bound to its joint.
    pub fn rigged(scene: &ExportScene<'_>, rig: &Rig) -> Self {
        let mut mesh = Self::default();
        for &id in &rig.chunks {
            let chunk = scene.asset.chunk(id);
            for polygon in &chunk.surface.polygons {
                mesh.add(scene, chunk, polygon, rig.joint_of(scene, id, polygon));
            }
        }
        mesh
    }

    fn add(&mut self, scene: &ExportScene<'_>, chunk: &Chunk, polygon: &Polygon, joint: usize) {
        let MergedPrimitive { builder, joints } =
            self.primitives.entry(scene.material_of(chunk, polygon)).or_default();
        builder.add_shaded_polygon(scene, chunk, polygon, -scene.base);
        joints.resize(builder.vertex_count(), joint as u32);
    }

    /// Leaves the joints out.
    pub fn write_rigid(&self, buffer: &mut GlbBuffer) -> Vec<Primitive> {
        self.write(buffer, |_, _| [])
    }

    pub fn write_skinned(&self, buffer: &mut GlbBuffer) -> Vec<Primitive> {
        self.write(buffer, |joints, buffer| {
            let [joints, weights] = buffer.add_sole_joints(joints);
            [(Semantic::Joints(0), joints), (Semantic::Weights(0), weights)]
        })
    }

    /// Gives each vertex the second UV that `uv_of_joint` has for its joint.
    pub fn write_with_second_uvs(
        &self,
        uv_of_joint: &[[f32; 2]],
        buffer: &mut GlbBuffer,
    ) -> Vec<Primitive> {
        self.write(buffer, |joints, buffer| {
            let uvs = Vec::from_iter(joints.iter().map(|&joint| uv_of_joint[joint as usize]));
            [(Semantic::TexCoords(1), buffer.add_floats(ViewKind::Uvs, &uvs))]
        })
    }

    /// `attributes_of` turns the joints of a primitive's vertices into further attributes.
    fn write<const N: usize>(
        &self,
        buffer: &mut GlbBuffer,
        attributes_of: impl Fn(&[u32], &mut GlbBuffer) -> [(Semantic, Index<Accessor>); N],
    ) -> Vec<Primitive> {
        let mut primitives = Vec::new();
        for (&material, MergedPrimitive { builder, joints }) in &self.primitives {
            let mut primitive = builder.write(Some(Index::new(material as u32)), buffer);
            for (semantic, accessor) in attributes_of(joints, buffer) {
                primitive.attributes.insert(Valid(semantic), accessor);
            }
            primitives.push(primitive);
        }
        primitives
    }
}
