//! What it takes to drive a vehicle into a barrier.

use blastlab_runtime::{ForceId, PieceId, Pose};
use glam::{DVec3, Vec3};
use rapier3d::prelude::{ColliderBuilder, Group, InteractionGroups, RigidBodyType};

use super::{Body, Physics, rapier_pose};
use crate::sim::{model::ObjectId, tuning::BARRIER_FRICTION};

const VEHICLE_BODY: Group = Group::GROUP_1;

/// A fixed obstacle: a box, or an upright pole that just fits in that box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Barrier {
    pub pose: Pose,
    pub half_size: Vec3,
    /// The radius of a box's edges, in metres.
    pub rounding: f32,
    pub is_pole: bool,
}

/// Where the vehicle and its obstacle stand at the start of a crash.
pub(in crate::sim) struct CrashStaging {
    pub force: ForceId,
    pub pose: Pose,
    /// `None` if the obstacle is the ground.
    pub barrier: Option<Barrier>,
}

/// A motion that is imposed on a body.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Launch {
    pub velocity: DVec3,
    pub spin: DVec3,
    /// If true, gravity is off. The ground then does not drag on the body, as if it rolled on wheels.
    pub is_weightless: bool,
}

/// What comes off a vehicle collides with everything but that vehicle's body.
///
/// A real vehicle is mostly air between thin sheets, and what is crushed folds into that room.
/// Chunks are solid, and would jam between the body and the barrier instead.
pub(super) fn collision_groups(
    is_vehicle: bool,
    object: ObjectId,
    piece: PieceId,
) -> InteractionGroups {
    // Rapier has 31 groups besides the bodies' own, so objects that are 31 apart share one.
    let torn_off = Group::from_bits_retain(2 << (object.index() % 31));
    let all = InteractionGroups::all();
    if !is_vehicle {
        all
    } else if piece == PieceId::MAIN {
        all.with_memberships(VEHICLE_BODY).with_filter(!torn_off)
    } else {
        all.with_memberships(torn_off)
    }
}

impl Physics {
    pub fn barrier(&self) -> Option<Barrier> {
        self.barrier.map(|(barrier, _)| barrier)
    }

    /// The crash that the barrier was put up for, and that is blamed for what it does.
    pub fn latest_crash(&self) -> Option<ForceId> {
        self.latest_crash
    }

    /// Places a vehicle, and puts up its barrier in place of the former one.
    pub fn stage_crash(&mut self, vehicle: ObjectId, staging: &CrashStaging) {
        self.place_piece(vehicle, PieceId::MAIN, staging.pose);
        self.latest_crash = Some(staging.force);

        if let Some((_, former)) = self.barrier.take() {
            self.world.remove_collider(former);
        }
        if let Some(barrier) = staging.barrier {
            let Barrier { pose, half_size, rounding, is_pole } = barrier;
            let shape = if is_pole {
                ColliderBuilder::capsule_z(half_size.z, half_size.x)
            } else {
                let core = half_size - rounding;
                ColliderBuilder::round_cuboid(core.x, core.y, core.z, rounding)
            };
            let shape = shape.position(rapier_pose(pose)).friction(BARRIER_FRICTION);
            self.barrier = Some((barrier, self.add_collider(shape, Body::Barrier, None)));
        }
    }

    pub fn place_piece(&mut self, object: ObjectId, piece: PieceId, pose: Pose) {
        self.piece_body_mut(object, piece).set_position(rapier_pose(pose), true);
    }

    /// Fixes a piece where something other than rapier has moved it to.
    pub fn hold_piece(&mut self, object: ObjectId, piece: PieceId, pose: Pose) {
        self.piece_body_mut(object, piece).set_body_type(RigidBodyType::Fixed, false);
        self.place_piece(object, piece, pose);
        self.is_disturbed = true;
    }

    pub fn launch_piece(&mut self, object: ObjectId, piece: PieceId, launch: Launch) {
        let body = self.piece_body_mut(object, piece);
        body.set_linvel(launch.velocity.as_vec3(), true);
        body.set_angvel(launch.spin.as_vec3(), true);
        body.set_gravity_scale(if launch.is_weightless { 0.0 } else { 1.0 }, true);
        self.is_disturbed = true;
    }
}
