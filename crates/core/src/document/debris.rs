use serde::{Deserialize, Serialize};

use super::{Flaw, Parameter, parameter::LONGEST_RUN};

/// What a game allows its debris to cost. A piece that breaks any one of the limits fades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DebrisBudget {
    /// Beyond so many moving pieces, the smallest fade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_moving: Option<u32>,
    /// The side of a cube of the piece's volume, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smallest: Option<f64>,
    /// Seconds since the piece came loose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<f64>,
}

impl DebrisBudget {
    pub const MOST_MOVING: Parameter = Parameter {
        key: "most_moving",
        label: "Most moving",
        unit: "pieces",
        range: 1.0..=100_000.0,
        step: 0.5,
        help: "When more pieces than this move at once, the smallest fade.",
    };
    pub const SMALLEST: Parameter = Parameter {
        key: "smallest",
        label: "Fade below",
        unit: "m",
        range: 0.001..=100.0,
        step: 0.002,
        help: "A piece with less volume than a cube of this side fades as it comes loose.",
    };
    pub const LIFETIME: Parameter = Parameter {
        key: "lifetime",
        label: "Fade after",
        unit: "s",
        range: 0.01..=LONGEST_RUN,
        step: 0.02,
        help: "A piece fades this long after it came loose.",
    };

    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }

    /// Each limit that is set.
    fn limits(&self) -> impl Iterator<Item = (Parameter, f64)> {
        let all = [
            (Self::MOST_MOVING, self.most_moving.map(f64::from)),
            (Self::SMALLEST, self.smallest),
            (Self::LIFETIME, self.lifetime),
        ];
        all.into_iter().filter_map(|(about, limit)| Some((about, limit?)))
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        self.limits().filter_map(|(about, limit)| about.check_number(limit)).collect()
    }
}

impl std::fmt::Display for DebrisBudget {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = |(about, limit): (Parameter, f64)| {
            format!("{} {limit} {}", about.label.to_lowercase(), about.unit)
        };
        match self.is_off() {
            true => formatter.write_str("off"),
            false => formatter.write_str(&Vec::from_iter(self.limits().map(words)).join(", ")),
        }
    }
}
