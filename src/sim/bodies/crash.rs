//! What crash tests ask of the bodies.
//!
//! A vehicle is mostly air between thin sheets, and what is crushed folds into that room. Its chunks
//! are solid and would jam between it and the barrier instead. So what comes off a vehicle's body
//! collides with everything but that body.

use glam::{DVec3, Vec3};
use rapier3d::prelude::{ColliderBuilder, Group, InteractionGroups};

use super::{Bodies, Body, Pose};
use crate::sim::{Barrier, PieceId};

const BARRIER_FRICTION: f32 = 0.2;
const VEHICLE_BODY: Group = Group::GROUP_1;
const TORN_OFF: Group = Group::GROUP_2;

impl Bodies {
    pub(super) fn groups_of(&self, piece: PieceId) -> InteractionGroups {
        let all = InteractionGroups::all();
        match (self.crumples, piece) {
            (false, _) => all,
            (true, PieceId::MAIN) => all.with_memberships(VEHICLE_BODY).with_filter(!TORN_OFF),
            (true, _) => all.with_memberships(TORN_OFF),
        }
    }

    /// Puts up a barrier in place of the former one.
    pub fn set_barrier(&mut self, barrier: Option<Barrier>) {
        if let Some(former) = self.barrier.take() {
            self.world.remove_collider(former);
        }
        self.barrier = barrier.map(|Barrier { pose, half_size, rounding, is_pole }| {
            let inner = half_size - rounding;
            let shape = match is_pole {
                true => ColliderBuilder::capsule_z(half_size.z, half_size.x),
                false => ColliderBuilder::round_cuboid(inner.x, inner.y, inner.z, rounding),
            };
            self.add_collider(
                shape.position(pose.into()).friction(BARRIER_FRICTION),
                Body::Barrier,
                None,
            )
        });
    }

    pub fn place(&mut self, piece: PieceId, pose: Pose) {
        self.world.bodies[self.pieces[piece.index()].handle].set_position(pose.into(), true);
    }

    /// Sets a piece's velocity and stops it turning. While it is `weightless`, the ground does not
    /// drag on it, as if it rolled.
    pub fn carry(&mut self, piece: PieceId, velocity: DVec3, weightless: bool) {
        let body = &mut self.world.bodies[self.pieces[piece.index()].handle];
        body.set_linvel(velocity.as_vec3(), true);
        body.set_angvel(Vec3::ZERO, true);
        body.set_gravity_scale(if weightless { 0.0 } else { 1.0 }, true);
        self.disturbed = true;
    }
}
