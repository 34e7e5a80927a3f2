//! A level's own record of how one object's pieces move, and of what the host has yet to hear.
//!
//! It follows the rules' events as a physics engine would. So the level can answer the rules at any
//! time, and tell the host only the outcome. All of it is in the object's *home frame*: that of
//! the asset as it was placed, in which the rules work exactly as they do in the editor.

use std::sync::Arc;

use glam::DVec3;

use crate::{ChunkId, Event, MassProperties, Motion, PieceBodies, PieceId, Pieces, Split};

/// A change of velocity that the host has not been told of.
#[derive(Clone, Copy, Default)]
pub(super) struct Kick {
    pub velocity: DVec3,
    pub spin: DVec3,
    pub wakes: bool,
}

/// A thrown piece's way out from among the chunks that stay.
#[derive(Clone)]
pub(super) struct Clearing {
    /// The chunks that it may pass through.
    pub around: Arc<[ChunkId]>,
    /// A point of the piece in the asset's frame, and where that was when the piece was thrown.
    pub probe: DVec3,
    pub start: DVec3,
    /// See [`crate::Throw`]. The times count down.
    pub travel: f64,
    pub shortest: f64,
    pub longest: f64,
}

#[derive(Clone)]
pub(super) struct PieceState {
    pub motion: Motion,
    pub mass: MassProperties,
    pub is_fixed: bool,
    pub is_awake: bool,
    pub is_retired: bool,
    /// True if the piece was loose from the start, as a crate is. It is not debris.
    pub is_exempt: bool,
    pub clearing: Option<Clearing>,
    /// True if a hit has pushed or thrown the piece since the last record of changes.
    pub was_flung: bool,

    /// The chunk that the host knows the piece by, if it has a body for it.
    pub known_as: Option<ChunkId>,
    /// The pieces that the host lets this one pass through.
    pub known_passing: Vec<ChunkId>,
    pub needs_body: bool,
    pub needs_joints: bool,
    pub kick: Option<Kick>,
}

impl PieceState {
    /// A piece that moves as a part of something with `motion`.
    fn new(mass: MassProperties, is_fixed: bool, motion: Motion) -> Self {
        let center = motion.pose.to_world(mass.center);
        Self {
            motion: Motion { center, velocity: motion.velocity_at(center), ..motion },
            mass,
            is_fixed,
            is_awake: !is_fixed,
            is_retired: false,
            is_exempt: false,
            clearing: None,
            was_flung: false,
            known_as: None,
            known_passing: Vec::new(),
            needs_body: true,
            needs_joints: true,
            kick: None,
        }
    }

    pub fn is_loose(&self) -> bool {
        !self.is_fixed && !self.is_retired
    }

    pub fn is_debris(&self) -> bool {
        self.is_loose() && !self.is_exempt
    }

    pub fn accelerate(&mut self, velocity: DVec3, spin: DVec3, wakes: bool) {
        // An absurd hit must not hand the host's physics a number that is not finite.
        if !self.is_loose() || !velocity.as_vec3().is_finite() || !spin.as_vec3().is_finite() {
            return;
        }
        self.motion.velocity += velocity;
        self.motion.spin += spin;
        self.is_awake |= wakes;

        let kick = self.kick.get_or_insert_default();
        kick.velocity += velocity;
        kick.spin += spin;
        kick.wakes |= wakes;
    }
}

/// The state of each piece, indexed by `PieceId`.
pub(super) struct Motions(pub Vec<PieceState>);

impl PieceBodies for Motions {
    fn motion(&self, piece: PieceId) -> Motion {
        self.0[piece.index()].motion
    }

    fn is_awake(&self, piece: PieceId) -> bool {
        self.0[piece.index()].is_awake
    }
}

impl Motions {
    /// Every piece where the asset has it.
    pub fn new(pieces: &Pieces) -> Self {
        let mut states = Vec::new();
        for (_, piece) in pieces.iter() {
            let state = PieceState::new(piece.mass, piece.is_fixed, Motion::default());
            states.push(PieceState { is_exempt: !piece.is_fixed, ..state });
        }
        Self(states)
    }

    pub fn get(&self, piece: PieceId) -> &PieceState {
        &self.0[piece.index()]
    }

    pub fn get_mut(&mut self, piece: PieceId) -> &mut PieceState {
        &mut self.0[piece.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = (PieceId, &PieceState)> {
        self.0.iter().enumerate().map(|(index, state)| (PieceId::at(index), state))
    }

    pub fn follow(&mut self, event: &Event) {
        match *event {
            Event::Broke { .. } => {}
            Event::Split(ref split) | Event::Crumbled { ref split, .. } => self.split(split),
            Event::Pushed { piece, point, impulse } => {
                let state = self.get_mut(piece);
                let inverse_inertia =
                    state.mass.inverse_inertia(state.motion.pose.rotation.as_dquat());
                let spin = inverse_inertia * (point - state.motion.center).cross(impulse);
                state.accelerate(impulse / state.mass.mass, spin, true);
                state.was_flung = true;
            }
            Event::Drifted { piece, velocity_change } => {
                self.get_mut(piece).accelerate(velocity_change, DVec3::ZERO, false);
            }
            Event::WindChanged => {
                for state in &mut self.0 {
                    state.accelerate(DVec3::ZERO, DVec3::ZERO, true);
                }
            }
            Event::Retired { piece, .. } => {
                let state = self.get_mut(piece);
                state.is_retired = true;
                state.is_awake = false;
                state.clearing = None;
            }
        }
    }

    fn split(&mut self, split: &Split) {
        let parent = self.get(split.parent).clone();
        let heir = |mass: MassProperties, is_fixed: bool| PieceState {
            is_retired: split.is_retired,
            is_awake: !is_fixed && !split.is_retired,
            clearing: parent.clearing.clone(),
            was_flung: parent.was_flung,
            ..PieceState::new(mass, is_fixed, parent.motion)
        };
        self.0.extend(split.children.iter().map(|child| heir(child.mass, child.is_fixed)));
        *self.get_mut(split.parent) = PieceState {
            is_exempt: parent.is_exempt,
            known_as: parent.known_as,
            known_passing: parent.known_passing.clone(),
            ..heir(split.parent_mass, split.parent_is_fixed)
        };
    }

    /// Counts the clearings down by `seconds`. Returns true if any has ended.
    pub fn end_clearings(&mut self, seconds: f64) -> bool {
        let mut has_ended = false;
        for PieceState { clearing, motion, .. } in &mut self.0 {
            let ended = clearing.take_if(|clearing| {
                clearing.shortest -= seconds;
                clearing.longest -= seconds;
                let travelled = motion.pose.to_world(clearing.probe).distance(clearing.start);
                clearing.longest <= 0.0
                    || (clearing.shortest <= 0.0 && travelled >= clearing.travel)
            });
            has_ended |= ended.is_some();
        }
        has_ended
    }
}
