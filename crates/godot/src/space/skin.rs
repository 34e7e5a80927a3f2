//! Draws a broken object as one skinned mesh, so that it takes one draw call for each material.

use blastlab_runtime::{Bounds, Transform, glam::DVec3};
use godot::{classes::RenderingServer, prelude::*};

use super::boxes::{is_empty, union};
use crate::{
    convert::{ToEngine, scaled_transform},
    model::Model,
};

/// Retired debris shrinks to nothing in this many seconds.
const SHRINKING_TIME: f64 = 0.4;
/// The bias that keeps a mesh at its full detail. Godot's coarser levels join separate chunks.
const FULL_DETAIL: f32 = 1e9;
const HIDDEN: Transform3D =
    Transform3D { basis: Basis { rows: [Vector3::ZERO; 3] }, origin: Vector3::ZERO };

/// A piece that has no body any longer. All of it is in the node's frame.
pub struct Shrinking {
    pub joints: Vec<u32>,
    /// From the model's frame to the node's, at the moment of retirement.
    pub transform: Transform,
    pub center: DVec3,
    pub velocity: DVec3,
    /// In seconds.
    pub age: f64,
}

/// While this lives, a node's instance in the rendering server draws the skinned mesh.
pub struct Skin {
    instance: Rid,
    model: Model,
    skeleton: Rid,
    /// What each joint was last set to. Most joints of a piece keep theirs when the piece changes.
    poses: Vec<Transform3D>,
    shrinking: Vec<Shrinking>,
    /// The node's own bias, which comes back with the intact mesh.
    lod_bias: f32,
}

impl Skin {
    /// All joints start hidden.
    pub fn new(instance: Rid, model: Model, lod_bias: f32) -> Self {
        let mut rendering = RenderingServer::singleton();
        let skeleton = rendering.skeleton_create();
        rendering.skeleton_allocate_data(skeleton, model.joint_count as i32);
        rendering.instance_set_base(instance, model.chunks.get_rid());
        rendering.instance_attach_skeleton(instance, skeleton);
        rendering.instance_geometry_set_lod_bias(instance, FULL_DETAIL);
        let poses = vec![HIDDEN; model.joint_count];
        Self { instance, model, skeleton, poses, shrinking: Vec::new(), lod_bias }
    }

    /// `transform` takes the model's frame to the node's.
    pub fn show(&mut self, joints: &[u32], transform: Transform) {
        self.pose(joints, transform.to_engine());
    }

    pub fn hide(&mut self, joints: &[u32]) {
        self.shrinking.retain(|piece| !joints.contains(&piece.joints[0]));
        self.pose(joints, HIDDEN);
    }

    pub fn start_shrinking(&mut self, piece: Shrinking) {
        if !piece.joints.is_empty() {
            self.show(&piece.joints, piece.transform);
            self.shrinking.push(piece);
        }
    }

    pub fn is_shrinking(&self) -> bool {
        !self.shrinking.is_empty()
    }

    /// Moves the retired pieces on by `seconds`, and makes them smaller about their centres.
    pub fn shrink(&mut self, seconds: f64) {
        for mut piece in std::mem::take(&mut self.shrinking) {
            piece.age += seconds;
            let scale = 1.0 - (piece.age / SHRINKING_TIME).powi(2);
            if scale <= 0.0 {
                self.pose(&piece.joints, HIDDEN);
                continue;
            }
            let position = piece.center.lerp(piece.transform.position, scale);
            let moved =
                Transform { position: position + piece.velocity * piece.age, ..piece.transform };
            self.pose(&piece.joints, scaled_transform(moved, scale));
            self.shrinking.push(piece);
        }
    }

    /// Gives Godot the box to cull by. `pieces` is the box round those that have a body.
    pub fn set_bounds(&self, pieces: Bounds) {
        /// Retired pieces are the smallest, so they are taken to be within this many metres of their centres.
        const REACH: f64 = 1.0;
        let centers = self.shrinking.iter().map(|piece| piece.center + piece.velocity * piece.age);
        let bounds = union([pieces, Bounds::around(centers)]);
        if !is_empty(&bounds) {
            let bounds = bounds.grown(REACH).to_engine();
            RenderingServer::singleton().instance_set_custom_aabb(self.instance, bounds);
        }
    }

    fn pose(&mut self, joints: &[u32], pose: Transform3D) {
        let mut rendering = RenderingServer::singleton();
        for &joint in joints {
            if let Some(known) = self.poses.get_mut(joint as usize)
                && *known != pose
            {
                *known = pose;
                rendering.skeleton_bone_set_transform(self.skeleton, joint as i32, pose);
            }
        }
    }
}

impl Drop for Skin {
    fn drop(&mut self) {
        let mut rendering = RenderingServer::singleton();
        rendering.instance_attach_skeleton(self.instance, Rid::Invalid);
        rendering.instance_set_base(self.instance, self.model.intact.get_rid());
        rendering.instance_set_custom_aabb(self.instance, Aabb::default());
        rendering.instance_geometry_set_lod_bias(self.instance, self.lod_bias);
        // The renderer of a headless server makes no skeletons.
        if self.skeleton.is_valid() {
            rendering.free_rid(self.skeleton);
        }
    }
}
