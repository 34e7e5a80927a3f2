//! The documented rules: the model of damage that O3DE's user guide describes.

mod crumbling;
mod drag;
mod exposure;
mod forecast;
mod network;
mod settings;
mod stress;
mod sustained;

use std::{collections::BTreeMap, sync::Arc};

use self::{crumbling::Crumbling, network::Networks, stress::Judgement, sustained::SustainedLoads};
pub use self::{
    forecast::{SteadyWind, forecast_stand},
    settings::Settings,
};
use crate::{
    Air, Arithmetic, Blame, Blow, BondFalloff, Cause, ChunkId, Crater, DestructibleAsset, Ejection,
    Event, ForceId, Gunfire, Hit, Instance, PieceBodies, PieceId, Reach, Source, parallel,
};

/// One breakable object under the documented rules.
///
/// A game should use a [`crate::Level`], which makes all these calls itself. Otherwise,
/// [`Self::hit`] can be called at any time. In each tick of 1/60 s the host makes these calls, and
/// applies [`Self::take_events`] after each:
///
/// 1. [`Self::begin_tick`], for weight and wind on what stands.
/// 2. [`Self::drag_loose_pieces`], if a wind blows.
/// 3. Its own physics step, and then [`Self::apply_blows`] with that step's
///    [impacts](crate::solve_impacts). The step stops
///    bodies as if nothing could break. So before it applies the events, the host passes its
///    collisions to [`crate::break_through`], and speeds those bodies up again. One step breaks only
///    what a body touches, so a host may split a tick into shorter steps and repeat this for each.
/// 4. [`Self::enforce_debris_budget`], if there is a budget.
/// 5. [`Self::end_tick`].
#[derive(Clone)]
pub struct Destructible {
    instance: Instance,
    settings: Settings,
    /// The air of this tick, and its velocity in the tick before.
    air: Air,
    former_air_velocity: glam::DVec3,
    sustained: SustainedLoads,
    networks: Networks,
    pub(crate) crumbling: Crumbling,
}

/// What one step's blows did, besides breaking bonds.
#[derive(Debug, Default)]
pub struct StressReport {
    /// The most iterations that the stress solver took for any one piece.
    pub iterations: u32,
    /// The largest force residual that the solver left, as a share of the load.
    pub residual: f64,
    held_shares: BTreeMap<ChunkId, f64>,
}

impl StressReport {
    /// True if [`Settings::iteration_cap`] stopped the solver before it had the answer.
    pub fn was_cut_short(&self) -> bool {
        self.residual >= stress::TOLERANCE
    }

    /// True if any struck piece lost chunks, so that there may be speed to give back.
    pub fn has_given_way(&self) -> bool {
        !self.held_shares.is_empty()
    }

    /// The share of the blows that a chunk held before it came away, or 1 if it stayed in place.
    pub fn held_share(&self, chunk: ChunkId) -> f64 {
        self.held_shares.get(&chunk).copied().unwrap_or(1.0)
    }
}

impl Destructible {
    /// An undamaged object. This solves for the load of its own weight on each bond.
    pub fn new(asset: Arc<DestructibleAsset>, settings: Settings) -> Self {
        let initial = settings.initial_state(&asset);
        let mut destructible = Self {
            instance: Instance::new(asset, initial),
            settings,
            air: Air::default(),
            former_air_velocity: glam::DVec3::ZERO,
            sustained: SustainedLoads::new(&settings),
            networks: Networks::default(),
            crumbling: Crumbling::default(),
        };
        destructible.update_sustained_loads();
        destructible
    }

    /// The object's bonds and pieces.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Lets the host choose what is recorded, and record the pushes of its own physics.
    pub fn instance_mut(&mut self) -> &mut Instance {
        &mut self.instance
    }

    /// See [`Instance::take_events`].
    pub fn take_events(&mut self) -> Vec<Event> {
        self.instance.take_events()
    }

