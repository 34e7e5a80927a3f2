//! The rigid bodies: pieces, projectiles, the barrier and the ground. Only this module steps rapier.

mod balls;
mod bounce;
mod clearing;
mod contacts;
mod crash;
mod manifolds;
mod neighbours;
mod pieces;
mod tolerances;

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use blastlab_geometry::Asset;
use blastlab_runtime::{ChunkId, ForceId, GRAVITY, Motion, PieceId, Pose, tuning::FRICTION};
use glam::Vec3;
use rapier3d::{
    parry::query::{DefaultQueryDispatcher, QueryDispatcher},
    prelude::{
        ActiveHooks, BroadPhaseBvh, BvhOptimizationStrategy, ColliderBuilder, ColliderHandle,
        NarrowPhase, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle, SharedShape,
    },
};

pub use self::{balls::Ball, crash::Barrier};
use self::{
    balls::BallBody, bounce::Bounce, clearing::Clearing, manifolds::HullContacts,
    pieces::ObjectBodies, tolerances::Tolerances,
};
pub(super) use self::{
    balls::MovingBall,
    contacts::{Contact, ContactKey, ContactSide, ReportedContact, RestingPush},
    crash::{CrashStaging, Launch},
    neighbours::{NearbyHull, PiecePush},
};
use super::model::ObjectId;

/// Anything that can be in a contact. Obstacles sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Body {
    Ground,
    Barrier,
    Piece(ObjectId, PieceId),
    /// Balls are numbered in the order of their launch.
    Ball(usize),
}

impl Body {
    pub fn is_obstacle(self) -> bool {
        matches!(self, Self::Ground | Self::Barrier)
    }
}

/// What a collider belongs to.
#[derive(Clone, Copy)]
pub(super) struct ColliderOwner {
    pub body: Body,
    pub chunk: Option<ChunkId>,
}

/// One of rapier's bodies, with the state that it had before the latest step. Impacts are judged
/// by that state, because the step has already stopped the bodies.
struct TrackedBody {
    handle: RigidBodyHandle,
    before_step: Motion,
}

pub(super) struct Physics {
    world: PhysicsWorld,
    /// Indexed by `ObjectId`.
    objects: Vec<ObjectBodies>,
    /// The balls that are still in the world, by their numbers.
    balls: BTreeMap<usize, BallBody>,
    /// The force that launched each ball, indexed by the ball's number.
    ball_forces: Vec<ForceId>,
    barrier: Option<(Barrier, ColliderHandle)>,
    latest_crash: Option<ForceId>,
    /// The throws whose chunks are not out of their sockets yet.
    clearings: Vec<Clearing>,
    /// The pieces that a crumpling body presses on in the coming step.
    pressed: Vec<(ObjectId, PieceId)>,
    /// The speed of the fastest piece after the latest step, in m/s. `None` before the first.
    top_speed: Option<f32>,
    /// Indexed by a collider's `user_data`. All colliders of a chunk share one entry.
    owners: Vec<ColliderOwner>,
    /// The hooks of every collider. With none, nothing bounces.
    hooks: ActiveHooks,
    /// The speed below which a body may fall asleep, in rapier's unit of length.
    sleep_threshold: f32,
    /// True if something was added or pushed that rapier has not stepped yet.
    is_disturbed: bool,
    /// The time spent inside rapier. Only the benchmarks read it.
    pub time_in_steps: Duration,
}

impl Physics {
    /// An empty world whose tolerances suit `assets`. If `bounces`, fast contacts bounce as in PhysX.
    pub fn new(assets: &[&Asset], bounces: bool) -> Self {
        let tolerances = Tolerances::suited_to(assets);
        let mut world = PhysicsWorld::new();
        world.gravity = GRAVITY.as_vec3();
        world.integration_parameters = tolerances.parameters;
        world.narrow_phase =
            NarrowPhase::with_query_dispatcher(HullContacts.chain(DefaultQueryDispatcher));

        // Rapier hands its tree optimiser to another of rayon's threads and blocks until that is
        // done. It never is if the other threads are all in steps too, or are not woken:
        // https://github.com/dimforge/rapier/issues/1008
        // Each split puts its colliders into the tree anew, which keeps the tree good enough.
        world.broad_phase =
            BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);

