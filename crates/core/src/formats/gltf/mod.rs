//! glTF 2.0 and its binary container, GLB. Both are in metres with Y up.
//!
//! Any glTF is read as a mesh. A GLB from the writer here is read back as a fractured asset.

pub(crate) mod extras;
mod reader;
mod writer;

pub use writer::ColliderPreset;

pub(super) use reader::{fractured::read_fractured, read};
pub(crate) use writer::{
    encode_animation, encode_chunks, encode_for_game, encode_for_textures, encode_scenery,
};
