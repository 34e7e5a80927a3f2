//! The push between a tile of skin and another skin or a rigid piece.
//!
//! A touch is a spring with a damper, as at the barrier. But the spring is compressed only as fast as
//! the two sides approach, and never set from their overlap. So a touch that is found late, or whose
//! normal jumps, holds the two where they are. It does not throw them apart with energy from nowhere.

use blastlab_geometry::NodeWeights;
use blastlab_runtime::{ChunkId, PieceId};
use glam::Vec3A;

use super::{
    contacts::{FIRMNESS, contact_push},
    nodes::NodeLoads,
    pieces::RigidPiece,
    soft_body::{SoftBody, Steps},
    wheels::Sliding,
};
use crate::sim::model::ObjectId;

/// An overlap that the spring does not hold is undone at this rate, in shares of it for each second.
const RECOVERY_RATE: f32 = 20.0;

/// Identifies a touch from one round to the next. A tile touches each other thing at one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TouchKey {
    /// The index of the tile's body among the soft bodies.
    pub body: usize,
    pub patch: usize,
    pub other: ObjectId,
    /// The other object's piece, if that is loose. Its fixed pieces are one surface.
    pub loose_piece: Option<PieceId>,
}

/// What a tile touches.
#[derive(Clone, Copy)]
pub(super) enum Counterpart {
    Skin {
        body: usize,
        patch: usize,
        binding: NodeWeights,
    },
    /// `index` is among the step's pieces, and `arm` is from the piece's centre of mass.
    Piece {
        index: usize,
        chunk: ChunkId,
        arm: Vec3A,
    },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Spring {
    /// In metres.
    compression: f32,
    /// The sideways stretch that holds a loose piece. Without it, a brick would creep off a bonnet.
    shear: Vec3A,
    /// In N/m.
    stiffness: f32,
}

pub(super) struct Touch {
    pub key: TouchKey,
    pub binding: NodeWeights,
    pub counterpart: Counterpart,
    /// The direction in which the tile is pushed.
    pub normal: Vec3A,
    /// In metres, negative in an overlap.
    pub gap: f32,
    /// How fast the tile and its counterpart each moved towards the other as the round began.
    pub speeds: [f32; 2],
    pub friction: f32,
    /// The direction in which the tile rolls, if it is a wheel's.
    pub heading: Option<Vec3A>,
    /// The most speed, in m/s, at which an overlap is undone.
    pub recovery_speed: f32,
    pub spring: Spring,
    /// The impulse along the normal in this round, in N·s.
    pub impulse: f32,
}

impl Touch {
    pub fn closing_speed(&self) -> f32 {
        self.speeds[0] + self.speeds[1]
    }

    /// The bodies whose nodes the touch acts on, each with its binding.
    pub fn skins(&self) -> impl Iterator<Item = (usize, &NodeWeights)> {
        let other = match &self.counterpart {
            Counterpart::Skin { body, binding, .. } => Some((*body, binding)),
            Counterpart::Piece { .. } => None,
        };
        std::iter::once((self.key.body, &self.binding)).chain(other)
    }

    /// Compresses the spring by what the step before has moved, and returns the force on the tile.
    #[inline]
    fn force(
        &mut self,
        bodies: &[&mut SoftBody],
        pieces: &[RigidPiece],
        steps: Steps,
    ) -> Option<Vec3A> {
        let Steps { seconds, longest: longest_step, .. } = steps;
        let velocity_of = |body: usize, binding: &NodeWeights| {
            binding.blend(&bodies[body].structure.nodes.velocities)
        };
        let velocity = velocity_of(self.key.body, &self.binding)
            - match &self.counterpart {
                Counterpart::Skin { body, binding, .. } => velocity_of(*body, binding),
                Counterpart::Piece { index, arm, .. } => pieces[*index].velocity_at(*arm),
            };

        let approach_speed = -velocity.dot(self.normal);
        self.gap -= approach_speed * seconds;
        let unheld = (-self.gap - self.spring.compression).max(0.0);
        let recovery = (unheld * RECOVERY_RATE).min(self.recovery_speed);
        let compression = self.spring.compression + (approach_speed + recovery) * seconds;
        self.spring.compression = compression.min(-self.gap).max(0.0);
        if self.spring.compression == 0.0 {
            self.spring.shear = Vec3A::ZERO;
            return None;
        }

        let force_per_speed = self.spring.stiffness * longest_step;
        let escape_speed = self.spring.compression / longest_step;
        let push = contact_push(force_per_speed, escape_speed, approach_speed);
        let slide = velocity + self.normal * approach_speed;
        if self.key.loose_piece.is_some() && self.heading.is_none() {
            let shear = (self.spring.shear + slide * seconds).reject_from_normalized(self.normal);
            self.spring.shear =
                shear.clamp_length_max(self.friction * push / self.spring.stiffness);
        } else {
            self.spring.shear = Vec3A::ZERO;
        }
        let sliding =
            Sliding { velocity: slide + self.spring.shear / longest_step, push, force_per_speed };
        self.impulse += push * seconds;
        Some(self.normal * push + sliding.friction(self.friction, self.heading))
    }
}

/// Adds the touches' forces for one step. A body that is asleep does not give way.
pub(super) fn add_forces(
    touches: &mut [Touch],
    bodies: &mut [&mut SoftBody],
    pieces: &mut [RigidPiece],
    steps: Steps,
) {
    for touch in touches {
        let Some(force) = touch.force(bodies, pieces, steps) else { continue };
        bodies[touch.key.body].add_force(&touch.binding, force);
        match &touch.counterpart {
            Counterpart::Skin { body, binding, .. } => bodies[*body].add_force(binding, -force),
            Counterpart::Piece { index, arm, .. } => pieces[*index].add_force(-force, *arm),
        }
    }
}

/// Readies the touches for a round. Each gets the stiffness that the steps bear, given how many
/// others act on the same nodes and pieces.
pub(super) fn begin_round(
    touches: &mut [Touch],
    bodies: &[&mut SoftBody],
    pieces: &[RigidPiece],
    steps: Steps,
) {
    let Steps { seconds, longest: longest_step, .. } = steps;
    let mut node_loads = vec![NodeLoads::default(); bodies.len()];
    let mut piece_loads = vec![0.0; pieces.len()];
    for touch in touches.iter() {
        for (body, binding) in touch.skins() {
            node_loads[body].add(binding, &bodies[body].structure.nodes);
        }
        if let Counterpart::Piece { index, .. } = touch.counterpart {
            piece_loads[index] += 1.0;
        }
    }

    for touch in touches {
        let mut inverse_mass = 0.0;
        for (body, binding) in touch.skins() {
            inverse_mass +=
                node_loads[body].inverse_mass_of(binding, &bodies[body].structure.nodes);
        }
        if let Counterpart::Piece { index, arm, .. } = touch.counterpart {
            inverse_mass += piece_loads[index] * pieces[index].inverse_mass_at(arm);
        }

        let stiffness = FIRMNESS / (inverse_mass * longest_step * longest_step);
        // A spring that has become stiffer keeps its energy, not its length.
        let kept = (touch.spring.stiffness / stiffness).min(1.0).sqrt();
        let Spring { compression, shear, .. } = touch.spring;
        touch.spring = Spring { compression: compression * kept, shear: shear * kept, stiffness };
        // The first step takes this off again.
        touch.gap += touch.closing_speed() * seconds;
    }
}
