//! Moves a structure through one tick, in many short steps.

use std::sync::Arc;

use blastlab_geometry::{Patch, Skeleton};
use glam::{DVec3, Vec3A};

use super::{
    alignment::best_pose,
    balls::Missile,
    contacts::{Contacts, Obstacle},
    dents::Dents,
    gauges::{Gauges, Readings},
    structure::Structure,
    tuning::{CAUTION, STRIDE},
};
use crate::{
    sections::Grid,
    sim::{Barrier, Pose, Tick, setup::Model},
};

const ROUND: f64 = Tick::SECONDS / Readings::ROUNDS as f64;
/// In a round. No speed or stiffness that is let in needs more.
const MOST_STEPS: f64 = 400.0;
/// It falls asleep when no node has been faster than this, in m/s, for so many ticks.
const STILL: f32 = 0.04;
const TICKS_TO_SLEEP: u32 = 10;
/// Slower than this it only rocks on its wheels, which dampers would stop.
const ROCKING: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Asleep,
    /// It is carried along as it is, at this velocity.
    Gliding(DVec3),
    /// With the number of ticks for which it has been still.
    Awake(u32),
}

/// Something that has pushed hard on a patch, with its impulse.
pub(super) type Push = (Obstacle, usize, f32);

pub(in crate::sim) struct Shell {
    pub(super) skeleton: Arc<Skeleton>,
    pub(super) structure: Structure,
    pub(super) gauges: Gauges,
    contacts: Contacts,
    activity: Activity,
    /// The longest step, in seconds.
    step: f64,
    /// That of the part of it which has kept its shape best.
    pub pose: Pose,
    pub dents: Arc<Dents>,
}

impl Shell {
    pub(super) fn new(model: &Model, grid: &Grid) -> Self {
        let (skeleton, structure) = (model.asset.skeleton().clone(), Structure::new(model, grid));
        Self {
            gauges: Gauges::new(&skeleton, &structure.nodes, grid),
            contacts: Contacts::new(&skeleton.patches, &structure.nodes),
            activity: Activity::Asleep,
            step: CAUTION * structure.beams.stability_limit(&structure.nodes),
            pose: Pose::default(),
            dents: Dents::none(model).into(),
            skeleton,
            structure,
        }
    }

    pub fn origin(&self) -> DVec3 {
        self.structure.nodes.origin
    }

    pub fn is_asleep(&self) -> bool {
        self.activity == Activity::Asleep
    }

    pub(super) fn wake(&mut self) {
        self.activity = Activity::Awake(0);
    }

    /// Where its skin is now, in the asset's frame.
    pub fn skin(&self) -> impl Iterator<Item = DVec3> {
        self.skeleton
            .patches
            .iter()
            .map(|it| it.place + it.binding.blend(&self.dents.moves).as_dvec3())
    }

    /// The height at which its skin meets the ground.
    pub fn floor(&self) -> f64 {
        self.contacts.floor.into()
    }

