//! Finds whose blow broke a bond. The engine's solver carries a blow over from tick to tick, so a
//! bond can break some time after it.

use std::collections::BTreeMap;

use blastlab_geometry::BondId;
use glam::DVec3;

use super::{solver::EngineSolver, stress_of};
use crate::{
    document::ForceId,
    sim::{
        PieceId, Tick,
        blame::{Blame, Suspect},
        impacts::Blow,
        pieces::Pieces,
        setup::Model,
    },
};

/// A blow is suspected of what breaks in its piece for this many ticks.
const SUSPECT_TICKS: u32 = 30;

/// Blows that nowhere bring this share of a bond's health have no part in its break.
const TRIFLING: f64 = 0.01;

/// What one force did to one piece in one tick.
struct Volley {
    tick: Tick,
    /// The strongest first. Each is on the chunk that the solver was given it on.
    blows: Vec<Blow>,
}

impl Volley {
    fn strength(&self) -> f64 {
        self.blows[0].impulse.length()
    }
}

/// By piece and by force, the strongest volley of late.
#[derive(Default)]
pub(super) struct RecentBlows(BTreeMap<PieceId, BTreeMap<Option<ForceId>, Volley>>);

impl RecentBlows {
    pub fn add(&mut self, tick: Tick, pieces: &Pieces, blows: &[Blow]) {
        self.0.retain(|_, volleys| {
            volleys.retain(|_, volley| tick.0 - volley.tick.0 <= SUSPECT_TICKS);
            !volleys.is_empty()
        });
        let key = |blow: &Blow| (pieces.of(blow.chunk), blow.cause.force);
        let mut blows = blows.to_vec();
        blows.sort_by(|a, b| {
            key(a).cmp(&key(b)).then(b.impulse.length().total_cmp(&a.impulse.length()))
        });
        for blows in blows.chunk_by(|a, b| key(a) == key(b)) {
            let ((piece, force), volley) = (key(&blows[0]), Volley { tick, blows: blows.to_vec() });
            let known = self.0.entry(piece).or_default();
            if known.get(&force).is_none_or(|it| it.strength() <= volley.strength()) {
                known.insert(force, volley);
            }
        }
    }

    /// Whether a force itself struck the piece in this tick.
    pub fn has_just_hit(&self, piece: PieceId, tick: Tick) -> bool {
        let is_fresh =
            |volley: &Volley| volley.tick == tick && volley.blows[0].cause.is_first_hand();
        self.0.get(&piece).is_some_and(|volleys| volleys.values().any(is_fresh))
    }

    pub fn inquiry<'a>(&'a self, model: &'a Model, solver: &'a EngineSolver) -> Inquiry<'a> {
        Inquiry { recent: self, model, solver, alone: BTreeMap::new() }
    }
}

/// Settles the blame for one tick.
pub(super) struct Inquiry<'a> {
    recent: &'a RecentBlows,
    model: &'a Model,
    solver: &'a EngineSolver,
    /// For each force that has been asked about, the stress that its blows alone give each bond,
    /// and the highest of those.
    alone: BTreeMap<Option<ForceId>, (Vec<f64>, f64)>,
}

impl Inquiry<'_> {
    /// `None` if nothing to speak of has struck the bond's piece of late.
    pub fn blame(&mut self, piece: PieceId, bond: BondId, health: f64) -> Option<Blame> {
        let volleys = self.recent.0.get(&piece)?;
        let suspect = |(&force, volley): (&Option<ForceId>, &Volley)| {
            let (stresses, highest) = self.stresses_of(force);
            let load = stresses[bond.index()];
            // With few iterations a blow takes ticks to reach a far bond, so none is cleared by its own load.
            (*highest >= TRIFLING * health).then_some(Suspect {
                cause: volley.blows[0].cause,
                load,
                suffices: load > health,
            })
        };
        let suspects: Vec<Suspect> = volleys.iter().filter_map(suspect).collect();
        (!suspects.is_empty()).then(|| Blame::among(suspects))
    }

    fn stresses_of(&mut self, force: Option<ForceId>) -> &(Vec<f64>, f64) {
        self.alone.entry(force).or_insert_with(|| {
            let mut solver = self.solver.unloaded();
            let mut loads = vec![DVec3::ZERO; solver.nodes.len()];
            let volleys = self.recent.0.values().filter_map(|volleys| volleys.get(&force));
            for blow in volleys.flat_map(|volley| &volley.blows) {
                loads[blow.chunk.index()] += blow.impulse;
            }
            solver.solve(&loads, self.model.setup.iteration_cap);
            let mut stresses = vec![0.0; self.model.asset.bonds().len()];
            for joint in &solver.joints {
                stresses[joint.bond.index()] =
                    stress_of(self.model, joint).map_or(0.0, |it| it.stress);
            }
            let highest = stresses.iter().copied().fold(0.0, f64::max);
            (stresses, highest)
        })
    }
}
