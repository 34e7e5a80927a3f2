//! Where rigid bodies are, and how they move.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DQuat, DVec3, Quat, Vec3};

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

/// A rotation, and then a shift. It has the precision that a large level needs, which [`Pose`] lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    /// Where the origin ends up.
    pub position: DVec3,
    /// The rotation about the origin.
    pub rotation: DQuat,
}

impl Transform {
    /// A quarter turn about X.
    pub(crate) const Z_UP_TO_Y_UP: DQuat =
        DQuat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);

    /// Transforms a point.
    #[inline]
    pub fn apply(self, point: DVec3) -> DVec3 {
        self.rotation * point + self.position
    }

    /// The transform that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self { position: rotation * -self.position, rotation }
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    /// The transform that applies `inner` first, and then `self`.
    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { position: self.apply(inner.position), rotation: self.rotation * inner.rotation }
    }
}

impl From<Pose> for Transform {
    #[inline]
    fn from(pose: Pose) -> Self {
        Self {
            position: pose.translation.as_dvec3(),
            rotation: pose.rotation.as_dquat().normalize(),
        }
    }
}

impl From<Transform> for Pose {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self { translation: transform.position.as_vec3(), rotation: transform.rotation.as_quat() }
    }
}
