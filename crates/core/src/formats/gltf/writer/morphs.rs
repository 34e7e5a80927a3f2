//! Writes a crumpling body as a mesh with morph targets.

use glam::Vec3A;
use gltf_json::{
    Index,
    mesh::{MorphTarget, Primitive},
};
use rayon::prelude::*;

use super::{
    buffer::{GlbBuffer, ViewKind},
    meshes::PrimitiveBuilder,
};
use crate::{
    formats::{
        gltf::extras::to_y_up,
        scene::{MorphSkin, SkinPrimitive, SkinVertex},
    },
    sim::Folds,
};

pub(super) fn primitives_of(skin: &MorphSkin, buffer: &mut GlbBuffer) -> Vec<Primitive> {
    let mut primitives = Vec::new();
    for (&material, source) in &skin.primitives {
        let mut primitive = undented(source).write(Some(Index::new(material as u32)), buffer);
        // One shape at a time, so that only the buffer ever holds all of them.
        for shape in &skin.shapes {
            let target = target_of(&source.vertices, shape, buffer);
            primitive.targets.get_or_insert_default().push(target);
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

/// How one shape changes each vertex's position and normal.
fn target_of(vertices: &[SkinVertex], shape: &Folds, buffer: &mut GlbBuffer) -> MorphTarget {
    let stored = |change: Vec3A| to_y_up(change.as_dvec3()).to_array();
    let changes_of = |&SkinVertex { position, normal, .. }: &SkinVertex| {
        (
            stored(shape.displacement_at(position)),
            stored(shape.folded_normal(position, normal) - normal),
        )
    };
    let (of_positions, of_normals): (Vec<_>, Vec<_>) = vertices.par_iter().map(changes_of).unzip();
    MorphTarget {
        positions: Some(buffer.add_floats_with_bounds(ViewKind::Vectors, &of_positions)),
        normals: Some(buffer.add_floats(ViewKind::Vectors, &of_normals)),
        tangents: None,
    }
}
