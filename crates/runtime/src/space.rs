//! Boxes, planes and rays.

use std::hint::select_unpredictable;

use glam::{BVec3, DVec3};

use crate::Pose;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The smallest box that contains `points`. With none, its size is negative.
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, Self::with)
    }

    /// The box, grown to contain `point`.
    #[inline]
    pub fn with(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// The smallest box that contains both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box in the world round this one, which is in the frame of an asset at `pose`.
    pub fn to_world(self, pose: Pose) -> Self {
        Self::around(self.corners().map(|corner| pose.to_world(corner)))
    }

    /// The extent along each axis.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Bits 0, 1 and 2 of a corner's index say whether its X, Y and Z are at the maximum.
    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let is_at_max = |corner: u8| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
        (0..8).map(move |corner| DVec3::select(is_at_max(corner), self.max, self.min))
    }

    /// The distance from `point` to the box, which is 0 inside.
    #[inline]
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// True if the two boxes have a point in common.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    /// The box with each side moved outwards by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}

/// The points with `normal · point = offset`. The normal has unit length and faces outwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// A unit vector.
    pub normal: DVec3,
    /// The distance from the origin, along the normal.
    pub offset: f64,
}

impl Plane {
    /// A point that is no further than this from a plane, in metres, lies on it.
    pub const THICKNESS: f64 = 1e-9;

    /// The plane that contains `point`.
    #[inline]
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The lowest plane that has all of `points` on or below it.
    pub fn touching(points: impl Iterator<Item = DVec3>, normal: DVec3) -> Self {
        Self { normal, offset: points.map(|point| point.dot(normal)).fold(f64::MIN, f64::max) }
    }

    /// The same plane, facing the other way.
    #[inline]
    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The signed distance from the plane, positive on the side that the normal points to.
    #[inline]
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The distance along `ray` to the plane, if the ray meets it ahead of its origin.
    #[inline]
    pub fn crossing(&self, ray: Ray) -> Option<f64> {
        let distance = -self.height_of(ray.origin) / self.normal.dot(ray.direction);
        if distance.is_finite() && distance > 0.0 { Some(distance) } else { None }
    }
}

/// A half-line.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where the ray starts.
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

impl Ray {
    /// The point at `distance` from the origin.
    #[inline]
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The distance at which the ray enters the convex solid below all of `planes`, and the normal
    /// there. A ray that starts inside enters at 0.
    #[inline]
    pub fn entry_into(self, planes: impl Iterator<Item = Plane>) -> Option<(f64, DVec3)> {
        let mut entry = 0.0;
        let mut exit = f64::INFINITY;
        let mut normal = -self.direction;
        for plane in planes {
            let height = plane.height_of(self.origin);
            let rise = plane.normal.dot(self.direction);
            if rise.abs() < 1e-12 {
                if height > Plane::THICKNESS {
                    return None;
                }
                continue;
            }

            // Half of the planes face each way, so a branch on that would often be mispredicted.
            let crossing = -height / rise;
            exit = exit.min(select_unpredictable(rise > 0.0, crossing, f64::INFINITY));
            let entering = select_unpredictable(rise > 0.0, 0.0, crossing);
            if entering > entry {
                entry = entering;
                normal = plane.normal;
            }
        }
        if entry <= exit { Some((entry, normal)) } else { None }
    }
}
