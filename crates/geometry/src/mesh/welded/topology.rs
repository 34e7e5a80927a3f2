//! Finds the patches, rims and twins of a welded mesh.

use std::collections::{BTreeMap, HashMap, HashSet};

use blastlab_runtime::PartId;
use foldhash::fast::FixedState;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::{Facet, FacetId, VertexId, Welded, edge_key};

impl Welded {
    /// Joins the patches that have a corner of one part in common.
    pub(super) fn joined_at_corners(&self, patches: Vec<Vec<FacetId>>) -> Vec<Vec<FacetId>> {
        if patches.len() == 1 {
            return patches;
        }
        let mut groups = UnionFind::<usize>::new(patches.len());
        let mut first_patch_at: HashMap<(VertexId, PartId), usize, FixedState> = HashMap::default();
        for (index, patch) in patches.iter().enumerate() {
            for &facet in patch {
                let Facet { corners, part, .. } = self.facets[facet];
                for corner in corners {
                    groups.union(*first_patch_at.entry((corner, part)).or_insert(index), index);
                }
            }
        }
        let mut shells: BTreeMap<usize, Vec<FacetId>> = BTreeMap::new();
        for (patch, root) in patches.into_iter().zip(groups.into_labeling()) {
            shells.entry(root).or_default().extend(patch);
        }
        shells.into_values().collect()
    }

    /// Groups the facets that hang together by edges, and not only by corners.
    pub fn joined_at_edges(&self, facets: &[FacetId]) -> Vec<Vec<FacetId>> {
        self.joined_at_edges_of_up_to(facets, usize::MAX)
    }

    /// The same as [`Self::joined_at_edges`], but an edge where three or more facets meet joins none of them.
    pub fn joined_at_manifold_edges(&self, facets: &[FacetId]) -> Vec<Vec<FacetId>> {
        self.joined_at_edges_of_up_to(facets, 2)
    }

    fn joined_at_edges_of_up_to(&self, facets: &[FacetId], max_facets: usize) -> Vec<Vec<FacetId>> {
        // Each edge's key, with the index in `facets` of the facet that has it.
        let mut edges: Vec<(u64, usize)> = Vec::with_capacity(3 * facets.len());
        for (index, &facet) in facets.iter().enumerate() {
            edges.extend(self.facets[facet].edges().map(|edge| (edge_key(edge), index)));
        }
        edges.par_sort_unstable();

        let mut groups = UnionFind::<usize>::new(facets.len());
        for shared in edges.chunk_by(|(a, _), (b, _)| a == b) {
            if shared.len() <= max_facets {
                let (_, first) = shared[0];
                for &(_, index) in shared {
                    groups.union(first, index);
                }
            }
        }
        let mut patches: BTreeMap<usize, Vec<FacetId>> = BTreeMap::new();
        for (&facet, root) in facets.iter().zip(groups.into_labeling()) {
            patches.entry(root).or_default().push(facet);
        }
        patches.into_values().collect()
    }

    /// The edges of these facets that none of them runs back along, in rising order.
    pub fn rim(&self, facets: &[FacetId]) -> Vec<[VertexId; 2]> {
        // Each edge's key, with one more bit at the low end that is set if the edge runs to its higher vertex.
        let edges = facets.iter().flat_map(|&facet| self.facets[facet].edges());
        let mut edges: Vec<u64> =
            edges.map(|[a, b]| edge_key([a, b]) << 1 | u64::from(a < b)).collect();
        edges.par_sort_unstable();

        let mut rim = Vec::new();
        for shared in edges.chunk_by(|a, b| a >> 1 == b >> 1) {
            let key = shared[0] >> 1;
            let lower = (key >> 32) as VertexId;
            let higher = key as u32 as VertexId;
            let rising = shared.iter().filter(|&edge| edge & 1 == 1).count();
            let falling = shared.len() - rising;
            let edge = if rising > falling { [lower, higher] } else { [higher, lower] };
            rim.extend(std::iter::repeat_n(edge, rising.abs_diff(falling)));
        }
        rim.sort_unstable();
        rim
    }

    /// `facets` without those that are twins of an earlier one, as the back of a two-sided sheet is.
    pub fn without_twins(&self, facets: &[FacetId]) -> Vec<FacetId> {
        let mut seen = HashSet::with_hasher(FixedState::default());
        facets
            .iter()
            .copied()
            .filter(|&facet| seen.insert(self.facets[facet].sorted_corners()))
            .collect()
    }
}
