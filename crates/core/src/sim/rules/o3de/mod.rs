//! What O3DE's Blast gem computes. Each tick it solves for stress, breaks what is overstressed,
//! applies the queued damage calls, and only then splits.

mod actors;
mod blows;
pub(in crate::sim) mod calls;
pub(in crate::sim) mod solver;
mod stand;

use std::sync::Arc;

use blastlab_geometry::{BondId, ChunkId, Progress};
use glam::DVec3;

use self::{
    actors::Actor,
    blows::RecentBlows,
    solver::{EngineSolver, Joint, SolverNode, spin_load},
};
use super::{Rules, Settled, Terms, stress_damage};
use crate::{
    document::ForceId,
    sim::{
        Arithmetic, Cause, GRAVITY, PieceId, Reach, Source, Stand, Stress,
        bodies::Body,
        impacts::{Blow, Impact, ImpactKind},
        setup::Model,
        world::World,
    },
};

/// Frames share their list of loads until one has changed by this share of its bond's health.
const VISIBLE_CHANGE: f64 = 1e-3;

pub(in crate::sim) struct O3de {
    pub solver: EngineSolver,
    /// By chunk.
    chunk_health: Vec<f64>,
    queued: Vec<ForceId>,
    /// How many actors there were when the solver was last pruned.
    actors: usize,
    recent: RecentBlows,
}

impl O3de {
    pub fn new(model: &Model) -> Self {
        let asset = &model.asset;
        let base = asset.base_health.map_or(1.0, |it| it.chunk);
        let health =
            |chunk: ChunkId| base * f64::from(model.setup.material(asset.chunk(chunk).part).health);
        Self {
            solver: solver_for(model),
            chunk_health: asset.chunk_ids().map(health).collect(),
            queued: Vec::new(),
            actors: 0,
            recent: RecentBlows::default(),
        }
    }

    /// Gravity on pieces that stand, with no time step; spin on those that move; and first contacts.
    fn loads(&mut self, world: &World, direct: &[Blow], impacts: &[Impact]) -> Vec<DVec3> {
        let World { model, pieces, bodies, .. } = world;
        let mut loads = vec![DVec3::ZERO; self.solver.nodes.len()];
        for (id, piece) in pieces.iter().filter(|(_, piece)| piece.chunks.len() > 1) {
            let motion = bodies.motion(Body::Piece(id));
            let spin = motion.pose.turn_to_asset(motion.spin);
            for &chunk in &piece.chunks {
                let arm = model.asset.node_center(chunk) - piece.mass.center;
                let load = if piece.is_fixed { gravity(model) } else { spin_load(spin, arm) };
                loads[chunk.index()] = load * mass_of(model, chunk);
            }
        }

        let first_contacts = impacts.iter().filter(|impact| impact.kind != ImpactKind::PassedOn);
        let as_felt = |impact: &Impact| {
            // The engine tells each of the two bodies, and each of them loads both.
            let times = impact.contact.sides.iter().filter_map(|side| side.chunk).count() as f64;
            impact
                .blows(bodies)
                .map(|it| Blow { impulse: it.impulse * times, ..it })
                .collect::<Vec<_>>()
        };
        let mut blows: Vec<Blow> =
            direct.iter().copied().chain(first_contacts.flat_map(as_felt)).collect();
        blows.retain(|blow| pieces.get(pieces.of(blow.chunk)).chunks.len() > 1);
        let standing = Actor::standing(pieces);
        for blow in &mut blows {
            let own = Actor::of(pieces, pieces.of(blow.chunk), &standing);
            blow.chunk = own.nearest_center(world, blow.point);
            loads[blow.chunk.index()] += blow.impulse;
        }
        self.recent.add(world.tick, pieces, &blows);
        loads
    }

    fn break_overstressed(&self, World { model, bonds, pieces, movers, tick, .. }: &mut World) {
        let stresses: Vec<_> = self
            .solver
            .joints
            .iter()
            .filter(|it| bonds.holds(it.bond))
            .filter_map(|it| Some((it.bond, stress_of(model, it)?)))
            .collect();
        let has_changed = |(bond, it): &(BondId, Stress)| {
            (it.stress - f64::from(bonds.load[bond.index()])).abs()
                > VISIBLE_CHANGE * bonds.health(*bond)
        };
        if stresses.iter().any(has_changed) {
            let loads = Arc::make_mut(&mut bonds.load);
            stresses.iter().for_each(|(bond, it)| loads[bond.index()] = it.stress as f32);
        }

        let piece_of = |bond: BondId| pieces.of(model.asset.bond(bond).chunk);
        let share = |(bond, it): &&(BondId, Stress)| bonds.share_of(*bond, it.stress);
        let just_hit = stresses.iter().filter(|it| self.recent.has_just_hit(piece_of(it.0), *tick));
        let most_strained = just_hit.max_by(|a, b| share(a).total_cmp(&share(b))).map(|it| it.0);
        let mut inquiry = self.recent.inquiry(model, &self.solver);
        for &(bond, stress) in &stresses {
            let piece = piece_of(bond);
            let steady = match pieces.get(piece).is_fixed {
                true => Source::Gravity.into(),
                false => Cause { source: Source::Spin, force: movers.behind(piece) },
            };
            let blame = |health: f64| inquiry.blame(piece, bond, health).unwrap_or(steady.into());
            bonds.strain(model, bond, stress, Some(bond) == most_strained, blame);
        }
    }

