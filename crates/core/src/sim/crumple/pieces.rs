//! The rigid pieces of other objects, for the time of one physics step.
//!
//! A piece is moved here as if only the skins and its weight acted on it. Rapier then makes the same
//! step with the skins' push, and with all the piece's other contacts.

use blastlab_runtime::{ChunkId, GRAVITY, IMPACT_SPEED, PieceId};
use glam::{DVec3, Mat3A, Quat, Vec3A};
use rapier3d::prelude::SharedShape;

use crate::sim::{
    model::ObjectId,
    physics::{Body, NearbyHull, Physics, PiecePush},
};

/// A sleeping piece wakes if a push changes its speed by more than this, in m/s.
const WAKING_SPEED: f32 = 0.02;

/// A rigid piece that a crumpling body may touch. Its vectors are in the world's axes.
pub(super) struct RigidPiece {
    pub object: ObjectId,
    pub id: PieceId,
    pub hulls: Vec<Hull>,
    /// The centre of mass, in the world and in the asset's frame.
    pub center: DVec3,
    local_center: Vec3A,
    rotation: Quat,
    pub velocity: Vec3A,
    spin: Vec3A,
    /// The inverse mass and the inverse inertia are 0 for a fixed piece.
    pub inverse_mass: f32,
    inverse_inertia: Mat3A,
    pub is_awake: bool,
    /// True if a skin that touches the piece has moved, and may no longer hold it up.
    pub is_stirred: bool,
    /// What has been gathered for the next step.
    force: Vec3A,
    torque: Vec3A,
    /// The skins' push so far.
    impulse: Vec3A,
    angular_impulse: Vec3A,
}

/// A convex collider, relative to its piece's centre of mass.
pub(super) struct Hull {
    pub chunk: ChunkId,
    shape: SharedShape,
    offset: Vec3A,
    /// The middle and half the size of the hull's box.
    middle: Vec3A,
    half_size: Vec3A,
}

/// A hull where its piece is now.
#[derive(Default)]
pub(super) struct PlacedHull {
    /// Each face's outward normal, and its distance from the origin along that.
    pub faces: Vec<(Vec3A, f32)>,
    pub corners: Vec<Vec3A>,
}

impl RigidPiece {
    /// The piece that `hull` is on, as yet with no hulls.
    pub fn of(hull: &NearbyHull, physics: &Physics) -> Self {
        let body = Body::Piece(hull.object, hull.piece);
        let motion = physics.motion(body);
        let mass = physics.impact_body_at(body, motion);
        // Any point serves as the centre of a fixed piece. A near one keeps the arms precise.
        let center = if mass.inverse_mass > 0.0 {
            mass.center
        } else {
            motion.pose.to_world(hull.offset.into())
        };
        Self {
            object: hull.object,
            id: hull.piece,
            hulls: Vec::new(),
            center,
            local_center: motion.pose.to_asset(center).as_vec3a(),
            rotation: motion.pose.rotation.normalize(),
            velocity: mass.velocity.as_vec3a(),
            spin: mass.spin.as_vec3a(),
            inverse_mass: mass.inverse_mass as f32,
            inverse_inertia: mass.inverse_inertia.as_mat3().into(),
            is_awake: physics.is_awake(body),
            is_stirred: false,
            force: Vec3A::ZERO,
            torque: Vec3A::ZERO,
            impulse: Vec3A::ZERO,
            angular_impulse: Vec3A::ZERO,
        }
    }

    pub fn add_hull(&mut self, hull: NearbyHull) {
        let bounds = hull.shape.compute_local_aabb();
        let offset = Vec3A::from(hull.offset) - self.local_center;
        self.hulls.push(Hull {
            chunk: hull.chunk,
            shape: hull.shape,
            offset,
            middle: offset + Vec3A::from(bounds.center()),
            half_size: bounds.half_extents().into(),
        });
    }

