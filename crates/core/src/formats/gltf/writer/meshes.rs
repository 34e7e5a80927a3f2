//! Builds the triangles of a chunk and of its hulls, measured from the chunk's centre of mass.

use std::collections::BTreeMap;

use blastlab_geometry::{Chunk, Polygon, Tint};
use blastlab_runtime::ChunkId;
use glam::{DVec3, Vec2, Vec3};
use gltf_json::{
    Index, Material,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};
use rayon::prelude::*;

use super::buffer::{GlbBuffer, ViewKind};
use crate::formats::{gltf::extras::to_y_up, scene::ExportScene};

/// The vertices and triangles of one primitive. It takes vectors with Z up, and holds them with Y up.
#[derive(Default)]
pub(super) struct PrimitiveBuilder {
    positions: Vec<[f32; 3]>,
    /// Empty for a hull, as `uvs` and `tints` are.
    normals: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    tints: Vec<Tint>,
    indices: Vec<u32>,
}

impl PrimitiveBuilder {
    pub fn with_triangles(positions: impl Iterator<Item = DVec3>, indices: &[u32]) -> Self {
        let positions = positions.map(|position| to_y_up(position).to_array()).collect();
        Self { positions, indices: indices.to_vec(), ..Self::default() }
    }

    /// Adds a fan of triangles round a vertex of its own, by which the reader finds the polygon.
    fn add_polygon(&mut self, corners: impl Iterator<Item = DVec3>, pivot: DVec3) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners.map(|corner| to_y_up(corner - pivot).to_array()));
        for last in first + 2..self.positions.len() as u32 {
            self.indices.extend([first, last - 1, last]);
        }
    }

    /// Adds one of a chunk's polygons, measured from the point `pivot` of the asset.
    pub fn add_shaded_polygon(
        &mut self,
        scene: &ExportScene<'_>,
        chunk: &Chunk,
        polygon: &Polygon,
        pivot: DVec3,
    ) {
        let uv_scale = scene.materials[scene.material_of(chunk, polygon)].uv_scale;
        self.add_polygon(chunk.surface.points_of(polygon), pivot);
        for corner in chunk.surface.corners_of(polygon) {
            self.shade_next_vertex(corner.normal, corner.uv * uv_scale, corner.tint);
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// Must be called once for each vertex, in their order, or not at all.
    pub fn shade_next_vertex(&mut self, normal: Vec3, uv: Vec2, tint: Tint) {
        self.normals.push(to_y_up(normal.as_dvec3()).to_array());
        // glTF's V runs downwards.
        self.uvs.push([uv.x, 1.0 - uv.y]);
        self.tints.push(tint);
    }

    pub fn write(&self, material: Option<Index<Material>>, buffer: &mut GlbBuffer) -> Primitive {
        let mut attributes = BTreeMap::new();
        let mut add = |semantic, accessor| attributes.insert(Valid(semantic), accessor);
        add(Semantic::Positions, buffer.add_floats_with_bounds(ViewKind::Vectors, &self.positions));
        if !self.normals.is_empty() {
            add(Semantic::Normals, buffer.add_floats(ViewKind::Vectors, &self.normals));
            add(Semantic::TexCoords(0), buffer.add_floats(ViewKind::Uvs, &self.uvs));
        }
        if self.tints.iter().any(|&tint| tint != Tint::WHITE) {
            let colors = Vec::from_iter(self.tints.iter().map(|tint| tint.color().to_array()));
            add(Semantic::Colors(0), buffer.add_floats(ViewKind::Colors, &colors));
        }
        Primitive {
            attributes,
            indices: Some(buffer.add_indices(&self.indices)),
            mode: Valid(Mode::Triangles),
            material,
            targets: None,
            extensions: None,
            extras: None,
        }
    }
}

pub(super) struct ChunkMeshes {
    pub id: ChunkId,
    /// The visible polygons, keyed by an index into the scene's materials.
    pub surface: BTreeMap<usize, PrimitiveBuilder>,
    pub hulls: Vec<PrimitiveBuilder>,
}

impl ChunkMeshes {
    /// Works in parallel, and keeps the order of `ids`.
    pub fn of_each(scene: &ExportScene<'_>, ids: Vec<ChunkId>) -> Vec<Self> {
        ids.into_par_iter().map(|id| Self::of(scene, id)).collect()
    }

    fn of(scene: &ExportScene<'_>, id: ChunkId) -> Self {
        let chunk = scene.asset.chunk(id);
        let pivot = chunk.centroid();

        let mut surface: BTreeMap<usize, PrimitiveBuilder> = BTreeMap::new();
        for polygon in &chunk.surface.polygons {
            let builder = surface.entry(scene.material_of(chunk, polygon)).or_default();
            builder.add_shaded_polygon(scene, chunk, polygon, pivot);
        }

        let mut hulls = Vec::new();
        for hull in scene.hulls_of(chunk) {
            let mut builder = PrimitiveBuilder::default();
            for side in &hull.sides {
                builder.add_polygon(hull.points_of(side), pivot);
            }
            hulls.push(builder);
        }
        Self { id, surface, hulls }
    }
}
