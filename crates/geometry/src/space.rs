//! Boxes, planes, rays and axes.

use glam::{BVec3, DVec3};
use serde::{Deserialize, Serialize};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, Self::with)
    }

    /// The box, grown to contain `point`.
    pub fn with(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// Bits 0, 1 and 2 of a corner's index say whether its X, Y and Z are at the maximum.
    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let is_at_max = |corner: u8| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
        (0..8).map(move |corner| DVec3::select(is_at_max(corner), self.max, self.min))
    }

    /// The distance from `point` to the box, which is 0 inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}

/// The points with `normal · point = offset`. The normal has unit length and faces outwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The lowest plane that has all of `points` on or below it.
    pub fn touching(points: impl Iterator<Item = DVec3>, normal: DVec3) -> Self {
        Self { normal, offset: points.map(|point| point.dot(normal)).fold(f64::MIN, f64::max) }
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The signed distance from the plane, positive on the side that the normal points to.
    #[inline]
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The distance along `ray` to the plane, if the ray meets it ahead of its origin.
    pub fn crossing(&self, ray: Ray) -> Option<f64> {
        let distance = -self.height_of(ray.origin) / self.normal.dot(ray.direction);
        if distance.is_finite() && distance > 0.0 { Some(distance) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

/// One of the six directions along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    PlusX,
    MinusX,
    PlusY,
    MinusY,
    PlusZ,
    MinusZ,
}

impl Axis {
    pub const ALL: [Self; 6] =
        [Self::PlusX, Self::MinusX, Self::PlusY, Self::MinusY, Self::PlusZ, Self::MinusZ];

    pub fn label(self) -> &'static str {
        match self {
            Self::PlusX => "+X",
            Self::MinusX => "−X",
            Self::PlusY => "+Y",
            Self::MinusY => "−Y",
            Self::PlusZ => "+Z",
            Self::MinusZ => "−Z",
        }
    }

    pub fn vector(self) -> DVec3 {
        match self {
            Self::PlusX => DVec3::X,
            Self::MinusX => DVec3::NEG_X,
            Self::PlusY => DVec3::Y,
            Self::MinusY => DVec3::NEG_Y,
            Self::PlusZ => DVec3::Z,
            Self::MinusZ => DVec3::NEG_Z,
        }
    }

    /// True if the two directions are perpendicular.
    pub fn is_across(self, other: Self) -> bool {
        self.vector().dot(other.vector()) == 0.0
    }
}
