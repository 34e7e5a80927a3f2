//! Hollows out closed surfaces.
//!
//! A cavity's lining is the surface, moved inwards. Where the solid is thinner than its walls would
//! be, the lining turns inside out or crosses itself, so it counts only where it is deep enough.

use std::collections::HashMap;

use blastlab_runtime::PartId;
use glam::{DMat3, DVec3};

use super::{MeshTriangle, bounds_of, winding::TriangleTree};
use crate::{Bounds, Face};

/// No cavity comes nearer to the outside than this share of the wall's thickness.
const MIN_DEPTH: f64 = 0.6;

/// The way from each corner of a surface to a point that is 1 behind all of the faces there.
pub(super) struct InwardOffsets {
    /// Keyed by the bits of each corner's coordinates.
    by_corner: HashMap<[u64; 3], DVec3>,
}

/// The least-squares system for a step that goes 1 along the normal of each face at a corner.
#[derive(Clone, Copy)]
struct NormalEquations {
    matrix: DMat3,
    right_side: DVec3,
}

impl NormalEquations {
    const EMPTY: Self = Self { matrix: DMat3::ZERO, right_side: DVec3::ZERO };

    fn add_face(&mut self, normal: DVec3, weight: f64) {
        let weighted = normal * weight;
        self.matrix +=
            DMat3::from_cols(weighted * normal.x, weighted * normal.y, weighted * normal.z);
        self.right_side += weighted;
    }

    /// The step inwards. It is found by damped iteration, as the matrix is singular on a flat surface.
    fn inward_step(self) -> DVec3 {
        /// Keeps a corner of a smooth surface from sliding far along it for a slight gain.
        const DAMPING: f64 = 0.01;
        const ITERATIONS: usize = 200;
        /// At a sharp edge the faces meet far behind it, so the step is limited.
        const MAX_LENGTH: f64 = 3.0;

        let Self { matrix, right_side } = self;
        let trace = matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z;
        let damped_inverse = (matrix + DMat3::IDENTITY * (DAMPING * trace)).inverse();
        let mut step = DVec3::ZERO;
        for _ in 0..ITERATIONS {
            step += damped_inverse * (right_side - matrix * step);
        }
        if step.is_finite() { -step.clamp_length_max(MAX_LENGTH) } else { DVec3::ZERO }
    }
}

impl InwardOffsets {
    pub fn new(triangles: &[MeshTriangle]) -> Self {
        let mut systems: HashMap<[u64; 3], NormalEquations> = HashMap::new();
        for triangle in triangles {
            // Where the faces cannot all be satisfied, a wall counts for more than its bevel.
            let (normal, area) = triangle.area_vector().normalize_and_length();
            for corner in triangle.corners {
                systems
                    .entry(Self::key(corner))
                    .or_insert(NormalEquations::EMPTY)
                    .add_face(normal, area.sqrt());
            }
        }
        Self {
            by_corner: systems
                .into_iter()
                .map(|(key, system)| (key, system.inward_step()))
                .collect(),
        }
    }

    fn key(corner: DVec3) -> [u64; 3] {
        corner.to_array().map(f64::to_bits)
    }

    pub fn at(&self, corner: DVec3) -> DVec3 {
        self.by_corner.get(&Self::key(corner)).copied().unwrap_or_default()
    }
}

/// The empty space in one hollowed shell.
pub(super) struct Cavity {
    pub part: PartId,
    outside: TriangleTree,
    /// The outside, moved inwards by `wall`. It still faces outwards.
    lining: TriangleTree,
    /// The bounds of the outside.
    bounds: Bounds,
    /// The thickness of the wall.
    wall: f64,
}

impl Cavity {
    /// The cavity in a closed surface of one part that faces outwards. `None` if the solid is too
    /// thin for one.
    pub fn within(closed: &[MeshTriangle], wall: f64) -> Option<Self> {
        /// If only some of the lining is deep enough, that must have this share of the outside's area.
        const MIN_DEEP_SHARE: f64 = 0.1;
        let bounds = bounds_of(closed);
        if bounds.size().min_element() <= 2.0 * wall {
            return None;
        }

        let offsets = InwardOffsets::new(closed);
        let moved_in = |triangle: &MeshTriangle| {
            let corners = triangle.corners.map(|corner| corner + offsets.at(corner) * wall);
            MeshTriangle::new(corners, triangle.part)
        };
        let cavity = Self {
            part: closed.first()?.part,
            outside: TriangleTree::new(closed.to_vec()),
            lining: TriangleTree::new(closed.iter().map(moved_in).collect()),
            bounds,
            wall,
        };

        let area_of = |triangle: &MeshTriangle| triangle.area_vector().length();
        let mut deep_area = 0.0;
        let mut is_all_deep = true;
        for triangle in &cavity.lining.triangles {
            if cavity.is_deep(triangle.centroid()) {
                deep_area += area_of(triangle);
            } else {
                is_all_deep = false;
            }
        }
        let has_room =
            is_all_deep || deep_area > MIN_DEEP_SHARE * closed.iter().map(area_of).sum::<f64>();
        if has_room { Some(cavity) } else { None }
    }

    /// Whether `point` is inside the solid, and far enough from its outside to be in the cavity.
    fn is_deep(&self, point: DVec3) -> bool {
        let depth = MIN_DEPTH * self.wall;
        let near = self.outside.tree.touching(Bounds::around([point]).grown(depth)).into_iter();
        let mut faces =
            near.filter_map(|index| Face::through(self.outside.triangles[index].corners.to_vec()));
        faces.all(|face| face.distance_to(point) > depth) && self.outside.contains(point)
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.bounds.distance_to(point) == 0.0 && self.lining.contains(point) && self.is_deep(point)
    }

    /// Whether all of another closed surface is inside the shell that has this cavity.
    pub fn surrounds(&self, other: &[MeshTriangle]) -> bool {
        const PROBES: usize = 24;
        other.iter().step_by(other.len().div_ceil(PROBES)).all(|triangle| {
            let normal = triangle.area_vector().normalize_or_zero();
            self.outside.contains(triangle.centroid() - normal * (self.wall / 10.0))
        })
    }

    /// The triangles of the lining, facing into the cavity.
    pub fn faces(&self) -> impl Iterator<Item = MeshTriangle> {
        self.lining.triangles.iter().map(|triangle| triangle.flipped())
    }
}
