//! A density that is known to be in range.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A density in kg/m³, within [`Self::RANGE`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Density(f64);

impl Density {
    pub const RANGE: RangeInclusive<f64> = 1.0..=30_000.0;
}

impl From<Density> for f64 {
    fn from(density: Density) -> Self {
        density.0
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "Density is {0}; it must be from {least} to {most} kg/m³",
    least = Density::RANGE.start(),
    most = Density::RANGE.end()
)]
pub struct DensityOutOfRange(f64);

impl TryFrom<f64> for Density {
    type Error = DensityOutOfRange;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if Self::RANGE.contains(&value) { Ok(Self(value)) } else { Err(DensityOutOfRange(value)) }
    }
}
