//! Finds whose blow broke a bond. The engine's solver carries a blow over from tick to tick, so a
//! bond can break some time after it.

use std::collections::BTreeMap;

use blastlab_runtime::{Blame, Blow, BondId, ForceId, PieceId, Pieces, Suspect, Tick};
use glam::DVec3;

use super::{solver::EngineSolver, stress_in};
use crate::sim::model::ObjectModel;

/// A blow is suspected of what breaks in its piece for this many ticks.
const SUSPECT_TICKS: u32 = 30;
/// Blows whose stress nowhere reaches this share of a bond's health have no part in its break.
const NEGLIGIBLE_STRESS: f64 = 0.01;

/// The blows of one force on one piece in one tick.
#[derive(Clone)]
struct Volley {
    tick: Tick,
    /// The strongest first. Each is on the chunk that the solver was given it on.
    blows: Vec<Blow>,
}

impl Volley {
    fn strongest(&self) -> &Blow {
        &self.blows[0]
    }
}

/// The strongest recent volley of each force on each piece.
#[derive(Clone, Default)]
pub(super) struct RecentBlows {
    volleys: BTreeMap<PieceId, BTreeMap<Option<ForceId>, Volley>>,
}

impl RecentBlows {
    /// Adds this tick's blows, and forgets those that are too old.
    pub fn add(&mut self, tick: Tick, pieces: &Pieces, mut blows: Vec<Blow>) {
        self.volleys.retain(|_, by_force| {
            by_force.retain(|_, volley| tick.0 - volley.tick.0 <= SUSPECT_TICKS);
            !by_force.is_empty()
        });

        let key = |blow: &Blow| (pieces.of(blow.chunk), blow.cause.force);
        blows.sort_by(|first, second| {
            key(first)
                .cmp(&key(second))
                .then(second.impulse.length().total_cmp(&first.impulse.length()))
        });
        for blows in blows.chunk_by(|first, second| key(first) == key(second)) {
            let volley = Volley { tick, blows: blows.to_vec() };
            let (piece, force) = key(volley.strongest());
            let by_force = self.volleys.entry(piece).or_default();
            let strength = |volley: &Volley| volley.strongest().impulse.length();
            if by_force.get(&force).is_none_or(|known| strength(known) <= strength(&volley)) {
                by_force.insert(force, volley);
            }
        }
    }

    /// True if a force itself, and not its debris, struck the piece in this tick.
    pub fn has_just_struck(&self, piece: PieceId, tick: Tick) -> bool {
        let is_fresh =
            |volley: &Volley| volley.tick == tick && volley.strongest().cause.is_first_hand();
        self.volleys.get(&piece).is_some_and(|by_force| by_force.values().any(is_fresh))
    }

    pub fn blame_finder<'a>(
        &'a self,
        model: &'a ObjectModel,
        solver: &'a EngineSolver,
    ) -> BlameFinder<'a> {
        BlameFinder { recent_blows: self, model, solver, stresses_by_force: BTreeMap::new() }
    }
}

/// The stress that one force's recent blows would give an otherwise unloaded object.
struct StressesAlone {
    /// Indexed by `BondId`.
    by_bond: Vec<f64>,
    highest: f64,
}

/// Finds the blame for the breaks of one tick.
pub(super) struct BlameFinder<'a> {
    recent_blows: &'a RecentBlows,
    model: &'a ObjectModel,
    solver: &'a EngineSolver,
    /// Each entry costs a solve, so it is made only when its force is first suspected.
    stresses_by_force: BTreeMap<Option<ForceId>, StressesAlone>,
}

impl BlameFinder<'_> {
    /// The blame for a bond that has `health` left. `None` if nothing that matters has struck its piece lately.
    pub fn blame(&mut self, piece: PieceId, bond: BondId, health: f64) -> Option<Blame> {
        let mut suspects = Vec::new();
        for (&force, volley) in self.recent_blows.volleys.get(&piece)? {
            let alone = self.stresses_alone(force);
            // With few iterations a blow takes ticks to reach a far bond. So a force is cleared by
            // its highest stress anywhere, and not by its stress in this bond.
            if alone.highest >= NEGLIGIBLE_STRESS * health {
                let load = alone.by_bond[bond.index()];
                suspects.push(Suspect {
                    cause: volley.strongest().cause,
                    load,
                    suffices: load > health,
                });
            }
        }
        if suspects.is_empty() { None } else { Some(Blame::among(suspects)) }
    }

    fn stresses_alone(&mut self, force: Option<ForceId>) -> &StressesAlone {
        self.stresses_by_force.entry(force).or_insert_with(|| {
            let mut solver = self.solver.unloaded();
            let mut loads = vec![DVec3::ZERO; solver.nodes.len()];
            let volleys =
                self.recent_blows.volleys.values().filter_map(|by_force| by_force.get(&force));
            for blow in volleys.flat_map(|volley| &volley.blows) {
                loads[blow.chunk.index()] += blow.impulse;
            }
            solver.solve(&loads, self.model.setup.iteration_cap);

            let mut by_bond = vec![0.0; self.model.asset.bonds().len()];
            for joint in &solver.joints {
                by_bond[joint.bond.index()] =
                    stress_in(self.model, joint).map_or(0.0, |stress| stress.stress);
            }
            let highest = by_bond.iter().copied().fold(0.0, f64::max);
            StressesAlone { by_bond, highest }
        })
    }
}
