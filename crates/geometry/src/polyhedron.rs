//! A convex solid whose faces share their corners, as physics engines take it.

use std::cmp::Reverse;

use blastlab_runtime::MassProperties;
use glam::DVec3;

use super::{Face, Plane, Solid};
use crate::mass::mass_enclosed_by;

/// Every edge lies in two sides, and every vertex in at least three.
#[derive(Clone, Debug)]
pub struct Polyhedron {
    pub vertices: Vec<DVec3>,
    /// The side with the most corners comes first.
    pub sides: Vec<PolyhedronSide>,
}

/// One polygon of a [`Polyhedron`].
#[derive(Clone, Debug)]
pub struct PolyhedronSide {
    /// Indices of vertices, counter-clockwise as seen from outside.
    pub corners: Vec<u8>,
    /// No vertex of the polyhedron is above this plane.
    pub plane: Plane,
}

impl PolyhedronSide {
    pub fn edges(&self) -> impl Iterator<Item = [u8; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }
}

impl Polyhedron {
    /// The most vertices, and the most sides. PhysX numbers both with a byte.
    const MAX_COUNT: usize = 255;

    /// `None` if the solid is flat. A solid that is too intricate is simplified.
    pub fn of(solid: &Solid) -> Option<Self> {
        /// Distances within which corners are welded, as shares of the solid's thickness. An edge
        /// that is far shorter than the first has no direction in single precision. Collapsing such
        /// edges can pinch the surface, and then the next distance is tried.
        const WELD_SHARES: [f64; 3] = [1e-3, 1e-5, 1e-7];
        let try_welding = |solid: &Solid| {
            let thickness = solid.thickness();
            WELD_SHARES.iter().find_map(|share| Self::welded(solid, share * thickness))
        };
        try_welding(solid)
            .or_else(|| try_welding(&Solid::enclosing(&solid.faces)))
            .or_else(|| try_welding(&Solid::cuboid(solid.bounds())))
    }

    /// Makes one vertex of the corners that are within `distance` of each other. `None` if the
    /// result is not a valid polyhedron.
    fn welded(solid: &Solid, distance: f64) -> Option<Self> {
        let mut points: Vec<DVec3> = Vec::new();
        let mut sides = Vec::new();
        for face in &solid.faces {
            let mut corners = Vec::new();
            for &corner in &face.corners {
                let is_near = |point: &DVec3| point.distance_squared(corner) <= distance * distance;
                let index = points.iter().position(is_near).unwrap_or_else(|| {
                    points.push(corner);
                    points.len() - 1
                });
                corners.push(u8::try_from(index).ok()?);
            }
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            sides.push(PolyhedronSide { corners, plane: face.plane });
        }
        let side_counts = drop_slivers(&mut sides, points.len());

        // Number the points that are still in use afresh.
        let used: Vec<usize> = (0..points.len()).filter(|&index| side_counts[index] > 0).collect();
        let vertices: Vec<DVec3> = used.iter().map(|&index| points[index]).collect();
        for PolyhedronSide { corners, plane } in &mut sides {
            for corner in corners {
                *corner = used.partition_point(|&index| index < usize::from(*corner)) as u8;
            }
            *plane = Plane::touching(vertices.iter().copied(), plane.normal);
        }
        sides.sort_by_key(|side| Reverse(side.corners.len()));

        let polyhedron = Self { vertices, sides };
        if polyhedron.is_valid() { Some(polyhedron) } else { None }
    }

    /// Whether the counts are within the limits, each edge is run once each way, and Euler's formula holds.
    fn is_valid(&self) -> bool {
        let mut edges: Vec<[u8; 2]> = self.sides.iter().flat_map(PolyhedronSide::edges).collect();
        edges.sort_unstable();
        let has_twin =
            |&[from, to]: &[u8; 2]| from != to && edges.binary_search(&[to, from]).is_ok();
        (4..=Self::MAX_COUNT).contains(&self.sides.len())
            && self.vertices.len() <= Self::MAX_COUNT
            && edges.array_windows().all(|[a, b]| a != b)
            && edges.iter().all(has_twin)
            && self.vertices.len() + self.sides.len() == edges.len() / 2 + 2
    }

    pub fn points_of(&self, side: &PolyhedronSide) -> impl ExactSizeIterator<Item = DVec3> {
        side.corners.iter().map(|&vertex| self.vertices[usize::from(vertex)])
    }

    /// The mass properties at a density of 1.
    pub fn mass_properties(&self) -> MassProperties {
        let face_of = |side: &PolyhedronSide| Face::new(self.points_of(side).collect(), side.plane);
        let faces: Vec<Face> = self.sides.iter().map(face_of).collect();
        mass_enclosed_by(&faces)
    }
}

/// Drops the sides that have shrunk to a line, and the vertices that this leaves in the middle of
/// an edge. Returns how many sides each vertex is still in.
fn drop_slivers(sides: &mut Vec<PolyhedronSide>, vertex_count: usize) -> Vec<usize> {
    loop {
        sides.retain(|side| side.corners.len() >= 3);
        let mut side_counts = vec![0; vertex_count];
        for &vertex in sides.iter().flat_map(|side| &side.corners) {
            side_counts[usize::from(vertex)] += 1;
        }
        if side_counts.iter().all(|&count| count == 0 || count >= 3) {
            return side_counts;
        }
        for side in sides.iter_mut() {
            side.corners.retain(|&vertex| side_counts[usize::from(vertex)] >= 3);
        }
    }
}
