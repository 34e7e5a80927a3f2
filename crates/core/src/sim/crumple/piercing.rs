//! Projectiles that break a window or go through the skin. Those that the skin stops are in `balls`.

use std::f64::consts::PI;

use blastlab_geometry::Ray;
use blastlab_runtime::{
    Arithmetic, Blow, BondId, Cause, ChunkId, Crossing, Instance, PieceBodies, PieceId, Source,
    Tick,
};
use glam::DVec3;

use super::{
    CrumplingBody,
    skin_bonds::damage_skin_bond,
    tuning::{BALLISTIC_LIMIT, BULLET_HOLE, GLASS_ENERGY, WIDEST_PIERCING_BALL, strength_of},
};
use crate::{
    document::CarPart,
    sim::{model::ObjectModel, physics::MovingBall},
};

/// A ball that is slower than this, in m/s, is left to the skin, or to fall if it is inside.
const LEAST_SPEED: f64 = 5.0;
/// The skin's patches stop a ball up to about this far before it touches the drawn surface, in
/// metres. Whether the ball gets in must be decided before then.
const SKIN_MARGIN: f64 = 0.15;

/// Where a ball is at the end of a tick in which it has met the body, and its velocity there.
pub(in crate::sim) struct BallPassage {
    pub center: DVec3,
    pub velocity: DVec3,
}

impl CrumplingBody {
    /// True if the ball has got through the skin, which then no longer acts on it.
    pub fn has_let_in(&self, ball: &MovingBall) -> bool {
        self.balls_let_in.contains_key(&ball.number)
    }

    /// Lets a ball break the glass and pierce the panels that it meets in this tick. Returns `None`
    /// if that has not changed the ball's flight.
    pub fn let_through(
        &mut self,
        model: &ObjectModel,
        instance: &mut Instance,
        bodies: &dyn PieceBodies,
        ball: &MovingBall,
    ) -> Option<BallPassage> {
        let body_velocity = self.cabin_velocity().as_dvec3();
        let (direction, speed) = (ball.velocity - body_velocity).normalize_and_length();
        if speed < LEAST_SPEED {
            return None;
        }
        let ray = Ray { origin: ball.center, direction };
        let mut crossings = self.crossings(model, instance, bodies, ray);
        crossings.retain(|crossing| instance.pieces().of(crossing.chunk) == PieceId::MAIN);
        crossings.sort_by(|first, second| first.span.start.total_cmp(&second.span.start));

        if !self.has_let_in(ball) {
            let first = crossings.first()?;
            if first.span.start > speed * Tick::SECONDS + f64::from(ball.radius) + SKIN_MARGIN {
                return None;
            }
            let exit_speed = speed_after(model, ball, first, speed);
            let is_narrow = ball.radius <= WIDEST_PIERCING_BALL;
            if exit_speed.is_none() || !(is_narrow || is_glass(model, first.chunk)) {
                return None;
            }

            let entry = self.pose_on_skin(first.chunk).to_asset(ray.at(first.span.start));
            self.make_hole(entry, BULLET_HOLE, cause_of(ball));
            if !is_narrow {
                // The ball breaks the pane, and the window's frame stops it.
                tear_chunk(model, instance, ball, first.chunk, speed);
                return None;
            }
            let from_entry = Ray { origin: ray.at(first.span.start), direction };
            self.mark_hole(model, first.chunk, from_entry, ball.radius);
            self.balls_let_in.insert(ball.number, (first.chunk, entry));
        }

        let passage = self.fly_through(model, instance, ball, ray, speed, &crossings)?;
        Some(BallPassage {
            center: passage.center + body_velocity * Tick::SECONDS,
            velocity: passage.velocity + body_velocity,
        })
    }

