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
        let nothing = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(nothing, Self::with)
    }

    /// Grown to take in `point`.
    pub fn with(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let high = |corner: u8| BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
        (0..8).map(move |corner| DVec3::select(high(corner), self.max, self.min))
    }

    /// It is 0 inside.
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

    /// With all of `points` on or below it.
    pub fn touching(points: impl Iterator<Item = DVec3>, normal: DVec3) -> Self {
        Self { normal, offset: points.map(|it| it.dot(normal)).fold(f64::MIN, f64::max) }
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The distance along `ray` at which it passes through, if that is ahead.
    pub fn crossing(&self, ray: Ray) -> Option<f64> {
        Some(-self.height_of(ray.origin) / self.normal.dot(ray.direction))
            .filter(|it| it.is_finite() && *it > 0.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    /// Has unit length.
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
        ["+X", "−X", "+Y", "−Y", "+Z", "−Z"][self as usize]
    }

    pub fn vector(self) -> DVec3 {
        [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z][self as usize]
    }

    pub fn is_across(self, other: Self) -> bool {
        self.vector().dot(other.vector()) == 0.0
    }
}

pub fn distance_to_segment([from, to]: [DVec3; 2], point: DVec3) -> f64 {
    let (axis, offset) = (to - from, point - from);
    let share = offset.dot(axis) / axis.length_squared().max(f64::MIN_POSITIVE);
    offset.distance(axis * share.clamp(0.0, 1.0))
}
