use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// kg/m³, within [`Self::RANGE`].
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

impl TryFrom<f64> for Density {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        let (least, most) = Self::RANGE.into_inner();
        (Self::RANGE.contains(&value).then_some(Self(value)))
            .ok_or_else(|| format!("Density is {value}; it must be from {least} to {most} kg/m³"))
    }
}
