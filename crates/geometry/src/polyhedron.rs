//! A convex solid whose faces share their corners, as physics engines take it.

use glam::DVec3;

use super::{Face, MassProperties, Plane, Solid};

/// Every edge lies in two polygons, and every vertex in at least three.
#[derive(Clone, Debug)]
pub struct Polyhedron {
    pub vertices: Vec<DVec3>,
    /// The one with the most corners comes first.
    pub sides: Vec<Side>,
}

#[derive(Clone, Debug)]
pub struct Side {
    /// Indices of vertices, counter-clockwise as seen from outside.
    pub corners: Vec<u8>,
    /// No vertex is above it.
    pub plane: Plane,
}

impl Side {
    pub fn edges(&self) -> impl Iterator<Item = [u8; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }
}

impl Polyhedron {
    /// PhysX numbers vertices and polygons with a byte.
    const MOST: usize = 255;

    /// `None` if the solid is flat. One that is too intricate is simplified.
    pub fn of(solid: &Solid) -> Option<Self> {
        // Edges that are far shorter than this have no direction in single precision. Closing them
        // can pinch the surface, and then a smaller step is tried.
        const STEPS: [f64; 3] = [1e-3, 1e-5, 1e-7];
        let closed = |solid: &Solid| {
            let thickness = solid.thickness();
            STEPS.iter().find_map(|share| Self::welded(solid, share * thickness))
        };
        closed(solid)
            .or_else(|| closed(&Solid::round(&solid.faces)))
            .or_else(|| closed(&Solid::cuboid(solid.bounds())))
    }

    fn welded(solid: &Solid, step: f64) -> Option<Self> {
        let (mut points, mut sides) = (Vec::<DVec3>::new(), Vec::new());
        for face in &solid.faces {
            let mut index_of = |&corner: &DVec3| {
                let known = points.iter().position(|it| it.distance_squared(corner) <= step * step);
                u8::try_from(known.unwrap_or_else(|| {
                    points.push(corner);
                    points.len() - 1
                }))
            };
            let mut corners: Vec<u8> =
                face.corners.iter().map(&mut index_of).collect::<Result<_, _>>().ok()?;
            corners.dedup();
            if corners.first() == corners.last() {
                corners.pop();
            }
            sides.push(Side { corners, plane: face.plane });
        }
        let uses = drop_slivers(&mut sides, points.len());

        let is_used = |index: &usize| uses[*index] > 0;
        let kept = Vec::from_iter((0..points.len()).filter(is_used));
        let vertices = Vec::from_iter(kept.iter().map(|&it| points[it]));
        for Side { corners, plane } in &mut sides {
            for corner in corners {
                *corner = kept.partition_point(|&it| it < usize::from(*corner)) as u8;
            }
            *plane = Plane::touching(vertices.iter().copied(), plane.normal);
        }
        sides.sort_by_key(|it| std::cmp::Reverse(it.corners.len()));
        Some(Self { vertices, sides }).filter(Self::is_closed)
    }

    fn is_closed(&self) -> bool {
        let mut edges = Vec::from_iter(self.sides.iter().flat_map(Side::edges));
        edges.sort_unstable();
        let has_twin =
            |&[from, to]: &[u8; 2]| from != to && edges.binary_search(&[to, from]).is_ok();
        (4..=Self::MOST).contains(&self.sides.len())
            && self.vertices.len() <= Self::MOST
            && edges.array_windows().all(|[a, b]| a != b)
            && edges.iter().all(has_twin)
            && self.vertices.len() + self.sides.len() == edges.len() / 2 + 2
    }

    pub fn points_of(&self, side: &Side) -> impl ExactSizeIterator<Item = DVec3> {
        side.corners.iter().map(|&it| self.vertices[usize::from(it)])
    }

    /// At a density of 1.
    pub fn mass_properties(&self) -> MassProperties {
        let face = |side: &Side| Face::new(self.points_of(side).collect(), side.plane);
        crate::mass::mass_enclosed_by(&Vec::from_iter(self.sides.iter().map(face)))
    }
}

/// Drops the sides that have shrunk to a line, and the vertices that this leaves in the middle of
/// an edge. Returns, by vertex, how many sides it is in.
fn drop_slivers(sides: &mut Vec<Side>, vertices: usize) -> Vec<usize> {
    loop {
        sides.retain(|it| it.corners.len() >= 3);
        let mut uses = vec![0; vertices];
        sides.iter().flat_map(|it| &it.corners).for_each(|&it| uses[usize::from(it)] += 1);
        if uses.iter().all(|&it| it == 0 || it >= 3) {
            return uses;
        }
        sides.iter_mut().for_each(|it| it.corners.retain(|&it| uses[usize::from(it)] >= 3));
    }
}
