//! The bodies of each object's pieces, which follow the runtime's events.

use blastlab_geometry::Asset;
use blastlab_runtime::{
    ChunkId, Event, MassProperties, Motion, NewPiece, PieceBodies, PieceId, Pieces, Pose, Split,
    tuning::FRICTION,
};
use glam::{DVec3, Vec3};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};
use rayon::prelude::*;

use super::{
    Body, ColliderOwner, Launch, Physics, TrackedBody, clearing::solver_groups,
    crash::collision_groups, is_awake, motion_of, rapier_pose,
};
use crate::sim::{
    Start,
    model::{ObjectId, ObjectModel},
};

/// The height, in metres, at which the body of a retired piece is parked. Keeping the body lets a
/// piece's id remain its index.
const PARKING_HEIGHT: f32 = 1e6;

pub(super) struct ObjectBodies {
    /// Indexed by `PieceId`.
    pub pieces: Vec<TrackedBody>,
    /// Each chunk's colliders, indexed by `ChunkId`.
    colliders: Vec<Vec<ColliderHandle>>,
    /// The index in `Physics::owners` of the entry for chunk 0.
    first_owner: usize,
    is_vehicle: bool,
}

/// The bodies of one object, as the runtime reads them.
pub(in crate::sim) struct ObjectView<'a> {
    physics: &'a Physics,
    object: ObjectId,
}

impl PieceBodies for ObjectView<'_> {
    fn motion(&self, piece: PieceId) -> Motion {
        motion_of(self.physics.piece_body(self.object, piece))
    }

    fn is_awake(&self, piece: PieceId) -> bool {
        is_awake(self.physics.piece_body(self.object, piece))
    }
}

impl Physics {
    /// Adds the next object, with a body for each piece. No chunk has colliders yet.
    pub fn add_object(&mut self, model: &ObjectModel, pieces: &Pieces) {
        let object = ObjectId::at(self.objects.len());
        self.objects.push(ObjectBodies {
            pieces: Vec::new(),
            colliders: vec![Vec::new(); model.asset.chunk_ids().len()],
            first_owner: self.owners.len(),
            is_vehicle: model.setup.vehicle.is_some(),
        });
        for chunk in model.asset.chunk_ids() {
            self.owners.push(ColliderOwner {
                body: Body::Piece(object, pieces.of(chunk)),
                chunk: Some(chunk),
            });
        }

        let Start { pose, velocity } = model.setup.start;
        for (_, piece) in pieces.iter() {
            let handle = self.add_fixed_piece(object, Motion { pose, ..Motion::default() });
            if !piece.is_fixed {
                self.set_loose(handle, piece.mass, Motion { pose, velocity, ..Motion::default() });
            }
        }
    }

    pub fn attach_support_chunks(&mut self, object: ObjectId, asset: &Asset, pieces: &Pieces) {
        // A chunk builds its hulls on first use, which is worth doing on all threads.
        asset.support_chunks().par_iter().for_each(|chunk| {
            chunk.hulls();
        });
        for chunk in asset.support_ids() {
            self.attach_chunk(object, asset, chunk, pieces.of(chunk));
        }
    }

    /// Gives a chunk colliders on a piece's body. They weigh nothing, because they are a little
    /// smaller than the chunk: a body's mass comes from the runtime.
    pub fn attach_chunk(
        &mut self,
        object: ObjectId,
        asset: &Asset,
        chunk: ChunkId,
        piece: PieceId,
    ) {
        let bodies = &mut self.objects[object.index()];
        let parent = bodies.pieces[piece.index()].handle;
        let owner = bodies.first_owner + chunk.index();
        self.owners[owner].body = Body::Piece(object, piece);

        let mut handles = Vec::new();
        for (shape, origin) in asset.chunk(chunk).hulls() {
            let collider = ColliderBuilder::new(shape.clone())
                .translation(*origin)
                .density(0.0)
                .friction(FRICTION)
                .active_hooks(self.hooks)
                .user_data(owner as u128)
                .solver_groups(solver_groups(false))
                .collision_groups(collision_groups(bodies.is_vehicle, object, piece));
            handles.push(self.world.insert_collider(collider, Some(parent)));
        }
        bodies.colliders[chunk.index()] = handles;
    }

