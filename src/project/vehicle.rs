use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{asset::Bounds, sections::Grid};

/// The way that a vehicle faces in its asset's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Front {
    MinusY,
    PlusY,
    MinusX,
    PlusX,
}

impl Front {
    #[cfg(any(feature = "gui", test))]
    pub const ALL: [Self; 4] = [Self::MinusY, Self::PlusY, Self::MinusX, Self::PlusX];

    #[cfg(any(feature = "gui", test))]
    pub fn label(self) -> &'static str {
        ["−Y", "+Y", "−X", "+X"][self as usize]
    }

    pub fn vector(self) -> DVec3 {
        [DVec3::NEG_Y, DVec3::Y, DVec3::NEG_X, DVec3::X][self as usize]
    }

    /// The sections of a vehicle that fills `bounds`, in its asset's frame.
    pub fn grid(self, bounds: Bounds) -> Grid {
        let rear = DVec3::ZERO - self.vector();
        let axes = [rear.cross(DVec3::Z), rear, DVec3::Z];
        Grid::new(bounds.center().into(), axes.map(|axis| axis.dot(bounds.size())))
            .with_axes(axes.map(Into::into))
    }
}

/// A crash test. Left and right are the driver's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Crash {
    pub kind: CrashKind,
    /// km/h
    pub speed: f64,
    /// Degrees by which the obstacle is moved round the vehicle, counter-clockwise seen from above.
    /// For a roof drop, the roll.
    #[serde(default)]
    pub angle: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum CrashKind {
    Front,
    FrontLeft,
    FrontRight,
    Pole,
    SideLeft,
    SideRight,
    Rear,
    Roof,
}

impl CrashKind {
    pub const ALL: [Self; 8] = [
        Self::Front,
        Self::FrontLeft,
        Self::FrontRight,
        Self::Pole,
        Self::SideLeft,
        Self::SideRight,
        Self::Rear,
        Self::Roof,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Front => "Full frontal",
            Self::FrontLeft => "Offset left",
            Self::FrontRight => "Offset right",
            Self::Pole => "Pole",
            Self::SideLeft => "Side left",
            Self::SideRight => "Side right",
            Self::Rear => "Rear",
            Self::Roof => "Roof drop",
        }
    }
}

impl Crash {
    /// At a speed that is usual for such a test.
    pub fn of_kind(kind: CrashKind) -> Self {
        let speed = match kind {
            CrashKind::Front | CrashKind::FrontLeft | CrashKind::FrontRight => 56.0,
            CrashKind::SideLeft | CrashKind::SideRight | CrashKind::Rear | CrashKind::Pole => 35.0,
            CrashKind::Roof => 25.0,
        };
        Self { kind, speed, angle: 0.0 }
    }

    pub fn metres_per_second(&self) -> f64 {
        self.speed / 3.6
    }
}
