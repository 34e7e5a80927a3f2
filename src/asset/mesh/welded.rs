//! Triangles that share their corners, and so have neighbours.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rstar::{RTree, primitives::GeomWithData};

use super::{MeshTriangle, bounds_of};
use crate::asset::PartId;

/// Corners within this share of the mesh's diagonal are one.
const SAME_CORNER: f64 = 1e-6;
/// The rims of two surfaces within this share of the diagonal are meant to meet.
const CRACK: f64 = 5e-4;

pub(super) type Vertex = usize;

#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [Vertex; 3],
    pub part: PartId,
    pub shading: Option<u32>,
}

impl Facet {
    fn edges(&self) -> [[Vertex; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

pub(super) struct Welded {
    pub vertices: Vec<DVec3>,
    pub facets: Vec<Facet>,
    diagonal: f64,
    /// Whether each part is a solid by itself, so that no surface runs on from one into another.
    pub are_pieces: bool,
}

impl Welded {
    pub fn new(triangles: &[MeshTriangle]) -> Self {
        let (mut vertices, mut known) = (Vec::new(), HashMap::new());
        let mut vertex_at = |point: DVec3| {
            *known.entry(point.to_array().map(f64::to_bits)).or_insert_with(|| {
                vertices.push(point);
                vertices.len() - 1
            })
        };
        let facets = triangles
            .iter()
            .map(|it| Facet {
                corners: it.corners.map(&mut vertex_at),
                part: it.part,
                shading: it.shading,
            })
            .collect();
        let diagonal = bounds_of(triangles).size().length();
        let mut welded = Self { vertices, facets, diagonal, are_pieces: false };
        let all: Vec<Vertex> = (0..welded.vertices.len()).collect();
        welded.merge(&all, SAME_CORNER, |_, _| true);
        welded
    }

    /// Makes one vertex of those `among` that are within `share` of the diagonal, where `may` agrees.
    fn merge(&mut self, among: &[Vertex], share: f64, may: impl Fn(Vertex, Vertex) -> bool) {
        let place = |vertex: Vertex| self.vertices[vertex].to_array();
        let tree =
            RTree::bulk_load(among.iter().map(|&it| GeomWithData::new(place(it), it)).collect());
        let mut merged: Vec<Option<Vertex>> = vec![None; self.vertices.len()];
        for &vertex in among {
            if *merged[vertex].get_or_insert(vertex) == vertex {
                let near =
                    tree.locate_within_distance(place(vertex), (share * self.diagonal).powi(2));
                near.filter(|other| may(vertex, other.data)).for_each(|other| {
                    merged[other.data].get_or_insert(vertex);
                });
            }
        }
        self.facets.retain_mut(|facet| {
            facet.corners = facet.corners.map(|corner| merged[corner].unwrap_or(corner));
            facet.edges().iter().all(|[from, to]| from != to)
        });
    }

    pub fn triangle(&self, facet: usize) -> MeshTriangle {
        let Facet { corners, part, shading } = self.facets[facet];
        MeshTriangle { corners: corners.map(|corner| self.vertices[corner]), part, shading }
    }

    /// Joins rims that nearly meet, makes neighbours agree on their outside, and returns the
    /// shells: each closed surface alone, and open ones together with those that they touch.
    pub fn mend(&mut self) -> Vec<Vec<usize>> {
        let mut patch_of: BTreeMap<Vertex, usize> = BTreeMap::new();
        for (number, patch) in self.orient().iter().enumerate() {
            patch_of.extend(self.rim(patch).into_iter().map(|[from, _]| (from, number)));
        }
        let rims: Vec<Vertex> = patch_of.keys().copied().collect();
        self.merge(&rims, CRACK, |a, b| patch_of[&a] != patch_of[&b]);

        let (mut closed, open): (Vec<_>, Vec<_>) =
            self.orient().into_iter().partition(|patch| self.rim(patch).is_empty());
        closed.extend(self.joined_at_corners(open));
        closed
    }

    /// How many shells there are, and how many of those have a hole.
    pub fn count_shells(mut self) -> (usize, usize) {
        let patches = self.orient();
        let shells = self.joined_at_corners(patches);
        (shells.len(), shells.iter().filter(|shell| !self.rim(shell).is_empty()).count())
    }

    /// Groups the facets into patches across plain edges, and turns the lesser area of each patch
    /// to face as the greater does.
    fn orient(&mut self) -> Vec<Vec<usize>> {
        let mut edges: Vec<([Vertex; 2], PartId, usize, bool)> = Vec::new();
        for (index, facet) in self.facets.iter().enumerate() {
            edges.extend(
                facet.edges().map(|[a, b]| ([a.min(b), a.max(b)], facet.part, index, a < b)),
            );
        }
        edges.sort_unstable();
        let mut neighbours: Vec<Vec<(usize, bool)>> = vec![Vec::new(); self.facets.len()];
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            // One surface may be split into parts; but solids of two parts may also share an edge.
            for pair in
                shared.chunk_by(|a, b| (shared.len() == 2 && !self.are_pieces) || a.1 == b.1)
            {
                if let [(.., a, a_runs_up), (.., b, b_runs_up)] = *pair {
                    neighbours[a].push((b, a_runs_up == b_runs_up));
                    neighbours[b].push((a, a_runs_up == b_runs_up));
                }
            }
        }

        let mut turned: Vec<Option<bool>> = vec![None; self.facets.len()];
        let mut patches = Vec::new();
        for start in 0..self.facets.len() {
            if turned[start].is_some() {
                continue;
            }
            turned[start] = Some(false);
            let (mut patch, mut visited, mut balance) = (vec![start], 0, 0.0);
            while let Some(&facet) = patch.get(visited) {
                let is_turned = turned[facet] == Some(true);
                balance += self.triangle(facet).area_vector().length()
                    * if is_turned { 1.0 } else { -1.0 };
                for &(other, disagrees) in &neighbours[facet] {
                    if turned[other].is_none() {
                        turned[other] = Some(is_turned != disagrees);
                        patch.push(other);
                    }
                }
                visited += 1;
            }
            for &facet in patch.iter().filter(|&&facet| turned[facet] != Some(balance > 0.0)) {
                self.facets[facet].corners.swap(1, 2);
            }
            patches.push(patch);
        }
        patches
    }

    fn joined_at_corners(&self, patches: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        let mut groups = UnionFind::<usize>::new(patches.len());
        let mut first_at: HashMap<(Vertex, PartId), usize> = HashMap::new();
        for (number, patch) in patches.iter().enumerate() {
            for &Facet { corners, part, .. } in patch.iter().map(|&facet| &self.facets[facet]) {
                for corner in corners {
                    groups.union(*first_at.entry((corner, part)).or_insert(number), number);
                }
            }
        }
        let mut shells: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (patch, root) in patches.into_iter().zip(groups.into_labeling()) {
            shells.entry(root).or_default().extend(patch);
        }
        shells.into_values().collect()
    }

    /// The edges of these facets that none of them runs back along, in rising order.
    pub fn rim(&self, facets: &[usize]) -> Vec<[Vertex; 2]> {
        let edges = facets.iter().flat_map(|&facet| self.facets[facet].edges());
        let mut edges: Vec<([Vertex; 2], isize)> =
            edges.map(|[a, b]| if a < b { ([a, b], 1) } else { ([b, a], -1) }).collect();
        edges.sort_unstable();
        let mut rim = Vec::new();
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            let ([a, b], balance) = (shared[0].0, shared.iter().map(|edge| edge.1).sum::<isize>());
            rim.extend(std::iter::repeat_n(
                if balance > 0 { [a, b] } else { [b, a] },
                balance.unsigned_abs(),
            ));
        }
        rim.sort_unstable();
        rim
    }

    /// Without the facets that lie on an earlier one, as the back of a two-sided sheet does.
    pub fn without_twins(&self, facets: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        let is_first = |&facet: &usize| {
            let mut corners = self.facets[facet].corners;
            corners.sort_unstable();
            seen.insert(corners)
        };
        facets.filter(is_first).collect()
    }
}
