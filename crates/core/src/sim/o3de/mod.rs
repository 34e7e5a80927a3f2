//! What O3DE's Blast gem computes, which differs from what its user guide describes.
//!
//! After each physics step the engine solves for stress, breaks what is overstressed, applies the
//! damage calls that were queued, and only then splits.

mod actors;
mod blame;
pub(super) mod calls;
mod forecast;
pub(super) mod solver;

use blastlab_runtime::{
    Arithmetic, Blame, Blow, BondId, Cause, ChunkId, Cohesion, ForceId, GRAVITY, Hit, InitialState,
    Instance, PieceBodies, PieceId, Source, Stress,
};
use glam::DVec3;

pub(super) use self::forecast::forecast_stand;
use self::{
    actors::Actor,
    blame::RecentBlows,
    calls::DamageCommands,
    solver::{EngineSolver, Joint, SolverNode, spin_load},
};
use super::{
    impacts::{Impact, ImpactKind},
    model::{ObjectId, ObjectModel},
    physics::Physics,
};

/// Frames share their list of loads until one load has changed by this share of its bond's health.
const VISIBLE_CHANGE: f64 = 1e-3;

/// One object under the engine's rules. *Family* is Blast's word for an asset with all its pieces.
#[derive(Clone)]
pub(super) struct EngineFamily {
    pub instance: Instance,
    pub solver: EngineSolver,
    /// In the engine chunks have health too. Indexed by `ChunkId`.
    chunk_health: Vec<f64>,
    /// This tick's hits, which wait until after the physics step.
    queued_hits: Vec<(ForceId, Hit)>,
    /// The number of actors when the solver last looked.
    actor_count: usize,
    recent_blows: RecentBlows,
}

/// How the engine starts an asset off.
pub(super) fn initial_state(model: &ObjectModel) -> InitialState {
    // A vehicle must be free to be driven, whatever chunks its asset marks as static.
    let pinned_groups =
        if model.setup.vehicle.is_some() { Vec::new() } else { model.asset.static_groups() };
    InitialState {
        full_health: model.asset.bond_ids().map(|bond| starting_health(model, bond)).collect(),
        cohesion: Cohesion { pinned_groups, ..Cohesion::default() },
        debris: model.setup.debris,
    }
}

/// In the engine a bond bears any lasting stress up to its health.
pub(super) fn load_limits(model: &ObjectModel) -> Vec<f32> {
    model.asset.bond_ids().map(|bond| starting_health(model, bond) as f32).collect()
}

/// The blows that PhysX's contact reports bring to an object. They are first contacts only.
pub(super) fn reported_blows(object: ObjectId, impacts: &[Impact], physics: &Physics) -> Vec<Blow> {
    let mut blows = Vec::new();
    for impact in impacts.iter().filter(|impact| impact.kind != ImpactKind::PassedOn) {
        // The engine reports a contact to each piece in it, and each report loads both.
        let report_count = impact.contact.sides.iter().filter(|side| side.chunk.is_some()).count();
        for blow in impact.blows_on(object, physics) {
            blows.push(Blow { impulse: blow.impulse * report_count as f64, ..blow });
        }
    }
    blows
}

impl EngineFamily {
    pub fn new(model: &ObjectModel, initial: InitialState) -> Self {
        let base_health = model.asset.base_health.map_or(1.0, |base| base.chunk);
        let health_of =
            |chunk| base_health * f64::from(model.runtime_asset.chunk_material(chunk).health);
        let instance = Instance::new(model.runtime_asset.clone(), initial);
        Self {
            solver: solver_for(model),
            chunk_health: model.asset.chunk_ids().map(health_of).collect(),
            queued_hits: Vec::new(),
            actor_count: Actor::all(instance.pieces()).count(),
            recent_blows: RecentBlows::default(),
            instance,
        }
    }

    pub fn begin_tick(&mut self, hits: &[(ForceId, Hit)]) {
        self.instance.begin_tick();
        self.queued_hits = hits.to_vec();
    }

