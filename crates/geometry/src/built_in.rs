//! The built-in shapes, and the recipes that make assets of them.

use std::ops::RangeInclusive;

use blastlab_runtime::PartId;
use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{
    Anchors, Asset, Axis, Bounds, Face, Fracture, FractureError, Import, Mesh, MeshPart,
    MeshTriangle, Pattern,
    fracture::{Openings, PartCutSettings, ShapeSettings},
    shapes::{self, Block, bridge, house, sites::sites_by_part, tower, vehicles},
};
use crate::Progress;

/// A shape that can be fractured without a mesh file.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
pub enum Shape {
    Wall,
    Tower,
    Bridge,
    House,
    Sedan,
    Van,
    Pickup,
}

/// A part of a shape, with the starter material and the density that suit it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DefaultPart {
    pub name: &'static str,
    pub material: &'static str,
    /// In kg/m³.
    pub density: f64,
    /// How many chunks the part gets for its volume, relative to the other parts.
    fineness: f64,
}

const WALL_PARTS: [DefaultPart; 1] =
    [DefaultPart { name: "Wall", material: "Concrete", density: 2400.0, fineness: 1.0 }];

const TOWER_PARTS: [DefaultPart; 2] = [
    DefaultPart { name: "Shaft", material: "Brick", density: 1900.0, fineness: 1.0 },
    DefaultPart { name: "Battlement", material: "Stone", density: 2600.0, fineness: 1.0 },
];

const BRIDGE_PARTS: [DefaultPart; 2] = [
    DefaultPart { name: "Arches", material: "Stone", density: 2600.0, fineness: 1.0 },
    DefaultPart { name: "Deck", material: "Concrete", density: 2400.0, fineness: 1.0 },
];

const HOUSE_PARTS: [DefaultPart; 5] = [
    DefaultPart { name: "Walls", material: "Brick", density: 1900.0, fineness: 1.0 },
    DefaultPart { name: "Trim", material: "Stone", density: 2600.0, fineness: 0.7 },
    DefaultPart { name: "Floors", material: "Wood", density: 600.0, fineness: 0.6 },
    DefaultPart { name: "Frames", material: "Wood", density: 600.0, fineness: 8.0 },
    DefaultPart { name: "Panes", material: "Glass", density: 2500.0, fineness: 50.0 },
];

const CAR_PARTS: [DefaultPart; 5] = vehicle_parts("Car body", "Car bumper", 1.2);
const TRUCK_PARTS: [DefaultPart; 5] = vehicle_parts("Truck body", "Truck bumper", 1.0);

/// A vehicle's blocks are solid where the real thing is mostly air, so its densities are low.
/// `body` and `bumpers` name materials, and `scale` multiplies all densities but the wheels'.
const fn vehicle_parts(body: &'static str, bumpers: &'static str, scale: f64) -> [DefaultPart; 5] {
    [
        DefaultPart { name: "Body", material: body, density: 180.0 * scale, fineness: 1.0 },
        DefaultPart { name: "Frame", material: "Car frame", density: 240.0 * scale, fineness: 1.0 },
        DefaultPart { name: "Glass", material: "Car glass", density: 200.0 * scale, fineness: 2.0 },
        DefaultPart { name: "Bumpers", material: bumpers, density: 400.0 * scale, fineness: 5.0 },
        DefaultPart { name: "Wheels", material: "Car tyre", density: 280.0, fineness: 0.6 },
    ]
}

impl Shape {
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn label(self) -> &'static str {
        self.into()
    }

    /// The shape's parts, indexed by part id.
    pub fn parts(self) -> &'static [DefaultPart] {
        match self {
            Self::Wall => &WALL_PARTS,
            Self::Tower => &TOWER_PARTS,
            Self::Bridge => &BRIDGE_PARTS,
            Self::House => &HOUSE_PARTS,
            Self::Sedan => &CAR_PARTS,
            Self::Van | Self::Pickup => &TRUCK_PARTS,
        }
    }

    /// Whether the shape is a vehicle. Vehicles face -Y.
    pub fn is_vehicle(self) -> bool {
        matches!(self, Self::Sedan | Self::Van | Self::Pickup)
    }

    pub fn default_size(self) -> DVec3 {
        match self {
            Self::Wall => dvec3(6.0, 0.25, 3.0),
            Self::Tower => dvec3(2.4, 2.4, 9.0),
            Self::Bridge => dvec3(14.0, 2.4, 3.6),
            Self::House => house::SIZE,
            Self::Sedan => vehicles::SEDAN.size,
            Self::Van => vehicles::VAN.size,
            Self::Pickup => vehicles::PICKUP.size,
        }
    }

    pub(super) fn blocks(self, size: DVec3) -> Vec<Block> {
        match self {
            Self::Wall => shapes::wall(size),
            Self::Tower => tower::blocks(size),
            Self::Bridge => bridge::blocks(size),
            Self::House => house::blocks(size),
            Self::Sedan => vehicles::SEDAN.blocks(size),
            Self::Van => vehicles::VAN.blocks(size),
            Self::Pickup => vehicles::PICKUP.blocks(size),
        }
    }

    /// See [`PartCutSettings::walls`].
    fn brick_walls(self, size: DVec3, part: PartId) -> Vec<Bounds> {
        match self {
            Self::Tower => tower::brick_walls(size, part.index()),
            Self::House => house::brick_walls(size, part.index()),
            _ => Vec::new(),
        }
    }
}

