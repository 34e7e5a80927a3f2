//! A C interface to [`blastlab_runtime::GameAsset`] and [`blastlab_runtime::Level`].
//!
//! `include/blastlab.h` is generated from these files, and their doc comments become its comments.
//! What holds for all calls is in `header/cbindgen.toml`.
//!
//! A pointer to one item is an `Option` of a reference here, and a result is a `MaybeUninit`. So only
//! the functions that take arrays or strings are `unsafe`.

#![allow(unsafe_code, reason = "this crate is the boundary to C")]
#![allow(non_camel_case_types, reason = "a name is the same here as in the header")]
#![allow(clippy::missing_safety_doc, reason = "the top of the header has one contract for all")]

pub mod asset;
pub mod events;
pub mod hits;
pub mod level;
mod pointers;
pub mod saves;
pub mod status;
pub mod step;
#[cfg(test)]
mod tests;
pub mod values;
pub mod version;