    /// Does all that the engine does after its physics step. Returns the solver's number of sweeps.
    pub fn finish_tick(
        &mut self,
        model: &ObjectModel,
        blows: Vec<Blow>,
        bodies: &dyn PieceBodies,
    ) -> u32 {
        // The engine updates its solver only when something splits off. Until then, broken bonds
        // go on carrying load.
        let actor_count = Actor::all(self.instance.pieces()).count();
        if actor_count > self.actor_count {
            self.solver.prune(|bond| self.instance.bonds().is_intact(bond));
        }
        self.actor_count = actor_count;

        let mut loads = self.steady_loads(model, bodies);
        self.add_blows(blows, &mut loads);
        let sweeps = self.solver.solve(&loads, model.setup.iteration_cap);
        self.break_overstressed(model);

        let mut destroyed = Vec::new();
        for (force, hit) in std::mem::take(&mut self.queued_hits) {
            let blame = Blame::from(Cause::new(hit.source(), force));
            let calls = match self.instance.trace(&hit, bodies) {
                Some(gunfire) => {
                    self.instance.record_strikes(&gunfire, force);
                    calls::calls_for(&self.instance, gunfire, bodies)
                }
                None => vec![hit],
            };
            for call in calls {
                let commands = calls::damage_commands(&self.instance, &call, bodies);
                self.instance.record_reach_of(&call, force, !commands.bonds.is_empty(), bodies);
                self.apply_commands(model, commands, &blame, &mut destroyed);
            }
        }
        self.instance.split_pieces();
        for chunk in destroyed {
            self.instance.crumble(chunk);
        }
        sweeps
    }

    /// The load on each node from gravity if its piece stands, and from spin if it moves. The engine
    /// takes these forces for impulses, without multiplying by a time step.
    fn steady_loads(&self, model: &ObjectModel, bodies: &dyn PieceBodies) -> Vec<DVec3> {
        let mut loads = vec![DVec3::ZERO; self.solver.nodes.len()];
        for (id, piece) in self.instance.pieces().iter().filter(|(_, piece)| piece.chunks.len() > 1)
        {
            let motion = self.instance.motion(id, bodies);
            let spin = motion.pose.turn_to_asset(motion.spin);
            for &chunk in &piece.chunks {
                let arm = model.asset.node_center(chunk) - piece.mass.center;
                let acceleration =
                    if piece.is_fixed { gravity(model) } else { spin_load(spin, arm) };
                loads[chunk.index()] = acceleration * node_mass(model, chunk);
            }
        }
        loads
    }

    /// The engine puts a blow on the node whose centre is nearest, which need not be the chunk struck.
    fn add_blows(&mut self, mut blows: Vec<Blow>, loads: &mut [DVec3]) {
        let pieces = self.instance.pieces();
        blows.retain(|blow| pieces.get(pieces.of(blow.chunk)).chunks.len() > 1);

        let standing = Actor::standing(pieces);
        for blow in &mut blows {
            let actor = Actor::of(pieces, pieces.of(blow.chunk), &standing);
            blow.chunk = actor.chunk_with_nearest_center(&self.instance, blow.point);
            loads[blow.chunk.index()] += blow.impulse;
        }
        self.recent_blows.add(self.instance.tick(), pieces, blows);
    }

    fn break_overstressed(&mut self, model: &ObjectModel) {
        let intact_joints =
            self.solver.joints.iter().filter(|joint| self.instance.bonds().is_intact(joint.bond));
        let stresses: Vec<(BondId, Stress)> = intact_joints
            .filter_map(|joint| Some((joint.bond, stress_in(model, joint)?)))
            .collect();
        publish_loads(&mut self.instance, &stresses);

        // Of the pieces that a force has just struck, the bond that came nearest to breaking always
        // goes into the ledger, so that an explanation can say why it held.
        let instance = &mut self.instance;
        let pieces = instance.pieces().by_chunk().clone();
        let piece_of = |bond: BondId| pieces[model.asset.bond(bond).chunk.index()];
        let share_of =
            |&(bond, stress): &(BondId, Stress)| instance.bonds().stress_share(bond, stress.stress);
        let bond_to_log = stresses
            .iter()
            .filter(|&&(bond, _)| {
                self.recent_blows.has_just_struck(piece_of(bond), instance.tick())
            })
            .max_by(|first, second| share_of(first).total_cmp(&share_of(second)))
            .map(|&(bond, _)| bond);

        let mut blame_finder = self.recent_blows.blame_finder(model, &self.solver);
        for &(bond, stress) in &stresses {
            let piece = piece_of(bond);
            let steady_cause = steady_cause_in(instance, piece);
            instance.bonds_mut().apply_stress(bond, stress, Some(bond) == bond_to_log, |health| {
                blame_finder.blame(piece, bond, health).unwrap_or(steady_cause.into())
            });
        }
    }

