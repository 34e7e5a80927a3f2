//! Convex polygons, and the cutting of them by planes.

use glam::DVec3;

use super::{Plane, distance_to_segment, ids::TriangleId};

/// Points nearer to a plane than this, in metres, lie on it.
pub(super) const ON_PLANE: f64 = 1e-9;

/// A convex polygon whose corners run counter-clockwise, seen from outside.
#[derive(Clone, Debug)]
pub struct Face {
    pub corners: Vec<DVec3>,
    pub plane: Plane,
    /// The triangle that it is a piece of, where that is known.
    pub triangle: Option<TriangleId>,
}

impl Face {
    pub fn new(corners: Vec<DVec3>, plane: Plane) -> Self {
        Self { corners, plane, triangle: None }
    }

    /// `None` if the corners span no area.
    pub fn through(corners: Vec<DVec3>) -> Option<Self> {
        let start = *corners.first()?;
        let area: DVec3 = corners.array_windows().map(|&[a, b]| (a - start).cross(b - start)).sum();
        Some(Self::new(corners, Plane::through(start, area.try_normalize()?)))
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let count = self.corners.len();
        (0..count).map(move |index| {
            [self.corners[index], self.corners[if index + 1 < count { index + 1 } else { 0 }]]
        })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.corners[1..].windows(2).map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    /// The area and the centroid of each triangle.
    pub fn patches(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.triangles().map(|[a, b, c]| ((b - a).cross(c - a).length() / 2.0, (a + b + c) / 3.0))
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        let is_over =
            |[from, to]: [DVec3; 2]| (to - from).cross(point - from).dot(self.plane.normal) >= 0.0;
        if self.edges().all(is_over) {
            return self.plane.height_of(point).abs();
        }
        self.edges().map(|edge| distance_to_segment(edge, point)).fold(f64::MAX, f64::min)
    }

    pub fn area(&self) -> f64 {
        self.patches().map(|(area, _)| area).sum()
    }

    /// The mean of the corners.
    pub fn middle(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    /// The same polygon, seen from behind.
    pub fn flipped(mut self) -> Self {
        self.corners.reverse();
        Self { plane: self.plane.flipped(), ..self }
    }

    /// Shifts it by `offset`, and then stretches it by `scale` along each axis.
    pub fn move_by(&mut self, offset: DVec3, scale: DVec3) {
        self.corners.iter_mut().for_each(|corner| *corner = (*corner + offset) * scale);
        let (normal, length) = (self.plane.normal / scale).normalize_and_length();
        self.plane = Plane { normal, offset: -self.plane.height_of(-offset) / length };
    }

    pub fn is_back_to_back_with(&self, other: &Self, tolerance: f64) -> bool {
        (self.plane.offset + other.plane.offset).abs() < tolerance
            && self.plane.normal.abs_diff_eq(-other.plane.normal, 1e-9)
    }

    /// Whether it reaches further than `tolerance` below the plane, and above it.
    #[inline]
    fn reach(&self, plane: Plane, tolerance: f64) -> (bool, bool) {
        let heights = self.corners.iter().map(|&corner| plane.height_of(corner));
        let (lowest, highest) = heights.fold((0.0, 0.0), |(low, high): (f64, f64), it| {
            (if it < low { it } else { low }, if it > high { it } else { high })
        });
        (lowest < -tolerance, highest > tolerance)
    }

    /// Cuts it in two, unless it reaches no further than `tolerance` past the plane.
    #[inline(always)]
    pub(super) fn split(self, plane: Plane, tolerance: f64) -> Clipped {
        match self.reach(plane, tolerance) {
            (false, false) => Clipped::On(self),
            (false, true) => Clipped::Above(self),
            (true, false) => Clipped::Below(self),
            (true, true) => self.halves(plane),
        }
    }

    fn halves(self, plane: Plane) -> Clipped {
        let [mut below, mut above] = [(); 2].map(|()| Vec::with_capacity(self.corners.len() + 1));
        self.walk_across(plane, |it| below.push(it), |it| above.push(it));
        Clipped::Both {
            above: Self { corners: above, ..self },
            below: Self { corners: below, ..self },
        }
    }

    /// Gives the corners of its two halves, in order.
    #[inline]
    fn walk_across(
        &self,
        plane: Plane,
        mut below: impl FnMut(DVec3),
        mut above: impl FnMut(DVec3),
    ) {
        let mut to = plane.height_of(self.corners[0]);
        for [start, end] in self.edges() {
            let from = std::mem::replace(&mut to, plane.height_of(end));
            if from >= 0.0 {
                above(start);
            }
            if from <= 0.0 {
                below(start);
            }
            if from * to < 0.0 {
                let crossing = start.lerp(end, from / (from - to));
                above(crossing);
                below(crossing);
            }
        }
    }

    /// The part that is below all of `planes`. What lies on one of them is not.
    pub(super) fn within(
        mut self,
        planes: impl IntoIterator<Item = Plane>,
        tolerance: f64,
    ) -> Option<Self> {
        let mut rest = Vec::new();
        for plane in planes {
            match self.reach(plane, tolerance) {
                (false, _) => return None,
                (true, false) => {}
                (true, true) => {
                    rest.clear();
                    rest.reserve(self.corners.len() + 1);
                    self.walk_across(plane, |it| rest.push(it), drop);
                    std::mem::swap(&mut self.corners, &mut rest);
                }
            }
        }
        Some(self)
    }

    /// The part that lies over `other`, which must be in the same plane.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        other.sides().try_fold(self.clone(), |overlap, side| overlap.below(side, &mut Vec::new()))
    }

    /// The part that lies over `other`, which is in the same plane, and the parts beside it.
    pub(super) fn split_by_outline(self, other: &Self) -> (Option<Self>, Vec<Self>) {
        let (mut over, mut beside) = (self.clone(), Vec::new());
        for side in other.sides() {
            match over.split(side, ON_PLANE) {
                Clipped::Below(face) | Clipped::On(face) => over = face,
                Clipped::Above(_) => return (None, vec![self]),
                Clipped::Both { above, below } => {
                    beside.push(above);
                    over = below;
                }
            }
        }
        (Some(over), beside)
    }

    /// The planes that stand on its edges and face away from it.
    pub(super) fn sides(&self) -> impl Iterator<Item = Plane> {
        // The direction of a very short edge is mostly rounding.
        let edges = self.edges().filter(|[start, end]| start.distance(*end) > 100.0 * ON_PLANE);
        edges.map(|[start, end]| {
            Plane::through(start, (end - start).cross(self.plane.normal).normalize())
        })
    }

    /// The part below `plane`. The corners that end up on the plane are added to `rim`.
    pub(super) fn below(&self, plane: Plane, rim: &mut Vec<DVec3>) -> Option<Self> {
        let mut corners = Vec::with_capacity(self.corners.len() + 1);
        for [start, end] in self.edges() {
            let (from, to) = (plane.height_of(start), plane.height_of(end));
            if from <= ON_PLANE {
                corners.push(start);
            }
            if from.abs() <= ON_PLANE {
                rim.push(start);
            } else if to.abs() > ON_PLANE && (from < 0.0) != (to < 0.0) {
                let crossing = start.lerp(end, from / (from - to));
                corners.push(crossing);
                rim.push(crossing);
            }
        }
        (corners.len() >= 3).then_some(Self { corners, ..*self })
    }

    /// The face through `points`, which lie on `plane` in any order and may repeat.
    pub(super) fn spanning(points: Vec<DVec3>, plane: Plane) -> Option<Self> {
        let center = points.iter().sum::<DVec3>() / points.len() as f64;
        let across = plane.normal.any_orthonormal_vector();
        let up = plane.normal.cross(across);
        // Not the angle itself, but in the same order and far quicker.
        let angle = |point: &DVec3| {
            let [x, y] = [across, up].map(|axis| (*point - center).dot(axis));
            (1.0 - x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE)).copysign(y)
        };
        let mut points: Vec<(f64, DVec3)> = points.into_iter().map(|it| (angle(&it), it)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut corners: Vec<DVec3> = Vec::new();
        for (_, point) in points {
            if corners.iter().all(|corner| corner.distance(point) > 10.0 * ON_PLANE) {
                corners.push(point);
            }
        }
        (corners.len() >= 3).then_some(Self::new(corners, plane))
    }
}

/// Where a face lies against a plane.
pub(super) enum Clipped {
    Above(Face),
    Below(Face),
    On(Face),
    Both { above: Face, below: Face },
}
