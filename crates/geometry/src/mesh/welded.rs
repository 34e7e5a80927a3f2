//! Triangles that share their corners, and so have neighbours.

use std::collections::{BTreeMap, HashMap, HashSet};

use foldhash::fast::FixedState;
use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rstar::{RTree, primitives::GeomWithData};

use super::{MeshTriangle, bounds_of, winding::SKEW};
use crate::PartId;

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
    /// Whether it stands for itself and for a twin that faced the other way.
    pub is_two_sided: bool,
}

impl Facet {
    pub fn edges(&self) -> [[Vertex; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// Its corners in rising order, and whether they run round it in that order.
    fn outline(&self) -> ([Vertex; 3], bool) {
        let mut sorted = self.corners;
        sorted.sort_unstable();
        (sorted, self.edges().contains(&[sorted[0], sorted[1]]))
    }
}

pub(super) struct Welded {
    pub vertices: Vec<DVec3>,
    pub facets: Vec<Facet>,
    diagonal: f64,
    /// Whether each part is a solid by itself, so that no surface runs on from one into another.
    pub are_pieces: bool,
    /// Whether [`Self::orient`] found only closed surfaces that enclose something, as in most large meshes.
    /// That spares the search for rims and twins.
    pub is_watertight: bool,
}

impl Welded {
    pub fn new(triangles: &[MeshTriangle]) -> Self {
        let (mut vertices, mut known) = (Vec::new(), HashMap::with_hasher(FixedState::default()));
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
                is_two_sided: false,
            })
            .collect();
        let diagonal = bounds_of(triangles).size().length();
        let mut welded =
            Self { vertices, facets, diagonal, are_pieces: false, is_watertight: false };
        welded.merge(&welded.crowded_vertices(), SAME_CORNER, |_, _| true);
        welded
    }

    /// Those that may be the same corner as another, in rising order. Most meshes have none.
    fn crowded_vertices(&self) -> Vec<Vertex> {
        let reach = 1.001 * SAME_CORNER * self.diagonal;
        let mut order = Vec::from_iter(self.vertices.iter().map(|it| it.dot(SKEW)).zip(0..));
        order.par_sort_unstable_by(|a: &(f64, Vertex), b| a.0.total_cmp(&b.0));
        let is_crowded = |&rank: &usize| {
            let (height, own) = order[rank];
            let is_level = |other: &&(f64, Vertex)| (other.0 - height).abs() <= reach;
            let (below, above) = (order[..rank].iter().rev(), order[rank + 1..].iter());
            (below.take_while(is_level).chain(above.take_while(is_level)))
                .any(|&(_, other)| self.vertices[other].distance(self.vertices[own]) <= reach)
        };
        let ranks = (0..order.len()).into_par_iter().filter(is_crowded);
        let mut crowded: Vec<Vertex> = ranks.map(|it| order[it].1).collect();
        crowded.sort_unstable();
        crowded
    }

    /// Makes one-sided each surface that is there twice throughout, once each way round.
    fn drop_backs(&mut self) {
        let key = |facet: &Facet| (facet.part, facet.outline());
        let mut all = HashSet::with_capacity_and_hasher(self.facets.len(), FixedState::default());
        all.extend(self.facets.iter().map(key));
        let has_a_back = |facet: &Facet| {
            let (part, (corners, way)) = key(facet);
            all.contains(&(part, (corners, !way)))
        };
        if !self.facets.par_iter().any(has_a_back) {
            return;
        }
        // Where two solids of a part abut, only the faces between them are there twice.
        let mut kept = vec![true; self.facets.len()];
        let surfaces = self.joined_at_corners((0..kept.len()).map(|it| vec![it]).collect());
        let are_two_sided = |it: &Vec<usize>| it.iter().all(|&it| has_a_back(&self.facets[it]));
        for surface in Vec::from_iter(surfaces.into_iter().filter(are_two_sided)) {
            surface.iter().for_each(|&facet| kept[facet] = false);
            for front in self.without_twins(surface.into_iter()) {
                (kept[front], self.facets[front].is_two_sided) = (true, true);
            }
        }
        let mut kept = kept.into_iter();
        self.facets.retain(|_| kept.next() == Some(true));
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
        let Facet { corners, part, shading, .. } = self.facets[facet];
        MeshTriangle { corners: corners.map(|corner| self.vertices[corner]), part, shading }
    }

    /// Joins rims that nearly meet, makes neighbours agree on their outside, and returns the
    /// shells: each closed or two-sided surface alone, and open ones together with those that they touch.
    pub fn mend(&mut self) -> Vec<Vec<usize>> {
        let (mut patch_of, patches) = (BTreeMap::<Vertex, usize>::new(), self.one_sided_patches());
        if self.is_watertight {
            return patches;
        }
        for (number, patch) in patches.iter().enumerate() {
            patch_of.extend(self.rim(patch).into_iter().map(|[from, _]| (from, number)));
        }
        let rims: Vec<Vertex> = patch_of.keys().copied().collect();
        self.merge(&rims, CRACK, |a, b| patch_of[&a] != patch_of[&b]);

        let patches = self.orient().into_iter();
        let (mut alone, open): (Vec<_>, Vec<_>) =
            patches.partition(|it| self.facets[it[0]].is_two_sided || self.rim(it).is_empty());
        alone.extend(self.joined_at_corners(open));
        alone
    }

