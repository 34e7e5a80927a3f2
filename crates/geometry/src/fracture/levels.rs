//! Cuts each chunk again, into the smaller ones that it falls into.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::{
    FractureError,
    fragments::Fragments,
    gaps::Gaps,
    gather::Finishing,
    hulls::{HullBudget, Openings},
    patterns::CellPattern,
    zones::Zone,
};
use crate::{
    Chunk, ChunkId, MeshTriangle, PartId, Pattern, Progress, mesh::SolidMesh,
    surface::PolygonSource,
};

/// About so many come of each.
const CHILDREN: usize = 5;

/// They are numbered as if they came after `chunks` and their root.
pub(super) fn smaller_chunks(
    chunks: &[Chunk],
    stays_whole: &(dyn Fn(PartId) -> bool + Sync),
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Chunk>, FractureError> {
    let (first_id, steps) = (chunks.len() + 1, progress.steps(chunks.len(), 1.0));
    let children = |(index, chunk): (usize, &Chunk)| {
        steps.take_one();
        let seed = seed ^ (index as u64).rotate_left(24);
        (!stays_whole(chunk.part))
            .then(|| children_of(chunk, first_id, seed, &progress.silent()))
            .flatten()
    };
    let families: Vec<Option<Vec<Chunk>>> = chunks.par_iter().enumerate().map(children).collect();
    if progress.is_cancelled() {
        return Err(FractureError::Cancelled);
    }
    let mut all = Vec::new();
    for (parent, family) in families.into_iter().enumerate() {
        let before = all.len();
        for mut child in family.into_iter().flatten() {
            (child.parent, child.is_support) = (Some(ChunkId::at(parent)), false);
            let neighbours =
                child.surface.polygons.iter_mut().filter_map(|it| it.neighbour.as_mut());
            for sibling in neighbours.filter(|it| it.index() >= first_id) {
                *sibling = ChunkId::at(sibling.index() + before);
            }
            all.push(child);
        }
    }
    Ok(all)
}

/// `None` if it cannot be cut cleanly. It then stays as it is.
fn children_of(
    chunk: &Chunk,
    first_id: usize,
    seed: u64,
    progress: &Progress,
) -> Option<Vec<Chunk>> {
    let (surface, length) = (&chunk.surface, chunk.bounds.size().max_element());
    let offset = chunk.bounds.center() / length;
    let shrinking =
        DAffine3::from_translation(-offset) * DAffine3::from_scale(DVec3::splat(length.recip()));
    let mut triangles = Vec::new();
    for (index, polygon) in (0..).zip(&surface.polygons) {
        triangles.extend(surface.face_of(polygon).triangles().map(|corners| MeshTriangle {
            corners: corners.map(|it| shrinking.transform_point3(it)),
            part: chunk.part,
            shading: Some(index),
        }));
    }
    let mesh = SolidMesh::of_closed(triangles);
    let pattern = chunk.pattern.filter(|&it| it == Pattern::Splinters).unwrap_or(Pattern::Voronoi);
    let cells = CellPattern::small(&mesh, Zone { pattern, share: 1.0, ..Zone::default() }, seed)?;
    let cells = cells.cells(CHILDREN as f64, 1.0).into_iter().map(|it| (it, None)).collect();

    let source_of = |index: u32| {
        let polygon = &surface.polygons[index as usize];
        PolygonSource {
            shading: surface.shading_of(polygon).map(|it| it.moved(shrinking)),
            neighbour: polygon.neighbour,
        }
    };
    let budget = HullBudget::of(Openings::Kept, CHILDREN, length);
    let finishing = Finishing {
        mesh: &mesh,
        source_of: &source_of,
        has_looks: false,
        most: usize::MAX,
        gaps: Gaps::UpTo(0.0),
        budget,
        length,
        offset: Some(offset),
        first_id,
    };
    let (mut children, ..) =
        Fragments::cut(&mesh, cells, budget, progress).ok()?.into_chunks(&finishing)?;
    // The mass must not change when it falls apart, not even by rounding.
    let filled = children.iter().map(Chunk::volume).sum::<f64>() / chunk.volume();
    for child in &mut children {
        (child.unit_mass, child.pattern) = (child.unit_mass.scaled(filled.recip()), chunk.pattern);
    }
    (children.len() > 1 && (filled - 1.0).abs() < 0.01).then_some(children)
}
