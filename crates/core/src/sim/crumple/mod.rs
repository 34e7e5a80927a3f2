//! A crumpling body: nodes and beams, with the asset's chunks as their skin.
//!
//! Nothing that comes off the body acts on it again, so its motion depends on neither the seed nor
//! its chunk count. It is stepped on one thread, together with the other bodies that it touches.

mod alignment;
mod balls;
mod beams;
mod chassis;
mod collisions;
mod contacts;
mod corners;
mod dents;
mod encounters;
mod fittings;
mod folds;
mod gauges;
mod ground_entry;
mod hits;
mod holes;
mod jbeam_structure;
mod linkages;
mod nodes;
mod pieces;
mod piercing;
mod skin_bonds;
mod soft_body;
mod strikes;
mod structure;
#[cfg(test)]
mod tests;
mod tiles;
mod touch_search;
mod touches;
mod tuning;
mod wedges;
mod wheels;
mod zones;

use std::collections::BTreeMap;

use blastlab_runtime::{
    Arithmetic, BondId, Bonds, Cause, ChunkId, ForceId, Instance, Reach, Source, Tick,
};
use glam::{DVec3, Vec3, Vec3A};

pub(super) use self::{
    balls::FlyingBall,
    encounters::{Encounters, Participant},
    skin_bonds::{damage_skin_bond, full_health},
};
use self::{
    collisions::ObjectImpulse,
    contacts::{Obstacle, ObstacleImpulse},
    skin_bonds::SkinBonds,
    soft_body::SoftBody,
    strikes::RecentStrikes,
};
pub use self::{
    dents::{Dents, HoleMark},
    folds::Folds,
};
pub(crate) use self::{gauges::Readings, tuning::UNIT_STRENGTH};
use super::{
    Barrier, VehicleTotals,
    model::{ObjectId, ObjectModel},
    physics::Launch,
    tuning::{IMPACT_END_SECONDS, WHOLE_STRUCTURE},
};
use crate::sections::{Cell, Grid, Snapshot};

/// A zone's crush counts once it has grown by this much. A body that has all but come to rest would
/// otherwise make an impact of every last shiver.
const LEAST_CRUSH: f64 = 2e-5;

/// A soft body, with the account of its damage: by bond, by section and by cause.
pub(super) struct CrumplingBody {
    pub soft_body: SoftBody,
    grid: Grid,
    skin_bonds: SkinBonds,
    strikes: RecentStrikes,
    /// The balls that have got through the skin, by their numbers, each with the chunk and the point of
    /// the undamaged vehicle at which it did.
    balls_let_in: BTreeMap<usize, (ChunkId, DVec3)>,
    /// The force that set the body moving. What the ground does to the body is blamed on it.
    mover: Option<ForceId>,
    /// The impulses on the body so far, indexed by cell.
    collision: [f64; Cell::COUNT],
    sections: Snapshot,
    /// The latest tick in which `sections` changed.
    last_damaged: Option<Tick>,
    /// True if a hit or a blow may have done damage that `sections` does not have yet.
    needs_recount: bool,
    /// True if the body was asleep as this tick began.
    was_asleep: bool,
    /// The impulses that other objects have put on the skin in this tick so far.
    object_impulses: Vec<ObjectImpulse>,
    /// The object with which the latest collision began.
    last_met: Option<ObjectId>,
    /// The body's speed before that collision, and the sum of its impulses over the mass. Both are in m/s.
    speed_before_impact: f64,
    speed_change: f64,
}

impl CrumplingBody {
    pub fn new(model: &ObjectModel, grid: Grid) -> Self {
        let mut soft_body = SoftBody::new(model, &grid);
        soft_body.start(model.setup.start);
        Self {
            skin_bonds: SkinBonds::new(model, soft_body.structure.zones.len()),
            soft_body,
            grid,
            strikes: RecentStrikes::default(),
            balls_let_in: BTreeMap::new(),
            mover: None,
            collision: [0.0; _],
            sections: Snapshot::default(),
            last_damaged: None,
            needs_recount: false,
            was_asleep: true,
            object_impulses: Vec::new(),
            last_met: None,
            speed_before_impact: 0.0,
            speed_change: 0.0,
        }
    }

