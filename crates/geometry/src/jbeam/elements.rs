//! A JBeam vehicle's wheels, linkages and visible meshes.

use std::ops::Range;

use glam::DVec3;

use crate::{Bounds, Shading, SurfaceMaterial};

/// A wheel: two rings of nodes on an axle. It does not turn.
#[derive(Clone, Debug)]
pub struct AuthoredWheel {
    pub center: DVec3,
    /// The axle's direction, as a unit vector.
    pub axis: DVec3,
    /// The radius of the tread, in metres. On a wheel without a tyre it equals `rim_radius`.
    pub radius: f64,
    pub rim_radius: f64,
    pub width: f64,
    /// The indices of the rings' nodes.
    pub nodes: Range<u32>,
}

/// The lengths between which a beam moves freely. Beyond them a second spring acts, as a bump stop does.
#[derive(Clone, Copy, Debug)]
pub struct BeamStop {
    /// The beam's index.
    pub beam: usize,
    pub shortest: f64,
    pub longest: f64,
    /// In N/m.
    pub spring: f64,
    /// In N·s/m.
    pub damping: f64,
}

/// The push of a beam that is built in compressed, as a coil spring is.
#[derive(Clone, Copy, Debug)]
pub struct BeamPreload {
    /// The beam's index.
    pub beam: usize,
    /// In N. A beam that is built in stretched has a negative push.
    pub push: f64,
}

/// A node that can move only along a rail, as a strut's rod or a steering rack does.
#[derive(Clone, Debug)]
pub struct SlideNode {
    pub node: u32,
    /// The two or more nodes that the rail runs through.
    pub rail: Vec<u32>,
    /// In N/m.
    pub spring: f64,
    /// The force at which the node comes off the rail, in N.
    pub strength: f64,
}

/// What guides a vehicle's nodes besides the beams' own springs. A suspension needs all three.
#[derive(Clone, Debug, Default)]
pub struct Linkages {
    pub stops: Vec<BeamStop>,
    pub preloads: Vec<BeamPreload>,
    pub slide_nodes: Vec<SlideNode>,
}

impl Linkages {
    pub fn is_empty(&self) -> bool {
        self.stops.is_empty() && self.preloads.is_empty() && self.slide_nodes.is_empty()
    }
}

/// What a visible mesh is to the vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkinKind {
    Panel,
    /// The mesh moves with the wheel that has this index.
    Wheel(usize),
    Glass,
    Bumper,
}

impl SkinKind {
    /// The name of the asset's part. A scenario tells from it how the part behaves.
    pub(super) fn part_name(self) -> &'static str {
        match self {
            Self::Panel => "Body",
            Self::Wheel(_) => "Wheels",
            Self::Glass => "Glass",
            Self::Bumper => "Bumpers",
        }
    }
}

/// One visible mesh, in the vehicle's frame.
#[derive(Clone, Debug)]
pub struct SkinMesh {
    pub kind: SkinKind,
    pub triangles: Vec<Shading>,
}

impl SkinMesh {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.triangles.iter().flat_map(|triangle| triangle.corners)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners())
    }
}

/// A vehicle's visible meshes, and the looks that their triangles refer to.
#[derive(Clone, Debug, Default)]
pub struct VehicleSkin {
    pub meshes: Vec<SkinMesh>,
    pub looks: Vec<SurfaceMaterial>,
}
