//! Finds the places where fragments are bonded although they do not quite touch.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::{
    carve::NO_AREA,
    fragments::{FragmentId, Fragments},
};
use crate::{Face, box_tree::BoxTree};

/// Things that are otherwise apart count as touching across the first of these gaps that finds
/// something. They are in unit space.
const HAIRLINES: [f64; 3] = [2e-5, 3e-4, 2e-3];

/// The gaps that bonds may span.
#[derive(Clone, Copy)]
pub(super) enum Gaps {
    /// Only the [`HAIRLINES`].
    Hairline,
    /// Separate things are bonded wherever they face each other within this distance, in unit space.
    /// Wider hairlines are not tried.
    UpTo(f64),
}

/// A place where two fragments face each other across a gap.
pub(super) struct NearMiss {
    pub near: FragmentId,
    pub far: FragmentId,
    /// The area that they share. It faces from `near` to `far`.
    pub face: Face,
}

impl Fragments {
    /// Where fragments that do not touch are near enough to be bonded.
    pub fn near_misses(&self, gaps: Gaps) -> Vec<NearMiss> {
        // The fragments that hang together.
        let mut groups = UnionFind::<usize>::new(self.all.len());
        for &[a, b] in self.contacts.keys() {
            groups.union(a, b);
        }

        let mut found = Vec::new();
        let mut widest = f64::INFINITY;
        if let Gaps::UpTo(gap) = gaps {
            widest = gap;
            found = self.facing_within(gap, &groups.clone().into_labeling());
            for miss in &found {
                groups.union(miss.near, miss.far);
            }
        }
        for gap in HAIRLINES.into_iter().filter(|&gap| gap <= widest) {
            for miss in self.across_hairline(gap, &groups.clone().into_labeling()) {
                groups.union(miss.near, miss.far);
                found.push(miss);
            }
        }
        found
    }

    /// Where a fragment has another group `gap` in front of it. `group_of` is indexed by fragment.
    fn across_hairline(&self, gap: f64, group_of: &[usize]) -> Vec<NearMiss> {
        let mut group_volumes = vec![0.0; self.all.len()];
        for (fragment, &group) in self.all.iter().zip(group_of) {
            group_volumes[group] += fragment.volume;
        }
        let largest = group_volumes.iter().copied().fold(0.0, f64::max);

        // Each place is looked at from the smaller group only, so the largest need not look at all.
        let rank = |fragment: FragmentId| (group_volumes[group_of[fragment]], group_of[fragment]);
        let seen_from = |near: FragmentId| {
            self.all[near]
                .outside()
                .flat_map(move |face| self.in_front_of(face, gap, None))
                .filter(move |&(far, _)| rank(far) > rank(near))
                .map(move |(far, face)| NearMiss { near, far, face })
        };
        (0..self.all.len())
            .into_par_iter()
            .filter(|&fragment| group_volumes[group_of[fragment]] < largest)
            .flat_map_iter(seen_from)
            .collect()
    }

    /// Where fragments of different parts or groups face each other within `gap`. `group_of` is
    /// indexed by fragment.
    fn facing_within(&self, gap: f64, group_of: &[usize]) -> Vec<NearMiss> {
        /// Two faces face each other if the cosine between their normals is at most this.
        const FACING: f64 = -0.95;

        let mut outside: Vec<(FragmentId, &Face)> = Vec::new();
        for (id, fragment) in self.all.iter().enumerate() {
            outside.extend(fragment.outside().map(|face| (id, face)));
        }
        let tree = BoxTree::new(outside.iter().map(|(_, face)| face.bounds()), 1.0);

        let seen_from = |&(near, face): &(FragmentId, &Face)| {
            let mut found = Vec::new();
            for index in tree.touching(face.bounds().grown(gap)) {
                let (far, other) = outside[index];
                let is_one_part = self.all[near].part == self.all[far].part;
                let is_joined = is_one_part && group_of[near] == group_of[far];
                if near >= far || is_joined || face.plane.normal.dot(other.plane.normal) > FACING {
                    continue;
                }
                let Some(shared) = face.overlap(other).filter(|shared| shared.area() > NO_AREA)
                else {
                    continue;
                };
                // Cutting many cells of one part together leaves faces with no width, whose edges
                // bound nothing. A true overlap is hardly larger than the face that it lies over.
                if is_one_part && shared.area() > 2.0 * other.area() {
                    continue;
                }
                if other.plane.height_of(shared.middle()).abs() <= gap {
                    found.push(NearMiss { near, far, face: shared });
                }
            }
            found
        };
        outside.par_iter().flat_map_iter(seen_from).collect()
    }
}
