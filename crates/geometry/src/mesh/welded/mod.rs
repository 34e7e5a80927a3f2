//! Triangles that share their corners, and so have neighbours.
//!
//! A *facet* is such a triangle. A *patch* is a group of facets that hang together by edges, and a
//! *shell* is one or more patches that will be closed together. A *rim* is the edges where a surface
//! ends. A facet's *twin* has the same corners.

mod mending;
mod topology;

use std::collections::HashMap;

use blastlab_runtime::PartId;
use foldhash::fast::FixedState;
use glam::DVec3;
use rayon::prelude::*;
use rstar::{RTree, primitives::GeomWithData};

use super::{MeshTriangle, bounds_of, winding::SKEW};

/// Corners within this share of the mesh's diagonal are one.
const SAME_CORNER: f64 = 1e-6;

/// An index into [`Welded::vertices`].
pub(super) type VertexId = usize;
/// An index into [`Welded::facets`].
pub(super) type FacetId = usize;

#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [VertexId; 3],
    pub part: PartId,
    /// See [`MeshTriangle::shading`].
    pub shading: Option<u32>,
    /// Whether the facet stands for itself and for a twin that faced the other way.
    pub is_two_sided: bool,
}

impl Facet {
    pub fn edges(&self) -> [[VertexId; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// The corners in rising order. Twins have the same.
    fn sorted_corners(&self) -> [VertexId; 3] {
        let mut sorted = self.corners;
        sorted.sort_unstable();
        sorted
    }
}

/// A mesh whose triangles share their vertices.
pub(super) struct Welded {
    pub vertices: Vec<DVec3>,
    pub facets: Vec<Facet>,
    /// The diagonal of the mesh's bounds, which tolerances are shares of.
    diagonal: f64,
    /// Whether each part is a solid by itself, so that no surface runs on from one into another.
    pub are_pieces: bool,
    /// Whether orienting the facets found only closed surfaces that enclose something, as in most
    /// large meshes. That spares the search for rims and twins.
    pub is_watertight: bool,
}

impl Welded {
    pub fn new(triangles: &[MeshTriangle]) -> Self {
        // Corners that are exactly equal are found by hashing, which leaves few for the slower search.
        let mut vertices = Vec::new();
        let mut known = HashMap::with_hasher(FixedState::default());
        let mut vertex_at = |point: DVec3| {
            *known.entry(point.to_array().map(f64::to_bits)).or_insert_with(|| {
                vertices.push(point);
                vertices.len() - 1
            })
        };
        let facets = triangles
            .iter()
            .map(|triangle| Facet {
                corners: triangle.corners.map(&mut vertex_at),
                part: triangle.part,
                shading: triangle.shading,
                is_two_sided: false,
            })
            .collect();

        let diagonal = bounds_of(triangles).size().length();
        let mut welded =
            Self { vertices, facets, diagonal, are_pieces: false, is_watertight: false };
        welded.merge_vertices(&welded.crowded_vertices(), SAME_CORNER, |_, _| true);
        welded
    }

    pub fn triangle(&self, facet: FacetId) -> MeshTriangle {
        let Facet { corners, part, shading, .. } = self.facets[facet];
        MeshTriangle { corners: corners.map(|corner| self.vertices[corner]), part, shading }
    }

    pub fn triangles(&self, facets: &[FacetId]) -> Vec<MeshTriangle> {
        facets.iter().map(|&facet| self.triangle(facet)).collect()
    }

    pub fn all_facets(&self) -> Vec<FacetId> {
        (0..self.facets.len()).collect()
    }

    /// The vertices that may be the same corner as another, in rising order. Most meshes have none.
    fn crowded_vertices(&self) -> Vec<VertexId> {
        // Sorted by their height along one direction, near vertices are near in the list too.
        let heights = self.vertices.iter().map(|vertex| vertex.dot(SKEW));
        let mut sorted: Vec<(f64, VertexId)> = heights.zip(0..).collect();
        sorted.par_sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));

        let reach = 1.001 * SAME_CORNER * self.diagonal;
        let if_crowded = |rank: usize| {
            let (height, vertex) = sorted[rank];
            let is_level =
                |&&(other_height, _): &&(f64, VertexId)| (other_height - height).abs() <= reach;
            let below = sorted[..rank].iter().rev().take_while(is_level);
            let above = sorted[rank + 1..].iter().take_while(is_level);
            let is_crowded = below
                .chain(above)
                .any(|&(_, other)| self.vertices[other].distance(self.vertices[vertex]) <= reach);
            if is_crowded { Some(vertex) } else { None }
        };
        let mut crowded: Vec<VertexId> =
            (0..sorted.len()).into_par_iter().filter_map(if_crowded).collect();
        crowded.sort_unstable();
        crowded
    }

    /// Makes one vertex of the `candidates` that are within `share` of the diagonal, where
    /// `may_merge` agrees. Facets that this collapses are dropped.
    fn merge_vertices(
        &mut self,
        candidates: &[VertexId],
        share: f64,
        may_merge: impl Fn(VertexId, VertexId) -> bool,
    ) {
        let place = |vertex: VertexId| self.vertices[vertex].to_array();
        let tree = RTree::bulk_load(
            candidates.iter().map(|&vertex| GeomWithData::new(place(vertex), vertex)).collect(),
        );

        let mut merged_into: Vec<Option<VertexId>> = vec![None; self.vertices.len()];
        for &vertex in candidates {
            if *merged_into[vertex].get_or_insert(vertex) != vertex {
                continue;
            }
            for other in tree.locate_within_distance(place(vertex), (share * self.diagonal).powi(2))
            {
                if may_merge(vertex, other.data) {
                    merged_into[other.data].get_or_insert(vertex);
                }
            }
        }
        self.facets.retain_mut(|facet| {
            facet.corners = facet.corners.map(|corner| merged_into[corner].unwrap_or(corner));
            facet.edges().iter().all(|[from, to]| from != to)
        });
    }
}

/// A key that is the same for both ways along an edge, and sorts fast. The lower vertex is in its
/// high 32 bits.
fn edge_key([a, b]: [VertexId; 2]) -> u64 {
    (a.min(b) as u64) << 32 | a.max(b) as u64
}
