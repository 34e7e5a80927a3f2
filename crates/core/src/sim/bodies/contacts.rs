//! Reads out of rapier what pushed on what in the last step.

use blastlab_geometry::ChunkId;
use glam::{DVec3, Vec3};
use rapier3d::{geometry::NEW_CONTACT_BIT, prelude::ContactPair};
use rayon::prelude::*;

use super::{Bodies, Body, Owner};

/// Names a pair of colliders from one step to the next.
pub(in crate::sim) type ContactKey = [(u32, u32); 2];

/// One of the two things in a contact.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Side {
    pub body: Body,
    pub chunk: Option<ChunkId>,
    /// Where it is pushed, in the frame of its body.
    pub point: DVec3,
}

/// The push between two colliders during one step. Friction is not part of it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Contact {
    pub key: ContactKey,
    pub sides: [Side; 2],
    /// In the world, from the first side to the second.
    pub normal: DVec3,
    /// N·s
    pub impulse: f64,
    /// How far the two overlapped before the step, in metres; negative for a gap.
    pub depth: f64,
    /// Roughly, in m². It is 0 where only a corner or an edge touches, and is worked out only for
    /// the contacts of an obstacle.
    pub area: f64,
    /// How fast each side was moving towards the other before the step, in m/s.
    pub speeds: [f64; 2],
}

impl Contact {
    /// How fast the two were closing.
    pub fn approach(&self) -> f64 {
        self.speeds[0] + self.speeds[1]
    }
}

impl Bodies {
    /// In rising order of their keys.
    pub(super) fn contacts(&self) -> Vec<Contact> {
        // A sleeping pair keeps the impulse of its last waking step.
        let moves =
            |body| self.world.bodies.get(body).is_some_and(|b| b.is_dynamic() && !b.is_sleeping());
        let is_live = |pair: &&ContactPair| {
            pair.solver_manifolds().first().is_some_and(|it| {
                !it.data.solver_contacts.is_empty()
                    && [it.data.rigid_body1, it.data.rigid_body2].into_iter().flatten().any(moves)
            })
        };
        let mut pairs: Vec<_> =
            self.world.contact_pairs().filter(is_live).map(|pair| (key_of(pair), pair)).collect();
        pairs.sort_unstable_by_key(|&(key, _)| key);
        pairs.par_iter().with_min_len(512).filter_map(|(_, pair)| self.contact_in(pair)).collect()
    }

    fn contact_in(&self, pair: &ContactPair) -> Option<Contact> {
        // All shapes are convex, so a pair has one manifold at most.
        let manifold = pair.solver_manifolds().first()?;
        let touching = || {
            let ids = manifold
                .data
                .solver_contacts
                .iter()
                .map(|solved| solved.contact_id[0] & !NEW_CONTACT_BIT);
            ids.filter_map(|id| manifold.points.get(id as usize))
        };
        let depth = touching().map(|point| f64::from(-point.dist)).reduce(f64::max)?;
        let (mut impulse, mut weights, mut points) = (0.0, 0.0, [DVec3::ZERO; 2]);
        for point in touching() {
            let share = f64::from(point.data.impulse).max(0.0);
            // Where nothing pushes, the points count alike.
            let weight = share.max(1e-30);
            (impulse, weights) = (impulse + share, weights + weight);
            points[0] += point.local_p1.as_dvec3() * weight;
            points[1] += point.local_p2.as_dvec3() * weight;
        }

        let handles = [pair.collider1, pair.collider2];
        let side = |index: usize| {
            let collider = self.world.colliders.get(handles[index])?;
            let Owner { body, chunk } = self.owners[collider.user_data as usize];
            let offset = collider.position_wrt_parent().map_or(Vec3::ZERO, |at| at.translation);
            Some(Side { body, chunk, point: offset.as_dvec3() + points[index] / weights })
        };
        let sides = [side(0)?, side(1)?];
        let on_obstacle = sides.iter().any(|side| side.body.is_obstacle());
        // An obstacle's idle contacts may yet be given a share of an impact.
        if !impulse.is_finite() || (impulse == 0.0 && !on_obstacle) {
            return None;
        }
        let area =
            if on_obstacle { area_between(touching().map(|point| point.local_p1)) } else { 0.0 };
        let [first, second] = sides.map(|side| {
            let motion = self.motion_before_step(side.body);
            motion.velocity_at(motion.pose.to_world(side.point))
        });
        let normal = manifold.data.normal.as_dvec3();

        Some(Contact {
            key: key_of(pair),
            sides,
            normal,
            impulse,
            depth,
            area,
            speeds: [first.dot(normal), -second.dot(normal)],
        })
    }
}

fn key_of(pair: &ContactPair) -> ContactKey {
    [pair.collider1, pair.collider2].map(|handle| handle.into_raw_parts())
}

/// The area that the first four of a contact's points enclose.
fn area_between(mut points: impl Iterator<Item = Vec3>) -> f64 {
    let spanned = |(u, v): (Vec3, Vec3)| u.cross(v).length() / 2.0;
    let area = match [(); 4].map(|()| points.next()) {
        [Some(a), Some(b), Some(c), None] => spanned((b - a, c - a)),
        // In whatever order the corners come, the diagonals span the most.
        [Some(a), Some(b), Some(c), Some(d)] => [(b - a, d - c), (c - a, d - b), (d - a, c - b)]
            .map(spanned)
            .into_iter()
            .fold(0.0, f32::max),
        _ => 0.0,
    };
    area.into()
}
