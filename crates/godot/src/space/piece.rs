//! The body that the physics server has for one piece.

use blastlab_runtime::{Bounds, ChunkId, PieceBody, Transform, glam::DVec3, tuning::FRICTION};
use godot::{
    classes::{
        PhysicsServer3D,
        physics_server_3d::{BodyDampMode, BodyMode, BodyParameter, BodyState},
    },
    prelude::*,
};

use super::{
    boxes::{box_round, union},
    inertia::principal_axes,
};
use crate::{
    asset::{ChunkRole, SharedAsset},
    convert::{ToEngine, ToRuntime},
};

/// A loose piece reports this many contact points, and more for each of its shapes, up to a limit.
const CONTACTS_OF_A_PIECE: usize = 32;
const CONTACTS_PER_SHAPE: usize = 8;
const MOST_CONTACTS: usize = 512;

/// A piece whose centre is slower than this, in m/s, is lying still. It is Jolt's default.
const STILL_SPEED: f64 = 0.03;
/// In Godot every change of velocity keeps a body awake. So the wind lets go of a piece that it has
/// failed to move for this many steps.
const MOST_STILL_STEPS: u32 = 15;

/// The layers that a body is on, and those that it collides with.
#[derive(Clone, Copy)]
pub struct CollisionFilter {
    pub layer: u32,
    pub mask: u32,
}

pub struct Piece {
    /// It stays the same while the piece keeps its name, as other pieces' exceptions refer to it.
    pub body: Rid,
    pub is_fixed: bool,
    /// From the model's frame to the world.
    pub transform: Transform,
    /// The joints that follow the piece.
    pub joints: Vec<u32>,
    /// True if the body has a callback that tells when it wakes.
    pub is_watched: bool,
    /// From the body's frame to the model's. A loose body's frame lies along its principal axes.
    frame: Transform,
    /// In the model's frame.
    bounds: Bounds,
    /// Indexed by the body's shapes. A shape whose chunk has left is disabled, and has `None`.
    chunk_of_shape: Vec<Option<ChunkId>>,
    /// The bodies that this one does not collide with.
    passing: Vec<Rid>,
    still_steps: u32,
}

impl Piece {
    /// A piece without shapes, in no space. Rays that hit it will name `node` as their collider.
    pub fn new(node: InstanceId, filter: CollisionFilter) -> Self {
        let mut physics = PhysicsServer3D::singleton();
        let body = physics.body_create();
        physics.body_attach_object_instance_id(body, node.to_i64() as u64);
        physics.body_set_param(body, BodyParameter::FRICTION, &FRICTION.to_variant());
        for damping in [BodyParameter::LINEAR_DAMP_MODE, BodyParameter::ANGULAR_DAMP_MODE] {
            physics.body_set_param(body, damping, &BodyDampMode::REPLACE.to_variant());
        }

        let piece = Self {
            body,
            is_fixed: true,
            transform: Transform::default(),
            joints: Vec::new(),
            is_watched: false,
            frame: Transform::default(),
            bounds: Bounds::around([]),
            chunk_of_shape: Vec::new(),
            passing: Vec::new(),
            still_steps: 0,
        };
        piece.set_filter(filter);
        piece
    }

    pub fn set_filter(&self, filter: CollisionFilter) {
        let mut physics = PhysicsServer3D::singleton();
        physics.body_set_collision_layer(self.body, filter.layer);
        physics.body_set_collision_mask(self.body, filter.mask);
    }

    /// Makes the body what `wanted` describes. Returns the box round the fixed chunks that it has
    /// lost, in the world.
    pub fn rebuild(&mut self, wanted: &PieceBody, asset: &SharedAsset, space: Rid) -> Bounds {
        let mut physics = PhysicsServer3D::singleton();
        // In a space, Jolt would build the whole compound again after each change of a shape.
        physics.body_set_space(self.body, Rid::Invalid);

        let lost = if self.is_fixed { self.disable_lost_shapes(wanted, asset) } else { Vec::new() };
        let lost = box_round(lost, self.transform);

        let mut kept_chunks = Vec::from_iter(self.chunk_of_shape.iter().flatten().copied());
        kept_chunks.dedup();
        if !(self.is_fixed && wanted.is_fixed && kept_chunks == wanted.chunks) {
            self.replace_shapes(wanted, asset);
        }

        let role = ChunkRole::in_piece(wanted);
        let boxes = wanted.chunks.iter().map(|&chunk| asset.colliders(chunk, role).bounds);
        self.bounds = union(boxes);
        self.transform = wanted.transform;
        self.still_steps = 0;
        self.set_state(BodyState::TRANSFORM, (self.transform * self.frame).to_engine());
        self.set_state(BodyState::LINEAR_VELOCITY, wanted.velocity.to_engine());
        self.set_state(BodyState::ANGULAR_VELOCITY, wanted.spin.to_engine());

        physics.body_set_space(self.body, space);
        if !self.is_fixed {
            self.set_state(BodyState::SLEEPING, !wanted.is_awake);
        }
        lost
    }

