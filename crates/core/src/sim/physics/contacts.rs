//! Reads out of rapier what touched what in the latest step.

use blastlab_runtime::{ChunkId, ImpactBody, Manifold, Motion, enclosed_area};
use glam::{DMat3, DVec3, Vec3};
use rapier3d::{
    geometry::{ContactData, ContactManifold, NEW_CONTACT_BIT},
    parry::query::TrackedContact,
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

/// Where and how fast two colliders met in one step.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Contact {
    pub sides: [ContactSide; 2],
    /// The unit normal in the world, from the first side to the second.
    pub normal: DVec3,
    /// How fast each side was moving towards the other before the step, in m/s.
    pub speeds: [f64; 2],
}

/// Rapier's push between two colliders during one step. Friction is not part of it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct ReportedContact {
    pub key: ContactKey,
    pub meeting: Contact,
    /// In N·s.
    pub impulse: f64,
    /// How far the two overlapped before the step, in metres. A gap is negative.
    pub depth: f64,
    /// The rough area that touches, in m². It is 0 for a corner or an edge, and is worked out only
    /// for the contacts of an obstacle.
    pub area: f64,
}

/// The push of one object's loose piece on a fixed piece of another.
pub(in crate::sim) struct RestingPush {
    pub body: Body,
    /// What is pushed.
    pub object: ObjectId,
    pub chunk: ChunkId,
    /// In newtons, in the frame of the object that is pushed.
    pub force: DVec3,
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
    pub fn reported_contacts(&self) -> Vec<ReportedContact> {
        let pairs = self.solved_pairs();
        pairs.par_iter().with_min_len(512).filter_map(|(_, pair)| self.contact_in(pair)).collect()
    }

    /// What awake pieces pushed the fixed pieces of other objects with, in the latest step.
    pub fn pushes_on_anchored_pieces(&self) -> Vec<RestingPush> {
        let seconds = f64::from(self.world.integration_parameters.dt);
        let object_of = |collider: ColliderHandle| {
            Some(self.contact_side(collider, DVec3::ZERO)?.struck_chunk()?.0)
        };
        let mut pushes = Vec::new();
        for (_, pair) in self.solved_pairs() {
            if let (Some(first), Some(second)) =
                (object_of(pair.collider1), object_of(pair.collider2))
                && first != second
                && let Some(ReportedContact { meeting, impulse, .. }) = self.contact_in(pair)
            {
                // The normal points at the second side, so the first is pushed against it.
                let [first, second] = meeting.sides;
                for (pushed, pusher, sign) in [(first, second, -1.0), (second, first, 1.0)] {
                    if let Some((object, chunk)) = pushed.struck_chunk()
                        && !self.is_loose(pushed.body)
                    {
                        let in_world = meeting.normal * (sign * impulse / seconds);
                        let force = self.motion(pushed.body).pose.turn_to_asset(in_world);
                        pushes.push(RestingPush { body: pusher.body, object, chunk, force });
                    }
                }
            }
        }
        pushes
    }

    /// The points at which awake bodies touched before the step, with the owners of the two
    /// colliders. The manifolds' indices of bodies are left for the caller to fill in.
    pub fn manifolds(&self) -> Vec<([ColliderOwner; 2], Manifold)> {
        let pairs = self.solved_pairs();
        pairs.par_iter().with_min_len(512).filter_map(|(_, pair)| self.manifold_in(pair)).collect()
    }

    /// A body as it was before the step.
    pub fn impact_body(&self, body: Body) -> ImpactBody {
        self.impact_body_at(body, self.motion_before_step(body))
    }

    /// A body as it is with that `motion`.
    pub fn impact_body_at(&self, body: Body, motion: Motion) -> ImpactBody {
        let Some(rigid_body) = self.rigid_body(body).filter(|body| body.is_dynamic()) else {
            return ImpactBody::FIXED;
        };
        let mass = &rigid_body.mass_properties().local_mprops;
        let axes = DMat3::from_quat(
            (motion.pose.rotation * mass.principal_inertia_local_frame).as_dquat(),
        );
        ImpactBody {
            // A ball that has just been launched has no centre of mass in `motion` yet.
            center: motion.pose.to_world(mass.local_com.as_dvec3()),
            velocity: motion.velocity,
            spin: motion.spin,
            inverse_mass: mass.inv_mass.into(),
            inverse_inertia: axes
                * DMat3::from_diagonal(mass.inv_principal_inertia.as_dvec3())
                * axes.transpose(),
            give: 0.0,
        }
    }

    fn solved_pairs(&self) -> Vec<(ContactKey, &ContactPair)> {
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
        pairs
    }

    fn manifold_in(&self, pair: &ContactPair) -> Option<([ColliderOwner; 2], Manifold)> {
        let found = pair.solver_manifolds().first()?;
        let first = self.contact_side(pair.collider1, DVec3::ZERO)?;
        let second = self.contact_side(pair.collider2, DVec3::ZERO)?;
        let pose = self.motion_before_step(first.body).pose;

        // Without a barrier, which is turned, every collider has the axes of its body.
        let mut manifold = Manifold::new([0, 0], found.data.normal.as_dvec3());
        for point in touching_points(found) {
            manifold.add_point(
                pose.to_world(first.point + point.local_p1.as_dvec3()),
                f64::from(-point.dist),
            );
        }
        let owners =
            [first, second].map(|ContactSide { body, chunk, .. }| ColliderOwner { body, chunk });
        Some((owners, manifold))
    }

    fn contact_in(&self, pair: &ContactPair) -> Option<ReportedContact> {
        // All shapes are convex, so a pair has one manifold at most.
        let manifold = pair.solver_manifolds().first()?;
        let depth =
            touching_points(manifold).map(|point| f64::from(-point.dist)).reduce(f64::max)?;

        // The contact acts at the mean of its points, weighted by their impulses.
        let mut impulse = 0.0;
        let mut total_weight = 0.0;
        let mut weighted_points = [DVec3::ZERO; 2];
        for point in touching_points(manifold) {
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
            enclosed_area(&Vec::from_iter(
                touching_points(manifold).map(|point| point.local_p1.as_dvec3()),
            ))
        } else {
            0.0
        };

        let [first_velocity, second_velocity] = sides.map(|side| {
            let motion = self.motion_before_step(side.body);
            motion.velocity_at(motion.pose.to_world(side.point))
        });
        let normal = manifold.data.normal.as_dvec3();
        let speeds = [first_velocity.dot(normal), -second_velocity.dot(normal)];
        let meeting = Contact { sides, normal, speeds };
        Some(ReportedContact { key: key_of(pair), meeting, impulse, depth, area })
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

/// The points of a manifold that rapier's solver has worked on.
fn touching_points(
    manifold: &ContactManifold,
) -> impl Iterator<Item = &TrackedContact<ContactData>> {
    let solved = manifold.data.solver_contacts.iter();
    solved.filter_map(|solved| {
        manifold.points.get((solved.contact_id[0] & !NEW_CONTACT_BIT) as usize)
    })
}
