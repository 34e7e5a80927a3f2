//! The triangles of a chunk and of its hulls, round its centre of mass.

use std::collections::BTreeMap;

use blastlab_geometry::{ChunkId, Tint};
use glam::{DVec3, Vec2, Vec3};

use super::{
    buffer::{Buffer, Kind},
    document::{Attributes, Primitive},
};
use crate::{export::Scene, formats::extras::to_y_up};

/// Each polygon is a fan round a vertex of its own, by which it is found again on reading.
#[derive(Default)]
pub(super) struct Fans {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    tints: Vec<Tint>,
    indices: Vec<u32>,
}

impl Fans {
    fn add(&mut self, corners: impl Iterator<Item = DVec3>, pivot: DVec3) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners.map(|it| to_y_up(it - pivot).to_array()));
        let ends = first + 2..self.positions.len() as u32;
        self.indices.extend(ends.flat_map(|end| [first, end - 1, end]));
    }

    /// `indices` count from the first of `points`, and there must be no vertices yet.
    pub fn add_triangles(&mut self, points: impl Iterator<Item = DVec3>, indices: &[u32]) {
        self.positions.extend(points.map(|it| to_y_up(it).to_array()));
        self.indices.extend(indices);
    }

    /// Once for each vertex, in their order.
    pub fn shade(&mut self, normal: Vec3, uv: Vec2, tint: Tint) {
        self.normals.push(to_y_up(normal.as_dvec3()).to_array());
        // glTF's V runs downwards.
        self.uvs.push([uv.x, 1.0 - uv.y]);
        self.tints.push(tint);
    }

    pub fn write(&self, material: Option<usize>, buffer: &mut Buffer) -> Primitive {
        let is_shaded = !self.normals.is_empty();
        let attributes = Attributes {
            positions: buffer.bounded(Kind::Vectors, &self.positions),
            normals: is_shaded.then(|| buffer.floats(Kind::Vectors, &self.normals)),
            uvs: is_shaded.then(|| buffer.floats(Kind::Uvs, &self.uvs)),
            tints: self.tints.iter().any(|&it| it != Tint::WHITE).then(|| {
                buffer.floats(
                    Kind::Colors,
                    &Vec::from_iter(self.tints.iter().map(|it| it.color().to_array())),
                )
            }),
        };
        Primitive {
            attributes,
            indices: Some(buffer.indices(&self.indices)),
            mode: None,
            material,
            targets: Vec::new(),
        }
    }
}

pub(super) struct ChunkMeshes {
    /// By paint.
    pub drawn: BTreeMap<usize, Fans>,
    pub hulls: Vec<Fans>,
}

impl ChunkMeshes {
    pub fn of(scene: &Scene<'_>, id: ChunkId) -> Self {
        let chunk = scene.asset.chunk(id);
        let (surface, pivot) = (&chunk.surface, chunk.centroid());
        let mut drawn: BTreeMap<usize, Fans> = BTreeMap::new();
        for polygon in &surface.polygons {
            let paint = scene.paint_of(chunk, polygon);
            let fans = drawn.entry(paint).or_default();
            fans.add(surface.points_of(polygon), pivot);
            for corner in surface.corners_of(polygon) {
                fans.shade(corner.normal, corner.uv * scene.paints[paint].uv_scale, corner.tint);
            }
        }
        let hulls = chunk.polyhedra().into_iter().map(|hull| {
            let mut fans = Fans::default();
            hull.sides.iter().for_each(|side| fans.add(hull.points_of(side), pivot));
            fans
        });
        Self { drawn, hulls: hulls.collect() }
    }
}