    /// Follows a ball that has been let in for one tick. `ray`, `first_speed` and the result are
    /// relative to the body, and `crossings` are in order.
    fn fly_through(
        &mut self,
        model: &ObjectModel,
        instance: &mut Instance,
        ball: &MovingBall,
        ray: Ray,
        first_speed: f64,
        crossings: &[Crossing],
    ) -> Option<BallPassage> {
        let body_volume = model.asset.bounds().size().element_product();
        let mut speed = first_speed;
        let mut travelled = 0.0;
        let mut seconds_left = Tick::SECONDS;
        for crossing @ Crossing { chunk, span } in crossings {
            if speed == 0.0 || span.start > travelled + speed * seconds_left {
                break;
            }
            seconds_left -= (span.start - travelled) / speed;
            travelled = span.start;

            let point = self.pose_on_skin(*chunk).to_asset(ray.at(span.start));
            let exit_speed = speed_after(model, ball, crossing, speed);
            if exit_speed.is_some() {
                let swept = cross_section(ball) * (span.end - span.start);
                self.make_hole(point, swept / body_volume, cause_of(ball));
                tear_chunk(model, instance, ball, *chunk, speed);
            }

            speed = exit_speed.unwrap_or(0.0);
        }
        if speed == first_speed {
            return None;
        }

        // The momentum that the ball has lost dents the body where it went in, and moves it.
        let lost_momentum = ray.direction * (f64::from(ball.mass) * (first_speed - speed));
        let &(chunk, point) = self.balls_let_in.get(&ball.number)?;
        let impulse = self.soft_body.pose.turn_to_asset(lost_momentum);
        self.apply_blow(&Blow { chunk, point, impulse, cause: cause_of(ball) });
        self.push_whole(lost_momentum, cause_of(ball));

        let center = ray.at(travelled + speed * seconds_left);
        Some(BallPassage { center, velocity: ray.direction * speed })
    }
}

fn cause_of(ball: &MovingBall) -> Cause {
    Cause::new(Source::Projectile, ball.force)
}

fn is_glass(model: &ObjectModel, chunk: ChunkId) -> bool {
    model.car_part_of(chunk) == CarPart::Glass
}

/// In m².
fn cross_section(ball: &MovingBall) -> f64 {
    PI * f64::from(ball.radius).powi(2)
}

/// In joules.
fn kinetic_energy(ball: &MovingBall, speed: f64) -> f64 {
    0.5 * f64::from(ball.mass) * speed * speed
}

/// The kinetic energy that the ball must exceed to break a chunk of glass, or to enter any other.
fn energy_needed(model: &ObjectModel, ball: &MovingBall, chunk: ChunkId) -> f64 {
    let at_strength_1 =
        if is_glass(model, chunk) { GLASS_ENERGY } else { kinetic_energy(ball, BALLISTIC_LIMIT) };
    at_strength_1 * strength_of(model.runtime_asset.chunk_material(chunk))
}

/// The ball's speed behind a crossing, which is 0 if it sticks there. `None` if it does not get in.
fn speed_after(
    model: &ObjectModel,
    ball: &MovingBall,
    Crossing { chunk, span }: &Crossing,
    speed: f64,
) -> Option<f64> {
    let energy = kinetic_energy(ball, speed);
    let needed = energy_needed(model, ball, *chunk);
    if energy <= needed {
        return None;
    }

    let mass = f64::from(ball.mass);
    let energy_left = if is_glass(model, *chunk) {
        energy - needed
    } else {
        // Poncelet's law: the panel resists by its strength, and by the inertia of the mass in the way.
        let swept_mass =
            cross_section(ball) * (span.end - span.start) * model.runtime_asset.density_of(*chunk);
        (energy + needed) * (-swept_mass / mass).exp() - needed
    };
    Some((2.0 * energy_left.max(0.0) / mass).sqrt())
}

/// Takes all the health that the bonds of a pierced chunk can lose, so that glass falls out.
fn tear_chunk(
    model: &ObjectModel,
    instance: &mut Instance,
    ball: &MovingBall,
    chunk: ChunkId,
    speed: f64,
) {
    let arithmetic = Arithmetic::Pierce {
        energy: kinetic_energy(ball, speed),
        needed: energy_needed(model, ball, chunk),
    };
    let bonds = instance.bonds_mut();
    bonds.record_hit(ball.force, chunk);
    let intact: Vec<BondId> = bonds.intact_bonds_of(chunk).collect();
    for bond in intact {
        damage_skin_bond(model, bonds, bond, f64::INFINITY, &cause_of(ball).into(), arithmetic);
    }
}
