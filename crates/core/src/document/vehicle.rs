//! The settings of a vehicle: its front, its kind of body, its parts and the crashes that it can
//! have.

use blastlab_geometry::{AuthoredVehicle, Bounds};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::sections::Grid;

/// The way that a vehicle faces in its asset's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Front {
    MinusY,
    PlusY,
    MinusX,
    PlusX,
}

impl Front {
    pub const ALL: [Self; 4] =
        *Self::VARIANTS.as_array().expect("the length is the number of variants");

    pub fn label(self) -> &'static str {
        match self {
            Self::MinusY => "−Y",
            Self::PlusY => "+Y",
            Self::MinusX => "−X",
            Self::PlusX => "+X",
        }
    }

    pub fn vector(self) -> DVec3 {
        match self {
            Self::MinusY => DVec3::NEG_Y,
            Self::PlusY => DVec3::Y,
            Self::MinusX => DVec3::NEG_X,
            Self::PlusX => DVec3::X,
        }
    }

    /// The front that points most nearly along `forward`. In a tie, the earlier in [`Self::ALL`]
    /// wins.
    pub fn nearest_to(forward: DVec3) -> Self {
        let along = |front: &Self| front.vector().dot(forward);
        Self::ALL
            .into_iter()
            .rev()
            .max_by(|a, b| along(a).total_cmp(&along(b)))
            .unwrap_or(Self::MinusY)
    }

    /// The front of a JBeam vehicle: by its `refNodes`, or else the game's usual one.
    pub fn of_jbeam(authored: &AuthoredVehicle) -> Self {
        authored.forward.map_or(Self::MinusY, Self::nearest_to)
    }

    /// The sections of a vehicle that fills `bounds`, in its asset's frame.
    pub fn grid(self, bounds: Bounds) -> Grid {
        let rear = DVec3::ZERO - self.vector();
        let axes = [rear.cross(DVec3::Z), rear, DVec3::Z];
        Grid::new(bounds.center().into(), axes.map(|axis| axis.dot(bounds.size())))
            .with_axes(axes.map(Into::into))
    }
}

/// How a vehicle gives way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    /// As chunks and bonds, like any asset.
    #[default]
    Fracturing,
    /// As nodes and beams, which its skin follows.
    Crumpling,
}

impl BodyKind {
    /// Both kinds, in the order in which they are offered.
    pub const ALL: [Self; 2] = [Self::Crumpling, Self::Fracturing];

    /// The kind's name in JSON and on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Self::Fracturing => "fracturing",
            Self::Crumpling => "crumpling",
        }
    }

    pub fn is_fracturing(&self) -> bool {
        *self == Self::Fracturing
    }
}

/// What becomes of a part of a crumpling vehicle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CarPart {
    /// A panel dents.
    #[default]
    Panel,
    /// A wheel keeps its shape.
    Wheel,
    /// Glass cracks, and falls out in shards.
    Glass,
    /// A bumper dents, and can come off whole.
    Bumper,
}

impl CarPart {
    /// The kind of part that a part's name suggests.
    pub fn by_name(name: &str) -> Self {
        const WORDS: [(CarPart, &[&str]); 3] = [
            (CarPart::Wheel, &["wheel", "tyre", "tire"]),
            (CarPart::Glass, &["glass", "window", "windscreen", "windshield"]),
            (CarPart::Bumper, &["bumper"]),
        ];
        let name = name.to_lowercase();
        for (part, words) in WORDS {
            if words.iter().any(|word| name.contains(word)) {
                return part;
            }
        }
        Self::Panel
    }
}

/// A crash test. Left and right are the driver's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crash {
    pub kind: CrashKind,
    /// The vehicle's speed as it meets the obstacle, in km/h.
    pub speed: f64,
    /// Degrees by which the obstacle is moved round the vehicle, counter-clockwise seen from above.
    /// For a roof drop or a rollover, it adds to the roll.
    #[serde(default)]
    pub angle: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum CrashKind {
    Front,
    FrontLeft,
    FrontRight,
    Pole,
    SideLeft,
    SideRight,
    Rear,
    Roof,
    Rollover,
}

impl CrashKind {
    pub const ALL: [Self; 9] =
        *Self::VARIANTS.as_array().expect("the length is the number of variants");

    /// Where the obstacle is, in degrees from the front and counter-clockwise. A vehicle that meets
    /// the ground has none.
    pub fn bearing(self) -> Option<f64> {
        match self {
            Self::Front | Self::FrontLeft | Self::FrontRight | Self::Pole => Some(0.0),
            Self::SideLeft => Some(90.0),
            Self::SideRight => Some(-90.0),
            Self::Rear => Some(180.0),
            Self::Roof | Self::Rollover => None,
        }
    }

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
            Self::Rollover => "Rollover",
        }
    }
}

impl Crash {
    /// Approximations of the usual tests. Every barrier here is rigid and stands still, so where the
    /// real one crushes or moves, the speed is that which does about the same harm.
    pub const PRESETS: [(&str, Self); 5] = [
        ("Roughly NCAP frontal", Self { kind: CrashKind::Front, speed: 56.0, angle: 0.0 }),
        ("Roughly IIHS offset", Self { kind: CrashKind::FrontLeft, speed: 55.0, angle: 0.0 }),
        ("Roughly IIHS side", Self { kind: CrashKind::SideLeft, speed: 32.0, angle: 0.0 }),
        ("Roughly FMVSS 214 pole", Self { kind: CrashKind::Pole, speed: 32.0, angle: 75.0 }),
        ("Roughly FMVSS 208 rollover", Self { kind: CrashKind::Rollover, speed: 48.0, angle: 0.0 }),
    ];

    /// A crash at the speed that is usual for its kind of test.
    pub fn of_kind(kind: CrashKind) -> Self {
        let speed = match kind {
            CrashKind::Front | CrashKind::FrontLeft | CrashKind::FrontRight => 56.0,
            CrashKind::SideLeft | CrashKind::SideRight | CrashKind::Rear | CrashKind::Pole => 35.0,
            CrashKind::Roof => 25.0,
            CrashKind::Rollover => 48.0,
        };
        Self { kind, speed, angle: 0.0 }
    }

    pub fn metres_per_second(&self) -> f64 {
        self.speed / 3.6
    }
}
