//! The rigid bodies: pieces, projectiles and the ground. Only this module steps rapier.
//!
//! Every piece's body has the asset's frame as its own, so a chunk keeps its place in its body
//! through any number of splits.

mod bounce;
mod contacts;
mod driving;
mod manifolds;
mod pose;
mod retiring;
mod tolerances;

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use blastlab_geometry::ChunkId;
use glam::{DVec3, Vec3};
use rapier3d::{
    parry::query::{DefaultQueryDispatcher, QueryDispatcher},
    prelude::{
        ActiveHooks, BroadPhaseBvh, BvhOptimizationStrategy, ColliderBuilder, ColliderHandle,
        MassProperties, NarrowPhase, PhysicsWorld, RigidBody, RigidBodyActivation,
        RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SharedShape,
    },
};
use rayon::prelude::*;

use self::{bounce::Bounce, manifolds::HullContacts};
use super::{
    GRAVITY, PieceId,
    pieces::{Piece, Pieces, Split},
    setup::Model,
    tuning::{BALL_SPIN_DAMPING, FRICTION},
};
use crate::document::{ForceId, Projectile};

pub(super) use self::{
    contacts::{Contact, ContactKey},
    pose::Motion,
};
pub use driving::Barrier;
pub use pose::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Body {
    Ground,
    Barrier,
    Piece(PieceId),
    /// Numbered in the order of launch.
    Ball(usize),
}

impl Body {
    pub fn is_obstacle(self) -> bool {
        matches!(self, Self::Ground | Self::Barrier)
    }
}

/// A projectile in flight or lying about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

/// What a collider belongs to.
#[derive(Clone, Copy)]
struct Owner {
    body: Body,
    chunk: Option<ChunkId>,
}

struct Tracked {
    handle: RigidBodyHandle,
    before_step: Motion,
}

/// A ball that has been launched.
struct Projected {
    body: Tracked,
    radius: f32,
    /// At its launch, in m/s.
    speed: f64,
}

pub(super) struct Bodies {
    world: PhysicsWorld,
    pieces: Vec<Tracked>,
    /// Those that are still there, by their numbers.
    balls: BTreeMap<usize, Projected>,
    /// By the number of a ball.
    ball_forces: Vec<ForceId>,
    /// The latest crash, which the barrier belongs to.
    pub crash: Option<ForceId>,
    /// By chunk.
    colliders: Vec<Vec<ColliderHandle>>,
    /// By a collider's `user_data`: first the chunks, then the rest.
    owners: Vec<Owner>,
    barrier: Option<(Barrier, ColliderHandle)>,
    /// The piece that all others pass through; see [`driving`].
    driven: Option<PieceId>,
    /// Every collider has these. With none, nothing bounces.
    hooks: ActiveHooks,
    /// Every body starts with this.
    sleep: RigidBodyActivation,
    /// Whether something was added or pushed that rapier has not seen yet.
    disturbed: bool,
    /// Inside rapier. Only the benchmarks read it.
    pub time_in_steps: Duration,
}

impl Bodies {
    pub fn new(model: &Model, pieces: &Pieces, bounces: bool) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = GRAVITY.as_vec3();

