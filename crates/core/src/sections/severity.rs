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
    pub const ALL: [Self; 4] = [Self::NoDamage, Self::Minor, Self::Moderate, Self::Severe];

    /// As BeamNG spells it.
    pub fn name(self) -> &'static str {
        ["No damage", "Minor", "Moderate", "Severe"][self as usize]
    }

    /// From 0 to 3.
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
        /// m/s. One cell takes about this change of speed in a moderate crash.
        const LEAST_BLOW: f64 = 2.5;
        /// Impacts that harm nothing stay in this share of the scale.
        const HARMLESS: f64 = 0.25;
        let highest = end.worst_cell(channel);
        match channel {
            Channel::Beam => highest.max(self.moderate / 3.0),
            Channel::Collision if end.total(Channel::Beam) <= self.minor => {
                (highest / HARMLESS).max(LEAST_BLOW * mass)
            }
            Channel::Collision => highest.max(LEAST_BLOW * mass),
        }
    }

    /// The band that an overall damage is in.
    pub fn severity_of(&self, damage: f64) -> Severity {
        match damage {
            _ if damage.is_nan() || damage <= self.minor => Severity::NoDamage,
            _ if damage >= self.severe => Severity::Severe,
            _ if damage >= self.moderate => Severity::Moderate,
            _ => Severity::Minor,
        }
    }
}
