//! Tells inside from outside by how often closed surfaces wind round a point.

use glam::{DVec3, dvec3};

use super::MeshTriangle;
use crate::{Bounds, PartId, Ray, box_tree::BoxTree};

/// Has unit length, and lies along no edge that anyone would model.
pub(super) const SKEW: DVec3 = dvec3(0.181_537_260_913, 0.270_946_183_027, 0.945_321_314_188);

/// Closed surfaces, about 1 long, that rays can be cast through.
pub(super) struct Surfaces {
    pub triangles: Vec<MeshTriangle>,
    pub tree: BoxTree,
}

impl Surfaces {
    pub fn new(triangles: Vec<MeshTriangle>) -> Self {
        Self {
            tree: BoxTree::new(triangles.iter().map(|it| Bounds::around(it.corners)), 1.0),
            triangles,
        }
    }

    /// Where `ray` passes through a triangle beyond `start`, with 1 for leaving and -1 for entering.
    pub fn crossings(&self, ray: Ray, start: f64) -> impl Iterator<Item = (f64, PartId, i32)> {
        self.hits(ray, start)
            .map(|(distance, index, sign)| (distance, self.triangles[index].part, sign))
    }

    /// The same as [`Self::crossings`], with each triangle's position in the place of its part.
    pub fn hits(&self, ray: Ray, start: f64) -> impl Iterator<Item = (f64, usize, i32)> {
        self.tree.along(ray, start).filter_map(move |index| {
            let triangle = &self.triangles[index];
            let [a, b, c] = triangle.corners.map(|corner| corner - ray.origin);
            // Neighbours get exactly opposite values for their shared edge, so no ray slips between.
            let turns = [a.cross(b), b.cross(c), c.cross(a)].map(|it| it.dot(ray.direction));
            let sign = [1, -1]
                .into_iter()
                .find(|&sign| turns.iter().all(|turn| turn * f64::from(sign) > 0.0))?;
            let distance = a.dot(b.cross(c)) / turns.iter().sum::<f64>();
            (distance > start).then_some((distance, index, sign))
        })
    }

    /// The parts whose surfaces wind round `point`.
    pub fn parts_round(&self, point: DVec3) -> Vec<PartId> {
        self.parts_round_but(point, [])
    }

    /// The same, where each of `hollowed` winds once less.
    pub fn parts_round_but(
        &self,
        point: DVec3,
        hollowed: impl IntoIterator<Item = PartId>,
    ) -> Vec<PartId> {
        let crossings = self.crossings(Ray { origin: point, direction: SKEW }, 0.0);
        let mut windings: Vec<(PartId, i32)> = Vec::new();
        for (part, sign) in
            crossings.map(|it| (it.1, it.2)).chain(hollowed.into_iter().map(|it| (it, -1)))
        {
            match windings.iter_mut().find(|(known, _)| *known == part) {
                Some((_, winding)) => *winding += sign,
                None => windings.push((part, sign)),
            }
        }
        windings.into_iter().filter_map(|(part, winding)| (winding > 0).then_some(part)).collect()
    }
}
