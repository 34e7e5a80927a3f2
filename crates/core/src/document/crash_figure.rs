use serde::{Deserialize, Serialize};

/// What is measured in an impact of a crumpling vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CrashFigure {
    Crush,
    DynamicCrush,
    CabinIntrusion,
    PeakG,
    DeltaV,
    StoppingTime,
}

impl CrashFigure {
    pub const ALL: [Self; 6] = [
        Self::Crush,
        Self::DynamicCrush,
        Self::CabinIntrusion,
        Self::PeakG,
        Self::DeltaV,
        Self::StoppingTime,
    ];

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        ["crush", "dynamic_crush", "cabin_intrusion", "peak_g", "delta_v", "stopping_time"]
            [self as usize]
    }

    pub fn label(self) -> &'static str {
        [
            "Crush",
            "Dynamic crush",
            "Cabin intrusion",
            "Peak deceleration",
            "Delta-v",
            "Stopping time",
        ][self as usize]
    }

    pub fn unit(self) -> &'static str {
        ["m", "m", "m", "g", "km/h", "s"][self as usize]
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

    /// As in "0.62 m".
    pub fn text(self, value: f64) -> String {
        format!("{value:.0$} {1}", [2, 2, 2, 1, 1, 3][self as usize], self.unit())
    }
}
