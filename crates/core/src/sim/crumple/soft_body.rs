//! Moves the nodes and beams through one tick.
//!
//! A tick has [`Readings::ROUNDS`] rounds, each with its own search for contacts and its own sample
//! of the cabin's motion. A round has as many short steps as stability needs.

use std::sync::Arc;

use blastlab_geometry::{NodeWeights, Skeleton, SkinPatch};
use blastlab_runtime::{Pose, Tick};
use glam::{DVec3, Vec3A};

use super::{
    alignment::{PointPair, best_pose},
    balls::FlyingBall,
    contacts::{ObstacleContacts, ObstacleImpulse},
    dents::Dents,
    gauges::{Gauges, Readings},
    structure::BeamStructure,
    tiles::Outline,
    tuning::{STEP_SAFETY, STRIDE},
    wheels::Wheels,
};
use crate::{
    sections::Grid,
    sim::{Barrier, Start, model::ObjectModel, physics::Launch},
};

pub(super) const ROUND_SECONDS: f64 = Tick::SECONDS / Readings::ROUNDS as f64;
/// The most steps in a round. No speed or stiffness that a scenario may have needs more.
const MOST_STEPS: f64 = 400.0;
/// The cells that may turn inside out are looked for once in this many steps.
const STEPS_BETWEEN_SEARCHES: u32 = 16;
/// The body falls asleep when no node has been faster than this, in m/s, for [`TICKS_TO_SLEEP`] ticks.
const STILL_SPEED: f32 = 0.04;
const TICKS_TO_SLEEP: u32 = 10;
/// Slower than this, in m/s, the body only rocks on its wheels, which dampers would stop.
const ROCKING_SPEED: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Asleep,
    /// The body is carried along rigidly, as in the run-up to a crash.
    Gliding {
        velocity: DVec3,
    },
    Awake {
        ticks_still: u32,
    },
}

/// The equal steps of one round.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub count: u32,
    pub seconds: f32,
    /// The length that stability allows. Contacts are as firm as suits it.
    pub longest: f32,
}

impl Steps {
    pub fn no_longer_than(longest: f64) -> Self {
        let count = (ROUND_SECONDS / longest).ceil();
        Self {
            count: count as u32,
            seconds: (ROUND_SECONDS / count) as f32,
            longest: longest as f32,
        }
    }
}

pub(in crate::sim) struct SoftBody {
    pub(super) skeleton: Arc<Skeleton>,
    pub(super) structure: BeamStructure,
    pub(super) gauges: Gauges,
    pub(super) contacts: ObstacleContacts,
    pub(super) wheels: Wheels,
    pub(super) outline: Outline,
    /// The impulses of the ground and the barrier in this tick so far.
    obstacle_impulses: Vec<ObstacleImpulse>,
    /// That of all nodes together, in 1/kg.
    pub(super) inverse_mass: f32,
    activity: Activity,
    /// The longest step that the beams allow, in seconds.
    stable_step: f64,
    /// The pose of the least deformed region. The dents are relative to it.
    pub pose: Pose,
    pub dents: Arc<Dents>,
}

impl SoftBody {
    pub(super) fn new(model: &ObjectModel, grid: &Grid) -> Self {
        let skeleton = model.asset.skeleton().clone();
        let structure = BeamStructure::new(model, grid);
        Self {
            gauges: Gauges::new(&skeleton, &structure.nodes, grid),
            contacts: ObstacleContacts::new(&skeleton.patches, &structure.nodes),
            wheels: Wheels::new(model, grid.axes().y_axis),
            outline: Outline::default(),
            obstacle_impulses: Vec::new(),
            inverse_mass: structure.nodes.total_mass().recip() as f32,
            activity: Activity::Asleep,
            stable_step: STEP_SAFETY * structure.beams.stability_limit(&structure.nodes),
            pose: Pose::default(),
            dents: Dents::none(model).into(),
            skeleton,
            structure,
        }
    }

    /// The point of the world that the nodes' positions are relative to.
    pub fn origin(&self) -> DVec3 {
        self.structure.nodes.origin
    }

    pub fn is_asleep(&self) -> bool {
        self.activity == Activity::Asleep
    }

    /// False in the run-up to a crash too, when nothing acts on the nodes.
    #[inline]
    pub(super) fn is_awake(&self) -> bool {
        matches!(self.activity, Activity::Awake { .. })
    }

    pub(super) fn wake(&mut self) {
        self.activity = Activity::Awake { ticks_still: 0 };
    }

    /// Where each patch of the skin is now, in the asset's frame.
    pub fn skin_points(&self) -> impl Iterator<Item = DVec3> {
        let patches = self.skeleton.patches.iter();
        patches
            .map(|patch| patch.position + patch.binding.blend(&self.dents.displacements).as_dvec3())
    }

    /// The height at which the skin meets the ground.
    pub fn floor(&self) -> f64 {
        self.contacts.floor.into()
    }

