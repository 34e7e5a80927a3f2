//! Chunks and the bonds between them, and the shapes and meshes that are fractured into them.
//!
//! All geometry is in metres in the asset's own frame, with Z up and the ground at Z = 0.

mod anchors;
mod assembly;
mod box_grid;
mod box_tree;
mod built_in;
mod chunk;
mod collision;
mod face;
mod fracture;
mod graph;
mod ids;
mod locator;
mod look;
mod mass;
mod mesh;
mod pattern;
mod polyhedron;
mod shading;
mod shapes;
mod skeleton;
mod solid;
mod space;
mod surface;
#[cfg(test)]
pub(crate) mod tests;

#[cfg(any(feature = "gui", test))]
pub(crate) use anchors::AnchorPlane;
pub(crate) use anchors::Anchors;
pub(crate) use assembly::ChunkFaces;
pub(crate) use box_grid::BoxGrid;
pub(crate) use built_in::{BuiltIn, Shape, UsualPart};
pub(crate) use chunk::Chunk;
pub(crate) use face::Face;
pub(crate) use fracture::{Fracture, FractureError};
pub(crate) use graph::{Asset, BaseHealth, Bond};
pub(crate) use ids::{BondId, ChunkId, PartId, index_id};
pub(crate) use locator::Locator;
pub(crate) use look::{Alpha, Look, Map, Texture, Wrap};
pub(crate) use mass::MassProperties;
pub(crate) use mesh::{Import, Mesh, MeshPart, MeshTriangle, PartsFrom, Role, settle_roles};
pub(crate) use pattern::{PartCut, Pattern};
pub(crate) use polyhedron::{Polyhedron, Side};
pub(crate) use shading::{MaterialSlot, Shading, Tint};
pub(crate) use skeleton::{Authored, AuthoredBeam, Binding, Build, Lattice, Patch, Skeleton};
pub(crate) use solid::Solid;
pub(crate) use space::{Axis, Bounds, Plane, Ray, distance_to_segment};
#[cfg(feature = "gui")]
pub(crate) use surface::Corner;
pub(crate) use surface::{Polygon, Surface};
