//! Reads out of rapier what pushed on what in the latest step.

use blastlab_runtime::ChunkId;
use glam::{DVec3, Vec3};
use rapier3d::{
    geometry::NEW_CONTACT_BIT,
    prelude::{ColliderHandle, ContactPair, SolverFlags},
};
use rayon::prelude::*;

use super::{Body, ColliderOwner, Physics, is_awake};
use crate::sim::model::ObjectId;

/// Identifies a pair of colliders from one step to the next.
pub(in crate::sim) type ContactKey = [(u32, u32); 2];

/// One of the two things in a contact.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct ContactSide {
    pub body: Body,
    /// The chunk that is touched, if the body is a piece.
    pub chunk: Option<ChunkId>,
    /// Where the body is pushed, in its own frame.
    pub point: DVec3,
}

impl ContactSide {
    pub fn struck_chunk(&self) -> Option<(ObjectId, ChunkId)> {
        let Body::Piece(object, _) = self.body else { return None };
        Some((object, self.chunk?))
    }
}

/// The push between two colliders during one step. Friction is not part of it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Contact {
    pub key: ContactKey,
    pub sides: [ContactSide; 2],
    /// The unit normal in the world, from the first side to the second.
    pub normal: DVec3,
    /// In N·s.
    pub impulse: f64,
    /// How far the two overlapped before the step, in metres. A gap is negative.
    pub depth: f64,
    /// The rough area that touches, in m². It is 0 for a corner or an edge, and is worked out only
    /// for the contacts of an obstacle.
    pub area: f64,
    /// How fast each side was moving towards the other before the step, in m/s.
    pub speeds: [f64; 2],
}

impl Contact {
    pub fn closing_speed(&self) -> f64 {
        self.speeds[0] + self.speeds[1]
    }

    pub fn bodies(&self) -> [Body; 2] {
        self.sides.map(|side| side.body)
    }
}

impl Physics {
    /// The contacts of awake bodies, in rising order of their keys.
    pub(super) fn contacts(&self) -> Vec<Contact> {
        // A sleeping pair still holds the impulse of its last waking step, so it must be left out.
        // So must a pair in which one chunk is clearing its socket, and passes through the other.
        let is_solved = |pair: &&ContactPair| {
            let Some(manifold) = pair.solver_manifolds().first() else { return false };
            let mut bodies =
                [manifold.data.rigid_body1, manifold.data.rigid_body2].into_iter().flatten();
            !manifold.data.solver_contacts.is_empty()
                && manifold.data.solver_flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES)
                && bodies.any(|handle| self.world.bodies.get(handle).is_some_and(is_awake))
        };
        let mut pairs: Vec<_> =
            self.world.contact_pairs().filter(is_solved).map(|pair| (key_of(pair), pair)).collect();
        pairs.sort_unstable_by_key(|&(key, _)| key);
        pairs.par_iter().with_min_len(512).filter_map(|(_, pair)| self.contact_in(pair)).collect()
    }

    fn contact_in(&self, pair: &ContactPair) -> Option<Contact> {
        // All shapes are convex, so a pair has one manifold at most.
        let manifold = pair.solver_manifolds().first()?;
        let touching_points = || {
            let ids = manifold
                .data
                .solver_contacts
                .iter()
                .map(|solved| solved.contact_id[0] & !NEW_CONTACT_BIT);
            ids.filter_map(|id| manifold.points.get(id as usize))
        };
        let depth = touching_points().map(|point| f64::from(-point.dist)).reduce(f64::max)?;

        // The contact acts at the mean of its points, weighted by their impulses.
        let mut impulse = 0.0;
        let mut total_weight = 0.0;
        let mut weighted_points = [DVec3::ZERO; 2];
        for point in touching_points() {
            let own_impulse = f64::from(point.data.impulse).max(0.0);
            // Where nothing pushes, the points count alike.
            let weight = own_impulse.max(1e-30);
            impulse += own_impulse;
            total_weight += weight;
            weighted_points[0] += point.local_p1.as_dvec3() * weight;
            weighted_points[1] += point.local_p2.as_dvec3() * weight;
        }
        let sides = [
            self.contact_side(pair.collider1, weighted_points[0] / total_weight)?,
            self.contact_side(pair.collider2, weighted_points[1] / total_weight)?,
        ];

        // An obstacle's idle contacts are kept, because they may yet be given a share of an impact.
        let is_on_obstacle = sides.iter().any(|side| side.body.is_obstacle());
        if !impulse.is_finite() || (impulse == 0.0 && !is_on_obstacle) {
            return None;
        }
        let area = if is_on_obstacle {
            enclosed_area(touching_points().map(|point| point.local_p1))
        } else {
            0.0
        };

        let [first_velocity, second_velocity] = sides.map(|side| {
            let motion = self.motion_before_step(side.body);
            motion.velocity_at(motion.pose.to_world(side.point))
        });
        let normal = manifold.data.normal.as_dvec3();
        let speeds = [first_velocity.dot(normal), -second_velocity.dot(normal)];
        Some(Contact { key: key_of(pair), sides, normal, impulse, depth, area, speeds })
    }

    /// `point` is in the collider's frame.
    fn contact_side(&self, collider: ColliderHandle, point: DVec3) -> Option<ContactSide> {
        let collider = self.world.colliders.get(collider)?;
        let ColliderOwner { body, chunk } = self.owners[collider.user_data as usize];
        let offset = collider.position_wrt_parent().map_or(Vec3::ZERO, |pose| pose.translation);
        Some(ContactSide { body, chunk, point: offset.as_dvec3() + point })
    }
}

fn key_of(pair: &ContactPair) -> ContactKey {
    [pair.collider1, pair.collider2].map(|handle| handle.into_raw_parts())
}

/// The area that the first four of a contact's points enclose.
fn enclosed_area(mut points: impl Iterator<Item = Vec3>) -> f64 {
    let spanned = |first: Vec3, second: Vec3| first.cross(second).length() / 2.0;
    let (Some(a), Some(b), Some(c)) = (points.next(), points.next(), points.next()) else {
        return 0.0;
    };
    let area = match points.next() {
        None => spanned(b - a, c - a),
        // The corners come in any order. Of the three ways to pair them, the diagonals span the most.
        Some(d) => spanned(b - a, d - c).max(spanned(c - a, d - b)).max(spanned(d - a, c - b)),
    };
    area.into()
}
