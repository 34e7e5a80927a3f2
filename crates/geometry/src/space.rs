//! Axes, and the runtime's boxes, planes and rays.

pub use blastlab_runtime::{Bounds, Plane, Ray};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// One of the six directions along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    PlusX,
    MinusX,
    PlusY,
    MinusY,
    PlusZ,
    MinusZ,
}

impl Axis {
    pub const ALL: [Self; 6] =
        [Self::PlusX, Self::MinusX, Self::PlusY, Self::MinusY, Self::PlusZ, Self::MinusZ];

    pub fn label(self) -> &'static str {
        match self {
            Self::PlusX => "+X",
            Self::MinusX => "−X",
            Self::PlusY => "+Y",
            Self::MinusY => "−Y",
            Self::PlusZ => "+Z",
            Self::MinusZ => "−Z",
        }
    }

    pub fn vector(self) -> DVec3 {
        match self {
            Self::PlusX => DVec3::X,
            Self::MinusX => DVec3::NEG_X,
            Self::PlusY => DVec3::Y,
            Self::MinusY => DVec3::NEG_Y,
            Self::PlusZ => DVec3::Z,
            Self::MinusZ => DVec3::NEG_Z,
        }
    }

    /// True if the two directions are perpendicular.
    pub fn is_across(self, other: Self) -> bool {
        self.vector().dot(other.vector()) == 0.0
    }
}
