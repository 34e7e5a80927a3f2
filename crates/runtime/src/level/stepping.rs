//! Advances a level by one step of the host's physics.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{
    Level,
    collisions::Collisions,
    error::{LevelError, checked_transform, checked_vector, require},
    handles::{ObjectHandle, PieceHandle},
    step::{PieceMotion, Step},
};
use crate::{Motion, PieceId, Pose, Tick};

/// A step of 1/60 s in single precision may fall short of a tick by less than this many seconds.
const CLOCK_SLACK: f64 = 1e-6;

/// A piece that the host has reported, with its motion in its object's home frame.
struct MovedPiece {
    object: ObjectHandle,
    piece: PieceId,
    motion: Motion,
}

impl Level {
    /// True if a step without contacts would change nothing, so that it need not be reported.
    pub fn is_idle(&self) -> bool {
        self.busy.is_empty()
    }

    /// Takes in one step of the host's physics: its impacts, and the wear of weight and wind. Wear
    /// keeps its own clock of 1/60 s, whatever the length of the steps.
    pub fn advance(&mut self, step: &Step<'_>) -> Result<(), LevelError> {
        if !self.unannounced.is_empty() {
            return Err(LevelError::EventsNotTaken);
        }
        require(step.seconds > 0.0 && step.seconds <= 1.0, "The length of the step")?;
        let moved: Vec<_> =
            step.pieces.iter().map(|piece| self.checked_motion(piece)).collect::<Result<_, _>>()?;
        let collisions = Collisions::solve(&self.objects, step)?;

        self.move_pieces(&moved, step.seconds)?;
        collisions.announce(&self.objects, &mut self.events);
        if !self.is_client {
            for handle in BTreeSet::from_iter(collisions.struck_objects()) {
                self.touch(handle)?;
            }
            collisions.damage(&mut self.objects, &mut self.events);
        }

        let is_client = self.is_client;
        self.clock += step.seconds;
        while self.clock > Tick::SECONDS - CLOCK_SLACK {
            self.clock -= Tick::SECONDS;
            for handle in self.busy.clone() {
                self.touch(handle)?.tick(is_client);
            }
        }
        if !self.is_idle() {
            self.enforce_budget();
        }
        self.busy.retain(|handle| self.objects[handle].is_busy(is_client));
        Ok(())
    }

    fn checked_motion(&self, reported: &PieceMotion) -> Result<MovedPiece, LevelError> {
        let PieceHandle { object: handle, chunk } = reported.piece;
        let object = self.object(handle)?;
        let piece = object.piece_with(chunk)?;
        if object.name_of(piece) != chunk {
            return Err(LevelError::StaleChunk(handle, chunk));
        }

        let to_home = object.home.inverse();
        let transform = checked_transform(reported.transform, "A piece's transform")?;
        let pose = Pose::from(to_home * transform * object.asset.asset_to_model());
        let motion = Motion {
            pose,
            center: pose.to_world(object.motions.get(piece).mass.center),
            velocity: to_home.rotation * checked_vector(reported.velocity, "A piece's velocity")?,
            spin: to_home.rotation * checked_vector(reported.spin, "A piece's spin")?,
        };
        Ok(MovedPiece { object: handle, piece, motion })
    }

    /// Wakes the pieces that have `moved`, and puts all others to sleep.
    fn move_pieces(&mut self, moved: &[MovedPiece], seconds: f64) -> Result<(), LevelError> {
        for handle in self.busy.clone() {
            let object = self.touch(handle)?;
            object.needs_passing |= object.motions.end_clearings(seconds);
            for state in &mut object.motions.0 {
                state.is_awake = false;
                state.motion.velocity = DVec3::ZERO;
                state.motion.spin = DVec3::ZERO;
            }
        }
        for of_one_object in moved.chunk_by(|first, second| first.object == second.object) {
            let object = self.touch(of_one_object[0].object)?;
            for &MovedPiece { piece, motion, .. } in of_one_object {
                let state = object.motions.get_mut(piece);
                if state.is_loose() {
                    state.motion = motion;
                    state.is_awake = true;
                }
            }
        }
        Ok(())
    }
}
