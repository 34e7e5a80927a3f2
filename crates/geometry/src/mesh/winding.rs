//! Casts rays through triangles, and tells inside from outside by the winding number.

use blastlab_runtime::PartId;
use glam::{DVec3, dvec3};

use super::MeshTriangle;
use crate::{Bounds, Ray, box_tree::BoxTree};

/// A unit vector that lies along no edge that anyone would model.
pub(super) const SKEW: DVec3 = dvec3(0.181_537_260_913, 0.270_946_183_027, 0.945_321_314_188);

/// Triangles in unit space, with a tree of their bounds for casting rays.
pub(super) struct TriangleTree {
    pub triangles: Vec<MeshTriangle>,
    pub tree: BoxTree,
}

/// A place where a ray passes through a triangle.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub distance: f64,
    /// An index into [`TriangleTree::triangles`].
    pub triangle: usize,
    pub part: PartId,
    /// 1 where the ray leaves the solid, and -1 where it enters.
    pub sign: i32,
}

impl TriangleTree {
    pub fn new(triangles: Vec<MeshTriangle>) -> Self {
        let bounds = triangles.iter().map(|triangle| Bounds::around(triangle.corners));
        Self { tree: BoxTree::new(bounds, 1.0), triangles }
    }

    /// Where `ray` passes through a triangle beyond the distance `start`, in no set order.
    pub fn crossings(&self, ray: Ray, start: f64) -> impl Iterator<Item = Crossing> {
        self.tree.along(ray, start).filter_map(move |index| {
            let triangle = &self.triangles[index];
            let [a, b, c] = triangle.corners.map(|corner| corner - ray.origin);
            // The ray passes each edge on one side. Neighbours get exactly opposite values for their
            // shared edge, so no ray slips between them.
            let turns =
                [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(ray.direction));
            let sign = if turns.iter().all(|&turn| turn > 0.0) {
                1
            } else if turns.iter().all(|&turn| turn < 0.0) {
                -1
            } else {
                return None;
            };
            let distance = a.dot(b.cross(c)) / turns.iter().sum::<f64>();
            let crossing = Crossing { distance, triangle: index, part: triangle.part, sign };
            if distance > start { Some(crossing) } else { None }
        })
    }

    /// Whether any part contains `point`. The triangles must form closed surfaces.
    pub fn contains(&self, point: DVec3) -> bool {
        !self.parts_containing(point).is_empty()
    }

    /// The parts whose surfaces wind round `point`. The triangles must form closed surfaces.
    pub fn parts_containing(&self, point: DVec3) -> Vec<PartId> {
        self.parts_containing_less(point, [])
    }

    /// The same as [`Self::parts_containing`], but a part's winding number is lowered by one for
    /// each time that it is in `hollowed`.
    pub fn parts_containing_less(
        &self,
        point: DVec3,
        hollowed: impl IntoIterator<Item = PartId>,
    ) -> Vec<PartId> {
        let mut windings: Vec<(PartId, i32)> = Vec::new();
        let mut add =
            |part: PartId, sign: i32| match windings.iter_mut().find(|(known, _)| *known == part) {
                Some((_, winding)) => *winding += sign,
                None => windings.push((part, sign)),
            };
        for crossing in self.crossings(Ray { origin: point, direction: SKEW }, 0.0) {
            add(crossing.part, crossing.sign);
        }
        for part in hollowed {
            add(part, -1);
        }
        windings.into_iter().filter(|&(_, winding)| winding > 0).map(|(part, _)| part).collect()
    }
}
