//! What a JBeam vehicle has besides plain nodes and beams, and the chunks by which it is drawn.

mod chunks;
mod detachable;
mod elements;
mod wheel_mesh;

pub use elements::{
    AuthoredWheel, BeamPreload, BeamStop, Linkages, SkinKind, SkinMesh, SlideNode, VehicleSkin,
};

pub(crate) use chunks::VehicleChunks;
