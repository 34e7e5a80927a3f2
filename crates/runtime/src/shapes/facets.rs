//! A surface of flat, convex polygons.

use std::ops::Range;

use glam::DVec3;

use crate::{Plane, Ray, distance_to_segment};

/// Convex polygons that share their positions.
#[derive(Clone, Debug, Default)]
pub struct Facets {
    pub(crate) positions: Vec<DVec3>,
    /// Indices into `positions`, for one facet after another.
    corners: Vec<u32>,
    pub(crate) facets: Vec<Facet>,
}

#[derive(Clone, Debug)]
pub(crate) struct Facet {
    pub plane: Plane,
    /// A range of [`Facets::corners`].
    corners: Range<u32>,
}

/// A ray passing through a facet.
pub(super) struct FacetCrossing {
    /// Along the ray, in metres.
    pub distance: f64,
    /// True if the ray comes from the facet's front.
    pub is_entry: bool,
}

impl Facets {
    /// A surface with these positions, and no facet yet.
    pub fn new(positions: Vec<DVec3>) -> Self {
        Self { positions, ..Self::default() }
    }

    /// Adds a facet. `corners` are indices of positions, anticlockwise as seen from outside.
    pub fn add(&mut self, plane: Plane, corners: impl IntoIterator<Item = u32>) {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        self.facets.push(Facet { plane, corners: start..self.corners.len() as u32 });
    }

    /// Adds a facet by its corners' positions. Each is looked up among all positions so far, so
    /// this suits only small surfaces.
    pub fn add_polygon(&mut self, plane: Plane, points: &[DVec3]) {
        let mut corners = Vec::with_capacity(points.len());
        for &point in points {
            let known = self.positions.iter().position(|&position| position == point);
            corners.push(known.unwrap_or(self.positions.len()) as u32);
            if known.is_none() {
                self.positions.push(point);
            }
        }
        self.add(plane, corners);
    }

    pub(crate) fn corners_of(&self, facet: &Facet) -> &[u32] {
        &self.corners[facet.corners.start as usize..facet.corners.end as usize]
    }

    pub(super) fn points_of(&self, facet: &Facet) -> impl Iterator<Item = DVec3> + Clone {
        self.corners_of(facet).iter().map(|&corner| self.positions[corner as usize])
    }

    fn edges_of(&self, facet: &Facet) -> impl Iterator<Item = [DVec3; 2]> {
        let points = self.points_of(facet);
        points.clone().zip(points.cycle().skip(1)).map(Into::into)
    }

    pub(super) fn planes(&self) -> impl Iterator<Item = Plane> {
        self.facets.iter().map(|facet| facet.plane)
    }

    /// The distance from `point` to the nearest point of any facet.
    pub(super) fn distance_to(&self, point: DVec3) -> f64 {
        let distance_to_facet = |facet: &Facet| {
            let is_inside_edge = |[from, to]: [DVec3; 2]| {
                (to - from).cross(point - from).dot(facet.plane.normal) >= 0.0
            };
            if self.edges_of(facet).all(is_inside_edge) {
                return facet.plane.height_of(point).abs();
            }
            self.edges_of(facet)
                .map(|edge| distance_to_segment(edge, point))
                .fold(f64::MAX, f64::min)
        };
        self.facets.iter().map(distance_to_facet).fold(f64::MAX, f64::min)
    }

    /// Every place at which `ray` passes through a facet, the nearest first.
    pub(super) fn crossings(&self, ray: Ray) -> Vec<FacetCrossing> {
        /// A facet counts as this much wider, in metres, so that no ray slips through a joint. It is
        /// more than the rounding of a game's single precision, so that a shot at a joint strikes
        /// the same chunks there as in the editor.
        const MARGIN: f64 = 2e-5;

        let mut crossings = Vec::new();
        for facet in &self.facets {
            let normal = facet.plane.normal;
            let rise = normal.dot(ray.direction);
            let distance = -facet.plane.height_of(ray.origin) / rise;
            let is_within = |[start, end]: [DVec3; 2]| {
                let edge = end - start;
                edge.cross(ray.at(distance) - start).dot(normal) >= -MARGIN * edge.length()
            };
            if rise.abs() > 1e-5 && distance >= 0.0 && self.edges_of(facet).all(is_within) {
                crossings.push(FacetCrossing { distance, is_entry: rise < 0.0 });
            }
        }
        // A sheet without thickness is entered before it is left.
        crossings.sort_by(|first, second| {
            first.distance.total_cmp(&second.distance).then(second.is_entry.cmp(&first.is_entry))
        });
        crossings
    }
}
