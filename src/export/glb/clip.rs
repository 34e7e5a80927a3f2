//! An animation as glTF's channels. Each moves one property of a node, so weights of morph targets
//! can be one more.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::buffer::{AccessorId, Buffer, Kind};
use crate::{
    export::animation::{Keys, Track},
    sim::Tick,
};

#[derive(Default)]
pub(super) struct Clip {
    channels: Vec<Value>,
    samplers: Vec<Value>,
    /// Chunks of one piece often have their keys at the same ticks.
    times: HashMap<Vec<u32>, AccessorId>,
}

impl Clip {
    pub fn add(&mut self, node: usize, track: &Track, buffer: &mut Buffer) {
        self.channel(
            (node, "translation", "LINEAR"),
            &track.translation,
            Into::<[f32; 3]>::into,
            buffer,
        );
        self.channel((node, "rotation", "LINEAR"), &track.rotation, Into::<[f32; 4]>::into, buffer);
        // Not every program reads the extension for visibility.
        self.channel((node, "scale", "STEP"), &track.is_shown, |it| [f32::from(it); 3], buffer);
    }

    fn channel<T: Copy, const N: usize>(
        &mut self,
        (node, path, interpolation): (usize, &str, &str),
        keys: &Keys<T>,
        numbers: impl Fn(T) -> [f32; N],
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
        let output =
            buffer.floats(Kind::Keys, &Vec::from_iter(keys.iter().map(|it| numbers(it.1))));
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
