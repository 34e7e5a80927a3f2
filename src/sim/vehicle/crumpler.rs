//! Moves a crumpling body among the rigid ones: the projectiles, and what comes off it.

use glam::DVec3;

use crate::{
    project::{Action, ForceId},
    sim::{
        GRAVITY, Tick, Totals, attachment::Attachment, bodies::Motion, crumple::Missile,
        world::World,
    },
};

/// The share of g × t² by which a body falls in one of rapier's steps, with its four substeps.
const SINKING: f64 = 0.625;

pub(super) struct Crumpler;

impl Attachment for Crumpler {
    fn before_motion(&mut self, world: &mut World) {
        let World { model, bonds, bodies, crumple: Some(crumple), tick, .. } = world else {
            return;
        };
        crumple.keep_precise();
        let origin = crumple.shell.origin();
        let missile = |(ball, force, motion): (usize, ForceId, Motion)| {
            let Action::Projectile(own) = &model.setup.forces[force.index()].action else {
                return None;
            };
            let state = [motion.center - origin, motion.velocity].map(|it| it.as_vec3a());
            Some((ball, Missile::new(force, state, own.radius as f32, own.mass as f32)))
        };
        let (balls, mut missiles): (Vec<usize>, Vec<Missile>) =
            bodies.moving_balls().filter_map(missile).unzip();
        let was_asleep = crumple.shell.is_asleep();
        crumple.advance((model, bonds, *tick), (bodies.barrier(), bodies.crash), &mut missiles);
        for (ball, missile) in balls.into_iter().zip(missiles).filter(|it| it.1.struck.is_some()) {
            // Rapier has yet to move it through this tick.
            let (end, velocity): (DVec3, _) =
                (origin + missile.center.as_dvec3(), missile.velocity.as_dvec3());
            bodies.redirect(
                ball,
                end - (velocity + GRAVITY * (SINKING * Tick::SECONDS)) * Tick::SECONDS,
                velocity,
            );
        }
        if !(was_asleep && crumple.shell.is_asleep()) {
            world.shed();
        }
    }

    fn report(&mut self, world: &World, totals: &mut Totals) {
        totals.vehicle = world.crumple.as_ref().map(|it| it.totals());
    }
}
