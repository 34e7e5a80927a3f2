//! Keeps the debris within its budget.
//!
//! A piece that fades leaves the physics at once, as it would in a game. For a moment it is still
//! seen, flying on as it was and shrinking.

use glam::DQuat;

use super::{
    GRAVITY, PieceId, Pose, Tick,
    bodies::{Body, Motion},
    tuning::FADING_TICKS,
    world::World,
};

#[derive(Clone, Copy)]
enum Stage {
    Fixed,
    /// It was loose from the start, as a vehicle's body is, and so is no debris.
    Lasting,
    LooseSince(Tick),
    /// With how it moved then, and the side of a cube of its volume.
    FadingSince(Tick, Motion, f64),
}

/// By piece. It stays empty where the scenario has no budget.
pub(super) struct Debris(Vec<Stage>);

impl Debris {
    pub fn in_world(World { model, pieces, .. }: &World) -> Self {
        let watched = pieces.iter().filter(|_| !model.setup.debris.is_off());
        Self(
            watched
                .map(|(_, it)| if it.is_fixed { Stage::Fixed } else { Stage::Lasting })
                .collect(),
        )
    }

    /// Lets fade whatever is over the budget now.
    pub fn trim(&mut self, world: &mut World) {
        let budget = world.model.setup.debris;
        if budget.is_off() {
            return;
        }
        self.0.resize(world.pieces.count(), Stage::Fixed);
        let (mut due, mut moving) = (Vec::new(), Vec::new());
        let mut room = budget.most_moving.map_or(usize::MAX, |it| it as usize);
        for ((id, piece), stage) in world.pieces.iter().zip(&mut self.0) {
            if matches!(stage, Stage::Fixed) && !piece.is_fixed {
                *stage = Stage::LooseSince(world.tick);
            }
            let is_moving = world.bodies.is_moving(Body::Piece(id));
            let Stage::LooseSince(since) = *stage else {
                room = room.saturating_sub(usize::from(is_moving));
                continue;
            };
            let volume = piece.chunks.iter().map(|&it| world.model.asset.chunk(it).volume()).sum();
            let size = libm::cbrt(volume);
            let is_old = |lifetime: f64| world.tick.0 - since.0 >= Tick::nearest(lifetime).0;
            if budget.smallest.is_some_and(|it| size < it) || budget.lifetime.is_some_and(is_old) {
                due.push((id, size));
            } else if is_moving {
                moving.push((id, size));
            }
        }
        if moving.len() > room {
            moving.sort_by(|a, b| b.1.total_cmp(&a.1));
            due.extend(moving.drain(room..));
        }
        for (id, size) in due {
            let motion = world.bodies.motion(Body::Piece(id));
            self.0[id.index()] = Stage::FadingSince(world.tick, motion, size);
            world.bodies.retire(id, &world.pieces.get(id).chunks);
        }
    }

    /// Whether the picture of some piece still changes in this tick.
    pub fn is_fading(&self, now: Tick) -> bool {
        let is_seen = |it: &Stage| matches!(it, Stage::FadingSince(since, ..) if now.0 - since.0 <= FADING_TICKS);
        self.0.iter().any(is_seen)
    }

    /// By piece; see [`super::Frame::sizes`].
    pub fn sizes(&self, world: &World) -> Vec<f32> {
        let size = |(index, stage): (usize, &Stage)| match *stage {
            // What comes off a piece that has left is never seen.
            Stage::FadingSince(_, motion, _) if motion.is_retired() => 0.0,
            Stage::FadingSince(since, ..) => 1.0 - progress(since, world.tick),
            _ => f32::from(!world.bodies.motion(Body::Piece(PieceId::at(index))).is_retired()),
        };
        self.0.iter().enumerate().map(size).collect()
    }

    /// Where a piece is seen, if it has left the physics.
    pub fn pose_of(&self, piece: PieceId, now: Tick) -> Option<Pose> {
        let Stage::FadingSince(since, motion, size) = *self.0.get(piece.index())? else {
            return None;
        };
        let seconds = f64::from(progress(since, now)) * Tick(FADING_TICKS).seconds();
        // One that lay still stays where it is, and none sinks into the ground.
        let drop = GRAVITY * (seconds * seconds / 2.0) * motion.velocity.length().min(1.0);
        let mut center = motion.center + motion.velocity * seconds + drop;
        center.z = center.z.max(motion.center.z.min(size / 2.0));
        let rotation =
            DQuat::from_scaled_axis(motion.spin * seconds).as_quat() * motion.pose.rotation;
        let turned =
            Pose { rotation, ..Pose::default() }.to_world(motion.pose.to_asset(motion.center));
        Some(Pose { translation: (center - turned).as_vec3(), rotation })
    }
}

/// From 0 to 1.
fn progress(since: Tick, now: Tick) -> f32 {
    ((now.0 - since.0) as f32 / FADING_TICKS as f32).min(1.0)
}
