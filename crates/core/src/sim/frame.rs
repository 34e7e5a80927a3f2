//! What a run looks like after one tick: a few totals, and the lists that a picture needs.

use std::sync::Arc;

use blastlab_runtime::{BondId, ChunkId, Damage, Effect, LedgerEntry, PartId, PieceId, Pose};

use super::{Barrier, Dents, Losses, Readings, physics::Ball};
use crate::sections::{Channel, Snapshot};

/// How hard the stress solver has had to work so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SolverReport {
    /// The most iterations of any one solve. Under the engine's rules, the sweeps over the intact asset.
    pub iterations: u32,
    /// The number of bonds that the engine's solver starts with. It is 0 under the documented rules.
    pub bonds: usize,
    /// The largest force residual that was left, as a share of the load.
    pub residual: f64,
    /// The ticks in which the iteration cap stopped the solver before it had the answer.
    pub ticks_cut_short: u32,
}

/// The state of a vehicle at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VehicleTotals {
    pub sections: Snapshot,
    /// How fast the main body was as it went into the tick, in m/s.
    pub speed: f64,
    /// The figures of a crash test, which only a crumpling body has.
    pub readings: Option<Readings>,
}

impl VehicleTotals {
    pub fn overall_damage(&self) -> f64 {
        self.sections.total(Channel::Beam)
    }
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
    /// The pieces that the physics has to move: those that are loose, and neither at rest nor faded.
    pub pieces_moving: usize,
    /// The mean health of all bonds, as a share of full health. A broken bond counts as 0.
    pub mean_health: f64,
    /// The health of the weakest unbroken bond, as a share of full health; 0 if none is left.
    pub weakest_health: f64,
    /// The share of the mass that is no longer held to the world, from 0 to 1. Of an asset that was
    /// never anchored, it is the share outside the heaviest piece.
    pub mass_loose: f64,
    /// The share of the intact asset's outline that still blocks a line of sight, from 0 to 1. Loose
    /// chunks count wherever they lie. It takes time to measure, so only some recordings have it.
    pub cover_left: Option<f64>,
    /// The first part that has fallen although no bond had broken.
    pub(crate) fallen: Option<PartId>,
    /// How many of the scenario's forces have begun. A projectile begins when it is launched.
    pub(crate) forces_begun: usize,
    /// The health that has been lost, by source.
    pub damage: Damage,
    /// How hard the stress solver has had to work.
    pub solver: SolverReport,
    /// `None` unless the asset is a vehicle.
    pub vehicle: Option<VehicleTotals>,
    /// What a vehicle has lost so far.
    pub(crate) losses: Losses,
}

impl Totals {
    /// The damage by section, if the asset is a vehicle.
    pub fn sections(&self) -> Option<&Snapshot> {
        self.vehicle.as_ref().map(|vehicle| &vehicle.sections)
    }

    /// The bonds that have health left.
    pub fn bonds_intact(&self) -> usize {
        self.bonds - self.bonds_broken
    }

    /// [`Self::cover_left`] as a percentage, or 0 if it was not measured.
    pub fn percent_cover_left(&self) -> f64 {
        100.0 * self.cover_left.unwrap_or_default()
    }

    /// The broken bonds as a percentage of all.
    pub fn percent_broken(&self) -> f64 {
        100.0 * self.bonds_broken as f64 / self.bonds.max(1) as f64
    }
}

