//! Convex polygons, and the cutting of them by planes.

use blastlab_runtime::distance_to_segment;
use glam::DVec3;

use super::{Bounds, Plane, ids::TriangleId};

/// Points nearer to a plane than this, in metres, lie on it.
pub(super) const ON_PLANE: f64 = Plane::THICKNESS;

/// A convex polygon whose corners run counter-clockwise, seen from outside.
#[derive(Clone, Debug)]
pub struct Face {
    pub corners: Vec<DVec3>,
    pub plane: Plane,
    /// The mesh triangle that the face is a piece of, where that is known.
    pub triangle: Option<TriangleId>,
}

impl Face {
    pub fn new(corners: Vec<DVec3>, plane: Plane) -> Self {
        Self { corners, plane, triangle: None }
    }

    /// The face through `corners`, with its plane computed from them. `None` if they span no area.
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

    /// The fan of triangles from the first corner.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.corners[1..].windows(2).map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    /// The area and the centroid of each triangle of [`Self::triangles`].
    pub fn triangle_areas_and_centroids(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.triangles().map(|[a, b, c]| ((b - a).cross(c - a).length() / 2.0, (a + b + c) / 3.0))
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        let is_inside_edge =
            |[from, to]: [DVec3; 2]| (to - from).cross(point - from).dot(self.plane.normal) >= 0.0;
        if self.edges().all(is_inside_edge) {
            return self.plane.height_of(point).abs();
        }
        self.edges().map(|edge| distance_to_segment(edge, point)).fold(f64::MAX, f64::min)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.iter().copied())
    }

    pub fn area(&self) -> f64 {
        self.triangle_areas_and_centroids().map(|(area, _)| area).sum()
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

    /// Shifts the face by `offset`, and then stretches it by `scale` along each axis.
    pub fn move_by(&mut self, offset: DVec3, scale: DVec3) {
        for corner in &mut self.corners {
            *corner = (*corner + offset) * scale;
        }
        let (normal, length) = (self.plane.normal / scale).normalize_and_length();
        self.plane = Plane { normal, offset: -self.plane.height_of(-offset) / length };
    }

    /// Whether the two faces have one plane, to within `tolerance`, and face opposite ways.
    pub fn is_back_to_back_with(&self, other: &Self, tolerance: f64) -> bool {
        (self.plane.offset + other.plane.offset).abs() < tolerance
            && self.plane.normal.abs_diff_eq(-other.plane.normal, 1e-9)
    }

    /// The sides of `plane` that the face reaches into by more than `tolerance`.
    #[inline]
    fn reach(&self, plane: Plane, tolerance: f64) -> SidesReached {
        let mut lowest = 0.0;
        let mut highest = 0.0;
        for &corner in &self.corners {
            // Plain comparisons are quicker than `min` and `max`, which have to handle NaN.
            let height = plane.height_of(corner);
            lowest = if height < lowest { height } else { lowest };
            highest = if height > highest { height } else { highest };
        }
        SidesReached { below: lowest < -tolerance, above: highest > tolerance }
    }

    /// Cuts the face in two, unless it reaches no further than `tolerance` past the plane.
    #[inline(always)]
    pub(super) fn split(self, plane: Plane, tolerance: f64) -> Clipped {
        match self.reach(plane, tolerance) {
            SidesReached { below: false, above: false } => Clipped::On(self),
            SidesReached { below: false, above: true } => Clipped::Above(self),
            SidesReached { below: true, above: false } => Clipped::Below(self),
            SidesReached { below: true, above: true } => self.halves(plane),
        }
    }

    fn halves(self, plane: Plane) -> Clipped {
        let mut below = Vec::with_capacity(self.corners.len() + 1);
        let mut above = Vec::with_capacity(self.corners.len() + 1);
        self.sort_corners(plane, |corner| below.push(corner), |corner| above.push(corner));
        Clipped::Both {
            above: Self { corners: above, ..self },
            below: Self { corners: below, ..self },
        }
    }

    /// Passes the corners of the half below `plane` to `below`, and those of the other half to
    /// `above`, in order.
    #[inline]
    fn sort_corners(
        &self,
        plane: Plane,
        mut below: impl FnMut(DVec3),
        mut above: impl FnMut(DVec3),
    ) {
        let mut start_height = plane.height_of(self.corners[0]);
        for [start, end] in self.edges() {
            let end_height = plane.height_of(end);
            if start_height >= 0.0 {
                above(start);
            }
            if start_height <= 0.0 {
                below(start);
            }
            if start_height * end_height < 0.0 {
                let crossing = start.lerp(end, start_height / (start_height - end_height));
                above(crossing);
                below(crossing);
            }
            start_height = end_height;
        }
    }

    /// The part of the face that is below all of `planes`. A face that lies in one of them is dropped.
    pub(super) fn clipped(
        mut self,
        planes: impl IntoIterator<Item = Plane>,
        tolerance: f64,
    ) -> Option<Self> {
        let mut kept = Vec::new();
        for plane in planes {
            let reach = self.reach(plane, tolerance);
            if !reach.below {
                return None;
            }
            if reach.above {
                kept.clear();
                kept.reserve(self.corners.len() + 1);
                self.sort_corners(plane, |corner| kept.push(corner), drop);
                std::mem::swap(&mut self.corners, &mut kept);
            }
        }
        Some(self)
    }

    /// The part that lies over `other`, which must be in the same plane.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let mut overlap = self.clone();
        for side in other.edge_planes() {
            overlap = overlap.below(side, &mut Vec::new())?;
        }
        Some(overlap)
    }

    /// The part that lies over `other`, which is in the same plane, and the parts beside it.
    pub(super) fn split_by_outline(self, other: &Self) -> (Option<Self>, Vec<Self>) {
        let mut over = self.clone();
        let mut beside = Vec::new();
        for side in other.edge_planes() {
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

    /// The planes that stand upright on the face's edges, facing away from its middle.
    pub(super) fn edge_planes(&self) -> impl Iterator<Item = Plane> {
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
            let start_height = plane.height_of(start);
            let end_height = plane.height_of(end);
            if start_height <= ON_PLANE {
                corners.push(start);
            }
            if start_height.abs() <= ON_PLANE {
                rim.push(start);
            } else if end_height.abs() > ON_PLANE && (start_height < 0.0) != (end_height < 0.0) {
                let crossing = start.lerp(end, start_height / (start_height - end_height));
                corners.push(crossing);
                rim.push(crossing);
            }
        }
        if corners.len() < 3 {
            return None;
        }
        Some(Self { corners, ..*self })
    }

    /// The face through `points`, which lie on `plane` in any order and may repeat.
    pub(super) fn spanning(points: Vec<DVec3>, plane: Plane) -> Option<Self> {
        let center = points.iter().sum::<DVec3>() / points.len() as f64;
        let across = plane.normal.any_orthonormal_vector();
        let up = plane.normal.cross(across);
        // A pseudo-angle sorts as the true angle does, and is far quicker than `atan2`.
        let pseudo_angle = |point: &DVec3| {
            let [x, y] = [across, up].map(|axis| (*point - center).dot(axis));
            (1.0 - x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE)).copysign(y)
        };
        let mut points: Vec<(f64, DVec3)> =
            points.into_iter().map(|point| (pseudo_angle(&point), point)).collect();
        points.sort_by(|(a, _), (b, _)| a.total_cmp(b));

        let mut corners: Vec<DVec3> = Vec::new();
        for (_, point) in points {
            if corners.iter().all(|corner| corner.distance(point) > 10.0 * ON_PLANE) {
                corners.push(point);
            }
        }
        if corners.len() < 3 {
            return None;
        }
        Some(Self::new(corners, plane))
    }
}

/// The sides of a plane that a face reaches into.
struct SidesReached {
    below: bool,
    above: bool,
}

/// The result of splitting a face by a plane.
pub(super) enum Clipped {
    Above(Face),
    Below(Face),
    On(Face),
    Both { above: Face, below: Face },
}