    /// Where a point of the undamaged vehicle is in the world now.
    pub(super) fn position_of(&self, point: DVec3) -> DVec3 {
        let displacement = self.skeleton.bind(point).blend(&self.dents.displacements);
        self.pose.to_world(point + displacement.as_dvec3())
    }

    /// The velocity that a point of the undamaged vehicle has now.
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.skeleton.bind(point).blend(&self.structure.nodes.velocities).as_dvec3()
    }

    /// Puts the body somewhere else, with the dents that it has.
    pub fn set_pose(&mut self, pose: Pose) {
        let nodes = &mut self.structure.nodes;
        nodes.origin = pose.translation.as_dvec3().with_z(0.0);
        for (node, position) in nodes.positions.iter_mut().enumerate() {
            let dented = self.skeleton.nodes[node] + self.dents.displacements[node].as_dvec3();
            *position = (pose.to_world(dented) - nodes.origin).as_vec3a();
        }
        self.pose = pose;
        self.outline.forget();
    }

    /// Puts a new body in its place. It stays parked and asleep, unless it moves or is off the ground.
    pub(super) fn start(&mut self, Start { pose, velocity }: Start) {
        if pose != Pose::default() {
            self.set_pose(pose);
        }
        if velocity != DVec3::ZERO {
            self.wheels.release();
        }
        if velocity != DVec3::ZERO || pose.translation.z != 0.0 {
            self.launch(Launch { velocity, spin: DVec3::ZERO, is_weightless: false });
            self.gauges.sample_cabin(0, &self.structure.nodes);
        }
    }

    /// Gives the nodes the motion of a rigid body. While that is weightless, nothing else acts on them.
    /// Fixed nodes are free from now on, because the world cannot hold a vehicle that is thrown.
    pub(super) fn launch(&mut self, Launch { velocity, spin, is_weightless }: Launch) {
        let nodes = &mut self.structure.nodes;
        nodes.fixed.clear();
        let center = nodes.mass_weighted_mean(&nodes.positions);
        for (node_velocity, position) in nodes.velocities.iter_mut().zip(&nodes.positions) {
            *node_velocity = velocity.as_vec3a() + spin.as_vec3a().cross(position - center);
        }

        self.activity = if is_weightless {
            Activity::Gliding { velocity }
        } else {
            Activity::Awake { ticks_still: 0 }
        };
        self.gauges.sample_cabin(Readings::ROUNDS, &self.structure.nodes);
        self.gauges.readings.launches += 1;
        self.contacts.forget_clearances();
    }

    /// Starts a tick. After its rounds comes [`Self::end_tick`].
    pub(super) fn begin_tick(&mut self, barrier: Option<Barrier>) {
        if self.is_asleep() {
            self.gauges.readings.cabin = Default::default();
        } else {
            self.structure.nodes.recenter_origin();
            self.outline.forget();
        }
        self.contacts.set_barrier(barrier, &self.structure.nodes);
        self.wheels.begin_tick(self.pose);
        // The tick starts from the last sample, so that what a hit has just done shows in this tick.
        self.gauges.readings.cabin[0] = self.gauges.readings.cabin[Readings::ROUNDS];
    }

    /// Looks for what the body and the balls may meet in a round. Returns the longest step that the
    /// round can take, or `None` if the nodes stay as they are, in which case the balls have flown on.
    pub(super) fn begin_round(&mut self, balls: &mut [FlyingBall]) -> Option<f64> {
        if self.is_asleep() && balls.is_empty() {
            return None;
        }
        let top_speed = f64::from(self.structure.nodes.top_speed());
        // A node that is struck may well go faster than any did before.
        let most_travel = ((1.5 * top_speed + 1.0) * ROUND_SECONDS) as f32;

        let rotation = self.pose.rotation;
        let normal_of = |patch: &SkinPatch| rotation * patch.normal.as_vec3a();
        for ball in balls.iter_mut() {
            let is_coming = ball.look_ahead(
                &self.skeleton,
                &self.structure.nodes,
                ROUND_SECONDS as f32,
                most_travel,
                normal_of,
            );
            if is_coming && self.is_asleep() {
                self.wake();
            }
        }
        if !self.is_awake() {
            for ball in balls {
                ball.center += ball.velocity * ROUND_SECONDS as f32;
            }
            return None;
        }

        self.contacts.look_ahead(&self.skeleton.patches, &self.structure.nodes, most_travel);
        self.contacts.give_tyres_grip(&self.skeleton.patches, &self.structure.nodes, &self.wheels);
        let cell_width = 3.0 * self.skeleton.skin_grid.step.min_element();
        Some(self.stable_step.min(STRIDE * cell_width / top_speed).max(ROUND_SECONDS / MOST_STEPS))
    }

    /// Adds a force from outside for the next step, unless the body is asleep.
    #[inline]
    pub(super) fn add_force(&mut self, binding: &NodeWeights, force: Vec3A) {
        if self.is_awake() {
            binding.spread(force, &mut self.structure.nodes.forces);
        }
    }

    /// Takes the step with the index `step` of a round.
    pub(super) fn step(&mut self, step: u32, steps: Steps, balls: &mut [FlyingBall]) {
        let Steps { seconds, longest, .. } = steps;
        let BeamStructure { nodes, beams, corners, .. } = &mut self.structure;
        if step.is_multiple_of(STEPS_BETWEEN_SEARCHES) {
            corners.look_for_squeezed(nodes);
        }
        for ball in balls {
            ball.step(&self.skeleton, nodes, seconds);
        }
        beams.add_forces(nodes, seconds);
        corners.add_forces(nodes);
        self.contacts.add_forces(&self.skeleton.patches, nodes, &self.wheels, seconds, longest);
        nodes.step(seconds);
    }

    /// Ends the round with the index `round`.
    pub(super) fn end_round(&mut self, round: usize) {
        if self.is_awake() {
            self.contacts.absorb_bounce(&self.skeleton.patches, &mut self.structure.nodes);
            self.contacts.take_impulses(&mut self.obstacle_impulses);
            self.outline.forget();
        }
        if !self.is_asleep() {
            self.gauges.sample_cabin(round + 1, &self.structure.nodes);
        }
    }

    /// Returns the impulses of the tick's impacts with obstacles, or `None` if the body was asleep or
    /// gliding, and so has kept its shape.
    ///
    /// `is_left_alone` says that nothing has struck the body for a while.
    pub(super) fn end_tick(&mut self, is_left_alone: bool) -> Option<Vec<ObstacleImpulse>> {
        match self.activity {
            Activity::Asleep => None,
            Activity::Gliding { velocity } => {
                self.pose.translation += (velocity * Tick::SECONDS).as_vec3();
                self.set_pose(self.pose);
                None
            }
            Activity::Awake { ticks_still } => {
                self.settle(ticks_still, is_left_alone);
                self.update_pose_and_dents();
                Some(std::mem::take(&mut self.obstacle_impulses))
            }
        }
    }

    /// Moves a body that meets no other through a whole tick.
    #[cfg(test)]
    pub(super) fn advance(
        &mut self,
        barrier: Option<Barrier>,
        balls: &mut [FlyingBall],
        is_left_alone: bool,
    ) {
        self.begin_tick(barrier);
        for round in 0..Readings::ROUNDS {
            if let Some(steps) = self.begin_round(balls).map(Steps::no_longer_than) {
                (0..steps.count).for_each(|step| self.step(step, steps, balls));
            }
            self.end_round(round);
        }
        self.end_tick(is_left_alone);
    }

    /// Damps the body between impacts, and lets it fall asleep once it is still.
    fn settle(&mut self, ticks_still: u32, is_left_alone: bool) {
        let nodes = &mut self.structure.nodes;
        // The beams damp only the quickest shaking, so the body would ring for seconds.
        if is_left_alone && !self.contacts.is_in_an_impact() {
            nodes.damp_deformation(0.6);
            if self.contacts.is_on_the_ground && nodes.top_speed() < ROCKING_SPEED {
                for velocity in &mut nodes.velocities {
                    *velocity *= 0.6;
                }
            }
        }

        let ticks_still = if nodes.top_speed() < STILL_SPEED { ticks_still + 1 } else { 0 };
        if ticks_still == TICKS_TO_SLEEP {
            nodes.velocities.fill(Vec3A::ZERO);
            self.activity = Activity::Asleep;
            self.wheels.park();
        } else {
            self.activity = Activity::Awake { ticks_still };
        }
    }

    /// Fits a rigid pose to the nodes. A node counts for less the further it has been displaced, so
    /// that the cabin stays put as the nose folds.
    fn update_pose_and_dents(&mut self) {
        const ITERATIONS: usize = 4;
        let nodes = &self.structure.nodes;
        let rest_positions = &self.skeleton.nodes;
        // A node that is displaced this far counts half.
        let half_weight_at = 0.3 * self.skeleton.skin_grid.step.min_element() as f32;

        let mut displacements = self.dents.displacements.clone();
        for _ in 0..ITERATIONS {
            let pair_of = |node: usize| {
                let deformation =
                    displacements[node].length_squared() / (half_weight_at * half_weight_at);
                let weight = nodes.masses[node] / (1.0 + deformation);
                PointPair {
                    from: rest_positions[node],
                    to: nodes.positions[node].as_dvec3(),
                    weight: weight.into(),
                }
            };
            self.pose = best_pose((0..rest_positions.len()).map(pair_of), self.pose);

            let to_asset = self.pose.rotation.inverse();
            let translation = Vec3A::from(self.pose.translation);
            for (node, displacement) in displacements.iter_mut().enumerate() {
                *displacement = to_asset * (nodes.positions[node] - translation)
                    - rest_positions[node].as_vec3a();
            }
        }
        self.pose.translation += nodes.origin.as_vec3();
        self.dents = self.dents.with_displacements(displacements).into();
    }
}
