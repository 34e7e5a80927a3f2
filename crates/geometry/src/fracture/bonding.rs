//! Gathers the places where chunks touch into bonds.

use std::collections::BTreeMap;

use blastlab_runtime::{Bond, ChunkId};
use glam::DVec3;
use petgraph::unionfind::UnionFind;

use crate::{Chunk, Face, unit_space::AssetPlacement};

/// Every bond has full health whatever its area, so a contact smaller than this share of the
/// smaller chunk's cross-section gets none.
const SMALLEST_BOND: f64 = 0.02;

/// The places where chunks lie against each other, in unit space.
#[derive(Default)]
pub(super) struct Interfaces {
    /// The lower id comes first in each key. Centroids and normals hold area-weighted sums.
    by_pair: BTreeMap<(ChunkId, ChunkId), Bond>,
}

impl Interfaces {
    /// Adds a face of the chunk `near` that lies against `far`. Each place must be added only once,
    /// from either side.
    pub fn add(&mut self, near: ChunkId, far: ChunkId, face: &Face) {
        if near == far {
            return;
        }
        let chunk = near.min(far);
        let other = near.max(far);
        let sign = if near < far { 1.0 } else { -1.0 };
        let bond = self.by_pair.entry((chunk, other)).or_insert(Bond {
            chunk,
            other: Some(other),
            centroid: DVec3::ZERO,
            normal: DVec3::ZERO,
            area: 0.0,
        });
        for (area, centroid) in face.triangle_areas_and_centroids() {
            bond.area += area;
            bond.centroid += centroid * area;
            bond.normal += face.plane.normal * (area * sign);
        }
    }

    /// The bonds between `chunks`, which have been moved by `placement` already.
    pub fn into_bonds(mut self, chunks: &[Chunk], placement: AssetPlacement) -> Vec<Bond> {
        let AssetPlacement { offset, length } = placement;
        for bond in self.by_pair.values_mut() {
            bond.centroid = (bond.centroid / bond.area + offset) * length;
            bond.normal = bond.normal.normalize_or(DVec3::Z);
            bond.area *= length * length;
        }
        let mut bonds: Vec<Bond> =
            self.by_pair.into_values().filter(|bond| bond.area > 0.0).collect();

        // The widest come first, so that a sliver is kept only where nothing else holds its chunks together.
        bonds.sort_by(|a, b| b.area.total_cmp(&a.area));
        let mut groups = UnionFind::<usize>::new(chunks.len());
        bonds.retain(|bond| {
            let width = bond.chunks().map(|id| chunks[id.index()].width()).fold(f64::MAX, f64::min);
            let connects_groups =
                bond.other.is_some_and(|other| groups.union(bond.chunk.index(), other.index()));
            connects_groups || bond.area >= SMALLEST_BOND * width * width
        });
        bonds.sort_by_key(|bond| (bond.chunk, bond.other));
        bonds
    }
}
