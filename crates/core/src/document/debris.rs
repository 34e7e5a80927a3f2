//! A scenario's limits on loose pieces.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Flaw, Parameter, parameter::LONGEST_RUN};

/// What a game allows its debris to cost. A piece that breaks any one of the limits fades.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DebrisBudget {
    /// When more pieces than this move at once, the smallest fade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_moving: Option<u32>,
    /// A piece with less volume than a cube of this side, in metres, fades.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smallest: Option<f64>,
    /// A piece fades this many seconds after it came loose.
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
    fn limits(&self) -> Vec<(Parameter, f64)> {
        let mut limits = Vec::new();
        if let Some(count) = self.most_moving {
            limits.push((Self::MOST_MOVING, f64::from(count)));
        }
        if let Some(side) = self.smallest {
            limits.push((Self::SMALLEST, side));
        }
        if let Some(seconds) = self.lifetime {
            limits.push((Self::LIFETIME, seconds));
        }
        limits
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        self.limits()
            .into_iter()
            .filter_map(|(parameter, limit)| parameter.check_number(limit))
            .collect()
    }
}

impl fmt::Display for DebrisBudget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_off() {
            return formatter.write_str("off");
        }
        let mut phrases = Vec::new();
        for (parameter, limit) in self.limits() {
            phrases.push(format!("{} {limit} {}", parameter.label.to_lowercase(), parameter.unit));
        }
        formatter.write_str(&phrases.join(", "))
    }
}
