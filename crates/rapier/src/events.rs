//! Does to the physics world what a level's events ask for.

use std::collections::BTreeSet;

use blastlab_runtime::{
    BodyHandle, ChunkId, LevelEvent, PieceBody, PieceHandle, Touched, tuning::FRICTION,
};
use rapier3d::{
    math::Pose,
    prelude::{ColliderBuilder, MassProperties, RigidBodyBuilder, RigidBodyHandle},
};

use crate::{
    Ball, Host,
    tags::{owner, tag},
};

impl Host {
    /// Applies one of the level's events.
    pub fn apply(&mut self, event: LevelEvent) {
        match event {
            LevelEvent::Piece(piece) => self.set_body(&piece),
            LevelEvent::Removed(piece) => {
                self.passing.set(piece, Vec::new());
                self.remove_body(piece);
            }
            LevelEvent::Accelerated { body, velocity_change, spin_change, wakes } => {
                let handle = match body {
                    BodyHandle::Piece(piece) => self.pieces[&piece],
                    BodyHandle::Host(id) => self.balls[id as usize],
                };
                let body = &mut self.world.bodies[handle];
                body.set_linvel(body.linvel() + velocity_change.as_vec3(), wakes);
                body.set_angvel(body.angvel() + spin_change.as_vec3(), wakes);
            }
            LevelEvent::Passing { piece, through } => {
                self.passing.set(piece, through);
                for &collider in self.world.bodies[self.pieces[&piece]].colliders() {
                    self.world.colliders[collider].set_active_hooks(self.passing.hooks_of(piece));
                }
            }
            LevelEvent::Launched { position, velocity, mass, radius, .. } => {
                self.launch(Ball { position, velocity, mass, radius });
            }
            // A game moves the joints of its skinned mesh by these.
            LevelEvent::Shown { .. } | LevelEvent::Hidden { .. } | LevelEvent::Retired { .. } => {}
            // A game plays sounds and raises dust for these.
            LevelEvent::Damaged { .. } | LevelEvent::Broke { .. } | LevelEvent::Impact { .. } => {}
        }
    }

    fn set_body(&mut self, piece: &PieceBody) {
        // A wall that loses a chunk keeps its other colliders, so that its rubble may sleep on.
        let former = self.pieces.get(&piece.piece).copied();
        let handle = match former {
            Some(handle) if piece.is_fixed && self.world.bodies[handle].is_fixed() => handle,
            _ => {
                self.remove_body(piece.piece);
                self.world.insert_body(rigid_body(piece))
            }
        };
        self.pieces.insert(piece.piece, handle);

        let mut kept = BTreeSet::new();
        for collider in self.world.bodies[handle].colliders().to_vec() {
            match owner(self.world.colliders[collider].user_data) {
                Touched::Chunk(_, chunk) if piece.chunks.binary_search(&chunk).is_ok() => {
                    kept.insert(chunk);
                }
                _ => drop(self.world.remove_collider(collider)),
            }
        }
        for &chunk in piece.chunks.iter().filter(|chunk| !kept.contains(chunk)) {
            self.add_colliders(handle, piece, chunk);
        }
    }

    /// The colliders weigh nothing, because a body's mass comes from the level.
    fn add_colliders(&mut self, body: RigidBodyHandle, piece: &PieceBody, chunk: ChunkId) {
        let object = piece.piece.object;
        for hull in self.shapes.hulls(object, chunk, piece.is_fixed) {
            let collider = ColliderBuilder::new(hull.shape.clone())
                .translation(hull.center)
                .density(0.0)
                .friction(FRICTION)
                .active_hooks(self.passing.hooks_of(piece.piece))
                .user_data(tag(Touched::Chunk(object, chunk)));
            self.world.insert_collider(collider, Some(body));
        }
    }

    /// Rapier itself wakes what touched the body.
    fn remove_body(&mut self, piece: PieceHandle) {
        if let Some(handle) = self.pieces.remove(&piece) {
            self.world.remove_body(handle);
        }
    }
}

fn rigid_body(piece: &PieceBody) -> RigidBodyBuilder {
    let body = if piece.is_fixed {
        RigidBodyBuilder::fixed()
    } else {
        let mass = MassProperties::with_inertia_matrix(
            piece.mass.center.as_vec3(),
            piece.mass.mass as f32,
            piece.mass.inertia.as_mat3(),
        );
        RigidBodyBuilder::dynamic()
            .additional_mass_properties(mass)
            .linvel(piece.velocity.as_vec3())
            .angvel(piece.spin.as_vec3())
            .sleeping(!piece.is_awake)
    };
    let transform = piece.transform;
    body.pose(Pose::from_parts(transform.position.as_vec3(), transform.rotation.as_quat()))
        .user_data(tag(Touched::Chunk(piece.piece.object, piece.piece.chunk)))
}
