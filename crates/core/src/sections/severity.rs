//! Grades a vehicle's overall damage.

use serde::{Deserialize, Serialize};

use super::{Channel, Snapshot};

/// How bad a vehicle's overall damage is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Severity {
    NoDamage,
    Minor,
    Moderate,
    Severe,
}

impl Severity {
    /// Every severity, from the mildest to the worst.
    pub const ALL: [Self; 4] = [Self::NoDamage, Self::Minor, Self::Moderate, Self::Severe];

    /// The severity's name as BeamNG spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoDamage => "No damage",
            Self::Minor => "Minor",
            Self::Moderate => "Moderate",
            Self::Severe => "Severe",
        }
    }

    /// The severity as a number, from 0 for no damage to 3 for severe.
    pub fn level(self) -> u8 {
        self as u8
    }
}

/// Where each severity begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SeverityBands {
    /// Damage above this is minor.
    pub minor: f64,
    /// Damage from this on is moderate.
    pub moderate: f64,
    /// Damage from this on is severe.
    pub severe: f64,
}

impl Default for SeverityBands {
    fn default() -> Self {
        Self { minor: 50.0, moderate: 10_000.0, severe: 30_000.0 }
    }
}

impl SeverityBands {
    /// The top of the colour scale for a run that ends with `end`, of a vehicle of `mass` kg. It is
    /// never so low that a scratch gets the colour of a wreck.
    pub fn top_of_scale(&self, end: &Snapshot, channel: Channel, mass: f64) -> f64 {
        /// The change of speed, in m/s, that one cell takes in a moderate crash.
        const MODERATE_DELTA_V: f64 = 2.5;
        /// Impacts that harm nothing stay in this share of the scale.
        const HARMLESS: f64 = 0.25;
        let highest = end.worst_cell(channel);
        match channel {
            Channel::Beam => highest.max(self.moderate / 3.0),
            Channel::Collision if end.total(Channel::Beam) <= self.minor => {
                (highest / HARMLESS).max(MODERATE_DELTA_V * mass)
            }
            Channel::Collision => highest.max(MODERATE_DELTA_V * mass),
        }
    }

    /// The band that an overall damage is in.
    pub fn severity_of(&self, damage: f64) -> Severity {
        if damage.is_nan() || damage <= self.minor {
            Severity::NoDamage
        } else if damage >= self.severe {
            Severity::Severe
        } else if damage >= self.moderate {
            Severity::Moderate
        } else {
            Severity::Minor
        }
    }
}
