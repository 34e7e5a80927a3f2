use glam::{DVec3, Quat, Vec3};

/// Where a body is. For a piece, it is the move from the asset's frame to the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub translation: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.turn_to_world(point) + self.translation.as_dvec3()
    }

    pub fn to_asset(self, point: DVec3) -> DVec3 {
        self.turn_to_asset(point - self.translation.as_dvec3())
    }

    pub fn turn_to_world(self, vector: DVec3) -> DVec3 {
        self.rotation.as_dquat().normalize() * vector
    }

    pub fn turn_to_asset(self, vector: DVec3) -> DVec3 {
        self.rotation.as_dquat().normalize().inverse() * vector
    }
}

impl std::ops::Mul for Pose {
    type Output = Self;

    /// `inner` comes first.
    fn mul(self, inner: Self) -> Self {
        let translation = self.translation + self.rotation * inner.translation;
        Self { translation, rotation: self.rotation * inner.rotation }
    }
}

impl From<Pose> for rapier3d::math::Pose {
    fn from(pose: Pose) -> Self {
        Self::from_parts(pose.translation, pose.rotation)
    }
}

/// How a body moves, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Motion {
    pub pose: Pose,
    /// The centre of mass, which `velocity` is of.
    pub center: DVec3,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Motion {
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity + self.spin.cross(point - self.center)
    }
}
