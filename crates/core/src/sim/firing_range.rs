//! Fires at one asset shot after shot, for a caller that chooses each aim by what has come loose.
//!
//! Hits of vector damage go straight to the rules, with no physics: what comes loose counts as gone,
//! and strikes nothing. That is thousands of times quicker than a run. A projectile has no damage of
//! its own, so it is simulated.

use std::sync::Arc;

use blastlab_geometry::Asset;
use blastlab_runtime::{Air, AtRest, ForceId, Hit, Instance, LedgerEntry, Tick};

use super::{Setup, Simulation, model::ObjectModel, rules::Rules};
use crate::{
    document::{Action, Force},
    material::RuleSet,
};

/// An undamaged asset that has settled under its weight. Each [`Volley`] starts from a copy of it.
pub(crate) struct FiringRange {
    model: ObjectModel,
    settled: Rules,
}

/// A series of shots at one copy of the asset.
pub(crate) struct Volley<'a> {
    model: &'a ObjectModel,
    host: VolleyHost,
}

enum VolleyHost {
    Rules(Rules),
    /// `now` is the simulation's latest tick.
    Physics {
        simulation: Box<Simulation>,
        now: Tick,
    },
}

impl FiringRange {
    /// The tick of the first shot in a run that shows a volley. The engine's stress has built up by then.
    pub const FIRST_SHOT: Tick = Tick(60);

    /// `setup` has no forces.
    pub fn new(asset: Arc<Asset>, setup: Setup) -> Self {
        let model = ObjectModel::new(asset, setup);
        let mut settled = Rules::new(&model);
        if model.setup.rules == RuleSet::O3de && model.setup.self_weight {
            (1..Self::FIRST_SHOT.0).for_each(|_| settled.idle_at_rest(&model));
        }
        Self { model, settled }
    }

    /// The bonds and pieces before any shot.
    pub fn instance(&self) -> &Instance {
        self.settled.instance()
    }

    /// Starts a volley of shots that are of the kind of `action`.
    pub fn volley(&self, action: &Action) -> Volley<'_> {
        let host = if action.hit().is_some() {
            VolleyHost::Rules(self.settled.clone())
        } else {
            let simulation = Simulation::start(self.model.asset.clone(), self.model.setup.clone());
            VolleyHost::Physics { simulation: Box::new(simulation), now: Tick(0) }
        };
        Volley { model: &self.model, host }
    }

    /// All that one hit brings to the bonds of the undamaged asset.
    pub fn ledger_of(&self, hit: &Hit) -> Vec<LedgerEntry> {
        let mut rules = self.settled.clone();
        rules.instance_mut().bonds_mut().keep_ledger();
        rules.hit_at_rest(&self.model, hit);
        rules.instance().bonds().ledger().unwrap_or_default().to_vec()
    }
}

impl Volley<'_> {
    /// The ticks from one projectile to the next: time for it to arrive, and to do its damage.
    pub const PROJECTILE_TICKS: u32 = 30;

    pub fn instance(&self) -> &Instance {
        match &self.host {
            VolleyHost::Rules(rules) => rules.instance(),
            VolleyHost::Physics { simulation, .. } => simulation.objects[0].instance(),
        }
    }

    /// Lands one shot.
    pub fn fire(&mut self, action: Action) {
        match &mut self.host {
            VolleyHost::Rules(rules) => {
                if let Some(hit) = action.hit() {
                    rules.hit_at_rest(self.model, &hit);
                }
            }
            VolleyHost::Physics { simulation, now } => {
                let arrival = Tick(now.0 + Self::PROJECTILE_TICKS / 2);
                simulation.add_force(&Force::new(arrival.seconds(), action));
                (0..Self::PROJECTILE_TICKS).for_each(|_| simulation.step());
                now.0 += Self::PROJECTILE_TICKS;
            }
        }
    }

    /// Lets the asset's weight work on what the last hit has left, until the next is due `ticks` later.
    pub fn wait(&mut self, ticks: u32) {
        let VolleyHost::Rules(rules) = &mut self.host else { return };
        for _ in 0..ticks {
            rules.idle_at_rest(self.model);
            // The loads stay as they have settled until a bond breaks.
            if rules.instance().bonds().broken_count() == 0 {
                break;
            }
        }
    }
}

impl Rules {
    fn hit_at_rest(&mut self, model: &ObjectModel, hit: &Hit) {
        let force = ForceId::at(0);
        match self {
            Self::Documented(destructible) => destructible.hit(hit, force, &AtRest),
            Self::O3de(family) => {
                family.begin_tick(&[(force, hit.clone())]);
                family.finish_tick(model, Vec::new(), &AtRest);
            }
            Self::Scenery(_) => {}
        }
        self.instance_mut().take_events();
    }

    /// One tick in which nothing strikes.
    fn idle_at_rest(&mut self, model: &ObjectModel) {
        match self {
            Self::Documented(destructible) => destructible.begin_tick(Air::default()),
            Self::O3de(family) => {
                family.begin_tick(&[]);
                family.finish_tick(model, Vec::new(), &AtRest);
            }
            Self::Scenery(_) => {}
        }
        self.instance_mut().take_events();
    }
}