    /// Applies one damage call. Chunks whose own health it uses up are added to `destroyed`.
    fn apply_commands(
        &mut self,
        model: &ObjectModel,
        commands: DamageCommands,
        blame: &Blame,
        destroyed: &mut Vec<ChunkId>,
    ) {
        for (chunk, damage) in commands.chunks {
            if self.chunk_health[chunk.index()] > 0.0 {
                // Any damage to a chunk cuts all of its bonds.
                for &bond in
                    model.asset.bonds_of(chunk).iter().filter(|&&bond| can_break(model, bond))
                {
                    self.instance.bonds_mut().apply_damage(
                        bond,
                        f64::INFINITY,
                        blame,
                        Arithmetic::ChunkCut { damage },
                    );
                }
                self.damage_chunk(model, chunk, damage, destroyed);
            }
        }
        for command in commands.bonds.into_iter().filter(|command| can_break(model, command.bond)) {
            self.instance.bonds_mut().apply_damage(
                command.bond,
                command.damage,
                blame,
                command.arithmetic,
            );
        }
    }

    /// Takes health from a chunk. Excess damage is shared equally by its children, and so on down.
    fn damage_chunk(
        &mut self,
        model: &ObjectModel,
        chunk: ChunkId,
        damage: f64,
        destroyed: &mut Vec<ChunkId>,
    ) {
        self.chunk_health[chunk.index()] -= damage;
        let excess = -self.chunk_health[chunk.index()];
        let children = model.asset.children_of(chunk);
        if excess >= 0.0 && !children.is_empty() {
            destroyed.push(chunk);
            for &child in children {
                self.damage_chunk(model, child, excess / children.len() as f64, destroyed);
            }
        }
    }
}

/// Makes the stresses the bonds' lasting loads, unless none has changed enough to be seen.
fn publish_loads(instance: &mut Instance, stresses: &[(BondId, Stress)]) {
    let bonds = instance.bonds_mut();
    let has_changed = |&(bond, stress): &(BondId, Stress)| {
        let published = f64::from(bonds.loads()[bond.index()]);
        (stress.stress - published).abs() > VISIBLE_CHANGE * bonds.health(bond)
    };
    if stresses.iter().any(has_changed) {
        let mut loads = bonds.loads().to_vec();
        for (bond, stress) in stresses {
            loads[bond.index()] = stress.stress as f32;
        }
        bonds.set_loads(loads);
    }
}

/// What is to blame for stress in a piece that nothing has struck lately.
fn steady_cause_in(instance: &Instance, piece: PieceId) -> Cause {
    if instance.pieces().get(piece).is_fixed {
        Source::Gravity.into()
    } else {
        Cause { source: Source::Spin, force: instance.movers().force_behind(piece) }
    }
}

/// A chunk's mass by the volume that its asset states, which may be rough.
fn node_mass(model: &ObjectModel, chunk: ChunkId) -> f64 {
    model.asset.chunk(chunk).node_volume * model.runtime_asset.density_of(chunk)
}

fn gravity(model: &ObjectModel) -> DVec3 {
    if model.setup.self_weight { GRAVITY } else { DVec3::ZERO }
}

fn full_health(model: &ObjectModel, bond: BondId) -> f64 {
    let base_health = model.asset.base_health.map_or(1.0, |base| base.bond);
    base_health * f64::from(model.runtime_asset.bond_material(bond).health)
}

/// The engine skips a bond that starts with no health as dead, but never cuts it. Such a bond
/// therefore holds, and is given a trace of health here.
fn starting_health(model: &ObjectModel, bond: BondId) -> f64 {
    full_health(model, bond).max(f64::MIN_POSITIVE)
}

fn can_break(model: &ObjectModel, bond: BondId) -> bool {
    full_health(model, bond) > 0.0 && !model.asset.is_unbreakable(bond)
}

/// In the engine's solver, a chunk that starts with a bond to the world has infinite mass for good.
fn solver_for(model: &ObjectModel) -> EngineSolver {
    let asset = &model.asset;
    let node_of = |chunk: ChunkId| {
        SolverNode::new(
            asset.node_center(chunk),
            node_mass(model, chunk),
            asset.chunk(chunk).node_volume,
            asset.is_anchor(chunk),
        )
    };
    let between_chunks = asset.bond_ids().filter_map(|id| {
        let bond = asset.bond(id);
        Some((id, [bond.chunk.index(), bond.other?.index()]))
    });
    EngineSolver::new(asset.support_ids().map(node_of).collect(), between_chunks)
}

/// The stress in a joint, or `None` if it cannot harm the bond. Unlike the documented rules, the
/// engine does not divide it among a chunk's bonds.
fn stress_in(model: &ObjectModel, joint: &Joint) -> Option<Stress> {
    let linear = joint.linear.length();
    let angular = joint.angular.length();
    let stress = model.runtime_asset.bond_material(joint.bond).stress(linear, angular, 1);
    // With a force divider of 0, no load at all gives NaN, which fails this comparison.
    if stress >= 0.0 && can_break(model, joint.bond) {
        Some(Stress { linear, angular, is_direct: false, bond_count: 1, delivered: 1.0, stress })
    } else {
        None
    }
}
