//! Reads and writes a `.blast` asset: its hierarchy of chunks, its bonds and its hulls.

#[rustfmt::skip]
#[allow(clippy::all, dead_code, reason = "it is generated")]
#[path = "../../../../../../assets/schema/blast_capnp.rs"]
mod blast_capnp;
mod cooking;
mod error;
pub(crate) mod fixture;
mod hull;
mod message;
mod reader;
mod writer;

pub(crate) use reader::parse;
pub(crate) use writer::BlastFile;

pub(crate) const EXTENSION: &str = "blast";
