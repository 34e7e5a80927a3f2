//! Autodesk FBX. It is read with ufbx, which also parses an OBJ's materials, and written with fbxcel.

mod reader;
mod writer;

pub(super) use reader::{
    load_obj,
    materials::{UvTransform, add_slots, tint_of_srgb},
    names::{ESCAPED_HASH, unescape_name},
    read, triangulate,
};
pub(crate) use writer::{
    FbxImages, FbxModel, ImageStorage, encode, encode_animation, encode_loose_chunks, euler_blend,
};