    /// That of a point of the undamaged vehicle.
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.skeleton.bind(point).blend(&self.structure.nodes.velocities).as_dvec3()
    }

    /// With the dents that it has.
    pub fn place(&mut self, pose: Pose) {
        let nodes = &mut self.structure.nodes;
        nodes.origin = pose.translation.as_dvec3().with_z(0.0);
        for ((place, rest), moved) in
            nodes.places.iter_mut().zip(&self.skeleton.nodes).zip(&self.dents.moves)
        {
            *place = (pose.to_world(rest + moved.as_dvec3()) - nodes.origin).as_vec3a();
        }
        self.pose = pose;
    }

    /// Gives it the motion of a rigid body. While it is `weightless`, nothing else acts on it.
    /// Its fixed nodes are free from now on, as the world cannot hold a vehicle that is thrown.
    pub(super) fn carry(&mut self, [velocity, spin]: [DVec3; 2], weightless: bool) {
        let nodes = &mut self.structure.nodes;
        nodes.fixed.clear();
        let center = nodes.mean(&nodes.places);
        for (own, place) in nodes.velocities.iter_mut().zip(&nodes.places) {
            *own = velocity.as_vec3a() + spin.as_vec3a().cross(place - center);
        }
        self.activity = if weightless { Activity::Gliding(velocity) } else { Activity::Awake(0) };
        self.gauges.sample(Readings::ROUNDS, &self.structure.nodes);
        self.gauges.readings.launches += 1;
        self.contacts.forget();
    }

    /// Returns the pushes of the tick's impacts, or `None` if it has not changed its shape.
    /// `is_left_alone` says that nothing has struck it for a while.
    pub(super) fn advance(
        &mut self,
        barrier: Option<Barrier>,
        missiles: &mut [Missile],
        is_left_alone: bool,
    ) -> Option<Vec<Push>> {
        if self.is_asleep() && missiles.is_empty() {
            self.gauges.readings.cabin = Default::default();
            return None;
        }
        let mut pushes = Vec::new();
        self.contacts.set_barrier(barrier, &self.structure.nodes);
        // What a hit has just done to it belongs to this tick.
        self.gauges.readings.cabin[0] = self.gauges.readings.cabin[Readings::ROUNDS];
        for round in 1..=Readings::ROUNDS {
            self.round(missiles);
            pushes.extend(self.contacts.take_blows());
            self.gauges.sample(round, &self.structure.nodes);
        }
        let Activity::Awake(still_for) = self.activity else {
            if let Activity::Gliding(velocity) = self.activity {
                self.pose.translation += (velocity * Tick::SECONDS).as_vec3();
                self.place(self.pose);
            }
            return None;
        };

        let nodes = &mut self.structure.nodes;
        // Its beams damp only the quickest shaking, and it would ring for seconds.
        if is_left_alone && !self.contacts.is_in_an_impact() {
            nodes.calm(0.6);
            if self.contacts.is_on_the_ground && nodes.top_speed() < ROCKING {
                nodes.velocities.iter_mut().for_each(|it| *it *= 0.6);
            }
        }
        self.activity = Activity::Awake(if nodes.top_speed() < STILL { still_for + 1 } else { 0 });
        if self.activity == Activity::Awake(TICKS_TO_SLEEP) {
            nodes.velocities.fill(Vec3A::ZERO);
            self.activity = Activity::Asleep;
        }
        self.find_pose();
        Some(pushes)
    }

    fn round(&mut self, missiles: &mut [Missile]) {
        let (skeleton, Structure { nodes, beams, corners, .. }) =
            (&*self.skeleton, &mut self.structure);
        let speed = f64::from(nodes.top_speed());
        // A node that is struck may well go faster than any did before.
        let reach = ((1.5 * speed + 1.0) * ROUND) as f32;
        let facing = |patch: &Patch| self.pose.rotation * patch.normal.as_vec3a();
        for missile in missiles.iter_mut() {
            if missile.look_ahead(skeleton, nodes, [ROUND as f32, reach], facing)
                && self.activity == Activity::Asleep
            {
                self.activity = Activity::Awake(0);
            }
        }
        if !matches!(self.activity, Activity::Awake(_)) {
            return missiles.iter_mut().for_each(|it| it.center += it.velocity * ROUND as f32);
        }

        let width = 3.0 * skeleton.skin_grid.step.min_element();
        let longest = self.step.min(STRIDE * width / speed).max(ROUND / MOST_STEPS);
        let steps = (ROUND / longest).ceil();
        let seconds = (ROUND / steps) as f32;
        self.contacts.look_ahead(&skeleton.patches, nodes, reach);
        for step in 0..steps as u32 {
            if step % 16 == 0 {
                corners.look_for_squeezed(nodes);
            }
            missiles.iter_mut().for_each(|it| it.step(skeleton, nodes, seconds));
            beams.pull(nodes, seconds);
            corners.push(nodes);
            self.contacts.push(&skeleton.patches, nodes, seconds, longest as f32);
            nodes.step(seconds);
        }
        self.contacts.absorb_bounce(&skeleton.patches, nodes);
    }

    /// Nodes count for less the further they have moved, so the cabin stays put as the nose folds.
    fn find_pose(&mut self) {
        const ROUNDS: usize = 4;
        let (nodes, rests) = (&self.structure.nodes, &self.skeleton.nodes);
        let slight = 0.3 * self.skeleton.skin_grid.step.min_element() as f32;
        let mut moves = self.dents.moves.clone();
        for _ in 0..ROUNDS {
            let pair = |node: usize| {
                let weight =
                    nodes.masses[node] / (1.0 + moves[node].length_squared() / (slight * slight));
                ([rests[node], nodes.places[node].as_dvec3()], weight.into())
            };
            self.pose = best_pose((0..rests.len()).map(pair), self.pose);
            let (back, start) = (self.pose.rotation.inverse(), Vec3A::from(self.pose.translation));
            for ((moved, place), rest) in moves.iter_mut().zip(&nodes.places).zip(rests) {
                *moved = back * (place - start) - rest.as_vec3a();
            }
        }
        self.pose.translation += nodes.origin.as_vec3();
        self.dents = self.dents.with(moves).into();
    }
}
