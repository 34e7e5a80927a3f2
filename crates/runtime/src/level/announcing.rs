//! Tells the host what has become of an object's pieces since it last asked.

use glam::DMat3;

use super::{
    event::{LevelEvent, PieceBody},
    handles::{BodyHandle, PieceHandle},
    motions::Kick,
    object::Object,
};
use crate::{ChunkId, MassProperties, PieceId};

impl Object {
    /// Adds the object's events to `events`. A piece that has changed several times is told of once.
    pub(super) fn announce(&mut self, events: &mut Vec<LevelEvent>) {
        let pieces = (0..self.motions.0.len()).map(PieceId::at);

        // A name that one piece has lost may be another's now, so all removals come first.
        let mut has_removed = false;
        for piece in pieces.clone() {
            let name = self.name_of(piece);
            let state = self.motions.get_mut(piece);
            let is_retired = state.is_retired;
            if let Some(chunk) = state.known_as.take_if(|&mut known| is_retired || known != name) {
                state.known_passing.clear();
                events.push(LevelEvent::Removed(PieceHandle { object: self.handle, chunk }));
                has_removed = true;
            }
        }
        events.append(&mut self.events);

        for piece in pieces.clone() {
            self.announce_piece(piece, events);
        }
        if std::mem::take(&mut self.needs_passing) || has_removed {
            for piece in pieces {
                self.announce_passing(piece, has_removed, events);
            }
        }
    }

    /// The events that remove all of the object's bodies.
    pub(super) fn removals(&self) -> impl Iterator<Item = LevelEvent> {
        let names = self.motions.0.iter().filter_map(|state| state.known_as);
        names.map(|chunk| LevelEvent::Removed(PieceHandle { object: self.handle, chunk }))
    }

    fn handle_of(&self, piece: PieceId) -> PieceHandle {
        PieceHandle { object: self.handle, chunk: self.name_of(piece) }
    }

    fn announce_piece(&mut self, id: PieceId, events: &mut Vec<LevelEvent>) {
        let piece = self.handle_of(id);
        let state = self.motions.get_mut(id);
        let needs_body = std::mem::take(&mut state.needs_body);
        let needs_joints = std::mem::take(&mut state.needs_joints);
        let kick = state.kick.take();
        if state.is_retired {
            return;
        }
        state.known_as = Some(piece.chunk);

        if needs_body {
            events.push(LevelEvent::Piece(self.body_of(id)));
        } else if let Some(Kick { velocity, spin, wakes }) = kick {
            events.push(LevelEvent::Accelerated {
                body: BodyHandle::Piece(piece),
                velocity_change: self.home.rotation * velocity,
                spin_change: self.home.rotation * spin,
                wakes,
            });
        }
        if needs_joints {
            events.push(LevelEvent::Shown { piece, joints: self.shown_joints(id) });
        }
    }

    fn body_of(&self, piece: PieceId) -> PieceBody {
        let state = self.motions.get(piece);
        let to_model = self.asset.asset_to_model();
        let turn = DMat3::from_quat(to_model.rotation);
        PieceBody {
            piece: self.handle_of(piece),
            chunks: self.instance().pieces().get(piece).chunks.clone(),
            is_fixed: state.is_fixed,
            is_awake: state.is_awake,
            mass: MassProperties {
                mass: state.mass.mass,
                center: to_model.apply(state.mass.center),
                inertia: turn * state.mass.inertia * turn.transpose(),
            },
            transform: self.body_transform(&state.motion),
            velocity: self.home.rotation * state.motion.velocity,
            spin: self.home.rotation * state.motion.spin,
        }
    }

    /// A piece's chunks, and each of their seams that faces another piece or lies on a broken bond.
    fn shown_joints(&self, piece: PieceId) -> Vec<u32> {
        let instance = self.instance();
        let mut joints = Vec::new();
        for &chunk in &instance.pieces().get(piece).chunks {
            joints.push(chunk.index() as u32);
            for &(joint, across) in self.asset.seams_of(chunk) {
                let is_cracked = instance
                    .graph()
                    .neighbours_of(chunk)
                    .any(|(bond, other)| other == across && !instance.bonds().is_intact(bond));
                if is_cracked || instance.pieces().of(across) != piece {
                    joints.push(joint);
                }
            }
        }
        joints
    }

    /// If `has_removed`, a name in the list may stand for a new body, so even an equal list is told.
    fn announce_passing(
        &mut self,
        piece: PieceId,
        has_removed: bool,
        events: &mut Vec<LevelEvent>,
    ) {
        let state = self.motions.get(piece);
        if state.is_retired {
            return;
        }

        // Thrown pieces collide with each other, so that they do not end up inside each other.
        let mut through: Vec<ChunkId> = Vec::new();
        for &chunk in state.clearing.iter().flat_map(|clearing| clearing.around.iter()) {
            if let Ok(other) = self.piece_with(chunk)
                && self.motions.get(other).clearing.is_none()
            {
                through.push(self.name_of(other));
            }
        }
        through.sort_unstable();
        through.dedup();

        if through != state.known_passing || (has_removed && !through.is_empty()) {
            self.motions.get_mut(piece).known_passing = through.clone();
            events.push(LevelEvent::Passing { piece: self.handle_of(piece), through });
        }
    }
}