    pub fn is_loose(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// `arm` is from the centre of mass.
    #[inline]
    pub fn velocity_at(&self, arm: Vec3A) -> Vec3A {
        self.velocity + self.spin.cross(arm)
    }

    /// An upper bound on the change of speed that a unit impulse in any direction makes at `arm`.
    pub fn inverse_mass_at(&self, arm: Vec3A) -> f32 {
        let levers = Vec3A::AXES.map(|axis| arm.cross(axis));
        let turning: f32 =
            levers.iter().map(|&lever| lever.dot(self.inverse_inertia * lever)).sum();
        self.inverse_mass + turning
    }

    /// The point of the asset's frame that is at `arm`.
    pub fn point_at(&self, arm: Vec3A) -> DVec3 {
        (self.rotation.inverse() * arm + self.local_center).as_dvec3()
    }

    /// The middle of a hull as an arm, and half the size of a box round it.
    pub fn box_of(&self, hull: &Hull) -> (Vec3A, Vec3A) {
        let axes = Mat3A::from_quat(self.rotation);
        (axes * hull.middle, axes.abs() * hull.half_size)
    }

    /// Fills `placed` with a hull's faces and corners, for the piece's centre being at `center`. A
    /// sliver's collider is a tiny ball, and gives none.
    pub fn place(&self, hull: &Hull, center: Vec3A, placed: &mut PlacedHull) {
        placed.corners.clear();
        placed.faces.clear();
        let Some(polyhedron) = hull.shape.as_convex_polyhedron() else { return };
        let axes = Mat3A::from_quat(self.rotation);
        for &corner in polyhedron.points() {
            placed.corners.push(center + axes * (Vec3A::from(corner) + hull.offset));
        }
        for face in polyhedron.faces() {
            let corner = polyhedron.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
            let normal = axes * Vec3A::from(face.normal);
            placed.faces.push((normal, normal.dot(placed.corners[corner as usize])));
        }
    }

    /// Adds a force for the next step.
    #[inline]
    pub fn add_force(&mut self, force: Vec3A, arm: Vec3A) {
        self.force += force;
        self.torque += arm.cross(force);
    }

    /// Moves a loose piece on for `seconds`, and clears the forces. Something holds up one that is asleep.
    pub fn step(&mut self, seconds: f32) {
        if !self.is_loose() {
            return;
        }
        let impulse = std::mem::take(&mut self.force) * seconds;
        let angular_impulse = std::mem::take(&mut self.torque) * seconds;
        self.impulse += impulse;
        self.angular_impulse += angular_impulse;
        self.velocity += impulse * self.inverse_mass;
        self.spin += self.inverse_inertia * angular_impulse;
        if self.is_awake {
            self.velocity += GRAVITY.as_vec3a() * seconds;
        }

        self.center += (self.velocity * seconds).as_dvec3();
        let turn = Quat::from_vec4((self.spin * (seconds / 2.0)).extend(1.0));
        self.rotation = (turn * self.rotation).normalize();
    }

    /// Gives rapier what the skins have done to the piece in a step of `seconds`.
    pub fn hand_over(&self, physics: &mut Physics, seconds: f32) {
        let speed_change = self.impulse.length() * self.inverse_mass;
        let wakes =
            self.is_loose() && !self.is_awake && (self.is_stirred || speed_change > WAKING_SPEED);
        if wakes {
            physics.wake_piece(self.object, self.id);
        }
        if speed_change > 0.0 && (self.is_awake || wakes) {
            // A struck piece must come into the step with its new speed, to strike what is behind it.
            let is_struck = f64::from(speed_change) > IMPACT_SPEED;
            let push = PiecePush {
                impulse: self.impulse.into(),
                angular_impulse: self.angular_impulse.into(),
                spread_over: if is_struck { None } else { Some(seconds) },
            };
            physics.push_piece(self.object, self.id, &push);
        }
    }
}
