//! Mends a welded mesh: closes cracks, drops doubled backs, and makes neighbours face one way.

use std::collections::{BTreeMap, HashSet};

use blastlab_runtime::PartId;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::{Facet, FacetId, VertexId, Welded, edge_key};

/// The rims of two surfaces within this share of the diagonal are meant to meet.
const CRACK: f64 = 5e-4;

/// One facet's use of an edge. The fields are in the order that uses are sorted by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeUse {
    /// See [`edge_key`].
    key: u64,
    part: PartId,
    facet: u32,
    /// Whether the facet runs along the edge from its lower vertex to its higher.
    is_rising: bool,
}

/// The facet across an edge.
#[derive(Clone, Copy)]
struct Neighbour {
    facet: u32,
    /// Whether the two facets disagree on which side is the outside.
    is_flipped: bool,
}

impl Welded {
    /// Joins rims that nearly meet, makes neighbours agree on their outside, and returns the shells.
    /// Each closed or two-sided patch is a shell alone. Open patches that touch make one shell.
    pub fn mend(&mut self) -> Vec<Vec<FacetId>> {
        let patches = self.one_sided_patches();
        if self.is_watertight {
            return patches;
        }
        self.close_cracks(&patches);

        let patches = self.orient();
        let stands_alone =
            |patch: &Vec<FacetId>| self.facets[patch[0]].is_two_sided || self.rim(patch).is_empty();
        let (mut shells, open): (Vec<_>, Vec<_>) = patches.into_iter().partition(stands_alone);
        shells.extend(self.joined_at_corners(open));
        shells
    }

    /// How many shells there are, and how many of those have a hole.
    pub fn count_shells(mut self) -> (usize, usize) {
        let patches = self.one_sided_patches();
        let shells = self.joined_at_corners(patches);
        if self.is_watertight {
            return (shells.len(), 0);
        }
        (shells.len(), shells.iter().filter(|shell| !self.rim(shell).is_empty()).count())
    }

    /// Merges the vertices on the rims of different patches that nearly meet.
    fn close_cracks(&mut self, patches: &[Vec<FacetId>]) {
        let mut patch_of: BTreeMap<VertexId, usize> = BTreeMap::new();
        for (index, patch) in patches.iter().enumerate() {
            patch_of.extend(self.rim(patch).into_iter().map(|[from, _]| (from, index)));
        }
        let on_rims: Vec<VertexId> = patch_of.keys().copied().collect();
        self.merge_vertices(&on_rims, CRACK, |a, b| patch_of[&a] != patch_of[&b]);
    }

    /// The oriented patches, once the backs of two-sided surfaces are dropped.
    fn one_sided_patches(&mut self) -> Vec<Vec<FacetId>> {
        let patches = self.orient();
        let count_before = self.facets.len();
        if !self.is_watertight {
            self.drop_backs();
        }
        if self.facets.len() < count_before { self.orient() } else { patches }
    }

    /// Keeps one side of each surface that is there twice throughout, once each way round.
    fn drop_backs(&mut self) {
        // A facet's part, its sorted corners, and whether they run round it in that order.
        let key_of = |facet: &Facet| {
            let corners @ [first, second, _] = facet.sorted_corners();
            (facet.part, corners, facet.edges().contains(&[first, second]))
        };
        let mut keys = HashSet::with_capacity_and_hasher(self.facets.len(), FixedState::default());
        keys.extend(self.facets.iter().map(key_of));
        let has_a_back = |facet: &Facet| {
            let (part, corners, is_in_order) = key_of(facet);
            keys.contains(&(part, corners, !is_in_order))
        };
        if !self.facets.par_iter().any(has_a_back) {
            return;
        }

        // Where two solids of a part abut, only the faces between them are there twice. Those stay.
        let mut surfaces =
            self.joined_at_corners((0..self.facets.len()).map(|facet| vec![facet]).collect());
        surfaces.retain(|surface| surface.iter().all(|&facet| has_a_back(&self.facets[facet])));

        let mut is_kept = vec![true; self.facets.len()];
        for surface in surfaces {
            for &facet in &surface {
                is_kept[facet] = false;
            }
            for front in self.without_twins(&surface) {
                is_kept[front] = true;
                self.facets[front].is_two_sided = true;
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.facets.retain(|_| is_kept.next() == Some(true));
    }

    /// Each facet's neighbours across the edges that it shares with exactly one other facet.
    fn neighbours(&self) -> Vec<[Option<Neighbour>; 3]> {
        let mut uses: Vec<EdgeUse> = Vec::with_capacity(3 * self.facets.len());
        for (index, facet) in (0..).zip(&self.facets) {
            uses.extend(facet.edges().map(|[a, b]| EdgeUse {
                key: edge_key([a, b]),
                part: facet.part,
                facet: index,
                is_rising: a < b,
            }));
        }
        uses.par_sort_unstable();

        let mut neighbours = vec![[None; 3]; self.facets.len()];
        for shared in uses.chunk_by(|a, b| a.key == b.key) {
            // One surface may be split into parts. But solids of two parts may also share an edge.
            let may_span_parts = shared.len() == 2 && !self.are_pieces;
            for pair in shared.chunk_by(|a, b| may_span_parts || a.part == b.part) {
                let [a, b] = *pair else { continue };
                let is_flipped = a.is_rising == b.is_rising;
                for (own, other) in [(a.facet, b.facet), (b.facet, a.facet)] {
                    if let Some(free) =
                        neighbours[own as usize].iter_mut().find(|slot| slot.is_none())
                    {
                        *free = Some(Neighbour { facet: other, is_flipped });
                    }
                }
            }
        }
        neighbours
    }

    /// Groups the facets into patches of neighbours, and turns the lesser area of each patch to face
    /// as the greater does. Also sets [`Self::is_watertight`].
    fn orient(&mut self) -> Vec<Vec<FacetId>> {
        let neighbours = self.neighbours();
        self.is_watertight = neighbours.as_flattened().iter().all(Option::is_some);

        // Whether each facet faces against the first of its patch, or `None` until it is reached.
        let mut opposes_first: Vec<Option<bool>> = vec![None; self.facets.len()];
        let mut patches = Vec::new();
        for start in 0..self.facets.len() {
            if opposes_first[start].is_some() {
                continue;
            }
            opposes_first[start] = Some(false);

            // A breadth-first search, with the patch as its queue.
            let mut patch = vec![start];
            let mut visited = 0;
            let mut opposing_less_agreeing_area = 0.0;
            while let Some(&facet) = patch.get(visited) {
                let opposes = opposes_first[facet] == Some(true);
                let area = self.triangle(facet).area_vector().length();
                opposing_less_agreeing_area += if opposes { area } else { -area };
                for neighbour in neighbours[facet].into_iter().flatten() {
                    let other = neighbour.facet as usize;
                    let expected = Some(opposes != neighbour.is_flipped);
                    if opposes_first[other].is_none() {
                        opposes_first[other] = expected;
                        patch.push(other);
                    }
                    // Only a one-sided surface, such as a Möbius strip, contradicts itself.
                    self.is_watertight &= opposes_first[other] == expected;
                }
                visited += 1;
            }

            let majority = Some(opposing_less_agreeing_area > 0.0);
            for &facet in &patch {
                if opposes_first[facet] != majority {
                    self.facets[facet].corners.swap(1, 2);
                }
            }
            // A facet and its twin are closed, but enclose nothing.
            self.is_watertight &= patch.len() > 2;
            patches.push(patch);
        }
        patches
    }
}