    /// Starts a tick, and wears the bonds by one tick of weight and wind.
    pub fn begin_tick(&mut self, air: Air) {
        self.begin_tick_without_wear(air);
        let is_all_rubble =
            self.instance.bonds.broken_count() == self.instance.graph().bonds().len();
        let reach = if is_all_rubble { Reach::Rubble } else { Reach::Bonds };
        for force in self.air.forces() {
            self.instance.bonds.record_reach(force, reach);
        }

        self.update_sustained_loads();
        self.sustained.wear_bonds(&mut self.instance);
        self.split_pieces();
    }

    /// Sets the force, in newtons and in the asset's frame, with which other things rest on each chunk.
    /// From the next tick on, what is anchored bears it as it does its own weight.
    pub fn set_burdens(&mut self, burdens: BTreeMap<ChunkId, glam::DVec3>) {
        self.sustained.set_burdens(burdens);
    }

    /// As [`Self::begin_tick`], for a client, whose server decides what breaks.
    pub(crate) fn begin_tick_without_wear(&mut self, air: Air) {
        self.instance.begin_tick();
        self.crumbling.crumble_doomed(&mut self.instance);
        self.former_air_velocity = self.air.velocity();
        self.air = air;
    }

    /// True if ticks in `air` would change no bond and no chunk.
    pub(crate) fn is_settled_in(&self, air: &Air) -> bool {
        self.air == *air && self.sustained.is_harmless() && self.crumbling.doomed.is_empty()
    }

    /// Applies a hit of vector damage. `force` is the caller's tag, on which the damage is blamed.
    pub fn hit(&mut self, hit: &Hit, force: ForceId, bodies: &dyn PieceBodies) {
        if let Some(gunfire) = self.instance.trace(hit, bodies) {
            self.apply_gunfire(hit, gunfire, force, bodies);
            return;
        }
        let reached = self.instance.bonds_reached_by(hit, bodies);
        self.instance.record_reach_of(hit, force, !reached.is_empty(), bodies);
        self.damage_bonds(reached, hit.damage(), Cause::new(hit.source(), force));
        self.hit_loose_pieces(hit, force, bodies);
    }

    /// `gunfire` is the trace of `hit`, which is a bullet or a shell.
    fn apply_gunfire(
        &mut self,
        hit: &Hit,
        gunfire: Gunfire,
        force: ForceId,
        bodies: &dyn PieceBodies,
    ) {
        let reached = self.instance.bonds_under_fire(&gunfire, bodies);
        self.instance.record_strikes(&gunfire, force);
        if !reached.is_empty() {
            self.instance.bonds.record_reach(force, Reach::Bonds);
        }
        self.damage_bonds(reached, hit.damage(), Cause::new(hit.source(), force));

        // A chunk is pushed before it crumbles, so that its crumbs take its speed with them.
        for strike in gunfire.hardest_strikes() {
            self.instance.push_struck_chunk(&gunfire.bullet, &strike, force, bodies);
            let amount = gunfire.bullet.damage * strike.falloff;
            self.crumbling.wear(&self.instance, strike.chunk, amount);
        }
        self.crumbling.crumble_doomed(&mut self.instance);

        if let Some(blast) = gunfire.blast {
            self.hit_loose_pieces(&Hit::ShockWave(blast), force, bodies);
        }
    }

    /// Applies an amount of vector damage to some bonds. With this a host can deal a hit in a shape
    /// of its own.
    pub fn damage_bonds(&mut self, reached: Vec<BondFalloff>, damage: f64, cause: Cause) {
        // The thresholds apply to what arrives at each bond, after the falloff.
        let blame = Blame::from(cause);
        for BondFalloff { bond, falloff } in reached {
            let amount = damage * falloff;
            let taken =
                f64::from(self.instance.asset.bond_material(bond).vector_damage(amount as f32));
            let arithmetic = Arithmetic::Hit { damage, falloff, amount, taken };
            self.instance.bonds.apply_damage(bond, taken, &blame, arithmetic);
        }
        self.split_pieces();
    }

