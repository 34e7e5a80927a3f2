//! What it takes to drive a piece into a barrier.
//!
//! A vehicle is mostly air between thin sheets, and what is crushed folds into that room. Its chunks
//! are solid and would jam between it and the barrier instead. So what comes off a driven body
//! collides with everything but that body.

use glam::DVec3;
use rapier3d::prelude::{ColliderBuilder, Group, InteractionGroups, RigidBodyType};

use super::{Bodies, Body, Motion, Pose};
use crate::sim::{PieceId, pieces::Pieces, tuning::BARRIER_FRICTION};

const DRIVEN: Group = Group::GROUP_1;
const TORN_OFF: Group = Group::GROUP_2;

/// A fixed obstacle: a box, or an upright pole that just fits in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Barrier {
    pub pose: Pose,
    pub half_size: glam::Vec3,
    /// The radius of a box's edges.
    pub rounding: f32,
    pub is_pole: bool,
}

impl Bodies {
    pub(super) fn groups_of(&self, piece: PieceId) -> InteractionGroups {
        let all = InteractionGroups::all();
        match self.driven {
            None => all,
            Some(driven) if driven == piece => all.with_memberships(DRIVEN).with_filter(!TORN_OFF),
            Some(_) => all.with_memberships(TORN_OFF),
        }
    }

    /// After [`Pieces::unpin_all`], which gave `freed`.
    pub fn hand_over(&mut self, pieces: &Pieces, driven: PieceId, freed: &[PieceId]) {
        self.driven = Some(driven);
        for &id in freed {
            self.reshape(self.pieces[id.index()].handle, pieces.get(id), Motion::default());
        }
        for (id, piece) in pieces.iter() {
            let groups = self.groups_of(id);
            for &handle in piece.chunks.iter().flat_map(|chunk| &self.colliders[chunk.index()]) {
                self.world.colliders[handle].set_collision_groups(groups);
            }
        }
    }

    pub fn barrier(&self) -> Option<Barrier> {
        self.barrier.map(|(barrier, _)| barrier)
    }

    /// Puts up a barrier in place of the former one.
    pub fn set_barrier(&mut self, barrier: Option<Barrier>) {
        if let Some((_, former)) = self.barrier.take() {
            self.world.remove_collider(former);
        }
        self.barrier = barrier.map(|barrier @ Barrier { pose, half_size, rounding, is_pole }| {
            let inner = half_size - rounding;
            let shape = match is_pole {
                true => ColliderBuilder::capsule_z(half_size.z, half_size.x),
                false => ColliderBuilder::round_cuboid(inner.x, inner.y, inner.z, rounding),
            };
            let shape = shape.position(pose.into()).friction(BARRIER_FRICTION);
            (barrier, self.add_collider(shape, Body::Barrier, None))
        });
    }

    pub fn place(&mut self, piece: PieceId, pose: Pose) {
        self.world.bodies[self.pieces[piece.index()].handle].set_position(pose.into(), true);
    }

    /// Holds a piece where something else has moved it to.
    pub fn pin(&mut self, piece: PieceId, pose: Pose) {
        self.world.bodies[self.pieces[piece.index()].handle]
            .set_body_type(RigidBodyType::Fixed, false);
        self.place(piece, pose);
        self.disturbed = true;
    }

    /// Sets a piece's velocity and spin. While it is `weightless`, the ground does not
    /// drag on it, as if it rolled.
    pub fn carry(&mut self, piece: PieceId, [velocity, spin]: [DVec3; 2], weightless: bool) {
        let body = &mut self.world.bodies[self.pieces[piece.index()].handle];
        body.set_linvel(velocity.as_vec3(), true);
        body.set_angvel(spin.as_vec3(), true);
        body.set_gravity_scale(if weightless { 0.0 } else { 1.0 }, true);
        self.disturbed = true;
    }
}
