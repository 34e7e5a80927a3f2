//! Finds the pieces near a crumpling body, which rapier does not know, and passes its push on to them.

use blastlab_geometry::Bounds;
use blastlab_runtime::{ChunkId, PieceId};
use glam::{DVec3, Vec3};
use rapier3d::prelude::{Aabb, QueryFilter, SharedShape};

use super::{Body, Physics, is_awake};
use crate::sim::model::ObjectId;

/// The speed, in m/s, that is allowed for in a piece that rapier has not stepped since it was pushed.
const UNSEEN_SPEED: f32 = 60.0;

/// One collider of a chunk.
pub(in crate::sim) struct NearbyHull {
    pub object: ObjectId,
    pub piece: PieceId,
    pub chunk: ChunkId,
    /// Tells the collider from the others of its chunk.
    pub number: u32,
    pub shape: SharedShape,
    /// Where the shape's origin is in the asset's frame.
    pub offset: Vec3,
    /// The velocity of the collider's middle.
    pub velocity: DVec3,
}

/// What a crumpling body has done to a loose piece, in the time of one physics step.
pub(in crate::sim) struct PiecePush {
    /// In N·s, through the centre of mass.
    pub impulse: Vec3,
    pub angular_impulse: Vec3,
    /// If set, the push is a steady force for this many seconds. As one impulse before the step, it
    /// would make a piece hop that only lies on the body.
    pub spread_over: Option<f32>,
}

impl Physics {
    /// The hulls that can get into `bounds` within `seconds`.
    pub fn hulls_near(&self, bounds: Bounds, seconds: f64, only_awake: bool) -> Vec<NearbyHull> {
        if only_awake && self.is_at_rest() {
            return Vec::new();
        }
        let region = Aabb::new(bounds.min.as_vec3(), bounds.max.as_vec3());
        // The top of a tower that falls over is twice as fast as its centre.
        let speed = UNSEEN_SPEED.max(2.0 * self.top_speed.unwrap_or_default());
        let margin = Vec3::splat(speed * seconds as f32);
        let searched = Aabb::new(region.mins - margin, region.maxs + margin);

        // Rapier's tree is empty until its first step.
        let colliders: Vec<_> = if self.top_speed.is_some() {
            self.world.intersect_aabb_conservative(searched, QueryFilter::default()).collect()
        } else {
            self.world.all_colliders().collect()
        };

        let mut hulls = Vec::new();
        for (handle, collider) in colliders {
            let owner = self.owners[collider.user_data as usize];
            let (Body::Piece(object, piece), Some(chunk)) = (owner.body, owner.chunk) else {
                continue;
            };
            let Some(body) = self.rigid_body(owner.body) else { continue };
            if only_awake && !is_awake(body) {
                continue;
            }

            let offset = collider.position_wrt_parent().copied().unwrap_or_default();
            let now =
                collider.shape().compute_local_aabb().transform_by(&(body.position() * offset));
            let velocity = body.velocity_at_point(now.center());
            let travel = velocity * seconds as f32;
            if Aabb::new(now.mins + travel.min(Vec3::ZERO), now.maxs + travel.max(Vec3::ZERO))
                .intersection(&region)
                .is_some()
            {
                hulls.push(NearbyHull {
                    object,
                    piece,
                    chunk,
                    number: handle.into_raw_parts().0,
                    shape: collider.shared_shape().clone(),
                    offset: offset.translation,
                    velocity: velocity.as_dvec3(),
                });
            }
        }
        hulls
    }

    /// Pushes a loose piece in the coming step. That does not keep it from falling asleep.
    pub fn push_piece(&mut self, object: ObjectId, piece: PieceId, push: &PiecePush) {
        let body = self.piece_body_mut(object, piece);
        if let Some(seconds) = push.spread_over {
            body.add_force(push.impulse / seconds, false);
            body.add_torque(push.angular_impulse / seconds, false);
            self.pressed.push((object, piece));
        } else {
            body.apply_impulse(push.impulse, false);
            body.apply_torque_impulse(push.angular_impulse, false);
        }
    }

    pub fn wake_piece(&mut self, object: ObjectId, piece: PieceId) {
        self.piece_body_mut(object, piece).wake_up(true);
        self.is_disturbed = true;
    }

    /// Ends the forces of [`Self::push_piece`] after a step, and notes the speed of the fastest piece.
    pub(super) fn end_pushes(&mut self) {
        for (object, piece) in std::mem::take(&mut self.pressed) {
            let body = self.piece_body_mut(object, piece);
            body.reset_forces(false);
            body.reset_torques(false);
        }
        // Only balls have continuous collision detection.
        let pieces = self.world.active_bodies().filter(|(_, body)| !body.is_ccd_enabled());
        self.top_speed = Some(pieces.map(|(_, body)| body.linvel().length()).fold(0.0, f32::max));
    }
}
