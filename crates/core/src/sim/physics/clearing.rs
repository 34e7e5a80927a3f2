//! Lets chunks that are thrown out of a wall pass the chunks around them.
//!
//! A real fragment has its edges crushed. A rigid chunk fits its socket exactly, and a Voronoi cell
//! is often wider inside the wall than at either face, so no push could drive it out. A chunk that
//! is *clearing* its socket therefore meets only the ground, projectiles and other such chunks.

use blastlab_runtime::{ChunkId, Throw};
use rapier3d::prelude::{ColliderHandle, ContactPair, Group, InteractionGroups};

use super::{Body, Physics};
use crate::sim::model::ObjectId;

const ORDINARY_CHUNK: Group = Group::GROUP_1;
const CLEARING_CHUNK: Group = Group::GROUP_2;

/// The chunks of one throw. They are listed by themselves because their piece may split on its way.
pub(super) struct Clearing {
    object: ObjectId,
    chunks: Vec<ChunkId>,
    /// What is left of the two times of the [`Throw`].
    shortest: f64,
    longest: f64,
}

/// The solver groups of a chunk's colliders, which keep a clearing chunk and an ordinary one from
/// pushing each other. Rapier still reports their contacts.
pub(super) fn solver_groups(is_clearing: bool) -> InteractionGroups {
    let all = InteractionGroups::all();
    if is_clearing {
        all.with_memberships(CLEARING_CHUNK).with_filter(!ORDINARY_CHUNK)
    } else {
        all.with_memberships(ORDINARY_CHUNK)
    }
}

impl Physics {
    pub fn throw(&mut self, object: ObjectId, throw: Throw) {
        let body = self.piece_body_mut(object, throw.piece);
        body.set_linvel(body.linvel() + throw.velocity_change.as_vec3(), true);
        body.set_angvel(body.angvel() + throw.spin_change.as_vec3(), true);

        let clearing = Clearing {
            object,
            chunks: throw.chunks,
            shortest: throw.shortest_clearing,
            longest: throw.longest_clearing,
        };
        self.set_clearing(&clearing, true);
        self.clearings.push(clearing);
    }

    /// True if a throw has yet to take the chunk out of its socket.
    pub fn is_clearing(&self, object: ObjectId, chunk: ChunkId) -> bool {
        let is_clearing = |&handle: &ColliderHandle| {
            self.world.colliders[handle].solver_groups() == solver_groups(true)
        };
        self.colliders_of(object, chunk).first().is_some_and(is_clearing)
    }

    /// Lets the `children` of a chunk that crumbles on its way out go on as that chunk would have.
    pub(super) fn pass_clearing_on(
        &mut self,
        object: ObjectId,
        chunk: ChunkId,
        children: &[ChunkId],
    ) {
        let has_chunk =
            |clearing: &&Clearing| clearing.object == object && clearing.chunks.contains(&chunk);
        if let Some(&Clearing { shortest, longest, .. }) = self.clearings.iter().find(has_chunk) {
            let clearing = Clearing { object, chunks: children.to_vec(), shortest, longest };
            self.set_clearing(&clearing, true);
            self.clearings.push(clearing);
        }
    }

    /// After a step of `seconds`, lets the chunks that are out of their sockets collide again.
    pub(super) fn end_clearings(&mut self, seconds: f64) {
        for mut clearing in std::mem::take(&mut self.clearings) {
            clearing.shortest -= seconds;
            clearing.longest -= seconds;
            let is_out = clearing.shortest <= 0.0 && !self.is_inside_a_chunk(&clearing);
            if is_out || clearing.longest <= 0.0 {
                self.set_clearing(&clearing, false);
            } else {
                self.clearings.push(clearing);
            }
        }
    }

    fn is_inside_a_chunk(&self, clearing: &Clearing) -> bool {
        let is_ordinary_chunk = |handle: ColliderHandle| {
            self.world.colliders.get(handle).is_some_and(|collider| {
                let is_piece =
                    matches!(self.owners[collider.user_data as usize].body, Body::Piece(..));
                is_piece && collider.solver_groups() == solver_groups(false)
            })
        };
        let is_overlap = |pair: &ContactPair| {
            (is_ordinary_chunk(pair.collider1) || is_ordinary_chunk(pair.collider2))
                && pair.find_deepest_contact().is_some_and(|(_, point)| point.dist < 0.0)
        };
        let mut colliders =
            clearing.chunks.iter().flat_map(|&chunk| self.colliders_of(clearing.object, chunk));
        colliders.any(|&handle| self.world.contact_pairs_with(handle).any(is_overlap))
    }

    fn set_clearing(&mut self, clearing: &Clearing, is_clearing: bool) {
        for &chunk in &clearing.chunks {
            for handle in self.colliders_of(clearing.object, chunk).to_vec() {
                self.world.colliders[handle].set_solver_groups(solver_groups(is_clearing));
            }
        }
        self.is_disturbed = true;
    }
}
