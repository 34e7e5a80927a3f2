//! An asset's vertex buffers and data tables on the GPU.

use std::sync::Arc;

use blastlab_core::sim::{Dents, Folds};
use three_d::{Context, Program, RenderStates, Vec3, Vec4, VertexBuffer, Viewport};

use crate::render::{
    AssetMeshes, Picture,
    mesh::{BatchKey, Triangles, gpu_vector},
    table::{DataTexture, ENTRIES_PER_CHUNK},
};

/// [`Triangles`] on the GPU.
pub(super) struct TriangleBuffers {
    positions: VertexBuffer<Vec3>,
    normals: VertexBuffer<Vec3>,
    face_infos: VertexBuffer<Vec4>,
    uvs_and_tints: VertexBuffer<Vec4>,
}

impl TriangleBuffers {
    pub fn new(context: &Context, triangles: &Triangles) -> Self {
        Self {
            positions: VertexBuffer::new_with_data(context, &triangles.positions),
            normals: VertexBuffer::new_with_data(context, &triangles.normals),
            face_infos: VertexBuffer::new_with_data(context, &triangles.face_infos),
            uvs_and_tints: VertexBuffer::new_with_data(context, &triangles.uvs_and_tints),
        }
    }

    pub fn draw(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("faceInfo", &self.face_infos);
        // A driver may optimise these out of the shadow program, and three-d panics on an unknown name.
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &self.normals);
        }
        if program.requires_attribute("uvAndTint") {
            program.use_vertex_attribute("uvAndTint", &self.uvs_and_tints);
        }
        program.draw_arrays(states, viewport, self.positions.vertex_count());
    }
}

pub(super) struct AssetBuffers {
    /// The meshes that the buffers were made from.
    pub meshes: Arc<AssetMeshes>,
    pub batches: Vec<(BatchKey, TriangleBuffers)>,
    line_starts: VertexBuffer<Vec4>,
    line_ends: VertexBuffer<Vec4>,
    line_corners: VertexBuffer<Vec4>,
    chunk_table: DataTexture,
    bond_table: DataTexture,
    fold_table: DataTexture,
    /// The dents that `fold_table` was last filled from.
    dents: Option<Arc<Dents>>,
}

impl AssetBuffers {
    /// Uploads the vertices. The tables stay empty until [`Self::update`].
    pub fn new(context: &Context, picture: &Picture) -> Self {
        let Picture { asset, meshes, frame, .. } = picture;
        let batches = meshes
            .batches
            .iter()
            .map(|(&key, triangles)| (key, TriangleBuffers::new(context, triangles)));
        let fold_count = frame
            .dents
            .as_ref()
            .map_or(0, |dents| dents.skeleton().skin_grid.corner_grid().box_count());
        Self {
            meshes: meshes.clone(),
            batches: batches.collect(),
            line_starts: VertexBuffer::new_with_data(context, &meshes.bond_lines.starts),
            line_ends: VertexBuffer::new_with_data(context, &meshes.bond_lines.ends),
            line_corners: VertexBuffer::new_with_data(context, &meshes.bond_lines.corners),
            chunk_table: DataTexture::new(context, ENTRIES_PER_CHUNK * asset.chunk_ids().len()),
            bond_table: DataTexture::new(context, asset.bonds().len()),
            fold_table: DataTexture::new(context, fold_count),
            dents: None,
        }
    }

    /// Fills the tables from `picture`, which must show the same asset.
    pub fn update(&mut self, picture: &Picture) {
        self.chunk_table.fill(picture.chunk_table());
        self.bond_table.fill(picture.bond_table());

        let Some(dents) = &picture.frame.dents else { return };
        let is_uploaded = self.dents.as_ref().is_some_and(|uploaded| Arc::ptr_eq(uploaded, dents));
        if !is_uploaded {
            self.fold_table.fill(Folds::of(dents).corners.into_iter().map(Into::into).collect());
            self.dents = Some(dents.clone());
        }
    }

    /// Gives `program` the tables of `table.glsl`. All programs share the texture units, so call this
    /// again after another program has drawn.
    pub fn use_tables(&self, program: &Program) {
        let tables = [
            ("chunkTable", &self.chunk_table),
            ("bondTable", &self.bond_table),
            ("foldTable", &self.fold_table),
        ];
        for (name, table) in tables {
            if program.requires_uniform(name) {
                program.use_texture(name, &table.texture);
            }
        }
        if let Some(dents) = &self.dents {
            let grid = dents.skeleton().skin_grid;
            program.use_uniform_if_required("foldOrigin", gpu_vector(grid.origin));
            program.use_uniform_if_required("foldStep", gpu_vector(grid.step));
            program.use_uniform_if_required("foldCounts", gpu_vector(grid.counts.as_dvec3()));
        }
    }

    pub fn draw_bond_lines(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        program.use_vertex_attribute("start", &self.line_starts);
        program.use_vertex_attribute("end", &self.line_ends);
        program.use_vertex_attribute("corner", &self.line_corners);
        program.draw_arrays(states, viewport, self.line_starts.vertex_count());
    }
}
