//! Works out the impulses that stop the bodies of one physics step.
//!
//! The solve is frictionless and inelastic, and starts from the velocities before the step. Gravity
//! has no part in it, so resting weight never counts as an impact.

use glam::DVec3;

use super::{ImpactBody, Manifold};

/// Enough Gauss-Seidel sweeps to pass a blow through a few wedged chunks. A heavy body behind a
/// light one needs more, and brings the rest of its momentum in the next step.
const SWEEPS: u32 = 30;
/// A push that changes no closing speed by this much, in m/s, is not followed any further.
const NEGLIGIBLE_SPEED: f64 = 0.01;

/// The constraint at one point of a manifold.
struct PointConstraint {
    /// For each side, the arm from its centre of mass, crossed with the normal.
    levers: [DVec3; 2],
    /// For each side, the spin that a unit impulse gives it.
    turns: [DVec3; 2],
    /// The closing speed that a unit impulse takes away.
    give: f64,
    /// The closing speed that may be left.
    allowed: f64,
    impulse: f64,
}

/// The total impulse of a manifold, and the point at which it acts.
#[derive(Clone, Copy, Default)]
pub(super) struct ManifoldImpulse {
    pub impulse: f64,
    pub point: DVec3,
}

struct Solver<'a> {
    bodies: &'a [ImpactBody],
    /// The velocity and the spin of each body, as far as the solve has come.
    velocities: Vec<[DVec3; 2]>,
}

/// The impulse of each manifold. Those that `is_strike` marks are stopped. The others only keep from
/// closing faster than they did, so that a slab that rocks does not add its own momentum to the
/// impact of a pebble.
pub(super) fn solve(
    bodies: &[ImpactBody],
    manifolds: &[Manifold],
    is_strike: &[bool],
) -> Vec<ManifoldImpulse> {
    let velocities = bodies.iter().map(|body| [body.velocity, body.spin]).collect();
    let mut solver = Solver { bodies, velocities };

    // Most of a heap is never reached, so a manifold is set up only once one of its bodies is pushed.
    let mut constraints: Vec<Vec<PointConstraint>> = manifolds.iter().map(|_| Vec::new()).collect();
    // The last sweep in which each body's contacts must be looked at.
    let mut due_until = vec![0; bodies.len()];
    for sweep in 1..=SWEEPS {
        let mut has_pushed = false;
        for (index, manifold) in manifolds.iter().enumerate() {
            let is_due = manifold.bodies.iter().any(|&body| due_until[body] >= sweep);
            if !(is_due || sweep == 1 && is_strike[index]) {
                continue;
            }
            if constraints[index].is_empty() {
                constraints[index] = solver.constraints_of(manifold, is_strike[index]);
            }
            if solver.relax(manifold, &mut constraints[index]) > NEGLIGIBLE_SPEED {
                has_pushed = true;
                for body in manifold.bodies.into_iter().filter(|&body| bodies[body].is_loose()) {
                    due_until[body] = sweep + 1;
                }
            }
        }
        if !has_pushed {
            break;
        }
    }
    manifolds
        .iter()
        .zip(&constraints)
        .map(|(manifold, points)| total_of(manifold, points))
        .collect()
}

impl Solver<'_> {
    fn constraints_of(&self, manifold: &Manifold, is_strike: bool) -> Vec<PointConstraint> {
        let [first, second] = manifold.bodies.map(|body| &self.bodies[body]);
        let constraint_at = |&point: &DVec3| {
            let levers = [first, second].map(|body| (point - body.center).cross(manifold.normal));
            let turns = [first.inverse_inertia * levers[0], second.inverse_inertia * levers[1]];
            let give = first.inverse_mass
                + second.inverse_mass
                + levers[0].dot(turns[0])
                + levers[1].dot(turns[1]);
            let closing =
                (first.velocity_at(point) - second.velocity_at(point)).dot(manifold.normal);
            let allowed = if is_strike { 0.0 } else { closing.max(0.0) };
            PointConstraint { levers, turns, give, allowed, impulse: 0.0 }
        };
        manifold.points().iter().map(constraint_at).collect()
    }

    /// Corrects each point's impulse once. Returns the largest change of a closing speed.
    fn relax(&mut self, manifold: &Manifold, points: &mut [PointConstraint]) -> f64 {
        let [first, second] = manifold.bodies;
        let mut largest_change: f64 = 0.0;
        for point in points.iter_mut().filter(|point| point.give > 0.0) {
            let [[first_velocity, first_spin], [second_velocity, second_spin]] =
                manifold.bodies.map(|body| self.velocities[body]);
            let closing = (first_velocity - second_velocity).dot(manifold.normal)
                + first_spin.dot(point.levers[0])
                - second_spin.dot(point.levers[1]);

            // A contact can take back what it has pushed, but it cannot pull.
            let change = ((closing - point.allowed) / point.give).max(-point.impulse);
            point.impulse += change;
            largest_change = largest_change.max(change.abs() * point.give);
            for (body, turn, impulse) in
                [(first, point.turns[0], -change), (second, point.turns[1], change)]
            {
                let [velocity, spin] = &mut self.velocities[body];
                *velocity += manifold.normal * (impulse * self.bodies[body].inverse_mass);
                *spin += turn * impulse;
            }
        }
        largest_change
    }
}

fn total_of(manifold: &Manifold, points: &[PointConstraint]) -> ManifoldImpulse {
    let impulse: f64 = points.iter().map(|point| point.impulse).sum();
    if impulse <= 0.0 {
        return ManifoldImpulse { impulse: 0.0, point: manifold.middle() };
    }
    let weighted = manifold.points().iter().zip(points).map(|(&at, point)| at * point.impulse);
    ManifoldImpulse { impulse, point: weighted.sum::<DVec3>() / impulse }
}
