//! Cuts each chunk again, into the smaller chunks that it falls into.

use blastlab_runtime::{ChunkId, PartId};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::{
    FractureError,
    finishing::Finishing,
    fragments::{Fragments, ZoneCell},
    gaps::Gaps,
    hulls::{HullBudget, Openings},
    patterns::{CellPattern, Resolution},
};
use crate::{Chunk, MeshTriangle, Pattern, Progress, mesh::SolidMesh, surface::PolygonSource};

/// Each chunk gets about this many children.
const CHILDREN: usize = 5;

/// The children of all `chunks`. Their ids are those that they will have after `chunks` and the root.
pub(super) fn subdivide(
    chunks: &[Chunk],
    stays_whole: &(dyn Fn(PartId) -> bool + Sync),
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Chunk>, FractureError> {
    let first_id = chunks.len() + 1;
    let steps = progress.steps(chunks.len(), 1.0);
    let family_of = |(index, chunk): (usize, &Chunk)| {
        steps.take_one();
        if stays_whole(chunk.part) {
            return Vec::new();
        }
        let seed = seed ^ (index as u64).rotate_left(24);
        children_of(chunk, first_id, seed, &progress.silent()).unwrap_or_default()
    };
    let families: Vec<Vec<Chunk>> = chunks.par_iter().enumerate().map(family_of).collect();
    if progress.is_cancelled() {
        return Err(FractureError::Cancelled);
    }

    let mut all = Vec::new();
    for (parent, family) in families.into_iter().enumerate() {
        // Every family has numbered its members from `first_id`.
        let id_shift = all.len();
        for mut child in family {
            child.parent = Some(ChunkId::at(parent));
            child.is_support = false;
            for polygon in &mut child.surface.polygons {
                if let Some(sibling) = polygon.neighbour
                    && sibling.index() >= first_id
                {
                    polygon.neighbour = Some(ChunkId::at(sibling.index() + id_shift));
                }
            }
            all.push(child);
        }
    }
    Ok(all)
}

/// `None` if the chunk cannot be cut cleanly. It then stays whole.
fn children_of(
    chunk: &Chunk,
    first_id: usize,
    seed: u64,
    progress: &Progress,
) -> Option<Vec<Chunk>> {
    let length = chunk.bounds.size().max_element();
    let offset = chunk.bounds.center() / length;
    let to_unit_space =
        DAffine3::from_translation(-offset) * DAffine3::from_scale(DVec3::splat(length.recip()));
    let mesh = mesh_of(chunk, to_unit_space);

    let pattern = match chunk.pattern {
        Some(Pattern::Splinters) => Pattern::Splinters,
        _ => Pattern::Voronoi,
    };
    let solids =
        CellPattern::for_one_chunk(&mesh, pattern, seed)?.cells(Resolution::new(CHILDREN as f64));
    let cells = solids.into_iter().map(|solid| ZoneCell { solid, part: None }).collect();
    let budget = HullBudget::new(Openings::Kept, CHILDREN, length);
    let fragments = Fragments::cut(&mesh, cells, budget, progress).ok()?;

    let source_of = |index: u32| {
        let polygon = &chunk.surface.polygons[index as usize];
        PolygonSource {
            shading: chunk.surface.shading_of(polygon).map(|shading| shading.moved(to_unit_space)),
            neighbour: polygon.neighbour,
        }
    };
    let finishing = Finishing {
        mesh: &mesh,
        source_of: &source_of,
        has_looks: false,
        max_chunks: usize::MAX,
        gaps: Gaps::UpTo(0.0),
        budget,
        length,
        offset: Some(offset),
        first_id,
    };
    let mut children = fragments.into_chunks(&finishing)?.chunks;

    // The mass must not change when the chunk falls apart, not even by rounding.
    let filled = children.iter().map(Chunk::volume).sum::<f64>() / chunk.volume();
    for child in &mut children {
        child.unit_mass = child.unit_mass.scaled(filled.recip());
        child.pattern = chunk.pattern;
    }
    let is_clean = children.len() > 1 && (filled - 1.0).abs() < 0.01;
    if is_clean { Some(children) } else { None }
}

/// A chunk's surface as a mesh. Each triangle has the index of its polygon in place of a shading.
fn mesh_of(chunk: &Chunk, to_unit_space: DAffine3) -> SolidMesh {
    let mut triangles = Vec::new();
    for (index, polygon) in (0..).zip(&chunk.surface.polygons) {
        triangles.extend(chunk.surface.face_of(polygon).triangles().map(|corners| MeshTriangle {
            corners: corners.map(|corner| to_unit_space.transform_point3(corner)),
            part: chunk.part,
            shading: Some(index),
        }));
    }
    SolidMesh::of_closed(triangles)
}