    /// Returns the chunks whose own health it used up.
    fn call(&mut self, world: &mut World, force: ForceId) -> Vec<ChunkId> {
        let calls::Effects { cause, chunks, bonds } = calls::effects(world, force);
        if bonds.is_empty() {
            world.land_hit(force)
        } else {
            world.bonds.land(force, Reach::Bonds)
        }
        let (model, blame, mut destroyed) = (&world.model, cause.into(), Vec::new());
        for (chunk, damage) in chunks {
            if self.chunk_health[chunk.index()] > 0.0 {
                for &bond in
                    model.asset.bonds_of(chunk).iter().filter(|&&bond| is_alive(model, bond))
                {
                    world.bonds.wear(
                        model,
                        bond,
                        f64::INFINITY,
                        &blame,
                        Arithmetic::ChunkCut { damage },
                    );
                }
                self.wear_chunk(model, chunk, damage, &mut destroyed);
            }
        }
        for (bond, taken, arithmetic) in
            bonds.into_iter().filter(|&(bond, ..)| is_alive(model, bond))
        {
            world.bonds.wear(model, bond, taken, &blame, arithmetic);
        }
        destroyed
    }

    /// What is over is shared equally by its children, and so on down.
    fn wear_chunk(
        &mut self,
        model: &Model,
        chunk: ChunkId,
        damage: f64,
        destroyed: &mut Vec<ChunkId>,
    ) {
        self.chunk_health[chunk.index()] -= damage;
        let (excess, children) =
            (-self.chunk_health[chunk.index()], model.asset.children_of(chunk));
        if excess >= 0.0 && !children.is_empty() {
            destroyed.push(chunk);
            for &child in children {
                self.wear_chunk(model, child, excess / children.len() as f64, destroyed);
            }
        }
    }
}

impl Rules for O3de {
    fn terms(&self, model: &Model) -> Terms {
        // A bond that starts with no health is skipped as dead but is never cut, so it must hold.
        let full_health: Vec<f64> = model
            .asset
            .bond_ids()
            .map(|it| full_health(model, it).max(f64::MIN_POSITIVE))
            .collect();

        Terms {
            load_limit: full_health.iter().map(|&health| health as f32).collect(),
            full_health,
            pinned: model.asset.static_groups(),
            bounces: true,
            feels_touches: true,
        }
    }

    fn prepare(&mut self, world: &mut World) {
        world.solver.bonds = self.solver.joints.len();
        self.actors = Actor::all(&world.pieces).count();
    }

    fn before_motion(&mut self, _: &mut World, hits: &[ForceId]) {
        self.queued = hits.to_vec();
    }

    fn after_motion(
        &mut self,
        world: &mut World,
        direct: &[Blow],
        impacts: &mut [Impact],
    ) -> Settled {
        // Until something splits off, broken bonds go on carrying load.
        let actors = Actor::all(&world.pieces).count();
        if std::mem::replace(&mut self.actors, actors) < actors {
            self.solver.prune(|bond| world.bonds.holds(bond));
        }
        let loads = self.loads(world, direct, impacts);
        let sweeps = self.solver.solve(&loads, world.model.setup.iteration_cap);
        if world.tick.0 == 1 {
            world.solver.iterations = sweeps;
        }
        self.break_overstressed(world);

        let queued = std::mem::take(&mut self.queued);
        let destroyed: Vec<ChunkId> =
            queued.into_iter().flat_map(|it| self.call(world, it)).collect();
        world.split();
        for chunk in destroyed {
            // A chunk that is still inside a larger one has no bonds either.
            if world.bonds.connected(chunk) == 0 && world.pieces.of(chunk) != PieceId::NONE {
                world.crumble(chunk);
            }
        }
        Settled::default()
    }

    fn stand(&self, model: &Model, progress: &Progress) -> Stand {
        stand::forecast(model, progress)
    }
}

fn mass_of(model: &Model, chunk: ChunkId) -> f64 {
    model.asset.chunk(chunk).node_volume * model.density_of(chunk)
}

fn gravity(model: &Model) -> DVec3 {
    if model.setup.self_weight { GRAVITY } else { DVec3::ZERO }
}

fn full_health(model: &Model, bond: BondId) -> f64 {
    model.asset.base_health.map_or(1.0, |it| it.bond) * f64::from(model.material_of(bond).health)
}

fn is_alive(model: &Model, bond: BondId) -> bool {
    full_health(model, bond) > 0.0 && !model.asset.is_unbreakable(bond)
}

/// A chunk that is bonded to the world at the start is an anchor for good.
fn solver_for(model: &Model) -> EngineSolver {
    let asset = &model.asset;
    let node = |id: ChunkId| {
        SolverNode::new(
            asset.node_center(id),
            mass_of(model, id),
            asset.chunk(id).node_volume,
            asset.is_anchor(id),
        )
    };
    let ends =
        |id: BondId| Some((id, [asset.bond(id).chunk, asset.bond(id).other?].map(ChunkId::index)));
    EngineSolver::new(asset.support_ids().map(node).collect(), asset.bond_ids().filter_map(ends))
}

/// `None` where there is none, or it cannot harm the bond.
fn stress_of(model: &Model, joint: &Joint) -> Option<Stress> {
    let (linear, angular) = (joint.linear.length(), joint.angular.length());
    let stress = stress_damage(model.material_of(joint.bond), linear, angular, 1);
    let terms = Stress { linear, angular, is_direct: false, connected: 1, delivered: 1.0, stress };
    // With a divider of 0, no load at all gives NaN.
    (stress >= 0.0 && is_alive(model, joint.bond)).then_some(terms)
}
