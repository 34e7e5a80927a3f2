//! A regular grid of boxes, for a vehicle's lattice and skin.

use glam::{DVec3, UVec3, uvec3};

use super::{Bounds, Face, Plane, face::Clipped};

/// A block of equal boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoxGrid {
    /// The lowest corner of the first box.
    pub origin: DVec3,
    /// The size of each box.
    pub step: DVec3,
    /// The number of boxes along each axis.
    pub counts: UVec3,
}

impl BoxGrid {
    /// A grid of about `wanted` boxes, nearly cubes, that fill `bounds`. Very slender bounds are
    /// widened first.
    pub(super) fn filling(bounds: Bounds, wanted: f64) -> Self {
        /// The grid's longest side is at most this many times its shortest.
        const MAX_ASPECT: f64 = 16.0;
        let size = bounds.size().max(DVec3::splat(bounds.size().max_element() / MAX_ASPECT));
        let counts = (size / (size.element_product() / wanted).cbrt()).round().max(DVec3::ONE);
        let origin = (bounds.center() - size / 2.0).with_z(bounds.min.z);
        Self { origin, step: size / counts, counts: counts.as_uvec3() }
    }

    /// The grid with each box cut into `times` parts along every axis.
    pub(super) fn finer(self, times: u32) -> Self {
        Self { step: self.step / f64::from(times), counts: self.counts * times, ..self }
    }

    /// A grid with one more box along every axis. Its boxes stand for this grid's corners: each such
    /// corner is the lowest corner of one of them.
    pub fn corner_grid(self) -> Self {
        Self { counts: self.counts + 1, ..self }
    }

    pub fn box_count(&self) -> usize {
        self.counts.element_product() as usize
    }

    /// The coordinates of all boxes, in the order of [`Self::index`].
    pub fn boxes(&self) -> impl Iterator<Item = UVec3> + use<> {
        let UVec3 { x, y, .. } = self.counts;
        (0..self.counts.element_product())
            .map(move |index| uvec3(index % x, index / x % y, index / x / y))
    }

    pub fn index(&self, at: UVec3) -> usize {
        ((at.z * self.counts.y + at.y) * self.counts.x + at.x) as usize
    }

    pub fn bounds_of(&self, at: UVec3) -> Bounds {
        let min = self.origin + self.step * at.as_dvec3();
        Bounds { min, max: min + self.step }
    }

    /// The box that a point is in, or is nearest to.
    pub fn box_at(&self, point: DVec3) -> UVec3 {
        ((point - self.origin) / self.step).as_uvec3().min(self.counts - 1)
    }

    /// The eight corners of a box, each with its trilinear weight at a point in or near the box.
    /// Bits 0, 1 and 2 of a corner's index say whether it is at the high end of X, Y and Z.
    pub fn corner_weights(&self, at: UVec3, point: DVec3) -> [(UVec3, f64); 8] {
        /// How far outside the box the weights extrapolate, in box widths. Further out, they would
        /// magnify every difference between the corners.
        const REACH: f64 = 0.5;
        let share = ((point - self.bounds_of(at).min) / self.step)
            .clamp(DVec3::splat(-REACH), DVec3::splat(1.0 + REACH));
        std::array::from_fn(|corner| {
            let side = (UVec3::splat(corner as u32) >> uvec3(0, 1, 2)) & 1;
            let weights = DVec3::select(side.cmpeq(UVec3::ONE), share, 1.0 - share);
            (at + side, weights.element_product())
        })
    }

    /// Cuts a face along the grid, and returns each piece with its box. A piece that lies on the
    /// wall between two boxes belongs to the box behind it.
    pub(super) fn dice(&self, face: Face) -> Vec<(UVec3, Face)> {
        let tolerance = 1e-5 * self.step.min_element();
        let mut pieces = vec![face];
        for (axis, normal) in DVec3::AXES.into_iter().enumerate() {
            for mut rest in std::mem::take(&mut pieces) {
                let Bounds { min, max } = rest.bounds();
                for cut in self.box_at(min)[axis] + 1..=self.box_at(max)[axis] {
                    let offset = self.origin[axis] + self.step[axis] * f64::from(cut);
                    rest = match rest.split(Plane { normal, offset }, tolerance) {
                        Clipped::Both { above, below } => {
                            pieces.push(below);
                            above
                        }
                        Clipped::Above(uncut) | Clipped::Below(uncut) | Clipped::On(uncut) => uncut,
                    };
                }
                pieces.push(rest);
            }
        }
        let box_behind =
            |piece: &Face| self.box_at(piece.middle() - piece.plane.normal * (2.0 * tolerance));
        pieces.into_iter().map(|piece| (box_behind(&piece), piece)).collect()
    }
}
