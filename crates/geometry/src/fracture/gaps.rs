//! Finds the places where fragments are bonded although they do not quite touch.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::{
    carve::NO_AREA,
    fragments::{FragmentId, Fragments},
};
use crate::{Bounds, Face, box_tree::BoxTree};

/// Things that are otherwise apart count as touching across the first of these gaps that finds
/// something, as shares of the mesh's length.
const HAIRLINES: [f64; 3] = [2e-5, 3e-4, 2e-3];

#[derive(Clone, Copy)]
pub(super) enum Gaps {
    Hairline,
    /// Separate things are also bonded wherever they face each other within this share of the length.
    UpTo(f64),
}

impl Fragments {
    /// Where fragments that do not touch are near enough to be bonded.
    pub fn near_misses(&self, gaps: Gaps) -> Vec<(FragmentId, FragmentId, Face)> {
        let mut groups = UnionFind::<usize>::new(self.all.len());
        for &[a, b] in self.contacts.keys() {
            groups.union(a, b);
        }
        let (mut found, widest) = match gaps {
            Gaps::Hairline => (Vec::new(), f64::INFINITY),
            Gaps::UpTo(gap) => (self.facing_within(gap, &groups.clone().into_labeling()), gap),
        };
        for &(near, far, _) in &found {
            groups.union(near, far);
        }
        for gap in HAIRLINES.into_iter().filter(|&it| it <= widest) {
            let group_of = groups.clone().into_labeling();
            let mut volumes = vec![0.0; self.all.len()];
            self.all.iter().zip(&group_of).for_each(|(it, &group)| volumes[group] += it.volume);
            let largest = volumes.iter().copied().fold(0.0, f64::max);
            let rank = |fragment: FragmentId| (volumes[group_of[fragment]], group_of[fragment]);

            // Each place is looked at from the smaller group only.
            let from = |near: FragmentId| {
                let outside = self.all[near].faces.iter().filter(|(far, _)| far.is_none());
                let reached = outside.flat_map(move |(_, face)| self.in_front_of(face, gap, None));
                reached
                    .filter(move |&(far, _)| rank(far) > rank(near))
                    .map(move |(far, face)| (near, far, face))
            };
            let smaller = (0..self.all.len()).into_par_iter().filter(|&it| rank(it).0 < largest);
            for (near, far, face) in smaller.flat_map_iter(from).collect::<Vec<_>>() {
                groups.union(near, far);
                found.push((near, far, face));
            }
        }
        found
    }

    /// `group_of` is by fragment, and tells which hang together already.
    fn facing_within(&self, gap: f64, group_of: &[usize]) -> Vec<(FragmentId, FragmentId, Face)> {
        /// The cosine of the angle between two faces that still face each other.
        const FACING: f64 = -0.95;
        let outside = self.all.iter().enumerate().flat_map(|(id, fragment)| {
            fragment.faces.iter().filter(|it| it.0.is_none()).map(move |it| (id, &it.1))
        });
        let outside = Vec::from_iter(outside);
        let bounds = |face: &Face| Bounds::around(face.corners.iter().copied());
        let tree = BoxTree::new(outside.iter().map(|it| bounds(it.1)), 1.0);
        let across = |&(near, face): &(FragmentId, &Face)| {
            let nearby = tree.touching(bounds(face).grown(gap)).into_iter().map(|it| outside[it]);
            let shared = |(far, other): (FragmentId, &Face)| {
                let is_apart =
                    self.all[near].part != self.all[far].part || group_of[near] != group_of[far];
                if near >= far || !is_apart || face.plane.normal.dot(other.plane.normal) > FACING {
                    return None;
                }
                let piece = face.overlap(other).filter(|it| it.area() > NO_AREA)?;
                // Cutting many cells of one part together leaves faces with no width, whose sides
                // bound nothing. A true overlap is hardly larger than the face that it lies over.
                if self.all[near].part == self.all[far].part && piece.area() > 2.0 * other.area() {
                    return None;
                }
                (other.plane.height_of(piece.middle()).abs() <= gap).then_some((near, far, piece))
            };
            Vec::from_iter(nearby.filter_map(shared))
        };
        outside.par_iter().flat_map_iter(across).collect()
    }
}
