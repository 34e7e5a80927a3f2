//! The air, and the force that it exerts.

use glam::DVec3;

use crate::{ForceId, Pose};

/// In kg/m³.
const AIR_DENSITY: f64 = 1.225;
/// The drag coefficient of a flat plate that faces the wind.
const DRAG_COEFFICIENT: f64 = 1.2;

/// The winds that blow in one tick. The default is calm.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Air {
    winds: Vec<(ForceId, DVec3)>,
    velocity: DVec3,
}

impl Air {
    /// Air in which several winds add up. Each has its tag, and its velocity in m/s.
    pub fn new(winds: Vec<(ForceId, DVec3)>) -> Self {
        Self { velocity: winds.iter().map(|&(_, velocity)| velocity).sum(), winds }
    }

    /// The same air in the frame of an asset at `pose`.
    pub fn in_frame_of(&self, pose: Pose) -> Self {
        let winds = self.winds.iter();
        Self::new(winds.map(|&(force, velocity)| (force, pose.turn_to_asset(velocity))).collect())
    }

    /// The sum of the winds' velocities.
    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    /// The tags of all the winds.
    pub fn forces(&self) -> impl Iterator<Item = ForceId> {
        self.winds.iter().map(|&(force, _)| force)
    }

    /// The wind that adds most to the air's speed, or `None` if the air is calm.
    pub fn strongest_wind(&self) -> Option<ForceId> {
        let (force, _) = self.shares().max_by(|(_, first), (_, second)| first.total_cmp(second))?;
        Some(force)
    }

    pub(crate) fn is_calm(&self) -> bool {
        self.velocity == DVec3::ZERO
    }

    /// The winds that add to the air's speed, each with the share of that speed that it brings.
    pub(crate) fn shares(&self) -> impl Iterator<Item = (ForceId, f64)> {
        let share_of =
            |velocity: DVec3| velocity.dot(self.velocity) / self.velocity.length_squared();
        self.winds
            .iter()
            .map(move |&(force, velocity)| (force, share_of(velocity)))
            .filter(|&(_, share)| share > 0.0)
    }
}

/// The force, in newtons, on each m² that faces air moving at `velocity`.
pub(crate) fn pressure(velocity: DVec3) -> DVec3 {
    velocity * (0.5 * AIR_DENSITY * DRAG_COEFFICIENT * velocity.length())
}
