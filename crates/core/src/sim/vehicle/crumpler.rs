//! Moves a crumpling body among the rigid ones: the projectiles, and what comes off it.

use glam::DVec3;

use crate::{
    document::{Action, ForceId},
    sections::{Cell, Channel, Snapshot},
    sim::{
        GRAVITY, Tick, Totals, attachment::Attachment, bodies::Motion, crumple::Missile,
        world::World,
    },
};

/// The share of g × t² by which a body falls in one of rapier's steps, with its four substeps.
const SINKING: f64 = 0.625;

/// The overall damage of a body that is crushed through and through, in parts per million.
const WHOLLY_CRUSHED: f64 = 1e6;

#[derive(Default)]
pub(super) struct Crumpler {
    /// The sections as they were last reported.
    reported: Snapshot,
}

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
        totals.vehicle = world.crumple.as_ref().map(|crumple| crumple.totals());
        if let Some(vehicle) = &mut totals.vehicle {
            vehicle.sections = within_the_whole(&self.reported, &vehicle.sections);
            self.reported = vehicle.sections;
        }
    }
}

/// A beam that is kneaded back and forth takes more work than crushing it flat would, so `counted`
/// can pass the whole body. Each cell then gets only its share of what `reported` has left.
fn within_the_whole(reported: &Snapshot, counted: &Snapshot) -> Snapshot {
    if counted.total(Channel::Beam) <= WHOLLY_CRUSHED {
        return *counted;
    }
    // Rounding must not carry the sum of the cells past the whole.
    const MARGIN: f64 = 1e-6;
    let rises = counted.since(reported);
    let left = WHOLLY_CRUSHED - reported.total(Channel::Beam);
    let share =
        if left > 2.0 * MARGIN { (left - MARGIN) / rises.total(Channel::Beam) } else { 0.0 };
    let mut limited = Snapshot::default();
    for cell in Cell::all() {
        let beam = reported.get(Channel::Beam, cell) + share * rises.get(Channel::Beam, cell);
        limited.add(Channel::Beam, cell, beam);
        limited.add(Channel::Collision, cell, counted.get(Channel::Collision, cell));
    }
    limited
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sections(front: f64, rear: f64) -> Snapshot {
        let mut beam = [0.0; Cell::COUNT];
        (beam[4], beam[22]) = (front, rear);
        Snapshot::new(beam, [front; Cell::COUNT])
    }

    #[test]
    fn beam_damage_stops_at_the_whole_body_and_no_cell_falls() {
        let beam_of = |sections: &Snapshot| {
            [4, 22].map(|index| sections.get(Channel::Beam, Cell::new(index).unwrap()).round())
        };
        let first = within_the_whole(&Snapshot::default(), &sections(6e5, 0.0));
        assert_eq!(first, sections(6e5, 0.0));
        // The rises are 1 to 3, and 400 000 are left.
        let second = within_the_whole(&first, &sections(16e5, 30e5));
        assert_eq!(beam_of(&second), [7e5, 3e5]);
        assert!(second.total(Channel::Beam) <= 1e6);
        let third = within_the_whole(&second, &sections(20e5, 900e5));
        assert_eq!(third.total(Channel::Beam), second.total(Channel::Beam));
        assert_eq!(third.worst_cell(Channel::Collision), 20e5);
    }
}
