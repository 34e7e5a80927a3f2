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
    let primitive = |(&paint, Sheet { vertices, indices }): (&usize, &Sheet)| {
        let mut fans = Fans::default();
        fans.add_triangles(vertices.iter().map(|it| it.point), indices);
        vertices.iter().for_each(|it| fans.shade(it.normal.into(), it.uv, it.tint));
        let plain = fans.write(Some(paint), buffer);
        let changes = |folds: &Folds| -> (Vec<[f32; 3]>, Vec<[f32; 3]>) {
            let upright = |it: Vec3A| to_y_up(it.as_dvec3()).to_array();
            let change = |it: &SkinVertex| {
                (
                    upright(folds.move_of(it.point)),
                    upright(folds.turned(it.point, it.normal) - it.normal),
                )
            };
            vertices.iter().map(change).unzip()
        };
        let target = |(moves, turns): (Vec<[f32; 3]>, Vec<[f32; 3]>)| Attributes {
            positions: buffer.bounded(Kind::Vectors, &moves),
            normals: Some(buffer.floats(Kind::Vectors, &turns)),
            uvs: None,
            tints: None,
        };
        let all: Vec<_> = skin.shapes.par_iter().map(changes).collect();
        Primitive { targets: all.into_iter().map(target).collect(), ..plain }
    };
    skin.sheets.iter().map(primitive).collect()
}