    /// Returns the bounds of the chunks that have left, in the model's frame.
    fn disable_lost_shapes(&mut self, wanted: &PieceBody, asset: &SharedAsset) -> Vec<Bounds> {
        let mut physics = PhysicsServer3D::singleton();
        let mut lost = Vec::new();
        for (shape, chunk) in self.chunk_of_shape.iter_mut().enumerate() {
            if let Some(chunk) = chunk.take_if(|chunk| wanted.chunks.binary_search(chunk).is_err())
            {
                physics.body_set_shape_disabled(self.body, shape as i32, true);
                lost.push(asset.colliders(chunk, ChunkRole::Fixed).bounds);
            }
        }
        lost
    }

    fn replace_shapes(&mut self, wanted: &PieceBody, asset: &SharedAsset) {
        let mut physics = PhysicsServer3D::singleton();
        physics.body_clear_shapes(self.body);
        self.chunk_of_shape.clear();
        self.is_fixed = wanted.is_fixed;

        if self.is_fixed {
            self.frame = Transform::default();
            physics.body_set_mode(self.body, BodyMode::STATIC);
        } else {
            let (rotation, moments) = principal_axes(wanted.mass.inertia);
            self.frame = Transform { position: wanted.mass.center, rotation };
            physics.body_set_mode(self.body, BodyMode::RIGID);
            for (parameter, value) in [
                (BodyParameter::MASS, wanted.mass.mass.to_variant()),
                (BodyParameter::INERTIA, moments.to_engine().to_variant()),
                (BodyParameter::CENTER_OF_MASS, Vector3::ZERO.to_variant()),
            ] {
                physics.body_set_param(self.body, parameter, &value);
            }
        }

        let role = ChunkRole::in_piece(wanted);
        let model_to_body = self.frame.inverse().to_engine();
        for &chunk in &wanted.chunks {
            for &shape in &asset.colliders(chunk, role).shapes {
                physics.body_add_shape_ex(self.body, shape).transform(model_to_body).done();
                self.chunk_of_shape.push(Some(chunk));
            }
        }

        if !self.is_fixed {
            let contacts = CONTACTS_OF_A_PIECE + CONTACTS_PER_SHAPE * self.chunk_of_shape.len();
            physics.body_set_max_contacts_reported(self.body, contacts.min(MOST_CONTACTS) as i32);
            // A fast shard would pass through a floor that is a mesh.
            let is_shard = role == ChunkRole::Shard;
            physics.body_set_enable_continuous_collision_detection(self.body, is_shard);
        }
    }

    /// `shape` gives the index of one of the body's shapes. Most pieces have one, and need not ask.
    pub fn chunk_of_shape(&self, shape: impl FnOnce() -> i32) -> Option<ChunkId> {
        match self.chunk_of_shape[..] {
            [only] => only,
            _ => *self.chunk_of_shape.get(usize::try_from(shape()).ok()?)?,
        }
    }

    /// Takes in where a step has left the body, and how fast it is.
    pub fn follow_body(&mut self, body_transform: Transform, velocity: DVec3) {
        self.transform = body_transform * self.frame.inverse();
        self.still_steps = if velocity.length() < STILL_SPEED { self.still_steps + 1 } else { 0 };
    }

    /// The box round the piece, in the frame that `from_world` leads to.
    pub fn bounds_in(&self, from_world: Transform) -> Bounds {
        box_round([self.bounds], from_world * self.transform)
    }

    pub fn accelerate(&mut self, velocity_change: DVec3, spin_change: DVec3, wakes: bool) {
        if wakes {
            self.still_steps = 0;
        } else if self.still_steps > MOST_STILL_STEPS {
            return;
        }
        accelerate_body(self.body, velocity_change, spin_change);
    }

    pub fn put_to_sleep(&self) {
        self.set_state(BodyState::SLEEPING, true);
    }

    /// Lets the piece pass through `bodies`, and through no others.
    pub fn pass_through(&mut self, bodies: Vec<Rid>) {
        let mut physics = PhysicsServer3D::singleton();
        for &former in self.passing.iter().filter(|former| !bodies.contains(former)) {
            physics.body_remove_collision_exception(self.body, former);
        }
        for &new in bodies.iter().filter(|new| !self.passing.contains(new)) {
            physics.body_add_collision_exception(self.body, new);
        }
        self.passing = bodies;
    }

    fn set_state(&self, state: BodyState, value: impl ToGodot) {
        PhysicsServer3D::singleton().body_set_state(self.body, state, &value.to_variant());
    }
}

impl Drop for Piece {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.body);
    }
}

/// Adds to the velocity and the spin of any rigid body, and wakes it. Returns the two sums.
pub fn accelerate_body(body: Rid, velocity_change: DVec3, spin_change: DVec3) -> [Vector3; 2] {
    let mut physics = PhysicsServer3D::singleton();
    let changes =
        [(BodyState::LINEAR_VELOCITY, velocity_change), (BodyState::ANGULAR_VELOCITY, spin_change)];
    changes.map(|(state, change)| {
        let former: Vector3 = physics.body_get_state(body, state).try_to().unwrap_or_default();
        let sum = (former.to_runtime() + change).to_engine();
        physics.body_set_state(body, state, &sum.to_variant());
        sum
    })
}
