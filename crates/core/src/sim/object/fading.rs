//! Shows retired debris for a moment longer.
//!
//! A piece that is over the debris budget leaves the physics at once, as it would in a game. It is
//! still seen for a few ticks, flying on as it was and shrinking.

use std::collections::BTreeMap;

use blastlab_runtime::{GRAVITY, Motion, PieceId, Pieces, Pose, Tick};
use glam::DQuat;

use crate::sim::tuning::FADING_TICKS;

/// A piece at the moment at which it was retired.
pub(super) struct Fade {
    pub since: Tick,
    pub motion: Motion,
    /// The side of a cube with the piece's volume, in metres.
    pub size: f64,
}

impl Fade {
    /// How far the fade has come, from 0 to 1.
    fn progress(&self, now: Tick) -> f32 {
        ((now.0 - self.since.0) as f32 / FADING_TICKS as f32).min(1.0)
    }

    fn pose(&self, now: Tick) -> Pose {
        let Motion { pose, center: start, velocity, spin } = self.motion;
        let seconds = f64::from(self.progress(now)) * Tick(FADING_TICKS).seconds();

        // A piece that lay still stays where it is, and none sinks into the ground.
        let drop = GRAVITY * (seconds * seconds / 2.0) * velocity.length().min(1.0);
        let mut center = start + velocity * seconds + drop;
        center.z = center.z.max(start.z.min(self.size / 2.0));

        let rotation = DQuat::from_scaled_axis(spin * seconds).as_quat() * pose.rotation;
        let turned_center = Pose { rotation, ..Pose::default() }.to_world(pose.to_asset(start));
        Pose { translation: (center - turned_center).as_vec3(), rotation }
    }
}

#[derive(Default)]
pub(super) struct Fades {
    by_piece: BTreeMap<PieceId, Fade>,
    latest_start: Option<Tick>,
}

impl Fades {
    pub fn start(&mut self, piece: PieceId, fade: Fade) {
        self.latest_start = Some(fade.since);
        self.by_piece.insert(piece, fade);
    }

    /// True if the picture of some piece still changes in this tick.
    pub fn is_any_in_progress(&self, now: Tick) -> bool {
        self.latest_start.is_some_and(|start| now.0 - start.0 <= FADING_TICKS)
    }

    /// See [`crate::sim::Frame::sizes`].
    pub fn sizes(&self, pieces: &Pieces, now: Tick) -> Vec<f32> {
        let sizes = pieces.iter().map(|(id, piece)| match self.by_piece.get(&id) {
            Some(fade) => 1.0 - fade.progress(now),
            // What comes off a retired piece is never seen.
            None if piece.is_retired => 0.0,
            None => 1.0,
        });
        sizes.collect()
    }

    /// Where a piece is seen, if it has been retired.
    pub fn pose_of(&self, piece: PieceId, now: Tick) -> Option<Pose> {
        Some(self.by_piece.get(&piece)?.pose(now))
    }
}