    /// The cabin's velocity as it went into the latest tick, in m/s.
    pub fn cabin_velocity(&self) -> Vec3 {
        self.soft_body.gauges.readings.cabin[0]
    }

    pub fn totals(&self) -> VehicleTotals {
        VehicleTotals {
            sections: self.sections,
            speed: self.cabin_velocity().length().into(),
            readings: Some(self.soft_body.gauges.readings),
        }
    }

    /// Each node's mass, and its position and velocity in the world.
    #[cfg(test)]
    pub fn nodes(&self) -> impl Iterator<Item = (f64, DVec3, DVec3)> {
        let nodes = &self.soft_body.structure.nodes;
        (0..nodes.masses.len()).map(|node| {
            let position = nodes.origin + nodes.positions[node].as_dvec3();
            (nodes.masses[node].into(), position, nodes.velocities[node].as_dvec3())
        })
    }

    /// Sends the body on its way to a crash of the rig.
    pub fn launch(&mut self, launch: Launch, crash: Option<ForceId>) {
        self.soft_body.launch(launch);
        self.soft_body.wheels.park();
        self.mover = crash;
        self.last_damaged = None;
    }

    /// Wakes the body after `cause` has changed the velocities of its nodes.
    fn disturb(&mut self, cause: Cause) {
        if self.soft_body.is_asleep() {
            self.mover = cause.force;
        }
        self.soft_body.wake();
        self.needs_recount = true;
    }

    /// Counts an impulse at a point of the undamaged vehicle, in its section and for blame.
    fn count_collision(&mut self, point: DVec3, impulse: f64, cause: Cause) {
        self.collision[self.grid.cell_at(point.into()).index()] += impulse;
        self.strikes.add(cause, point, impulse);
    }

    /// Starts a tick, whose rounds [`Encounters::advance`] then runs.
    pub fn begin_tick(&mut self, barrier: Option<Barrier>) {
        self.was_asleep = self.soft_body.is_asleep();
        self.soft_body.begin_tick(barrier);
    }

    /// Counts the damage of a tick. `crash` is the force that the barrier was put up for. Returns
    /// false if the body has slept through the tick.
    pub fn end_tick(
        &mut self,
        model: &ObjectModel,
        instance: &mut Instance,
        crash: Option<ForceId>,
    ) -> bool {
        let has_moved = !self.soft_body.is_asleep();
        let dents_before = self.soft_body.dents.clone();
        let obstacle_impulses = self.soft_body.end_tick(!self.strikes.are_recent());
        if obstacle_impulses.is_none() && !self.needs_recount {
            return has_moved;
        }

        let now = instance.tick();
        let is_new_impact = self
            .last_damaged
            .is_none_or(|last| now.0 - last.0 > Tick::nearest(IMPACT_END_SECONDS).0);
        let bonds = instance.bonds_mut();
        self.count_object_impulses(is_new_impact, bonds);
        self.count_obstacle_impulses(&obstacle_impulses.unwrap_or_default(), crash, bonds);
        self.wear_bonds(model, bonds);

        let sections = Snapshot::new(self.beam_damage(), self.collision);
        if sections != self.sections {
            // The gauges measure each impact from the shape that the body had before it.
            if is_new_impact {
                self.soft_body.gauges.set_zero(&dents_before.displacements);
            }
            self.last_damaged = Some(now);
        }
        self.sections = sections;
        self.needs_recount = false;
        let SoftBody { gauges, dents, structure, .. } = &mut self.soft_body;
        gauges.measure(&dents.displacements, &structure.beams);
        self.strikes.grow_older();
        has_moved
    }

    pub fn count_ball_strikes(&mut self, balls: &[FlyingBall], bonds: &mut Bonds) {
        for ball in balls {
            let Some(strike) = &ball.strike else { continue };
            let point = self.soft_body.skeleton.patches[strike.patch].position;
            let cause = Cause::new(Source::Projectile, ball.force);
            if ball.is_fast {
                self.count_collision(point, strike.impulse.into(), cause);
            } else {
                // A ball that lies on the body is no collision, but it is to blame if the body sags.
                self.strikes.add(cause, point, strike.impulse.into());
            }
            if self.was_asleep {
                self.mover = Some(ball.force);
            }
            bonds.record_reach(ball.force, Reach::Bonds);
        }
    }