        // Rapier hands this optimiser to another of rayon's threads and blocks until it is done.
        // That never ends if the others are all in steps too, or are not woken:
        // https://github.com/dimforge/rapier/issues/1008
        // Each split puts its colliders into the tree anew, which keeps it in good enough shape.
        world.broad_phase =
            BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);

        let asset = &model.asset;
        // A crumpling body meets things by its own skin.
        let colliding = if model.setup.crumples { &[] } else { asset.support_chunks() };
        colliding.par_iter().for_each(|chunk| _ = chunk.hulls());
        world.narrow_phase =
            NarrowPhase::with_query_dispatcher(HullContacts.chain(DefaultQueryDispatcher));
        world.integration_parameters = tolerances::suited_to(asset);

        let owner_of = |chunk| Owner { body: Body::Piece(pieces.of(chunk)), chunk: Some(chunk) };
        let mut bodies = Self {
            world,
            pieces: Vec::new(),
            balls: BTreeMap::new(),
            ball_forces: Vec::new(),
            crash: None,
            colliders: vec![Vec::new(); asset.chunk_ids().len()],
            owners: asset.chunk_ids().map(owner_of).collect(),
            barrier: None,
            driven: None,
            hooks: if bounces { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() },
            sleep: tolerances::sleep_for(asset),
            disturbed: true,
            time_in_steps: Duration::ZERO,
        };
        for (_, piece) in pieces.iter() {
            bodies.add_piece(piece, Motion::default());
        }
        for chunk in asset.support_ids().take(colliding.len()) {
            bodies.attach(model, chunk, pieces.of(chunk));
        }
        let ground = ColliderBuilder::new(SharedShape::halfspace(Vec3::Z)).friction(FRICTION);
        bodies.add_collider(ground, Body::Ground, None);
        bodies
    }

    /// The colliders weigh nothing: a body's mass comes from its chunks at their true size.
    pub fn attach(&mut self, model: &Model, chunk: ChunkId, piece: PieceId) {
        let (parent, groups) = (Some(self.pieces[piece.index()].handle), self.groups_of(piece));
        let insert = |(shape, origin): &(SharedShape, Vec3)| {
            let collider = ColliderBuilder::new(shape.clone())
                .translation(*origin)
                .density(0.0)
                .active_hooks(self.hooks)
                .friction(FRICTION);
            self.world.insert_collider(
                collider.user_data(chunk.index() as u128).collision_groups(groups),
                parent,
            )
        };
        self.colliders[chunk.index()] =
            model.asset.chunk(chunk).hulls().iter().map(insert).collect();
        self.owners[chunk.index()].body = Body::Piece(piece);
    }

    /// After [`Pieces::crumble`].
    pub fn crumble(&mut self, model: &Model, pieces: &Pieces, chunk: ChunkId, split: &Split) {
        for handle in std::mem::take(&mut self.colliders[chunk.index()]) {
            self.world.remove_collider(handle);
        }
        self.split(pieces, split);
        for &child in model.asset.children_of(chunk) {
            self.attach(model, child, pieces.of(child));
        }
        self.disturbed = true;
    }

    pub fn force_of_ball(&self, ball: usize) -> ForceId {
        self.ball_forces[ball]
    }

    fn add_collider(
        &mut self,
        shape: ColliderBuilder,
        body: Body,
        parent: Option<RigidBodyHandle>,
    ) -> ColliderHandle {
        let shape = shape.user_data(self.owners.len() as u128).active_hooks(self.hooks);
        self.owners.push(Owner { body, chunk: None });
        self.disturbed = true;
        self.world.insert_collider(shape, parent)
    }

    /// Adds the body of the next piece, moving as a part of something with `motion` would.
    fn add_piece(&mut self, piece: &Piece, motion: Motion) {
        let handle = self.add_fixed(motion);
        self.reshape(handle, piece, motion);
    }

    fn add_body(&mut self, body: RigidBodyBuilder) -> RigidBodyHandle {
        let mut body = body.build();
        body.activation_mut().normalized_linear_threshold = self.sleep.normalized_linear_threshold;
        self.world.insert_body(body)
    }

    fn add_fixed(&mut self, motion: Motion) -> RigidBodyHandle {
        let handle = self.add_body(RigidBodyBuilder::fixed().pose(motion.pose.into()));
        self.pieces.push(Tracked { handle, before_step: motion });
        handle
    }

    fn reshape(&mut self, handle: RigidBodyHandle, piece: &Piece, motion: Motion) {
        if piece.is_fixed {
            return;
        }
        let mass = piece.mass;
        let mass = MassProperties::with_inertia_matrix(
            mass.center.as_vec3(),
            mass.mass as f32,
            mass.inertia.as_mat3(),
        );
        let body = &mut self.world.bodies[handle];
        body.set_body_type(RigidBodyType::Dynamic, true);
        body.set_additional_mass_properties(mass, true);
        body.recompute_mass_properties_from_colliders(&self.world.colliders);
        body.set_linvel(
            motion.velocity_at(motion.pose.to_world(piece.mass.center)).as_vec3(),
            true,
        );
        body.set_angvel(motion.spin.as_vec3(), true);
        self.disturbed = true;
    }

    /// Gives each new piece a body that carries on as the parent was moving.
    pub fn split(&mut self, pieces: &Pieces, split: &Split) {
        let parent = self.pieces[split.parent.index()].handle;
        let mut motion = motion_of(&self.world.bodies[parent]);
        motion.center = motion.pose.to_world(split.former_center);
        if motion.is_retired() {
            return split.children.iter().for_each(|_| _ = self.add_fixed(motion));
        }

        for &child in &split.children {
            self.add_piece(pieces.get(child), motion);
            let body = Some(self.pieces[child.index()].handle);
            let groups = self.groups_of(child);
            for chunk in &pieces.get(child).chunks {
                self.owners[chunk.index()].body = Body::Piece(child);
                // Taken out and put back, so that it meets its former neighbours as new pairs.
                for handle in &mut self.colliders[chunk.index()] {
                    if let Some(mut collider) = self.world.remove_collider(*handle) {
                        let offset = collider.position_wrt_parent().copied().unwrap_or_default();
                        collider.set_collision_groups(groups);
                        collider.set_position(offset);
                        *handle = self.world.insert_collider(collider, body);
                    }
                }
            }
        }
        if !split.children.is_empty() || self.world.bodies[parent].is_fixed() {
            self.reshape(parent, pieces.get(split.parent), motion);
        }
    }

    /// Launches a ball that reaches its target after `flight` seconds.
    pub fn launch(&mut self, force: ForceId, ball: &Projectile, flight: f64) {
        self.clear_away_spent_balls();
        let direction = ball.direction.normalize();
        let mut start = ball.target - direction * (ball.speed * flight + ball.radius);
        start.z = start.z.max(ball.radius);
        // Aimed high by as much as it will drop.
        let velocity = direction * ball.speed - GRAVITY * (flight / 2.0);
        let body = RigidBodyBuilder::dynamic()
            .translation(start.as_vec3())
            .linvel(velocity.as_vec3())
            .angular_damping(BALL_SPIN_DAMPING)
            .ccd_enabled(true);
        let handle = self.add_body(body);
        let shape =
            ColliderBuilder::ball(ball.radius as f32).mass(ball.mass as f32).friction(FRICTION);
        let number = self.ball_forces.len();
        self.add_collider(shape, Body::Ball(number), Some(handle));
        let body = Tracked { handle, before_step: Motion::default() };
        self.balls
            .insert(number, Projected { body, radius: ball.radius as f32, speed: ball.speed });
        self.ball_forces.push(force);
    }

    /// Each with its number and its force.
    pub fn moving_balls(&self) -> impl Iterator<Item = (usize, ForceId, Motion)> {
        let with_motion = |(&number, ball): (&usize, &Projected)| {
            let body = &self.world.bodies[ball.body.handle];
            // One that has just been launched has no centre of mass yet.
            let motion = Motion { center: body.translation().as_dvec3(), ..motion_of(body) };
            (number, self.ball_forces[number], motion)
        };
        self.balls.iter().map(with_motion).filter(|it| it.2.velocity.length() > 0.1)
    }

    pub fn redirect(&mut self, ball: usize, center: DVec3, velocity: DVec3) {
        let body = &mut self.world.bodies[self.balls[&ball].body.handle];
        body.set_translation(center.as_vec3(), true);
        body.set_linvel(velocity.as_vec3(), true);
    }

    /// Gives a loose piece an impulse at a point of the world.
    pub fn push(&mut self, piece: PieceId, point: DVec3, impulse: DVec3) {
        let body = &mut self.world.bodies[self.pieces[piece.index()].handle];
        body.apply_impulse_at_point(impulse.as_vec3(), point.as_vec3(), true);
        self.disturbed = true;
    }

    pub fn wake_all(&mut self) {
        self.world.wake_up_all(true);
        self.disturbed = true;
    }

    /// Changes the velocity of a moving piece without keeping it awake.
    pub fn drift(&mut self, piece: PieceId, change: DVec3) {
        let body = &mut self.world.bodies[self.pieces[piece.index()].handle];
        body.set_linvel(body.linvel() + change.as_vec3(), false);
    }

    pub fn is_at_rest(&self) -> bool {
        !self.disturbed && self.world.active_bodies().next().is_none()
    }

    /// Advances by `seconds`. `None` if everything was at rest and has stayed so.
    pub fn step(&mut self, seconds: f64) -> Option<Vec<Contact>> {
        if self.is_at_rest() {
            return None;
        }
        self.disturbed = false;
        for tracked in self.pieces.iter_mut().chain(self.balls.values_mut().map(|it| &mut it.body))
        {
            tracked.before_step = motion_of(&self.world.bodies[tracked.handle]);
        }
        self.world.integration_parameters.dt = seconds as f32;
        let clock = Instant::now();
        self.world.step_with_events(&Bounce, &());
        self.time_in_steps += clock.elapsed();
        Some(self.contacts())
    }

    /// Takes back `share` of what the last step did to a body's velocity.
    pub fn give_back(&mut self, body: Body, share: f64) {
        let Some(&Tracked { handle, before_step }) = self.tracked(body) else { return };
        let body = &mut self.world.bodies[handle];
        body.set_linvel(body.linvel().lerp(before_step.velocity.as_vec3(), share as f32), true);
        body.set_angvel(body.angvel().lerp(before_step.spin.as_vec3(), share as f32), true);
    }

    fn tracked(&self, body: Body) -> Option<&Tracked> {
        match body {
            Body::Ground | Body::Barrier => None,
            Body::Piece(piece) => Some(&self.pieces[piece.index()]),
            Body::Ball(ball) => self.balls.get(&ball).map(|it| &it.body),
        }
    }

    fn rigid_body(&self, body: Body) -> Option<&RigidBody> {
        self.tracked(body).map(|tracked| &self.world.bodies[tracked.handle])
    }

    pub fn is_loose(&self, body: Body) -> bool {
        self.rigid_body(body).is_some_and(RigidBody::is_dynamic)
    }

    pub fn is_moving(&self, body: Body) -> bool {
        self.rigid_body(body).is_some_and(|body| body.is_dynamic() && !body.is_sleeping())
    }

    pub fn moving_pieces(&self) -> usize {
        (0..self.pieces.len()).filter(|&it| self.is_moving(Body::Piece(PieceId::at(it)))).count()
    }

    pub fn motion(&self, body: Body) -> Motion {
        self.rigid_body(body).map(motion_of).unwrap_or_default()
    }

    pub fn motion_before_step(&self, body: Body) -> Motion {
        self.tracked(body).map(|tracked| tracked.before_step).unwrap_or_default()
    }

    pub fn pose(&self, piece: PieceId) -> Pose {
        self.motion(Body::Piece(piece)).pose
    }

    pub fn balls(&self) -> Vec<Ball> {
        let center = |tracked: &Tracked| self.world.bodies[tracked.handle].translation();
        self.balls
            .values()
            .map(|ball| Ball { center: center(&ball.body), radius: ball.radius })
            .collect()
    }
}

fn motion_of(body: &RigidBody) -> Motion {
    Motion {
        pose: Pose { translation: body.translation(), rotation: *body.rotation() },
        center: body.center_of_mass().as_dvec3(),
        velocity: body.linvel().as_dvec3(),
        spin: body.angvel().as_dvec3(),
    }
}
