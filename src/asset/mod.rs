//! Chunks and the bonds between them, and the built-in shapes that are fractured into them.
//!
//! All geometry is in metres in the asset's own frame, with Z up and the ground at Z = 0.

mod assemble;
mod bricks;
mod built_in;
mod graph;
mod locator;
mod mass;
mod shapes;
mod solid;
#[cfg(test)]
mod tests;
mod voronoi;

pub(crate) use built_in::{BuiltIn, Pattern, Shape, UsualPart};
pub(crate) use graph::{Asset, Bond, BondId, Chunk, ChunkId, PartId, index_id};
pub(crate) use locator::Locator;
pub(crate) use mass::{MassProperties, point_inertia};
pub(crate) use solid::{Bounds, Face, Plane, Ray, Solid, Surface};
