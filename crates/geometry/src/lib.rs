//! Chunks and the bonds between them, and the shapes and meshes that are fractured into them.
//!
//! All geometry is in metres in the asset's own frame, with Z up and the ground at Z = 0.

mod anchors;
mod assembly;
mod asset;
mod box_grid;
mod box_tree;
mod built_in;
mod chunk;
mod collision;
mod face;
mod fracture;
mod ids;
mod locator;
mod look;
mod mass;
mod mesh;
mod pattern;
mod polyhedron;
mod progress;
mod shading;
mod shapes;
mod skeleton;
mod solid;
mod space;
mod surface;
pub mod test_support;
#[cfg(test)]
mod tests;

pub use anchors::{AnchorPlane, Anchors};
pub use assembly::ChunkFaces;
pub use asset::{Asset, BaseHealth};
pub use blastlab_runtime::{Bond, BondId, ChunkId, MassProperties, PartId, distance_to_segment};
pub use box_grid::BoxGrid;
pub use built_in::{BuiltIn, Shape, UsualPart};
pub use chunk::Chunk;
pub use face::Face;
pub use fracture::Fracture;
pub use locator::Locator;
pub use look::{Alpha, Look, Map, Texture, Wrap};
pub use mesh::{Import, Mesh, MeshPart, MeshTriangle, PartsFrom, Role, settle_roles};
pub use pattern::{PartCut, Pattern};
pub use polyhedron::{Polyhedron, Side};
pub use progress::{Progress, Steps};
pub use shading::{MaterialSlot, Shading, Tint};
pub use skeleton::{Authored, AuthoredBeam, Binding, Build, Lattice, Patch, Skeleton};
pub use solid::Solid;
pub use space::{Axis, Bounds, Plane, Ray};
pub use surface::{Corner, Polygon, Surface};

pub(crate) use fracture::FractureError;
