//! The figures that are measured in an impact of a crumpling vehicle.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// What is measured in an impact of a crumpling vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum CrashFigure {
    Crush,
    DynamicCrush,
    CabinIntrusion,
    PeakG,
    DeltaV,
    StoppingTime,
}

impl CrashFigure {
    pub const ALL: [Self; 6] =
        *Self::VARIANTS.as_array().expect("the length is the number of variants");

    /// The figure's name in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Crush => "crush",
            Self::DynamicCrush => "dynamic_crush",
            Self::CabinIntrusion => "cabin_intrusion",
            Self::PeakG => "peak_g",
            Self::DeltaV => "delta_v",
            Self::StoppingTime => "stopping_time",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Crush => "Crush",
            Self::DynamicCrush => "Dynamic crush",
            Self::CabinIntrusion => "Cabin intrusion",
            Self::PeakG => "Peak deceleration",
            Self::DeltaV => "Delta-v",
            Self::StoppingTime => "Stopping time",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Crush | Self::DynamicCrush | Self::CabinIntrusion => "m",
            Self::PeakG => "g",
            Self::DeltaV => "km/h",
            Self::StoppingTime => "s",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Crush => "How far the skin stays pushed in.",
            Self::DynamicCrush => "How far the skin is pushed in at most, before it springs back.",
            Self::CabinIntrusion => "How far a wall of the cabin is pushed in at most.",
            Self::PeakG => "The cabin's worst 10 ms.",
            Self::DeltaV => {
                "The cabin's largest change of velocity within 0.3 s, its rebound included."
            }
            Self::StoppingTime => "From the first touch until the cabin goes no further.",
        }
    }

    /// The value with its unit, as in "0.62 m".
    pub fn text(self, value: f64) -> String {
        let decimals = match self {
            Self::Crush | Self::DynamicCrush | Self::CabinIntrusion => 2,
            Self::PeakG | Self::DeltaV => 1,
            Self::StoppingTime => 3,
        };
        format!("{value:.decimals$} {}", self.unit())
    }
}
