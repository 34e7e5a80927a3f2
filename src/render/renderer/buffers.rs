//! What the shaders read.

use std::sync::Arc;

use blastlab_core::sim::{Dents, Folds};
use three_d::{Context, Program, RenderStates, Vec3, Vec4, VertexBuffer, Viewport};

use super::Picture;
use crate::render::{
    Meshes,
    mesh::{Batch, Triangles, vector},
    table::DataTexture,
};

pub(super) struct TriangleBuffers {
    positions: VertexBuffer<Vec3>,
    normals: VertexBuffer<Vec3>,
    details: VertexBuffer<Vec4>,
    paints: VertexBuffer<Vec4>,
}

impl TriangleBuffers {
    pub fn new(context: &Context, triangles: &Triangles) -> Self {
        Self {
            positions: VertexBuffer::new_with_data(context, &triangles.positions),
            normals: VertexBuffer::new_with_data(context, &triangles.normals),
            details: VertexBuffer::new_with_data(context, &triangles.details),
            paints: VertexBuffer::new_with_data(context, &triangles.paints),
        }
    }

    pub fn draw(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("detail", &self.details);
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &self.normals);
        }
        if program.requires_attribute("paint") {
            program.use_vertex_attribute("paint", &self.paints);
        }
        program.draw_arrays(states, viewport, self.positions.vertex_count());
    }
}

pub(super) struct AssetBuffers {
    pub meshes: Arc<Meshes>,
    pub batches: Vec<(Batch, TriangleBuffers)>,
    line_starts: VertexBuffer<Vec4>,
    line_ends: VertexBuffer<Vec4>,
    line_corners: VertexBuffer<Vec4>,
    chunks: DataTexture,
    bonds: DataTexture,
    folds: DataTexture,
    /// What those are of.
    dents: Option<Arc<Dents>>,
}

impl AssetBuffers {
    pub fn new(context: &Context, Picture { asset, meshes, frame, .. }: &Picture) -> Self {
        let corners =
            frame.dents.as_ref().map(|it| it.skeleton().skin_grid.of_corners().box_count());
        Self {
            meshes: meshes.clone(),
            batches: meshes
                .chunks
                .iter()
                .map(|(&batch, it)| (batch, TriangleBuffers::new(context, it)))
                .collect(),
            line_starts: VertexBuffer::new_with_data(context, &meshes.bonds.starts),
            line_ends: VertexBuffer::new_with_data(context, &meshes.bonds.ends),
            line_corners: VertexBuffer::new_with_data(context, &meshes.bonds.corners),
            chunks: DataTexture::new(context, 3 * asset.chunk_ids().len()),
            bonds: DataTexture::new(context, asset.bonds().len()),
            folds: DataTexture::new(context, corners.unwrap_or(0)),
            dents: None,
        }
    }

    pub fn update(&mut self, picture: &Picture) {
        self.chunks.fill(picture.chunk_table());
        self.bonds.fill(picture.bond_table());
        let is_new =
            |it: &&Arc<Dents>| self.dents.as_ref().is_none_or(|known| !Arc::ptr_eq(known, it));
        if let Some(dents) = picture.frame.dents.as_ref().filter(is_new) {
            self.folds.fill(Folds::of(dents).corners.into_iter().map(Into::into).collect());
            self.dents = Some(dents.clone());
        }
    }

    pub fn use_tables(&self, program: &Program) {
        for (name, table) in
            [("chunks", &self.chunks), ("bonds", &self.bonds), ("folds", &self.folds)]
        {
            if program.requires_uniform(name) {
                program.use_texture(name, &table.0);
            }
        }
        if let Some(grid) = self.dents.as_ref().map(|it| it.skeleton().skin_grid) {
            for (name, value) in [
                ("foldOrigin", grid.origin),
                ("foldStep", grid.step),
                ("foldCounts", grid.counts.as_dvec3()),
            ] {
                program.use_uniform_if_required(name, vector(value));
            }
        }
    }

    pub fn draw_lines(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        program.use_vertex_attribute("start", &self.line_starts);
        program.use_vertex_attribute("end", &self.line_ends);
        program.use_vertex_attribute("corner", &self.line_corners);
        program.draw_arrays(states, viewport, self.line_starts.vertex_count());
    }
}
