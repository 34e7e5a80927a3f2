//! Where rigid bodies are, and how they move.

use glam::{DVec3, Quat, Vec3};

/// The transform from the asset's frame to the world.
///
/// Every piece's body uses the asset's frame as its own. A chunk therefore keeps its coordinates
/// through any number of splits, and a new piece starts with its parent's pose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the asset's origin is in the world.
    pub translation: Vec3,
    /// The rotation about that origin.
    pub rotation: Quat,
}

impl Pose {
    /// Transforms a point from the asset's frame to the world.
    #[inline]
    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.turn_to_world(point) + self.translation.as_dvec3()
    }

    /// Transforms a point from the world to the asset's frame.
    #[inline]
    pub fn to_asset(self, point: DVec3) -> DVec3 {
        self.turn_to_asset(point - self.translation.as_dvec3())
    }

    /// Rotates a direction from the asset's frame to the world.
    #[inline]
    pub fn turn_to_world(self, vector: DVec3) -> DVec3 {
        self.rotation.as_dquat().normalize() * vector
    }

    /// Rotates a direction from the world to the asset's frame.
    #[inline]
    pub fn turn_to_asset(self, vector: DVec3) -> DVec3 {
        self.rotation.as_dquat().normalize().inverse() * vector
    }
}

impl std::ops::Mul for Pose {
    type Output = Self;

    /// The transform that applies `inner` first, and then `self`.
    #[inline]
    fn mul(self, inner: Self) -> Self {
        let translation = self.translation + self.rotation * inner.translation;
        Self { translation, rotation: self.rotation * inner.rotation }
    }
}

/// The state of a rigid body, in world coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    /// Where the body is.
    pub pose: Pose,
    /// The centre of mass.
    pub center: DVec3,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: DVec3,
    /// The angular velocity, in rad/s.
    pub spin: DVec3,
}

impl Motion {
    /// The velocity of the body's material at a point of the world.
    #[inline]
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(point - self.center)
    }
}
