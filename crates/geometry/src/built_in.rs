use std::ops::RangeInclusive;

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

use super::{
    Anchors, Asset, Axis, Face, Fracture, FractureError, Import, Mesh, MeshPart, MeshTriangle,
    Pattern,
    fracture::{Openings, PartSettings},
    shapes::{self, Block, house, vehicles},
};
use crate::Progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
pub struct UsualPart {
    pub name: &'static str,
    pub material: &'static str,
    pub density: f64,
    /// How many chunks it gets for its volume, against the other parts.
    fineness: f64,
}

const fn part(
    name: &'static str,
    material: &'static str,
    density: f64,
    fineness: f64,
) -> UsualPart {
    UsualPart { name, material, density, fineness }
}

/// A vehicle's blocks are solid where the real thing is mostly air, so its densities are low.
const fn vehicle_parts([body, bumpers]: [&'static str; 2], heaviness: f64) -> [UsualPart; 5] {
    [
        part("Body", body, 180.0 * heaviness, 1.0),
        part("Frame", "Car frame", 240.0 * heaviness, 1.0),
        part("Glass", "Car glass", 200.0 * heaviness, 2.0),
        part("Bumpers", bumpers, 400.0 * heaviness, 5.0),
        part("Wheels", "Car tyre", 280.0, 0.6),
    ]
}

impl Shape {
    pub const ALL: [Self; 7] =
        [Self::Wall, Self::Tower, Self::Bridge, Self::House, Self::Sedan, Self::Van, Self::Pickup];

    pub fn label(self) -> &'static str {
        ["Wall", "Tower", "Bridge", "House", "Sedan", "Van", "Pickup"][self as usize]
    }

    /// By part id.
    pub fn parts(self) -> &'static [UsualPart] {
        match self {
            Self::Wall => const { &[part("Wall", "Concrete", 2400.0, 1.0)] },
            Self::Tower => {
                const { &[part("Shaft", "Brick", 1900.0, 1.0), part("Battlement", "Stone", 2600.0, 1.0)] }
            }
            Self::Bridge => {
                const { &[part("Arches", "Stone", 2600.0, 1.0), part("Deck", "Concrete", 2400.0, 1.0)] }
            }
            Self::House => {
                const {
                    &[
                        part("Walls", "Brick", 1900.0, 1.0),
                        part("Trim", "Stone", 2600.0, 0.7),
                        part("Floors", "Wood", 600.0, 0.6),
                        part("Frames", "Wood", 600.0, 8.0),
                        part("Panes", "Glass", 2500.0, 50.0),
                    ]
                }
            }
            Self::Sedan => const { &vehicle_parts(["Car body", "Car bumper"], 1.2) },
            Self::Van | Self::Pickup => {
                const { &vehicle_parts(["Truck body", "Truck bumper"], 1.0) }
            }
        }
    }

    /// Whether it is a vehicle. Those face -Y.
    pub fn is_vehicle(self) -> bool {
        matches!(self, Self::Sedan | Self::Van | Self::Pickup)
    }

    pub fn usual_size(self) -> DVec3 {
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
            Self::Tower => shapes::tower(size),
            Self::Bridge => shapes::bridge(size),
            Self::House => house::blocks(size),
            Self::Sedan => vehicles::SEDAN.blocks(size),
            Self::Van => vehicles::VAN.blocks(size),
            Self::Pickup => vehicles::PICKUP.blocks(size),
        }
    }
}

/// The recipe for a built-in asset. It stands on the ground, centred on the origin.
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
    pub const SIDE: RangeInclusive<f64> = 0.004..=200.0;
    /// The longest side over the shortest. Beyond it, details are finer than fracture's tolerances.
    pub const MOST_SLENDER: f64 = 10_000.0;
    pub const CHUNKS: RangeInclusive<u32> = 1..=20_000;

    /// At its usual size.
    pub fn new(shape: Shape, Fracture { pattern, chunks, focus, levels, .. }: Fracture) -> Self {
        Self { shape, size: shape.usual_size(), pattern, chunks, focus, levels }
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
        let blocks = self.shape.blocks(self.size);
        let settings = |(part, usual): (usize, &UsualPart)| PartSettings {
            fineness: usual.fineness,
            walls: match self.shape {
                Shape::Tower => shapes::tower_walls(self.size, part),
                Shape::House => house::walls(self.size, part),
                _ => Vec::new(),
            },
        };
        // A pattern with a focus spreads from there across all the parts.
        let parts = self.shape.parts().iter().enumerate().filter(|_| !self.pattern.has_focus());
        let parts: Vec<PartSettings> = parts.map(settings).collect();
        // A slender shape's finest blocks are too thin to be told from sheets, and are thickened.
        let thickness = Some(Import::THINNEST * self.size.max_element());
        let asset = self.fracture().by_parts(
            &self.mesh(&blocks),
            &Import { thickness, ..Import::default() },
            (&parts, if self.shape.is_vehicle() { Openings::None } else { Openings::Kept }),
            seed,
            progress,
        )?;
        Ok(Anchors::base().apply(&asset))
    }

    fn mesh(&self, blocks: &[Block]) -> Mesh {
        let triangles = blocks.iter().flat_map(|Block { part, solid }| {
            solid.faces.iter().flat_map(Face::triangles).map(|it| MeshTriangle::new(it, *part))
        });
        let parts = self.shape.parts().iter().map(|part| MeshPart::drawn(part.name));
        Mesh::new(parts.collect(), triangles.collect(), Some(1.0), Axis::PlusZ)
    }
}
