//! Gathers the places where chunks touch into bonds.

use std::collections::BTreeMap;

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use crate::{Bond, Chunk, ChunkId, Face};

/// Every bond has full health whatever its area, so a contact smaller than this share of the
/// smaller chunk's cross-section gets none.
const SMALLEST_BOND: f64 = 0.02;

/// The places where chunks lie against each other. Centroids and normals hold area-weighted sums.
#[derive(Default)]
pub(super) struct Interfaces(BTreeMap<(ChunkId, ChunkId), Bond>);

impl Interfaces {
    /// `face` is of `near`. Each place must be given once, from either side.
    pub fn add(&mut self, near: ChunkId, far: ChunkId, face: &Face) {
        let (chunk, other, sign) = if near < far { (near, far, 1.0) } else { (far, near, -1.0) };
        let empty = Bond {
            chunk,
            other: Some(other),
            centroid: DVec3::ZERO,
            normal: DVec3::ZERO,
            area: 0.0,
        };
        let bond = self.0.entry((chunk, other)).or_insert(empty);
        for (area, centroid) in face.patches().filter(|_| near != far) {
            bond.area += area;
            bond.centroid += centroid * area;
            bond.normal += face.plane.normal * (area * sign);
        }
    }
}

/// The interfaces are shifted by `offset` and made `scale` times as large, as the chunks have been.
pub(super) fn join_into_bonds(
    chunks: &[Chunk],
    Interfaces(mut bonds): Interfaces,
    offset: DVec3,
    scale: f64,
) -> Vec<Bond> {
    for bond in bonds.values_mut() {
        bond.centroid = (bond.centroid / bond.area + offset) * scale;
        bond.normal = bond.normal.normalize_or(DVec3::Z);
        bond.area *= scale * scale;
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
    bonds
}
