use std::sync::Arc;

use blastlab_geometry::{BondId, ChunkId, PartId};

use super::{
    Barrier, Dents, Effect, LedgerEntry, PieceId, Pose, Readings, bodies::Ball, ledger::Damage,
};
use crate::sections::{Channel, Snapshot};

/// How hard the stress solver has had to work so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SolverReport {
    /// The most iterations in one tick; under the engine's rules, the sweeps over the intact asset.
    pub iterations: u32,
    /// How many bonds the engine's solver starts with.
    pub bonds: usize,
    /// The largest force residual that was left, as a share of the load.
    pub residual: f64,
    /// The ticks in which the iteration cap stopped it before it had the answer.
    pub ticks_cut_short: u32,
}

/// The state of a vehicle at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VehicleTotals {
    pub sections: Snapshot,
    /// How fast the main body was as it went into the tick, in m/s.
    pub speed: f64,
    /// Only a crumpling body has any.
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
    /// Over all bonds, as a share of full health. A broken bond counts as 0.
    pub mean_health: f64,
    /// The health of the weakest unbroken bond, as a share of full health; 0 if none is left.
    pub weakest_health: f64,
    /// The share of the mass that is no longer held to the world, from 0 to 1. Of an asset that was
    /// never anchored, it is the share outside the heaviest piece.
    pub mass_loose: f64,
    /// The first part that has fallen although no bond had broken.
    pub(crate) fallen: Option<PartId>,
    /// How many of the scenario's forces have begun. A projectile begins when it is launched.
    pub(crate) forces_begun: usize,
    pub damage: Damage,
    pub solver: SolverReport,
    pub vehicle: Option<VehicleTotals>,
}

impl Totals {
    /// The damage by section, if the asset is a vehicle.
    pub fn sections(&self) -> Option<&Snapshot> {
        self.vehicle.as_ref().map(|vehicle| &vehicle.sections)
    }

    pub fn bonds_intact(&self) -> usize {
        self.bonds - self.bonds_broken
    }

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
    /// Spent inside rapier so far. Only the benchmarks read it.
    pub time_in_physics: std::time::Duration,
    /// By bond, as a share of full health.
    pub health: Arc<Vec<f32>>,
    /// By bond, the highest stress so far as a share of the health that the bond had then.
    pub stress: Arc<Vec<f32>>,
    /// By bond, the load that lasts: the amount from gravity and wind in a tick, or the engine's stress.
    pub load: Arc<Vec<f32>>,
    /// By bond, the load above which it is harmed. It is the same in every frame.
    pub load_limit: Arc<Vec<f32>>,
    /// What reached bonds in this tick, if the run keeps a ledger.
    pub entries: Vec<LedgerEntry>,
    /// By force.
    pub effects: Arc<Vec<Effect>>,
    /// By chunk.
    pub piece_of: Arc<Vec<PieceId>>,
    /// By piece, the move from the asset's frame to the world.
    pub poses: Arc<Vec<Pose>>,
    /// By piece: 1, until it is over the debris budget and shrinks to 0. It is empty without a budget.
    pub sizes: Arc<Vec<f32>>,
    /// The shape of the main piece, if it crumples.
    pub dents: Option<Arc<Dents>>,
    pub balls: Vec<Ball>,
    pub barrier: Option<Barrier>,
}

impl Frame {
    /// The memory that it takes besides what it shares with `previous`.
    pub fn bytes_beyond(&self, previous: &Self) -> usize {
        fn unshared<T>(list: &Arc<Vec<T>>, other: &Arc<Vec<T>>) -> usize {
            if Arc::ptr_eq(list, other) { 0 } else { size_of_val(list.as_slice()) }
        }
        let new_dents = self.dents.as_ref().filter(|_| !self.is_dented_like(previous));
        size_of::<Self>()
            + new_dents.map_or(0, |it| size_of_val(it.moves.as_slice()))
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

    /// Not if it has faded or fallen into smaller chunks, or is still inside a larger one.
    pub fn has(&self, chunk: ChunkId) -> bool {
        self.piece_of[chunk.index()] != PieceId::NONE && self.size_of(chunk) > 0.0
    }

    /// See [`Self::sizes`].
    pub fn size_of(&self, chunk: ChunkId) -> f32 {
        self.sizes.get(self.piece_of[chunk.index()].index()).copied().unwrap_or(1.0)
    }

    pub fn is_dented_like(&self, other: &Self) -> bool {
        self.dents.as_ref().map(Arc::as_ptr) == other.dents.as_ref().map(Arc::as_ptr)
    }

    fn dents_round(&self, chunk: ChunkId) -> Option<&Dents> {
        self.dents.as_deref().filter(|_| self.piece_of[chunk.index()] == PieceId::MAIN)
    }

    /// Whether it is part of a crumpling body's skin.
    pub fn bends(&self, chunk: ChunkId) -> bool {
        self.dents_round(chunk).is_some_and(|it| it.bends(chunk))
    }

    /// For one that bends, it is right at the chunk's centre.
    pub fn pose_of(&self, chunk: ChunkId) -> Pose {
        let pose =
            self.poses.get(self.piece_of[chunk.index()].index()).copied().unwrap_or_default();
        self.dents_round(chunk).map_or(pose, |it| pose * it.pose_of(chunk))
    }

    pub fn load_share(&self, bond: BondId) -> f32 {
        (self.load[bond.index()] / self.load_limit[bond.index()].max(f32::MIN_POSITIVE))
            .min(f32::MAX)
    }
}
