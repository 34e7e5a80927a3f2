use serde::{Deserialize, Serialize};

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
    pub(crate) const ALL: [Self; 4] = [Self::NoDamage, Self::Minor, Self::Moderate, Self::Severe];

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
