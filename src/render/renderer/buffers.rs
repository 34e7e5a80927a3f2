//! What the GPU holds: the vertices of each asset, and the data tables of each object.

use std::sync::Arc;

use blastlab_core::sim::{Dents, Folds};
use three_d::{Context, Program, RenderStates, Vec3, Vec4, VertexBuffer, Viewport};

use crate::render::{
    AssetMeshes, ObjectPicture, Picture,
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

/// An asset's vertices, which its copies share.
pub(super) struct AssetBuffers {
    /// The meshes that the buffers were made from.
    meshes: Arc<AssetMeshes>,
    pub batches: Vec<(BatchKey, TriangleBuffers)>,
    line_starts: VertexBuffer<Vec4>,
    line_ends: VertexBuffer<Vec4>,
    line_corners: VertexBuffer<Vec4>,
}

impl AssetBuffers {
    fn new(context: &Context, meshes: &Arc<AssetMeshes>) -> Self {
        let batches = meshes
            .batches
            .iter()
            .map(|(&key, triangles)| (key, TriangleBuffers::new(context, triangles)));
        Self {
            meshes: meshes.clone(),
            batches: batches.collect(),
            line_starts: VertexBuffer::new_with_data(context, &meshes.bond_lines.starts),
            line_ends: VertexBuffer::new_with_data(context, &meshes.bond_lines.ends),
            line_corners: VertexBuffer::new_with_data(context, &meshes.bond_lines.corners),
        }
    }

    pub fn draw_bond_lines(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        program.use_vertex_attribute("start", &self.line_starts);
        program.use_vertex_attribute("end", &self.line_ends);
        program.use_vertex_attribute("corner", &self.line_corners);
        program.draw_arrays(states, viewport, self.line_starts.vertex_count());
    }
}

pub(super) struct ObjectBuffers {
    pub vertices: Arc<AssetBuffers>,
    chunk_table: DataTexture,
    bond_table: DataTexture,
    fold_table: DataTexture,
    /// What the tables were last filled from.
    uploaded: Option<ObjectPicture>,
    /// The dents that `fold_table` was last filled from.
    dents: Option<Arc<Dents>>,
}

/// Makes `all` the buffers of the picture's objects. Only what has changed is uploaded.
pub(super) fn update_all(context: &Context, all: &mut Vec<ObjectBuffers>, picture: &Picture) {
    // The buffers of assets that are gone are freed before any new ones are made.
    let is_in_use = |meshes: &Arc<AssetMeshes>| {
        picture.objects.iter().any(|object| Arc::ptr_eq(&object.meshes, meshes))
    };
    all.retain(|buffers| is_in_use(&buffers.vertices.meshes));

    for (index, object) in picture.objects.iter().enumerate() {
        let has_its_meshes =
            |buffers: &ObjectBuffers| Arc::ptr_eq(&buffers.vertices.meshes, &object.meshes);
        if !all.get(index).is_some_and(has_its_meshes) {
            let vertices = match all.iter().find(|buffers| has_its_meshes(buffers)) {
                Some(copy) => copy.vertices.clone(),
                None => Arc::new(AssetBuffers::new(context, &object.meshes)),
            };
            all.insert(index, ObjectBuffers::new(context, vertices, object));
        }
        all[index].update(object);
    }
    all.truncate(picture.objects.len());
}

impl ObjectBuffers {
    /// The tables stay empty until [`Self::update`].
    fn new(context: &Context, vertices: Arc<AssetBuffers>, object: &ObjectPicture) -> Self {
        let ObjectPicture { asset, frame, .. } = object;
        let fold_count = frame
            .dents
            .as_ref()
            .map_or(0, |dents| dents.skeleton().skin_grid.corner_grid().box_count());
        Self {
            vertices,
            chunk_table: DataTexture::new(context, ENTRIES_PER_CHUNK * asset.chunk_ids().len()),
            bond_table: DataTexture::new(context, asset.bonds().len()),
            fold_table: DataTexture::new(context, fold_count),
            uploaded: None,
            dents: None,
        }
    }

    /// Fills the tables from `picture`, which must show the same asset.
    fn update(&mut self, picture: &ObjectPicture) {
        if self.uploaded.as_ref().is_some_and(|uploaded| uploaded.looks_like(picture)) {
            return;
        }
        self.uploaded = Some(picture.clone());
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
}
