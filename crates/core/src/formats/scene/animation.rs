//! A run, baked into keyframes and morph targets.

use std::{borrow::Cow, collections::BTreeMap};

use blastlab_geometry::Tint;
use blastlab_runtime::Tick;
use glam::{DVec3, Quat, Vec2, Vec3, Vec3A};

use super::{ExportScene, Rig};

/// What the keyframes of a file's animation move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Movers {
    Nodes,
    Bones,
}

/// What a file calls its animation.
pub(crate) const CLIP_NAME: &str = "destruction";
/// The scale of a chunk that an animation hides. Godot cannot invert a scale of 0.
pub(crate) const HIDDEN_SCALE: f32 = 1e-5;

/// One of the objects in a file with an animation.
pub(crate) struct BakedObject<'a> {
    pub scene: &'a ExportScene<'a>,
    pub animation: BakedAnimation,
}

pub(crate) struct BakedAnimation {
    /// Its chunks are the support chunks, and then the smaller ones that come out. Chunks that stay
    /// part of a crumpling body are in `skin` instead.
    pub rig: Rig,
    /// The track of each of the rig's chunks.
    pub tracks: Vec<NodeTrack>,
    /// The tick from which each of the rig's seams is seen. `None` if its bond never breaks.
    pub seam_openings: Vec<Option<Tick>>,
    pub skin: Option<MorphSkin>,
    pub last_tick: Tick,
}

impl BakedAnimation {
    /// True if no chunk moves or is hidden, and the skin keeps its place and shape.
    pub fn is_still(&self) -> bool {
        self.tracks.iter().all(NodeTrack::is_still)
            && self
                .skin
                .as_ref()
                .is_none_or(|skin| skin.track.is_still() && skin.weights.is_empty())
    }

    /// The track of each of the rig's joints. A seam's is relative to its chunk's joint.
    pub fn joint_tracks(&self) -> impl Iterator<Item = Cow<'_, NodeTrack>> {
        let of_seam = |opening: &Option<Tick>| {
            let mut track = NodeTrack::default();
            if let &Some(tick) = opening {
                if tick > Tick(0) {
                    track.visibility.push(Keyframe { tick: Tick(0), value: false });
                }
                track.visibility.push(Keyframe { tick, value: true });
            }
            Cow::Owned(track)
        };
        self.tracks.iter().map(Cow::Borrowed).chain(self.seam_openings.iter().map(of_seam))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Keyframe<T> {
    pub tick: Tick,
    pub value: T,
}

/// How a node moves, with Y up. A property that stays as it is at rest has no keyframes. Any other
/// has its first at tick 0.
#[derive(Clone, Default)]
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

    /// `None` if the translation stays as it is at rest. So it is with the next two.
    pub fn translation_at(&self, tick: Tick) -> Option<Vec3> {
        played(&self.translation, tick, Vec3::lerp)
    }

    pub fn rotation_at(&self, tick: Tick) -> Option<Quat> {
        played(&self.rotation, tick, Quat::slerp)
    }

    pub fn visibility_at(&self, tick: Tick) -> Option<bool> {
        played(&self.visibility, tick, |earlier, _, _| earlier)
    }
}

/// The value at `tick`. `blend` is given the values on either side, and the share of the way between them.
fn played<T: Copy>(keys: &[Keyframe<T>], tick: Tick, blend: fn(T, T, f32) -> T) -> Option<T> {
    let next = keys.partition_point(|key| key.tick <= tick);
    let from = keys.get(next.checked_sub(1)?)?;
    let Some(to) = keys.get(next) else { return Some(from.value) };
    let share = (tick.0 - from.tick.0) as f32 / (to.tick.0 - from.tick.0) as f32;
    Some(blend(from.value, to.value, share))
}

/// A crumpling body as one mesh, with the morph targets that add up to its dents.
pub(crate) struct MorphSkin {
    /// Keyed by an index into the scene's materials.
    pub primitives: BTreeMap<usize, SkinPrimitive>,
    /// Each keyframe has a weight from 0 to 1 for every target. There are none without targets.
    pub weights: Vec<Keyframe<Vec<f32>>>,
    /// How the body moves as a whole.
    pub track: NodeTrack,
    /// How far the played skin can be from the run's, in metres.
    pub error: f32,
}

impl MorphSkin {
    pub fn target_count(&self) -> usize {
        self.weights.first().map_or(0, |key| key.value.len())
    }
}

/// The triangles of a skin that have one material.
#[derive(Default)]
pub(crate) struct SkinPrimitive {
    pub vertices: Vec<SkinVertex>,
    pub indices: Vec<u32>,
    /// This primitive's share of each of the skin's morph targets.
    pub targets: Vec<MorphTarget>,
}

#[derive(Clone, Copy)]
pub(crate) struct SkinVertex {
    pub position: DVec3,
    pub normal: Vec3A,
    pub uv: Vec2,
    pub tint: Tint,
}

/// What a morph target adds to some of the vertices. Both lists are sorted by vertex.
#[derive(Clone, Default)]
pub(crate) struct MorphTarget {
    pub positions: Vec<VertexChange>,
    pub normals: Vec<VertexChange>,
}

#[derive(Clone, Copy)]
pub(crate) struct VertexChange {
    pub vertex: u32,
    pub change: Vec3,
}