    /// Deals the vector damage of a fast projectile, and returns what throws the chunks that it
    /// frees. A slow one makes no crater, and with no iterations impacts do no damage at all.
    pub fn dig(&mut self, crater: &Crater) -> Option<Ejection> {
        if crater.energy() <= 0.0 || self.settings.iteration_cap == 0 {
            return None;
        }
        let reached = crater.bonds_reached(&self.instance);
        self.damage_bonds(reached, crater.damage(), Cause::new(Source::Projectile, crater.force));
        Some(Ejection::of_crater(crater))
    }

    /// A hit that is strong enough frees a chunk, crumbles it and throws the crumbs, all at once.
    fn hit_loose_pieces(&mut self, hit: &Hit, force: ForceId, bodies: &dyn PieceBodies) {
        self.crumbling.apply_hit(&mut self.instance, hit, bodies);
        if let Hit::ShockWave(wave) = hit {
            self.instance.throw_loose_pieces(wave, force, bodies);
        }
    }

    /// Lets this tick's wind carry the pieces that are loose.
    pub fn drag_loose_pieces(&mut self, bodies: &dyn PieceBodies) {
        let has_changed = self.air.velocity() != self.former_air_velocity;
        drag::drag_loose_pieces(&mut self.instance, &self.air, has_changed, bodies);
    }

    /// Breaks the bonds that the blows of one physics step overstress.
    ///
    /// # Panics
    ///
    /// If a blow is on a chunk that the asset does not have.
    pub fn apply_blows(&mut self, blows: impl IntoIterator<Item = Blow>) -> StressReport {
        let mut report = StressReport::default();
        if self.settings.iteration_cap == 0 {
            return report;
        }

        let mut blows_by_piece: BTreeMap<PieceId, Vec<Blow>> = BTreeMap::new();
        for blow in blows {
            if self.instance.bonds.intact_count(blow.chunk) > 0 {
                blows_by_piece.entry(self.instance.pieces.of(blow.chunk)).or_default().push(blow);
            } else {
                self.crumbling.apply_blow(&self.instance.asset, &blow);
            }
        }

        for mut judgement in self.judge_pieces(blows_by_piece) {
            report.iterations = judgement.iterations.max(report.iterations);
            report.residual = judgement.residual.max(report.residual);
            report.held_shares.extend(std::mem::take(&mut judgement.held_shares));
            judgement.apply_to(&mut self.instance.bonds);
        }
        self.split_pieces();
        report
    }

    /// See [`Instance::enforce_debris_budget`].
    pub fn enforce_debris_budget(&mut self, bodies: &dyn PieceBodies) {
        self.instance.enforce_debris_budget(bodies);
    }

    /// See [`Instance::end_tick`].
    pub fn end_tick(&mut self, bodies: &dyn PieceBodies) {
        self.instance.end_tick(bodies);
    }

    /// Solves for the stress in each struck piece. The pieces are independent of each other.
    fn judge_pieces(&mut self, blows_by_piece: BTreeMap<PieceId, Vec<Blow>>) -> Vec<Judgement> {
        let jobs: Vec<_> = blows_by_piece
            .into_iter()
            .map(|(piece, blows)| (piece, blows, self.networks.remove(&piece)))
            .collect();

        let instance = &self.instance;
        let iteration_cap = self.settings.iteration_cap;
        let results = parallel::map_jobs(jobs, |(piece, blows, kept_network)| {
            let mut network = network::Network::renewed(kept_network, instance, piece);
            let judgement = stress::judge(instance, piece, &mut network, &blows, iteration_cap);
            (piece, network, judgement)
        });

        let mut judgements = Vec::new();
        for (piece, network, judgement) in results {
            self.networks.insert(piece, Arc::new(network));
            judgements.extend(judgement);
        }
        judgements
    }

    fn update_sustained_loads(&mut self) {
        let air = self.air.in_frame_of(self.instance.home);
        self.sustained.update(&mut self.instance, &mut self.networks, &air);
    }

    pub(crate) fn split_pieces(&mut self) {
        for piece in self.instance.split_pieces() {
            self.sustained.invalidate(piece);
        }
    }
}
