//! Takes pieces and projectiles out of the physics.

use blastlab_geometry::ChunkId;
use glam::{DVec3, Vec3};
use rapier3d::prelude::RigidBodyType;

use super::{Bodies, Motion, Projected};
use crate::sim::{PieceId, tuning::MOST_SPENT_BALLS};

/// A retired piece keeps its bonds. It is kept at this height, in metres, where no force can reach them.
const OUT_OF_REACH: f32 = 1e6;
/// A ball on the ground is spent once it has less than this share of the speed that it was shot at.
const SPENT: f64 = 0.05;

impl Motion {
    /// Whether it is that of a piece which has been taken out.
    pub fn is_retired(&self) -> bool {
        self.pose.translation.z == OUT_OF_REACH
    }
}

impl Bodies {
    pub fn retire(&mut self, piece: PieceId, chunks: &[ChunkId]) {
        for handle in chunks.iter().flat_map(|it| std::mem::take(&mut self.colliders[it.index()])) {
            self.world.remove_collider(handle);
        }
        self.carry(piece, [DVec3::ZERO; 2], true);
        let body = &mut self.world.bodies[self.pieces[piece.index()].handle];
        body.set_body_type(RigidBodyType::Fixed, false);
        body.set_translation(Vec3::Z * OUT_OF_REACH, false);
    }

    /// All but the latest few.
    pub(super) fn clear_away_spent_balls(&mut self) {
        let is_spent = |ball: &Projected| {
            let body = &self.world.bodies[ball.body.handle];
            body.translation().z < 2.0 * ball.radius
                && f64::from(body.linvel().length()) < SPENT * ball.speed
        };
        let spent = self.balls.iter().rev().filter(|(_, ball)| is_spent(ball));
        for number in Vec::from_iter(spent.skip(MOST_SPENT_BALLS).map(|(&number, _)| number)) {
            if let Some(ball) = self.balls.remove(&number) {
                self.world.remove_body(ball.body.handle);
            }
        }
    }
}