        Self {
            world,
            objects: Vec::new(),
            balls: BTreeMap::new(),
            ball_forces: Vec::new(),
            barrier: None,
            latest_crash: None,
            clearings: Vec::new(),
            pressed: Vec::new(),
            top_speed: None,
            owners: Vec::new(),
            hooks: if bounces { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() },
            sleep_threshold: tolerances.sleep_threshold,
            is_disturbed: true,
            time_in_steps: Duration::ZERO,
        }
    }

    pub fn add_ground(&mut self) {
        let ground = ColliderBuilder::new(SharedShape::halfspace(Vec3::Z)).friction(FRICTION);
        self.add_collider(ground, Body::Ground, None);
    }

    /// Adds a collider that belongs to no chunk.
    fn add_collider(
        &mut self,
        shape: ColliderBuilder,
        body: Body,
        parent: Option<RigidBodyHandle>,
    ) -> ColliderHandle {
        let shape = shape.user_data(self.owners.len() as u128).active_hooks(self.hooks);
        self.owners.push(ColliderOwner { body, chunk: None });
        self.is_disturbed = true;
        self.world.insert_collider(shape, parent)
    }

    fn add_body(&mut self, body: RigidBodyBuilder) -> RigidBodyHandle {
        let mut body = body.build();
        body.activation_mut().normalized_linear_threshold = self.sleep_threshold;
        self.world.insert_body(body)
    }

    /// True if a step would change nothing.
    pub fn is_at_rest(&self) -> bool {
        !self.is_disturbed && self.world.active_bodies().next().is_none()
    }

    /// Advances by `seconds`.
    pub fn step(&mut self, seconds: f64) {
        self.is_disturbed = false;

        let pieces = self.objects.iter_mut().flat_map(|object| &mut object.pieces);
        let balls = self.balls.values_mut().map(|ball| &mut ball.body);
        for tracked in pieces.chain(balls) {
            tracked.before_step = motion_of(&self.world.bodies[tracked.handle]);
        }

        self.world.integration_parameters.dt = seconds as f32;
        let clock = Instant::now();
        self.world.step_with_events(&Bounce, &());
        self.time_in_steps += clock.elapsed();
        self.end_clearings(seconds);
        self.end_pushes();
    }

    /// Takes back `share` of what the latest step did to a body's velocity and spin.
    pub fn give_back(&mut self, body: Body, share: f64) {
        let Some(&TrackedBody { handle, before_step }) = self.tracked(body) else { return };
        let body = &mut self.world.bodies[handle];
        body.set_linvel(body.linvel().lerp(before_step.velocity.as_vec3(), share as f32), true);
        body.set_angvel(body.angvel().lerp(before_step.spin.as_vec3(), share as f32), true);
    }

    /// `None` for an obstacle, and for a ball that has been cleared away.
    fn tracked(&self, body: Body) -> Option<&TrackedBody> {
        match body {
            Body::Ground | Body::Barrier => None,
            Body::Piece(object, piece) => Some(&self.objects[object.index()].pieces[piece.index()]),
            Body::Ball(number) => self.balls.get(&number).map(|ball| &ball.body),
        }
    }

    fn rigid_body(&self, body: Body) -> Option<&RigidBody> {
        self.tracked(body).map(|tracked| &self.world.bodies[tracked.handle])
    }

    /// True for a dynamic body, whether or not it is asleep.
    pub fn is_loose(&self, body: Body) -> bool {
        self.rigid_body(body).is_some_and(RigidBody::is_dynamic)
    }

    pub fn is_awake(&self, body: Body) -> bool {
        self.rigid_body(body).is_some_and(is_awake)
    }

    pub fn motion(&self, body: Body) -> Motion {
        self.rigid_body(body).map(motion_of).unwrap_or_default()
    }

    pub fn motion_before_step(&self, body: Body) -> Motion {
        self.tracked(body).map(|tracked| tracked.before_step).unwrap_or_default()
    }
}

fn is_awake(body: &RigidBody) -> bool {
    body.is_dynamic() && !body.is_sleeping()
}

fn motion_of(body: &RigidBody) -> Motion {
    Motion {
        pose: Pose { translation: body.translation(), rotation: *body.rotation() },
        center: body.center_of_mass().as_dvec3(),
        velocity: body.linvel().as_dvec3(),
        spin: body.angvel().as_dvec3(),
    }
}

fn rapier_pose(pose: Pose) -> rapier3d::math::Pose {
    rapier3d::math::Pose::from_parts(pose.translation, pose.rotation)
}
