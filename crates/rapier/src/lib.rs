//! A host for Blastlab's runtime in a plain rapier world, to read and to copy from.
//!
//! It does all that a game must do, apart from drawing. [`Host::tick`] shows the order of the calls,
//! `events.rs` turns a level's events into bodies, and `report.rs` tells the level of a step.

mod events;
mod passing;
mod report;
mod shapes;
mod tags;
pub mod wall_sample;

use std::{collections::BTreeMap, sync::Arc};

use blastlab_runtime::{
    GameAsset, Level, LevelError, ObjectHandle, PieceHandle, Tick, Touched, Transform,
    glam::{DVec3, Vec3},
    tuning::{BALL_SPIN_DAMPING, FRICTION},
};
use rapier3d::prelude::{
    BroadPhaseBvh, BvhOptimizationStrategy, ColliderBuilder, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle, SharedShape,
};

pub use self::report::StepReport;
use self::{passing::Passing, shapes::Shapes, tags::tag};

/// A level, and the physics world that has its bodies.
pub struct Host {
    pub level: Level,
    pub world: PhysicsWorld,
    shapes: Shapes,
    pieces: BTreeMap<PieceHandle, RigidBodyHandle>,
    /// The game's own bodies. The level knows each by its index here.
    balls: Vec<RigidBodyHandle>,
    passing: Passing,
}

/// A projectile as it starts.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub position: DVec3,
    pub velocity: DVec3,
    pub mass: f64,
    pub radius: f64,
}

impl Default for Host {
    /// An empty level, with the ground at Y = 0.
    fn default() -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = Tick::SECONDS as f32;
        // With rapier's `parallel` feature, the tree's optimiser can hang a step:
        // https://github.com/dimforge/rapier/issues/1008
        world.broad_phase =
            BroadPhaseBvh::with_optimization_strategy(BvhOptimizationStrategy::None);
        let ground = ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(FRICTION);
        world.insert_collider(ground, None);

        Self {
            level: Level::default(),
            world,
            shapes: Shapes::default(),
            pieces: BTreeMap::new(),
            balls: Vec::new(),
            passing: Passing::default(),
        }
    }
}

impl Host {
    /// Places a copy of an asset, and makes its bodies.
    pub fn add(
        &mut self,
        asset: &Arc<GameAsset>,
        placement: Transform,
    ) -> Result<ObjectHandle, LevelError> {
        let object = self.level.add(asset, placement)?;
        self.shapes.add(object, asset);
        self.follow_level();
        Ok(object)
    }

    /// Adds one of the game's own bodies.
    pub fn launch(&mut self, ball: Ball) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic()
            .translation(ball.position.as_vec3())
            .linvel(ball.velocity.as_vec3())
            .angular_damping(BALL_SPIN_DAMPING)
            .ccd_enabled(true);
        let collider = ColliderBuilder::ball(ball.radius as f32)
            .mass(ball.mass as f32)
            .friction(FRICTION)
            .user_data(tag(Touched::Host(self.balls.len() as u64)));
        let (body, _) = self.world.insert(body, collider);
        self.balls.push(body);
        body
    }

    /// Advances the physics and the level by 1/60 s.
    pub fn tick(&mut self) -> Result<(), LevelError> {
        let report = self.step_physics();
        if !self.level.is_idle() || !report.is_empty() {
            self.level.advance(&report.as_step())?;
            self.follow_level();
        }
        Ok(())
    }

    /// Applies the level's events. Call this after any hit.
    pub fn follow_level(&mut self) {
        for event in self.level.take_events() {
            self.apply(event);
        }
    }
}