    pub fn of_object(&self, object: ObjectId) -> ObjectView<'_> {
        ObjectView { physics: self, object }
    }

    pub fn pose(&self, object: ObjectId, piece: PieceId) -> Pose {
        motion_of(self.piece_body(object, piece)).pose
    }

    pub fn is_retired(&self, object: ObjectId, piece: PieceId) -> bool {
        self.piece_body(object, piece).translation().z == PARKING_HEIGHT
    }

    pub fn awake_piece_count(&self, object: ObjectId) -> usize {
        let pieces = self.objects[object.index()].pieces.iter();
        pieces.filter(|piece| is_awake(&self.world.bodies[piece.handle])).count()
    }

    pub(super) fn colliders_of(&self, object: ObjectId, chunk: ChunkId) -> &[ColliderHandle] {
        &self.objects[object.index()].colliders[chunk.index()]
    }

    fn piece_handle(&self, object: ObjectId, piece: PieceId) -> RigidBodyHandle {
        self.objects[object.index()].pieces[piece.index()].handle
    }

    fn piece_body(&self, object: ObjectId, piece: PieceId) -> &RigidBody {
        &self.world.bodies[self.piece_handle(object, piece)]
    }

    pub(super) fn piece_body_mut(&mut self, object: ObjectId, piece: PieceId) -> &mut RigidBody {
        let handle = self.piece_handle(object, piece);
        &mut self.world.bodies[handle]
    }

    /// Does what the runtime's events ask for. `asset` is the object's.
    pub fn apply_events(&mut self, object: ObjectId, asset: &Asset, events: Vec<Event>) {
        for event in events {
            match event {
                Event::Broke { .. } => {}
                Event::Split(split) => self.split(object, &split),
                Event::Crumbled { chunk, split } => self.crumble(object, asset, chunk, &split),
                Event::Pushed { piece, point, impulse } => {
                    self.piece_body_mut(object, piece).apply_impulse_at_point(
                        impulse.as_vec3(),
                        point.as_vec3(),
                        true,
                    );
                    self.is_disturbed = true;
                }
                Event::Drifted { piece, velocity_change } => {
                    let body = self.piece_body_mut(object, piece);
                    body.set_linvel(body.linvel() + velocity_change.as_vec3(), false);
                }
                Event::WindChanged => {
                    self.world.wake_up_all(true);
                    self.is_disturbed = true;
                }
                Event::Retired { piece, chunks, .. } => self.retire(object, piece, &chunks),
            }
        }
    }

    /// Adds the body of an object's next piece. It starts fixed.
    fn add_fixed_piece(&mut self, object: ObjectId, motion: Motion) -> RigidBodyHandle {
        let handle = self.add_body(RigidBodyBuilder::fixed().pose(rapier_pose(motion.pose)));
        self.objects[object.index()].pieces.push(TrackedBody { handle, before_step: motion });
        handle
    }

    /// Makes a body dynamic, with the velocity that its centre has as a part of something with `motion`.
    fn set_loose(&mut self, handle: RigidBodyHandle, mass: MassProperties, motion: Motion) {
        let mass_properties = rapier3d::prelude::MassProperties::with_inertia_matrix(
            mass.center.as_vec3(),
            mass.mass as f32,
            mass.inertia.as_mat3(),
        );
        let velocity = motion.velocity_at(motion.pose.to_world(mass.center));

        let body = &mut self.world.bodies[handle];
        body.set_body_type(RigidBodyType::Dynamic, true);
        body.set_additional_mass_properties(mass_properties, true);
        body.recompute_mass_properties_from_colliders(&self.world.colliders);
        body.set_linvel(velocity.as_vec3(), true);
        body.set_angvel(motion.spin.as_vec3(), true);
        self.is_disturbed = true;
    }

    /// Gives each new piece a body that carries on as the parent was moving.
    fn split(&mut self, object: ObjectId, split: &Split) {
        let parent = self.piece_handle(object, split.parent);
        let mut motion = motion_of(&self.world.bodies[parent]);
        // Rapier's own centre of mass is out of date for a fixed body, and between two splits.
        motion.center = motion.pose.to_world(split.former_center);

        for child in &split.children {
            let handle = self.add_fixed_piece(object, motion);
            if split.is_retired {
                continue;
            }
            if !child.is_fixed {
                self.set_loose(handle, child.mass, motion);
            }
            self.move_colliders_to(object, child);
        }

        // A chunk that crumbles into a single child changes nothing for its body.
        let has_changed = !split.children.is_empty() || self.world.bodies[parent].is_fixed();
        if has_changed && !split.parent_is_fixed && !split.is_retired {
            self.set_loose(parent, split.parent_mass, motion);
        }
    }

    fn move_colliders_to(&mut self, object: ObjectId, piece: &NewPiece) {
        let bodies = &mut self.objects[object.index()];
        let parent = bodies.pieces[piece.id.index()].handle;
        for chunk in &piece.chunks {
            self.owners[bodies.first_owner + chunk.index()].body = Body::Piece(object, piece.id);
            // Each collider is taken out and put back, so that it meets its former neighbours as new pairs.
            for handle in &mut bodies.colliders[chunk.index()] {
                if let Some(mut collider) = self.world.remove_collider(*handle) {
                    let offset = collider.position_wrt_parent().copied().unwrap_or_default();
                    collider.set_collision_groups(collision_groups(
                        bodies.is_vehicle,
                        object,
                        piece.id,
                    ));
                    collider.set_position(offset);
                    *handle = self.world.insert_collider(collider, Some(parent));
                }
            }
        }
    }

    fn crumble(&mut self, object: ObjectId, asset: &Asset, chunk: ChunkId, split: &Split) {
        self.remove_colliders(object, chunk);
        self.split(object, split);
        for &child in asset.children_of(chunk) {
            let new_piece = split.children.iter().find(|piece| piece.chunks.contains(&child));
            self.attach_chunk(
                object,
                asset,
                child,
                new_piece.map_or(split.parent, |piece| piece.id),
            );
        }
        self.pass_clearing_on(object, chunk, asset.children_of(chunk));
        self.is_disturbed = true;
    }

    fn retire(&mut self, object: ObjectId, piece: PieceId, chunks: &[ChunkId]) {
        for &chunk in chunks {
            self.remove_colliders(object, chunk);
        }
        self.launch_piece(
            object,
            piece,
            Launch { velocity: DVec3::ZERO, spin: DVec3::ZERO, is_weightless: true },
        );
        let body = self.piece_body_mut(object, piece);
        body.set_body_type(RigidBodyType::Fixed, false);
        body.set_translation(Vec3::Z * PARKING_HEIGHT, false);
    }

    fn remove_colliders(&mut self, object: ObjectId, chunk: ChunkId) {
        for handle in std::mem::take(&mut self.objects[object.index()].colliders[chunk.index()]) {
            self.world.remove_collider(handle);
        }
    }
}
