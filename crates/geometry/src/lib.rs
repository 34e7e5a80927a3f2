//! Chunks and the bonds between them, and the shapes and meshes that are fractured into them.
//!
//! All public geometry is in metres in the asset's own frame, with Z up and the ground at Z = 0.
//!
//! # The fracture pipeline
//!
//! [`Fracture::of_mesh`] turns a [`Mesh`] into an [`Asset`]. A [`BuiltIn`] shape is made into a
//! mesh first (`shapes`), and then takes the same steps.
//!
//! 1. **Scale.** The mesh is centred and scaled so that its longest side is 1. In this *unit space*
//!    the tolerances can be constants.
//! 2. **Close** (`mesh::shells`). Corners are welded, holes are capped and sheets get a thickness.
//!    The result is a `SolidMesh`, which can tell which part a point is in.
//! 3. **Make cells** (`fracture::patterns`). A [`Pattern`] fills the mesh's bounds with convex
//!    *cells*. A *zone* is what one pattern cuts: one part, or the whole mesh.
//! 4. **Carve** (`fracture::carve`). A BSP tree splits each cell along the mesh's triangles. Solid
//!    leaves of one part that touch form an *island*, which gets a few convex collision hulls.
//! 5. **Connect** (`fracture::fragments`). The islands of all cells are numbered as *fragments*, and
//!    each face learns which fragment lies against it. Steps 3 to 5 are repeated with finer or
//!    coarser cells until the chunk count is near the one asked for (`fracture::search`).
//! 6. **Merge** (`fracture::merging`). Fragments that are too small join a neighbour.
//! 7. **Finish** (`fracture::finishing`). Each group of fragments becomes a [`Chunk`] in metres,
//!    and the faces that two chunks share become a [`blastlab_runtime::Bond`].
//! 8. **Subdivide** (`fracture::levels`). With two levels, each chunk goes through steps 3 to 7 again.
//!
//! The seed alone decides the result. The number of threads does not.
//!
//! A vehicle that crumples also has a [`Skeleton`]: the nodes that its surface moves with.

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
mod jbeam;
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
mod unit_space;

pub use anchors::{AnchorPlane, Anchors};
pub use assembly::ChunkFaces;
pub use asset::{Asset, BaseHealth};
pub use box_grid::BoxGrid;
pub use built_in::{BuiltIn, DefaultPart, Shape};
pub use chunk::Chunk;
pub use face::Face;
pub use fracture::Fracture;
pub use jbeam::{
    AuthoredWheel, BeamPreload, BeamStop, Linkages, SkinKind, SkinMesh, SlideNode, VehicleSkin,
};
pub use locator::Locator;
pub use look::{AlphaMode, SurfaceMaterial, Texture, TextureMap, WrapMode};
pub use mesh::{Import, Mesh, MeshPart, MeshRole, MeshTriangle, PartsFrom, settle_roles};
pub use pattern::{PartCut, Pattern};
pub use polyhedron::{Polyhedron, PolyhedronSide};
pub use progress::{Progress, ProgressSteps};
pub use shading::{MaterialSlot, Shading, Tint};
pub use skeleton::{
    AuthoredBeam, AuthoredVehicle, Lattice, NodeSource, NodeWeights, Skeleton, SkinPatch,
};
pub use solid::Solid;
pub use space::{Axis, Bounds, Plane, Ray};
pub use surface::{Polygon, PolygonCorner, Surface};

pub(crate) use fracture::FractureError;
