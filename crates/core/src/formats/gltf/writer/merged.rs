//! Writes many chunks as one mesh, which takes one draw call for each material.

use std::collections::BTreeMap;

use blastlab_geometry::{Chunk, Polygon};
use gltf_json::{Index, mesh::Primitive};

use super::{buffer::GlbBuffer, meshes::PrimitiveBuilder};
use crate::formats::scene::{ExportScene, Rig};

/// A mesh whose vertices are in the file's own frame.
#[derive(Default)]
pub(super) struct MergedMesh {
    /// Keyed by an index into the scene's materials.
    surface: BTreeMap<usize, PrimitiveBuilder>,
}

impl MergedMesh {
    /// What is seen of the asset while it is whole.
    pub fn intact(scene: &ExportScene<'_>) -> Self {
        let mut mesh = Self::default();
        for (chunk, polygon) in scene.intact_polygons() {
            mesh.add(scene, chunk, polygon);
        }
        mesh
    }

    /// All polygons of the rig's chunks, each bound to its joint.
    pub fn rigged(scene: &ExportScene<'_>, rig: &Rig) -> Self {
        let mut mesh = Self::default();
        for &id in &rig.chunks {
            let chunk = scene.asset.chunk(id);
            for polygon in &chunk.surface.polygons {
                let joint = rig.joint_of(scene, id, polygon);
                mesh.add(scene, chunk, polygon).bind_new_vertices(joint as u32);
            }
        }
        mesh
    }

    /// Returns the primitive that the polygon has gone into.
    fn add(
        &mut self,
        scene: &ExportScene<'_>,
        chunk: &Chunk,
        polygon: &Polygon,
    ) -> &mut PrimitiveBuilder {
        let builder = self.surface.entry(scene.material_of(chunk, polygon)).or_default();
        builder.add_shaded_polygon(scene, chunk, polygon, -scene.base);
        builder
    }

    pub fn write(&self, buffer: &mut GlbBuffer) -> Vec<Primitive> {
        let write = |(&material, builder): (&usize, &PrimitiveBuilder)| {
            builder.write(Some(Index::new(material as u32)), buffer)
        };
        self.surface.iter().map(write).collect()
    }
}