    /// How many shells there are, and how many of those have a hole.
    pub fn count_shells(mut self) -> (usize, usize) {
        let patches = self.one_sided_patches();
        let shells = self.joined_at_corners(patches);
        (
            shells.len(),
            shells.iter().filter(|it| !self.is_watertight && !self.rim(it).is_empty()).count(),
        )
    }

    fn one_sided_patches(&mut self) -> Vec<Vec<usize>> {
        let (patches, count) = (self.orient(), self.facets.len());
        if !self.is_watertight {
            self.drop_backs();
        }
        if self.facets.len() < count { self.orient() } else { patches }
    }

    /// Groups the facets into patches across plain edges, and turns the lesser area of each patch
    /// to face as the greater does.
    fn orient(&mut self) -> Vec<Vec<usize>> {
        let mut edges: Vec<(u64, PartId, u32, bool)> = Vec::with_capacity(3 * self.facets.len());
        for (facet, index) in self.facets.iter().zip(0..) {
            edges.extend(facet.edges().map(|[a, b]| (edge_key([a, b]), facet.part, index, a < b)));
        }
        edges.par_sort_unstable();
        // By facet, each with whether the two disagree on their outside.
        let mut neighbours: Vec<[Option<(u32, bool)>; 3]> = vec![[None; 3]; self.facets.len()];
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            // One surface may be split into parts; but solids of two parts may also share an edge.
            for pair in
                shared.chunk_by(|a, b| (shared.len() == 2 && !self.are_pieces) || a.1 == b.1)
            {
                if let [(.., a, a_runs_up), (.., b, b_runs_up)] = *pair {
                    for (own, other) in [(a, b), (b, a)] {
                        let free = neighbours[own as usize].iter_mut().filter(|it| it.is_none());
                        free.take(1).for_each(|it| *it = Some((other, a_runs_up == b_runs_up)));
                    }
                }
            }
        }

        let mut turned: Vec<Option<bool>> = vec![None; self.facets.len()];
        let mut patches = Vec::new();
        self.is_watertight = neighbours.as_flattened().iter().all(Option::is_some);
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
                for (other, disagrees) in neighbours[facet].into_iter().flatten() {
                    let other = other as usize;
                    if turned[other].is_none() {
                        turned[other] = Some(is_turned != disagrees);
                        patch.push(other);
                    }
                    self.is_watertight &= turned[other] == Some(is_turned != disagrees);
                }
                visited += 1;
            }
            for &facet in patch.iter().filter(|&&facet| turned[facet] != Some(balance > 0.0)) {
                self.facets[facet].corners.swap(1, 2);
            }
            self.is_watertight &= patch.len() > 2;
            patches.push(patch);
        }
        patches
    }

    fn joined_at_corners(&self, patches: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
        if patches.len() == 1 {
            return patches;
        }
        let mut groups = UnionFind::<usize>::new(patches.len());
        let mut first_at: HashMap<(Vertex, PartId), usize, FixedState> = HashMap::default();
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

    /// Groups the facets that hang together by edges, and not only by corners.
    pub fn joined_at_edges(&self, facets: &[usize]) -> Vec<Vec<usize>> {
        self.joined_where(facets, usize::MAX)
    }

    /// The same, but an edge where three or more facets meet joins none of them.
    pub fn joined_at_plain_edges(&self, facets: &[usize]) -> Vec<Vec<usize>> {
        self.joined_where(facets, 2)
    }

    fn joined_where(&self, facets: &[usize], most_at_an_edge: usize) -> Vec<Vec<usize>> {
        let mut edges: Vec<(u64, usize)> = Vec::with_capacity(3 * facets.len());
        for (place, &facet) in facets.iter().enumerate() {
            edges.extend(self.facets[facet].edges().map(|edge| (edge_key(edge), place)));
        }
        edges.par_sort_unstable();
        let mut groups = UnionFind::<usize>::new(facets.len());
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            if shared.len() <= most_at_an_edge {
                for &(_, place) in shared {
                    groups.union(shared[0].1, place);
                }
            }
        }
        let mut patches: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (&facet, root) in facets.iter().zip(groups.into_labeling()) {
            patches.entry(root).or_default().push(facet);
        }
        patches.into_values().collect()
    }

    /// The edges of these facets that none of them runs back along, in rising order.
    pub fn rim(&self, facets: &[usize]) -> Vec<[Vertex; 2]> {
        let edges = facets.iter().flat_map(|&facet| self.facets[facet].edges());
        // The lowest bit is the way that it runs.
        let mut edges =
            Vec::from_iter(edges.map(|[a, b]| edge_key([a, b]) << 1 | u64::from(a < b)));
        edges.par_sort_unstable();
        let mut rim = Vec::new();
        for shared in edges.chunk_by(|a, b| a >> 1 == b >> 1) {
            let [a, b] = [shared[0] >> 33, shared[0] >> 1].map(|it| it as u32 as Vertex);
            let balance: isize = shared.iter().map(|edge| 2 * (edge & 1) as isize - 1).sum();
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
        let mut seen = HashSet::with_hasher(FixedState::default());
        facets.filter(|&it| seen.insert(self.facets[it].outline().0)).collect()
    }
}

/// The same for both ways along an edge, and ordered by its lower end first. It sorts fast.
fn edge_key([a, b]: [Vertex; 2]) -> u64 {
    (a.min(b) as u64) << 32 | a.max(b) as u64
}
