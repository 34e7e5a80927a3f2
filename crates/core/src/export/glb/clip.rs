//! An animation as glTF's channels, each of which moves one property of a node.

use std::collections::HashMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::buffer::{AccessorId, Buffer, Kind};
use crate::{
    export::{
        animation::{Keys, Track},
        skin::Skin,
    },
    formats::extras::HIDDEN_SCALE,
    sim::Tick,
};

#[derive(Default)]
pub(super) struct Clip {
    /// Where the run's origin is in the file.
    base: Vec3,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    /// Chunks of one piece often have their keys at the same ticks.
    times: HashMap<Vec<u32>, AccessorId>,
}

impl Clip {
    pub fn new(base: Vec3) -> Self {
        Self { base, ..Self::default() }
    }

    pub fn add(&mut self, node: usize, track: &Track, buffer: &mut Buffer) {
        let places = track.translation.iter().map(|(_, place)| (self.base + *place).to_array());
        let places = Vec::from_iter(places);
        let scale = |&(_, is_shown): &(Tick, bool)| [if is_shown { 1.0 } else { HIDDEN_SCALE }; 3];
        self.channel((node, "translation", "LINEAR"), &track.translation, &places, buffer);
        self.channel(
            (node, "rotation", "LINEAR"),
            &track.rotation,
            &Vec::from_iter(track.rotation.iter().map(|it| it.1.to_array())),
            buffer,
        );
        // Not every program reads the extension for visibility.
        self.channel(
            (node, "scale", "STEP"),
            &track.is_shown,
            &Vec::from_iter(track.is_shown.iter().map(scale)),
            buffer,
        );
    }

    /// Each key has one shape at its full weight.
    pub fn add_shapes(&mut self, node: usize, skin: &Skin, buffer: &mut Buffer) {
        let weights = |&(_, shape): &(Tick, Option<usize>)| {
            (0..skin.shapes.len()).map(move |it| [f32::from(Some(it) == shape)])
        };
        self.channel(
            (node, "weights", "LINEAR"),
            &skin.keys,
            &Vec::from_iter(skin.keys.iter().flat_map(weights)),
            buffer,
        );
    }

    fn channel<T, const N: usize>(
        &mut self,
        (node, path, interpolation): (usize, &str, &str),
        keys: &Keys<T>,
        values: &[[f32; N]],
        buffer: &mut Buffer,
    ) {
        if keys.is_empty() {
            return;
        }
        let ticks = keys.iter().map(|(tick, _)| tick.0).collect();
        let input = *self.times.entry(ticks).or_insert_with_key(|ticks| {
            let seconds = ticks.iter().map(|&it| [Tick(it).seconds() as f32]);
            buffer.bounded(Kind::Keys, &Vec::from_iter(seconds))
        });
        let output = buffer.floats(Kind::Keys, values);
        let target = json!({ "node": node, "path": path });
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers
            .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
    }

    /// `None` if nothing moves, as glTF allows no empty animation.
    pub fn finish(self) -> Option<Value> {
        let mut clip = json!({ "name": "destruction" });
        let is_empty = self.channels.is_empty();
        (clip["channels"], clip["samplers"]) = (self.channels.into(), self.samplers.into());
        (!is_empty).then_some(clip)
    }
}
