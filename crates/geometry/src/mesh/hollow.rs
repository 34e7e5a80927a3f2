//! Hollows out closed surfaces.
//!
//! A cavity's lining is the surface, moved inwards. Where the solid is thinner than its walls would
//! be, the lining turns inside out or crosses itself, so it counts only where it is deep enough.

use std::collections::HashMap;

use glam::{DMat3, DVec3};

use super::{MeshTriangle, winding::Surfaces};
use crate::{Bounds, Face, PartId};

/// No cavity comes nearer to the outside than this share of the wall's thickness.
const LEAST_DEPTH: f64 = 0.6;

/// The way from each corner of a surface to a point that is 1 behind all of the faces there.
pub(super) struct Depths(HashMap<[u64; 3], DVec3>);

impl Depths {
    pub fn behind(triangles: &[MeshTriangle]) -> Self {
        /// Keeps a corner of a smooth surface from sliding far along it for a slight gain.
        const DAMPING: f64 = 0.01;
        const ROUNDS: usize = 200;
        /// At a sharp edge the faces meet far behind it.
        const LONGEST: f64 = 3.0;
        let mut sums: HashMap<[u64; 3], (DMat3, DVec3)> = HashMap::new();
        for triangle in triangles {
            // Where they cannot all be satisfied, a wall counts for more than its bevel.
            let (normal, area) = triangle.area_vector().normalize_and_length();
            let weighted = normal * area.sqrt();
            for corner in triangle.corners {
                let (spread, mean) =
                    sums.entry(Self::key(corner)).or_insert((DMat3::ZERO, DVec3::ZERO));
                *spread +=
                    DMat3::from_cols(weighted * normal.x, weighted * normal.y, weighted * normal.z);
                *mean += weighted;
            }
        }
        let solve = |(spread, mean): (DMat3, DVec3)| {
            let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
            let damped = (spread + DMat3::IDENTITY * (DAMPING * trace)).inverse();
            let way = (0..ROUNDS).fold(DVec3::ZERO, |way, _| way + damped * (mean - spread * way));
            if way.is_finite() { -way.clamp_length_max(LONGEST) } else { DVec3::ZERO }
        };
        Self(sums.into_iter().map(|(key, sums)| (key, solve(sums))).collect())
    }

    fn key(corner: DVec3) -> [u64; 3] {
        corner.to_array().map(f64::to_bits)
    }

    pub fn at(&self, corner: DVec3) -> DVec3 {
        self.0.get(&Self::key(corner)).copied().unwrap_or_default()
    }
}

pub(super) struct Cavity {
    pub part: PartId,
    outside: Surfaces,
    /// It faces as the outside does.
    lining: Surfaces,
    bounds: Bounds,
    wall: f64,
}

impl Cavity {
    /// In a closed surface of one part that faces outwards. `None` if it is too thin for one.
    pub fn within(closed: &[MeshTriangle], wall: f64) -> Option<Self> {
        /// A cavity whose lining is only partly deep enough has at least this share of the outside's area.
        const LEAST_AREA: f64 = 0.1;
        let bounds = super::bounds_of(closed);
        if bounds.size().min_element() <= 2.0 * wall {
            return None;
        }
        let depths = Depths::behind(closed);
        let moved = |it: &MeshTriangle| {
            MeshTriangle::new(it.corners.map(|it| it + depths.at(it) * wall), it.part)
        };
        let (outside, lining) =
            (Surfaces::new(closed.to_vec()), Surfaces::new(closed.iter().map(moved).collect()));
        let cavity = Self { part: closed.first()?.part, outside, lining, bounds, wall };
        let area = |it: &MeshTriangle| it.area_vector().length();
        let lined = cavity.lining.triangles.iter().filter(|it| cavity.is_deep(it.centroid()));
        let (lined, count) = lined.fold((0.0, 0), |sum, it| (sum.0 + area(it), sum.1 + 1));
        (count == closed.len() || lined > LEAST_AREA * closed.iter().map(area).sum::<f64>())
            .then_some(cavity)
    }

    fn is_deep(&self, point: DVec3) -> bool {
        let least = LEAST_DEPTH * self.wall;
        let near = self.outside.tree.touching(Bounds::around([point]).grown(least)).into_iter();
        let mut faces =
            near.filter_map(|it| Face::through(self.outside.triangles[it].corners.to_vec()));
        faces.all(|it| it.distance_to(point) > least) && !self.outside.parts_round(point).is_empty()
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.bounds.distance_to(point) == 0.0
            && !self.lining.parts_round(point).is_empty()
            && self.is_deep(point)
    }

    /// Whether all of another surface is inside the solid that it is a cavity of.
    pub fn surrounds(&self, other: &[MeshTriangle]) -> bool {
        let inward = |it: &MeshTriangle| {
            it.centroid() - it.area_vector().normalize_or_zero() * (self.wall / 10.0)
        };
        other
            .iter()
            .step_by(other.len().div_ceil(24))
            .all(|it| !self.outside.parts_round(inward(it)).is_empty())
    }

    /// They face into it.
    pub fn faces(&self) -> impl Iterator<Item = MeshTriangle> {
        self.lining.triangles.iter().map(|it| it.flipped())
    }
}