/// The recipe for a built-in asset. The asset stands on the ground, centred on the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuiltIn {
    pub shape: Shape,
    /// Length, depth and height in metres.
    pub size: DVec3,
    #[serde(default)]
    pub pattern: Pattern,
    /// How many chunks to aim for. Openings and whole courses make the real number differ a little.
    pub chunks: u32,
    /// See [`Fracture::focus`].
    #[serde(default = "Fracture::middle", skip_serializing_if = "Fracture::is_middle")]
    pub focus: DVec3,
    /// See [`Fracture::levels`].
    #[serde(default = "Fracture::one_level", skip_serializing_if = "Fracture::is_one_level")]
    pub levels: u32,
}

impl BuiltIn {
    /// The range of each side, in metres.
    pub const SIDE: RangeInclusive<f64> = 0.004..=200.0;
    /// The greatest ratio of longest to shortest side. Beyond it, details are finer than the
    /// fracture's tolerances.
    pub const MAX_ASPECT: f64 = 10_000.0;
    pub const CHUNKS: RangeInclusive<u32> = 1..=20_000;

    /// A recipe for `shape` at its usual size.
    pub fn new(shape: Shape, Fracture { pattern, chunks, focus, levels, .. }: Fracture) -> Self {
        Self { shape, size: shape.default_size(), pattern, chunks, focus, levels }
    }

    pub fn fracture(&self) -> Fracture {
        Fracture {
            focus: self.focus,
            levels: self.levels,
            ..Fracture::new(self.pattern, self.chunks)
        }
    }

    /// Fractures the shape, and anchors it where it stands. The size and the count must be within their ranges.
    pub fn build(&self, seed: u64, progress: &Progress) -> Result<Asset, FractureError> {
        // A slender shape's finest blocks are too thin to be told from sheets, and are thickened.
        let thickness = Some(Import::THINNEST * self.size.max_element());
        let import = Import { thickness, ..Import::default() };
        let asset = self.fracture().of_shape(
            &self.mesh(),
            &import,
            &self.settings(seed),
            seed,
            progress,
        )?;
        Ok(Anchors::base().apply(&asset))
    }

    fn settings(&self, seed: u64) -> ShapeSettings {
        let sites = if self.pattern == Pattern::Voronoi {
            let fineness_of = |part: PartId| self.shape.parts()[part.index()].fineness;
            sites_by_part(&self.shape.blocks(self.size), self.chunks, fineness_of, seed)
        } else {
            Vec::new()
        };

        let mut parts = Vec::new();
        // A pattern with a focus spreads from there across all the parts, so they get no settings.
        if !self.pattern.has_focus() {
            for (index, usual) in self.shape.parts().iter().enumerate() {
                let walls = self.shape.brick_walls(self.size, PartId::at(index));
                let sites = sites.get(index).cloned().unwrap_or_default();
                parts.push(PartCutSettings { fineness: usual.fineness, walls, sites });
            }
        }
        let openings = if self.shape.is_vehicle() { Openings::None } else { Openings::Kept };
        ShapeSettings { parts, openings }
    }

    fn mesh(&self) -> Mesh {
        let mut triangles = Vec::new();
        for Block { part, solid } in self.shape.blocks(self.size) {
            for corners in solid.faces.iter().flat_map(Face::triangles) {
                triangles.push(MeshTriangle::new(corners, part));
            }
        }
        let parts = self.shape.parts().iter().map(|part| MeshPart::drawn(part.name));
        Mesh::new(parts.collect(), triangles, Some(1.0), Axis::PlusZ)
    }
}
