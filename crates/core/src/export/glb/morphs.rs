//! A crumpling body as a mesh with morph targets.

use glam::Vec3A;
use rayon::prelude::*;

use super::{
    buffer::{Buffer, Kind},
    document::{Attributes, Primitive},
    meshes::Fans,
};
use crate::{
    export::skin::{Sheet, Skin, SkinVertex},
    formats::extras::to_y_up,
    sim::Folds,
};

pub(super) fn primitives_of(skin: &Skin, buffer: &mut Buffer) -> Vec<Primitive> {
    let mut primitives = Vec::new();
    for (&paint, sheet) in &skin.sheets {
        let mut primitive = undented(sheet).write(Some(paint), buffer);
        // One shape at a time, so that only the buffer ever holds all of them.
        for shape in &skin.shapes {
            primitive.targets.push(target_of(&sheet.vertices, shape, buffer));
        }
        primitives.push(primitive);
    }
    primitives
}

fn undented(sheet: &Sheet) -> Fans {
    let mut fans = Fans::default();
    fans.add_triangles(sheet.vertices.iter().map(|vertex| vertex.point), &sheet.indices);
    for vertex in &sheet.vertices {
        fans.shade(vertex.normal.into(), vertex.uv, vertex.tint);
    }
    fans
}

/// How one shape changes each vertex's position and normal.
fn target_of(vertices: &[SkinVertex], shape: &Folds, buffer: &mut Buffer) -> Attributes {
    let upright = |change: Vec3A| to_y_up(change.as_dvec3()).to_array();
    let changes = |&SkinVertex { point, normal, .. }: &SkinVertex| {
        (upright(shape.move_of(point)), upright(shape.turned(point, normal) - normal))
    };
    let (moves, turns): (Vec<_>, Vec<_>) = vertices.par_iter().map(changes).unzip();
    Attributes {
        positions: buffer.bounded(Kind::Vectors, &moves),
        normals: Some(buffer.floats(Kind::Vectors, &turns)),
        uvs: None,
        tints: None,
    }
}
