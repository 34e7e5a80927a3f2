use std::ops::RangeInclusive;

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

use super::{Asset, assemble::assemble, bricks, shapes, voronoi};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shape {
    Wall,
    Tower,
    Bridge,
}

impl Shape {
    pub const ALL: [Self; 3] = [Self::Wall, Self::Tower, Self::Bridge];

    pub fn label(self) -> &'static str {
        match self {
            Self::Wall => "Wall",
            Self::Tower => "Tower",
            Self::Bridge => "Bridge",
        }
    }

    /// The names of its parts, by part id.
    pub fn parts(self) -> &'static [&'static str] {
        match self {
            Self::Wall => &["Wall"],
            Self::Tower => &["Shaft", "Battlement"],
            Self::Bridge => &["Arches", "Deck"],
        }
    }

    pub fn usual_size(self) -> DVec3 {
        match self {
            Self::Wall => dvec3(6.0, 0.25, 3.0),
            Self::Tower => dvec3(2.4, 2.4, 9.0),
            Self::Bridge => dvec3(14.0, 2.4, 3.6),
        }
    }
}

/// How a shape is cut into chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Pattern {
    #[default]
    Voronoi,
    Bricks,
}

impl Pattern {
    pub const ALL: [Self; 2] = [Self::Voronoi, Self::Bricks];

    pub fn label(self) -> &'static str {
        match self {
            Self::Voronoi => "Voronoi",
            Self::Bricks => "Bricks",
        }
    }
}

/// The recipe for a built-in asset. It stands on the ground, centred on the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuiltIn {
    pub shape: Shape,
    /// Length, depth and height in metres.
    pub size: DVec3,
    #[serde(default)]
    pub pattern: Pattern,
    /// How many chunks to aim for. Openings and whole courses make the real number differ a little.
    pub chunks: u32,
}

impl BuiltIn {
    pub const SIDE: RangeInclusive<f64> = 0.02..=200.0;
    pub const CHUNKS: RangeInclusive<u32> = 1..=20_000;

    /// Fractures the shape. The size and the count must be within their ranges.
    pub fn build(&self, seed: u64) -> Asset {
        let blocks = match self.shape {
            Shape::Wall => shapes::wall(self.size),
            Shape::Tower => shapes::tower(self.size),
            Shape::Bridge => shapes::bridge(self.size),
        };
        assemble(match self.pattern {
            Pattern::Voronoi => voronoi::cells(&blocks, self.chunks, seed),
            Pattern::Bricks => bricks::cells(&blocks, self.chunks, seed),
        })
    }
}