/// All that there is to see after one tick. Frames share the lists that did not change.
#[derive(Clone, Debug)]
pub struct Frame {
    pub totals: Totals,
    /// See [`super::Simulation::hash`].
    pub hash: u64,
    /// The time spent inside rapier so far. Only the benchmarks read it.
    pub time_in_physics: std::time::Duration,
    /// Each bond's health as a share of its full health. This and the next three are indexed by `BondId`.
    pub health: Arc<Vec<f32>>,
    /// Each bond's highest stress so far, as a share of the health that it had then.
    pub stress: Arc<Vec<f32>>,
    /// Each bond's lasting load: the amount from gravity and wind in a tick, or the engine's stress.
    pub load: Arc<Vec<f32>>,
    /// The load above which each bond is harmed. Every frame of a run has the same list.
    pub load_limit: Arc<Vec<f32>>,
    /// What reached bonds in this tick, if the run keeps a ledger.
    pub entries: Vec<LedgerEntry>,
    /// What each force has done so far, indexed by `ForceId`.
    pub effects: Arc<Vec<Effect>>,
    /// The piece that each chunk is in, indexed by `ChunkId`.
    pub piece_of: Arc<Vec<PieceId>>,
    /// Each piece's transform from the asset's frame to the world, indexed by `PieceId`.
    pub poses: Arc<Vec<Pose>>,
    /// Each piece's scale, indexed by `PieceId`. A piece has 1 until it is over the debris budget, and
    /// then shrinks to 0. The list is empty without a budget.
    pub sizes: Arc<Vec<f32>>,
    /// The shape of the main piece, if it crumples.
    pub dents: Option<Arc<Dents>>,
    pub balls: Vec<Ball>,
    pub barrier: Option<Barrier>,
}

impl Frame {
    /// The memory that the frame takes, without what it shares with `previous`.
    pub fn bytes_beyond(&self, previous: &Self) -> usize {
        fn unshared<T>(list: &Arc<Vec<T>>, other: &Arc<Vec<T>>) -> usize {
            if Arc::ptr_eq(list, other) { 0 } else { size_of_val(list.as_slice()) }
        }
        let new_dents = self.dents.as_ref().filter(|_| !self.is_dented_like(previous));
        size_of::<Self>()
            + new_dents.map_or(0, |dents| size_of_val(dents.displacements.as_slice()))
            + size_of_val(self.balls.as_slice())
            + size_of_val(self.entries.as_slice())
            + unshared(&self.health, &previous.health)
            + unshared(&self.stress, &previous.stress)
            + unshared(&self.load, &previous.load)
            + unshared(&self.effects, &previous.effects)
            + unshared(&self.piece_of, &previous.piece_of)
            + unshared(&self.poses, &previous.poses)
            + unshared(&self.sizes, &previous.sizes)
    }

    /// True if the chunk is to be seen. It is not if it has faded, has crumbled into smaller chunks,
    /// or is still inside a larger one.
    pub fn shows(&self, chunk: ChunkId) -> bool {
        self.piece_of[chunk.index()] != PieceId::NONE && self.size_of(chunk) > 0.0
    }

    /// See [`Self::sizes`].
    pub fn size_of(&self, chunk: ChunkId) -> f32 {
        self.sizes.get(self.piece_of[chunk.index()].index()).copied().unwrap_or(1.0)
    }

    /// True if the two frames share their dents, or neither has any.
    pub fn is_dented_like(&self, other: &Self) -> bool {
        self.dents.as_ref().map(Arc::as_ptr) == other.dents.as_ref().map(Arc::as_ptr)
    }

    /// True if the two frames share all the lists that say where the chunks are.
    pub(super) fn is_posed_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.piece_of, &other.piece_of)
            && Arc::ptr_eq(&self.poses, &other.poses)
            && Arc::ptr_eq(&self.sizes, &other.sizes)
            && self.is_dented_like(other)
    }

    /// The dents of the body, if `chunk` is still on it.
    fn dents_around(&self, chunk: ChunkId) -> Option<&Dents> {
        self.dents.as_deref().filter(|_| self.piece_of[chunk.index()] == PieceId::MAIN)
    }

    /// True if the chunk is part of a crumpling body's skin, and so is not rigid.
    pub fn bends(&self, chunk: ChunkId) -> bool {
        self.dents_around(chunk).is_some_and(|dents| dents.bends(chunk))
    }

    /// A chunk's transform to the world. For a chunk that bends, it is exact only at the chunk's centre.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        let pose =
            self.poses.get(self.piece_of[chunk.index()].index()).copied().unwrap_or_default();
        self.dents_around(chunk).map_or(pose, |dents| pose * dents.pose_of(chunk))
    }

    /// A bond's lasting load as a share of what it can bear.
    pub fn load_share(&self, bond: BondId) -> f32 {
        (self.load[bond.index()] / self.load_limit[bond.index()].max(f32::MIN_POSITIVE))
            .min(f32::MAX)
    }
}
