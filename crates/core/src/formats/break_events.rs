//! The list of break events that goes with a baked run, for a game's sound and dust.

use schemars::JsonSchema;
use serde::Serialize;

use super::EncodeError;

/// Every bond that breaks during a baked run.
#[derive(Serialize, JsonSchema)]
pub(crate) struct BreakEvents<'a> {
    /// The version of this format.
    version: u32,
    /// The breaks, in the order of their times.
    events: Vec<BreakEvent<'a>>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct BreakEvent<'a> {
    /// Seconds since the start of the animation.
    pub time: f32,
    /// Where the middle of the bond was just before it broke. It is in metres with Y up, from the
    /// export's origin.
    pub position: [f32; 3],
    /// The name of the bond's Blast material.
    pub material: &'a str,
    /// The bond's area, in m².
    pub area: f32,
    /// The name of the bond's object. It is there only in a scene of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The number of one of the bond's chunks.
    pub chunk: u32,
    /// The number of the other chunk, or -1 for a bond to the world.
    pub other: i32,
}

impl<'a> BreakEvents<'a> {
    pub fn new(events: Vec<BreakEvent<'a>>) -> Self {
        Self { version: 1, events }
    }

    pub fn encode(&self) -> Result<Vec<u8>, EncodeError> {
        let mut file = serde_json::to_vec(self)?;
        file.push(b'\n');
        Ok(file)
    }
}
