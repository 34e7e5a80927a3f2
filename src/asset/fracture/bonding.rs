//! Gathers the places where chunks touch into bonds.

use std::collections::BTreeMap;

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use crate::asset::{Bond, Chunk, ChunkId, Face};

/// Every bond has full health whatever its area, so a contact smaller than this share of the
/// smaller chunk's cross-section gets none.
const SMALLEST_BOND: f64 = 0.02;

/// Each interface is a face of the first chunk that lies against the second, and is given once.
pub(super) fn join_into_bonds(
    chunks: &[Chunk],
    interfaces: &[(ChunkId, ChunkId, Face)],
) -> Vec<Bond> {
    // Centroids and normals hold area-weighted sums until the end.
    let mut bonds: BTreeMap<(ChunkId, Option<ChunkId>), Bond> = BTreeMap::new();
    for (near, far, face) in interfaces.iter().filter(|(near, far, _)| near != far) {
        let (chunk, other) = (*near.min(far), Some(*near.max(far)));
        let sign = if near < far { 1.0 } else { -1.0 };
        let empty = Bond { chunk, other, centroid: DVec3::ZERO, normal: DVec3::ZERO, area: 0.0 };
        let bond = bonds.entry((chunk, other)).or_insert(empty);
        for (area, centroid) in face.patches() {
            bond.area += area;
            bond.centroid += centroid * area;
            bond.normal += face.plane.normal * (area * sign);
        }
    }

    // Widest first, so that a sliver is kept only where nothing else holds its chunks together.
    let mut bonds: Vec<Bond> = bonds.into_values().filter(|bond| bond.area > 0.0).collect();
    bonds.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut groups = UnionFind::<usize>::new(chunks.len());

    bonds.retain(|bond| {
        let width = bond.chunks().map(|id| chunks[id.index()].width()).fold(f64::MAX, f64::min);
        let connects = bond.other.is_some_and(|it| groups.union(bond.chunk.index(), it.index()));
        connects || bond.area >= SMALLEST_BOND * width * width
    });
    bonds.sort_by_key(|bond| (bond.chunk, bond.other));
    for bond in &mut bonds {
        bond.centroid /= bond.area;
        bond.normal = bond.normal.normalize_or(DVec3::Z);
    }
    bonds
}
