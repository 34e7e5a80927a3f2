//! Lets bodies carry on through what they broke.
//!
//! A physics step stops a body as if nothing could break. Where the struck chunks came away after
//! holding only a share of the impact, the rest of the lost speed goes back to the bodies involved.
//! They meet the loose chunks in the next step.

use std::collections::BTreeMap;

/// One impact of a physics step. `Body` is the host's own id for a rigid body.
#[derive(Clone, Copy, Debug)]
pub struct Collision<Body> {
    /// The two bodies. A side is `None` if it cannot move, as the ground and fixed pieces cannot.
    pub bodies: [Option<Body>; 2],
    /// The impulse between them, in N·s.
    pub impulse: f64,
    /// The speed at which the two closed, in m/s. `None` if they did not strike each other, but
    /// only passed on an impact from elsewhere.
    pub closing_speed: Option<f64>,
    /// The lowest [`crate::StressReport::held_share`] of the chunks on either side, or else 1.
    pub held_share: f64,
}

/// A group of bodies that has broken through something.
#[derive(Clone, Debug)]
pub struct BreakThrough<Body> {
    /// The bodies that collisions link. They all get the same share back, which keeps their momentum.
    pub bodies: Vec<Body>,
    /// The indices of their collisions.
    pub collisions: Vec<usize>,
    /// Move each body's velocity and spin this share of the way back to what they were before the
    /// step. Do so before applying the step's events, so that new pieces inherit the result.
    pub share: f64,
    /// The closing speed that is given back, in m/s.
    pub speed: f64,
}

/// Finds the bodies that get speed back. The collisions may be on any number of objects.
pub fn break_through<Body: Copy + Ord>(collisions: &[Collision<Body>]) -> Vec<BreakThrough<Body>> {
    let mut found = Vec::new();
    for LinkedGroup { bodies, collisions: indices } in linked_groups(collisions) {
        // All four are sums of impulses. The last is weighted by closing speed.
        let mut unresisted = 0.0;
        let mut on_broken_chunks = 0.0;
        let mut of_strikes = 0.0;
        let mut weighted_speed = 0.0;
        for &index in &indices {
            let Collision { impulse, closing_speed, held_share, .. } = collisions[index];
            if held_share < 1.0 {
                unresisted += (1.0 - held_share) * impulse;
                on_broken_chunks += impulse;
            }
            if let Some(speed) = closing_speed {
                of_strikes += impulse;
                weighted_speed += impulse * speed;
            }
        }

        if unresisted > 0.0 {
            // Once the chunks that broke took half of the strikes' impulse, those that held are
            // ignored. They have not yet felt the whole load, and get their turn in the next step.
            let share = unresisted / f64::max(on_broken_chunks, of_strikes / 2.0);
            let speed = if of_strikes > 0.0 { share * weighted_speed / of_strikes } else { 0.0 };
            found.push(BreakThrough { bodies, collisions: indices, share, speed });
        }
    }
    found
}

/// Loose bodies that collisions join, with the indices of those collisions.
struct LinkedGroup<Body> {
    bodies: Vec<Body>,
    collisions: Vec<usize>,
}

fn linked_groups<Body: Copy + Ord>(collisions: &[Collision<Body>]) -> Vec<LinkedGroup<Body>> {
    let mut collisions_of: BTreeMap<Body, Vec<usize>> = BTreeMap::new();
    for (index, collision) in collisions.iter().enumerate() {
        for body in collision.bodies.into_iter().flatten() {
            collisions_of.entry(body).or_default().push(index);
        }
    }

    let mut groups = Vec::new();
    let mut is_grouped = vec![false; collisions.len()];
    while let Some((first, mut pending)) = collisions_of.pop_first() {
        let mut group = LinkedGroup { bodies: vec![first], collisions: Vec::new() };
        while let Some(index) = pending.pop() {
            if is_grouped[index] {
                continue;
            }
            is_grouped[index] = true;
            group.collisions.push(index);
            for body in collisions[index].bodies.into_iter().flatten() {
                if let Some(more) = collisions_of.remove(&body) {
                    group.bodies.push(body);
                    pending.extend(more);
                }
            }
        }
        groups.push(group);
    }
    groups
}
