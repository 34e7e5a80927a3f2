//! Builds a glTF animation, whose channels each move one property of one node.

use std::collections::HashMap;

use blastlab_runtime::Tick;
use glam::Vec3;
use gltf_json::{
    Accessor, Animation, Index,
    animation::{Channel, Interpolation, Property, Sampler, Target},
    validation::Checked::Valid,
};

use super::buffer::{GlbBuffer, ViewKind};
use crate::formats::scene::{CLIP_NAME, HIDDEN_SCALE, Keyframe, MorphSkin, NodeTrack};

#[derive(Default)]
pub(super) struct ClipBuilder {
    /// Where the run's origin is in the file.
    base: Vec3,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
    /// The accessor for each list of ticks. Chunks of one piece often have the same.
    times: HashMap<Vec<u32>, Index<Accessor>>,
}

impl ClipBuilder {
    pub fn new(base: Vec3) -> Self {
        Self { base, ..Self::default() }
    }

    pub fn add_track(&mut self, node: usize, track: &NodeTrack, buffer: &mut GlbBuffer) {
        let base = self.base;
        let translation = |&position: &Vec3| [(base + position).to_array()];
        self.add_channel(node, Property::Translation, &track.translation, translation, buffer);
        self.add_channel(
            node,
            Property::Rotation,
            &track.rotation,
            |turn| [turn.to_array()],
            buffer,
        );
        // Not every program reads the extension for visibility, so a hidden chunk shrinks instead.
        let scale = |&is_visible: &bool| [[if is_visible { 1.0 } else { HIDDEN_SCALE }; 3]];
        self.add_channel(node, Property::Scale, &track.visibility, scale, buffer);
    }

    pub fn add_morph_weights(&mut self, node: usize, skin: &MorphSkin, buffer: &mut GlbBuffer) {
        let weights = |weights: &Vec<f32>| Vec::from_iter(weights.iter().map(|&weight| [weight]));
        self.add_channel(node, Property::MorphTargetWeights, &skin.weights, weights, buffer);
    }

    /// `outputs_of` gives the elements that glTF stores for one keyframe.
    fn add_channel<T, const N: usize, Outputs: IntoIterator<Item = [f32; N]>>(
        &mut self,
        node: usize,
        property: Property,
        keys: &[Keyframe<T>],
        outputs_of: impl Fn(&T) -> Outputs,
        buffer: &mut GlbBuffer,
    ) {
        if keys.is_empty() {
            return;
        }
        let ticks = keys.iter().map(|key| key.tick.0).collect();
        let input = *self.times.entry(ticks).or_insert_with_key(|ticks| {
            let seconds = Vec::from_iter(ticks.iter().map(|&tick| [Tick(tick).seconds() as f32]));
            buffer.add_floats_with_bounds(ViewKind::Keyframes, &seconds)
        });
        let outputs = Vec::from_iter(keys.iter().flat_map(|key| outputs_of(&key.value)));
        let output = buffer.add_floats(ViewKind::Keyframes, &outputs);

        // The scale only switches between hidden and visible.
        let interpolation = Valid(if property == Property::Scale {
            Interpolation::Step
        } else {
            Interpolation::Linear
        });
        let sampler = Sampler { input, output, interpolation, extensions: None, extras: None };
        let sampler = Index::push(&mut self.samplers, sampler);
        let node = Index::new(node as u32);
        let target = Target { node, path: Valid(property), extensions: None, extras: None };
        self.channels.push(Channel { sampler, target, extensions: None, extras: None });
    }

    /// `None` if nothing moves, as glTF allows no animation without channels.
    pub fn finish(self) -> Option<Animation> {
        if self.channels.is_empty() {
            return None;
        }
        Some(Animation {
            name: Some(CLIP_NAME.to_owned()),
            channels: self.channels,
            samplers: self.samplers,
            extensions: None,
            extras: None,
        })
    }
}
