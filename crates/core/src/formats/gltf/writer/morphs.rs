//! Writes a crumpling body as a mesh with morph targets.

use gltf_json::{
    Accessor, Index,
    mesh::{MorphTarget, Primitive},
};

use super::{buffer::GlbBuffer, meshes::PrimitiveBuilder};
use crate::formats::{
    gltf::extras::to_y_up,
    scene::{MorphSkin, SkinPrimitive, VertexChange},
};

pub(super) fn primitives_of(skin: &MorphSkin, buffer: &mut GlbBuffer) -> Vec<Primitive> {
    let mut primitives = Vec::new();
    for (&material, source) in &skin.primitives {
        let mut primitive = undented(source).write(Some(Index::new(material as u32)), buffer);
        let count = source.vertices.len();
        for target in &source.targets {
            primitive.targets.get_or_insert_default().push(MorphTarget {
                positions: Some(add_changes(&target.positions, count, buffer)),
                normals: Some(add_changes(&target.normals, count, buffer)),
                tangents: None,
            });
        }
        primitives.push(primitive);
    }
    primitives
}

fn undented(source: &SkinPrimitive) -> PrimitiveBuilder {
    let positions = source.vertices.iter().map(|vertex| vertex.position);
    let mut builder = PrimitiveBuilder::with_triangles(positions, &source.indices);
    for vertex in &source.vertices {
        builder.shade_next_vertex(vertex.normal.into(), vertex.uv, vertex.tint);
    }
    builder
}

fn add_changes(
    changes: &[VertexChange],
    vertex_count: usize,
    buffer: &mut GlbBuffer,
) -> Index<Accessor> {
    let mut vectors = vec![[0.0; 3]; vertex_count];
    for &VertexChange { vertex, change } in changes {
        vectors[vertex as usize] = to_y_up(change.as_dvec3()).to_array();
    }
    buffer.add_sparse_vectors(&vectors)
}