    /// Counts what other objects have done to the body in this tick.
    fn count_object_impulses(&mut self, is_new_impact: bool, bonds: &mut Bonds) {
        let impulses = std::mem::take(&mut self.object_impulses);
        let Some(first) = impulses.first() else { return };
        if is_new_impact {
            // One force can lead to several crashes, each of which must be an impact of its own.
            let former = self.last_met.replace(first.other);
            if self.last_damaged.is_some() && former != Some(first.other) {
                self.soft_body.gauges.readings.launches += 1;
            }
            self.speed_before_impact = self.cabin_velocity().length().into();
            self.speed_change = 0.0;
        }

        let mass = self.soft_body.structure.nodes.total_mass();
        let mut sums: BTreeMap<ObjectId, Vec3A> = BTreeMap::new();
        for each in &impulses {
            *sums.entry(each.other).or_default() += each.impulse;
        }
        for ObjectImpulse { other, cause, patch, impulse } in impulses {
            // Only what moves the body counts. The edges of a hole squeeze a car's sides hard, but
            // it has met the wall with its front.
            let impulse = impulse.dot(sums[&other].normalize_or_zero()).max(0.0);
            let point = self.soft_body.skeleton.patches[patch].position;
            self.count_collision(point, impulse.into(), cause);
            if let Some(force) = cause.force {
                bonds.record_reach(force, Reach::Bonds);
            }
            // As for a rigid piece, a force takes over only if it accounts for most of the motion.
            self.speed_change += f64::from(impulse) / mass;
            if self.speed_change > self.speed_before_impact {
                self.mover = cause.force;
            }
        }
        self.soft_body.wheels.feel(self.speed_change);
    }

    fn count_obstacle_impulses(
        &mut self,
        impulses: &[ObstacleImpulse],
        crash: Option<ForceId>,
        bonds: &mut Bonds,
    ) {
        for &ObstacleImpulse { obstacle, patch, impulse } in impulses {
            let cause = match obstacle {
                Obstacle::Ground => Cause { source: Source::Ground, force: self.mover },
                Obstacle::Barrier => Cause { source: Source::Barrier, force: crash },
            };
            let mut point = self.soft_body.skeleton.patches[patch].position;
            if obstacle == Obstacle::Ground {
                point = self.ground_entry(point);
            }
            self.count_collision(point, impulse.into(), cause);
            if let Some(force) = cause.force {
                bonds.record_reach(force, Reach::Bonds);
            }
        }
    }

    /// Wears the skin's bonds by what has been crushed or broken since the last call.
    fn wear_bonds(&mut self, model: &ObjectModel, bonds: &mut Bonds) {
        let structure = &mut self.soft_body.structure;
        for index in 0..structure.zones.len() {
            let crush = structure.crush_of(index);
            let zone = &mut structure.zones[index];
            if crush > zone.counted_crush + LEAST_CRUSH {
                let blame = self.strikes.blame_in(zone);
                self.skin_bonds.wear(model, bonds, index, zone, crush, &blame);
                zone.counted_crush = crush;
            }
        }

        // Only a JBeam vehicle's beams break. Each of those has the index of its zone and its bond.
        for beam in structure.beams.newly_broken.drain(..) {
            let blame = self.strikes.blame_in(&structure.zones[beam]);
            structure.zones[beam].health = 0.0;
            let strength = structure.beams.all[beam].breaking_force.into();
            bonds.apply_damage(
                BondId::at(beam),
                f64::INFINITY,
                &blame,
                Arithmetic::Snap { strength },
            );
        }
    }

    /// The beam damage of each cell.
    fn beam_damage(&self) -> [f64; Cell::COUNT] {
        let mut damage = [0.0; _];
        for zone in &self.soft_body.structure.zones {
            zone.add_damage_to(&mut damage, WHOLE_STRUCTURE);
        }
        damage
    }
}
