use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DVec3};

use crate::asset::point_inertia;

/// A small rigid motion, or a force with its moment, taken at the origin. With one origin for all
/// chunks, chunks that move together have equal motions and their forces simply add up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Screw {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Screw {
    /// A force that acts at `point`, together with a moment about that point.
    #[inline]
    pub fn force(linear: DVec3, moment: DVec3, point: DVec3) -> Self {
        Self { linear, angular: moment + point.cross(linear) }
    }

    /// Of a force.
    #[inline]
    pub fn moment_about(self, point: DVec3) -> DVec3 {
        self.angular - point.cross(self.linear)
    }

    /// Of a motion.
    #[inline]
    pub fn velocity_at(self, point: DVec3) -> DVec3 {
        self.linear + self.angular.cross(point)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

impl Add for Screw {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for Screw {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Screw {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for Screw {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// Resists the relative motion of two rigid bodies. Any number of bonds side by side act exactly
/// like one of these.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    pub point: DVec3,
    /// Against movement at `point`, the same in every direction.
    stiffness: f64,
    /// Against turning about `point`.
    turning: DMat3,
}

impl Spring {
    pub const NONE: Self = Self { point: DVec3::ZERO, stiffness: 0.0, turning: DMat3::ZERO };

    /// One bond.
    pub fn unit(point: DVec3) -> Self {
        Self { point, stiffness: 1.0, turning: DMat3::IDENTITY }
    }

    /// The two side by side. Springs combine as masses and inertias do.
    pub fn beside(&self, other: &Self) -> Self {
        let stiffness = self.stiffness + other.stiffness;
        let share = other.stiffness / stiffness;
        let spread = point_inertia(other.point - self.point) * (self.stiffness * share);
        Self {
            point: self.point.lerp(other.point, share),
            stiffness,
            turning: self.turning + other.turning + spread,
        }
    }

    #[inline]
    pub fn force_for(&self, stretch: Screw) -> Screw {
        let linear = stretch.velocity_at(self.point) * self.stiffness;
        Screw::force(linear, self.turning * stretch.angular, self.point)
    }

    pub fn compliance(&self) -> Compliance {
        if self.stiffness == 0.0 {
            return Compliance(Self::NONE);
        }
        let (stiffness, turning) = (self.stiffness.recip(), self.turning.inverse());
        Compliance(Self { point: self.point, stiffness, turning })
    }
}

/// The inverse of a [`Spring`].
pub(super) struct Compliance(Spring);

impl Compliance {
    #[inline]
    pub fn stretch_for(&self, force: Screw) -> Screw {
        let Spring { point, stiffness, turning } = self.0;
        let angular = turning * force.moment_about(point);
        Screw { linear: force.linear * stiffness - angular.cross(point), angular }
    }
}
