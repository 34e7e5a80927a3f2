//! A run, baked into keyframes and morph targets.

use std::collections::BTreeMap;

use blastlab_geometry::Tint;
use blastlab_runtime::{ChunkId, Tick};
use glam::{DVec3, Quat, Vec2, Vec3, Vec3A};

use crate::sim::Folds;

pub(crate) struct BakedAnimation {
    /// The chunks that get a node: the support chunks, and then the smaller ones that come out.
    /// Chunks that stay part of a crumpling body are in `skin` instead.
    pub chunks: Vec<(ChunkId, NodeTrack)>,
    pub skin: Option<MorphSkin>,
}

impl BakedAnimation {
    /// True if nothing has a keyframe.
    pub fn is_still(&self) -> bool {
        self.chunks.iter().all(|(_, track)| track.is_still())
            && self.skin.as_ref().is_none_or(|skin| skin.track.is_still() && skin.keys.is_empty())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Keyframe<T> {
    pub tick: Tick,
    pub value: T,
}

/// How a node moves, with Y up. A property that stays as it is at rest has no keyframes.
pub(crate) struct NodeTrack {
    pub translation: Vec<Keyframe<Vec3>>,
    pub rotation: Vec<Keyframe<Quat>>,
    /// Each keyframe holds until the next. At rest only the support chunks are visible.
    pub visibility: Vec<Keyframe<bool>>,
}

impl NodeTrack {
    fn is_still(&self) -> bool {
        self.translation.is_empty() && self.rotation.is_empty() && self.visibility.is_empty()
    }
}

/// A crumpling body as one mesh, with the shapes that it goes through.
pub(crate) struct MorphSkin {
    /// Keyed by an index into the scene's materials.
    pub primitives: BTreeMap<usize, SkinPrimitive>,
    /// Each becomes a morph target.
    pub shapes: Vec<Folds>,
    /// The index of the shape that has its full weight at each keyframe. `None` is the undented skin.
    pub keys: Vec<Keyframe<Option<usize>>>,
    /// How the body moves as a whole.
    pub track: NodeTrack,
    /// How far the played skin can be from the run's, in metres.
    pub error: f32,
}

/// The triangles of a skin that have one material.
#[derive(Default)]
pub(crate) struct SkinPrimitive {
    pub vertices: Vec<SkinVertex>,
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct SkinVertex {
    pub position: DVec3,
    pub normal: Vec3A,
    pub uv: Vec2,
    pub tint: Tint,
}
