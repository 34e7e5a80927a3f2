use std::sync::Arc;

use glam::Vec3;

use super::{Barrier, PieceId, Pose, VehicleTotals};
use crate::{asset::ChunkId, sections::Snapshot};

/// What took health from a bond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    ShockWave,
    Capsule,
    Shear,
    Triangle,
    ImpactSpread,
    Gravity,
    /// The load while wind blows. It includes the weight, as the thresholds see only their sum.
    Wind,
    Projectile,
    Impulse,
    Ground,
    Debris,
    Barrier,
}

impl Source {
    pub const ALL: [Self; 12] = [
        Self::ShockWave,
        Self::Capsule,
        Self::Shear,
        Self::Triangle,
        Self::ImpactSpread,
        Self::Gravity,
        Self::Wind,
        Self::Projectile,
        Self::Impulse,
        Self::Ground,
        Self::Debris,
        Self::Barrier,
    ];

    /// Its name in JSON and CSV.
    pub fn key(self) -> String {
        self.label().to_lowercase().replace(' ', "_")
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::ShockWave => "Shock wave",
            Self::Capsule => "Capsule",
            Self::Shear => "Shear",
            Self::Triangle => "Triangle",
            Self::ImpactSpread => "Impact spread",
            Self::Gravity => "Gravity",
            Self::Wind => "Wind",
            Self::Projectile => "Projectile",
            Self::Impulse => "Impulse",
            Self::Ground => "Ground",
            Self::Debris => "Debris",
            Self::Barrier => "Barrier",
        }
    }
}

/// The health lost to each source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Damage([f64; Source::ALL.len()]);

impl Damage {
    pub fn by(&self, source: Source) -> f64 {
        self.0[source as usize]
    }

    pub(super) fn add(&mut self, source: Source, health: f64) {
        self.0[source as usize] += health;
    }
}

/// How hard the stress solver has had to work so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SolverReport {
    /// The most iterations in one tick.
    pub iterations: u32,
    /// The largest force residual that was left, as a share of the load.
    pub residual: f64,
    /// The ticks in which the iteration cap stopped it before it had the answer.
    pub ticks_cut_short: u32,
}

/// The state of the whole asset at one moment, in a few numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Seconds since the start.
    pub time: f64,
    /// All bonds, those to the world included.
    pub bonds: usize,
    /// The bonds whose health is 0.
    pub bonds_broken: usize,
    /// The groups of chunks that unbroken bonds hold together.
    pub pieces: usize,
    /// Over all bonds, as a share of full health. A broken bond counts as 0.
    pub mean_health: f64,
    /// Of the weakest unbroken bond, as a share of full health; 0 if none is left.
    pub weakest_health: f64,
    pub(crate) damage: Damage,
    pub(crate) solver: SolverReport,
    pub(crate) vehicle: Option<VehicleTotals>,
}

impl Totals {
    /// The damage by section, if the asset is a vehicle.
    pub fn sections(&self) -> Option<&Snapshot> {
        self.vehicle.as_ref().map(|vehicle| &vehicle.sections)
    }

    pub(crate) fn bonds_intact(&self) -> usize {
        self.bonds - self.bonds_broken
    }

    pub(crate) fn percent_broken(&self) -> f64 {
        100.0 * self.bonds_broken as f64 / self.bonds.max(1) as f64
    }
}

/// A projectile in flight or lying about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

/// All that there is to see after one tick. Frames share the lists that did not change.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub totals: Totals,
    /// By bond, as a share of full health.
    pub health: Arc<Vec<f32>>,
    /// By bond, the highest stress so far as a share of the health that the bond had then.
    pub stress: Arc<Vec<f32>>,
    /// By bond, the amount from gravity and wind as a share of the minimum damage threshold.
    pub load: Arc<Vec<f32>>,
    /// By chunk.
    pub piece_of: Arc<Vec<PieceId>>,
    /// By piece, the move from the asset's frame to the world.
    pub poses: Arc<Vec<Pose>>,
    pub balls: Vec<Ball>,
    pub barrier: Option<Barrier>,
}

impl Frame {
    /// The memory that it takes besides what it shares with `previous`.
    pub fn bytes_beyond(&self, previous: &Self) -> usize {
        fn unshared<T>(list: &Arc<Vec<T>>, other: &Arc<Vec<T>>) -> usize {
            if Arc::ptr_eq(list, other) { 0 } else { size_of_val(list.as_slice()) }
        }
        size_of::<Self>()
            + size_of_val(self.balls.as_slice())
            + unshared(&self.health, &previous.health)
            + unshared(&self.stress, &previous.stress)
            + unshared(&self.load, &previous.load)
            + unshared(&self.piece_of, &previous.piece_of)
            + unshared(&self.poses, &previous.poses)
    }

    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        self.poses[self.piece_of[chunk.index()].index()]
    }
}
