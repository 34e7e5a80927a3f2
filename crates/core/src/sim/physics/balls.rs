//! The balls that projectiles are.

use blastlab_runtime::{
    ForceId, GRAVITY, Motion,
    tuning::{BALL_SPIN_DAMPING, FRICTION},
};
use glam::{DVec3, Vec3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

use super::{Body, Physics, TrackedBody};
use crate::{document::Projectile, sim::tuning::MOST_SPENT_BALLS};

/// A ball on the ground is spent once it has less than this share of the speed that it was shot at.
const SPENT_SPEED: f64 = 0.05;
/// A ball that is slower than this, in m/s, cannot dent anything.
const RESTING_SPEED: f64 = 0.1;

/// A projectile as it is drawn, in flight or lying about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

/// A ball that a crumpling body may have to meet. Positions are in the world.
pub(in crate::sim) struct MovingBall {
    pub number: usize,
    pub force: ForceId,
    pub center: DVec3,
    pub velocity: DVec3,
    pub radius: f32,
    pub mass: f32,
}

pub(super) struct BallBody {
    pub body: TrackedBody,
    radius: f32,
    mass: f32,
    /// In m/s.
    launch_speed: f64,
}

impl Physics {
    /// Launches a ball that reaches its target after `flight_time` seconds.
    pub fn launch_ball(&mut self, force: ForceId, ball: &Projectile, flight_time: f64) {
        self.clear_away_spent_balls();

        let direction = ball.direction.normalize();
        let mut start = ball.target - direction * (ball.speed * flight_time + ball.radius);
        start.z = start.z.max(ball.radius);
        // The ball is aimed high by as much as it will drop.
        let velocity = direction * ball.speed - GRAVITY * (flight_time / 2.0);
        let handle = self.add_body(
            RigidBodyBuilder::dynamic()
                .translation(start.as_vec3())
                .linvel(velocity.as_vec3())
                .angular_damping(BALL_SPIN_DAMPING)
                .ccd_enabled(true),
        );

        let number = self.ball_forces.len();
        let radius = ball.radius as f32;
        let mass = ball.mass as f32;
        self.add_collider(
            ColliderBuilder::ball(radius).mass(mass).friction(FRICTION),
            Body::Ball(number),
            Some(handle),
        );

        let body = TrackedBody { handle, before_step: Motion::default() };
        self.balls.insert(number, BallBody { body, radius, mass, launch_speed: ball.speed });
        self.ball_forces.push(force);
    }

    pub fn force_of_ball(&self, number: usize) -> ForceId {
        self.ball_forces[number]
    }

    pub fn balls(&self) -> Vec<Ball> {
        let as_drawn = |ball: &BallBody| Ball {
            center: self.world.bodies[ball.body.handle].translation(),
            radius: ball.radius,
        };
        self.balls.values().map(as_drawn).collect()
    }

    pub fn moving_balls(&self) -> impl Iterator<Item = MovingBall> {
        let balls = self.balls.iter().map(|(&number, ball)| {
            let body = &self.world.bodies[ball.body.handle];
            MovingBall {
                number,
                force: self.ball_forces[number],
                // A ball that has just been launched has no centre of mass yet.
                center: body.translation().as_dvec3(),
                velocity: body.linvel().as_dvec3(),
                radius: ball.radius,
                mass: ball.mass,
            }
        });
        balls.filter(|ball| ball.velocity.length() > RESTING_SPEED)
    }

    pub fn redirect_ball(&mut self, number: usize, center: DVec3, velocity: DVec3) {
        let body = &mut self.world.bodies[self.balls[&number].body.handle];
        body.set_translation(center.as_vec3(), true);
        body.set_linvel(velocity.as_vec3(), true);
    }

    /// Removes all spent balls but the latest few.
    fn clear_away_spent_balls(&mut self) {
        let is_spent = |ball: &BallBody| {
            let body = &self.world.bodies[ball.body.handle];
            let is_on_the_ground = body.translation().z < 2.0 * ball.radius;
            is_on_the_ground && f64::from(body.linvel().length()) < SPENT_SPEED * ball.launch_speed
        };
        let spent = self.balls.iter().rev().filter(|(_, ball)| is_spent(ball));
        let excess: Vec<usize> = spent.skip(MOST_SPENT_BALLS).map(|(&number, _)| number).collect();

        for number in excess {
            if let Some(ball) = self.balls.remove(&number) {
                self.world.remove_body(ball.body.handle);
            }
        }
    }
}
