//! A count of hits, a range of counts, and the goal that hits are counted towards.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Parameter;
use crate::figures::parse_with_separators;

/// How many hits it takes to reach a [`HitGoal`]. The variants sort from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hits {
    /// From 1 to [`Hits::MOST`].
    Count(u32),
    /// More than [`Hits::MOST`]. Each hit still takes health, but counting has stopped.
    Beyond,
    Never,
}

impl Hits {
    pub const MOST: u32 = 1000;

    /// `count` may be past the limit, or infinite.
    pub(crate) fn from_number(count: f64) -> Self {
        if count == f64::INFINITY {
            Self::Never
        } else if count > Self::MOST.into() {
            Self::Beyond
        } else {
            Self::Count((count as u32).max(1))
        }
    }

    /// The count to calculate with: one past the limit for `Beyond`, and infinite for `Never`.
    pub(crate) fn as_number(self) -> f64 {
        match self {
            Self::Count(count) => count.into(),
            Self::Beyond => f64::from(Self::MOST + 1),
            Self::Never => f64::INFINITY,
        }
    }

    /// How far apart two counts are, as the logarithm of their ratio.
    pub(crate) fn distance_to(self, other: Self) -> f64 {
        const NEVER_AS_NUMBER: f64 = 1e5;
        let number = |hits: Self| hits.as_number().min(NEVER_AS_NUMBER);
        libm::log(number(self) / number(other)).abs()
    }
}

impl fmt::Display for Hits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(formatter),
            Self::Beyond => formatter.pad(&format!("over {}", Self::MOST)),
            Self::Never => formatter.pad("never"),
        }
    }
}

/// The message has no subject, so that a caller can put the text or its cell in front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseHitsError {
    #[error(
        "is neither `never`, a plain whole number from 1 to {}, nor a range such as `3 to 5`",
        Hits::MOST
    )]
    NotHits,
    #[error("is a range that ends below its start; put the fewest hits first")]
    Crossed,
}

impl FromStr for Hits {
    type Err = ParseHitsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        for word in [Self::Never, Self::Beyond] {
            if text.eq_ignore_ascii_case(&word.to_string()) {
                return Ok(word);
            }
        }
        match unambiguous_number(text) {
            Some(count) if count.fract() == 0.0 && (1.0..=Self::MOST.into()).contains(&count) => {
                Ok(Self::from_number(count))
            }
            _ => Err(ParseHitsError::NotHits),
        }
    }
}

/// A spreadsheet may write 3 as 3.00 or 3,00. But 1.000 could be one or a thousand, and gives `None`.
fn unambiguous_number(text: &str) -> Option<f64> {
    let with_decimal_point = parse_with_separators::<f64>(text, '.', ',');
    let with_decimal_comma = parse_with_separators::<f64>(text, ',', '.');
    match (with_decimal_point, with_decimal_comma) {
        (Some(first), Some(second)) if first != second => None,
        _ => with_decimal_point.or(with_decimal_comma),
    }
}

/// The counts from `fewest` to `most`, both included. It is written as `4`, `3 to 5` or `never`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HitRange {
    pub fewest: Hits,
    pub most: Hits,
}

impl HitRange {
    pub fn exactly(hits: Hits) -> Self {
        Self { fewest: hits, most: hits }
    }

    pub fn includes(self, other: Self) -> bool {
        self.fewest <= other.fewest && other.most <= self.most
    }

    /// The smallest range that includes both.
    pub fn joined(self, other: Self) -> Self {
        Self { fewest: self.fewest.min(other.fewest), most: self.most.max(other.most) }
    }
}

impl fmt::Display for HitRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fewest == self.most {
            return self.fewest.fmt(formatter);
        }
        formatter.pad(&format!("{} to {}", self.fewest, self.most))
    }
}

impl FromStr for HitRange {
    type Err = ParseHitsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_lowercase();
        let ends = ["to", "..", "-", "–"].into_iter().find_map(|mark| text.split_once(mark));
        let Some((fewest, most)) = ends else { return Ok(Self::exactly(text.parse()?)) };

        let range = Self { fewest: fewest.parse()?, most: most.parse()? };
        if range.fewest <= range.most { Ok(range) } else { Err(ParseHitsError::Crossed) }
    }
}

/// A single count is stored as a number, and anything else as its text.
impl Serialize for HitRange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.fewest {
            Hits::Count(count) if self.fewest == self.most => serializer.serialize_u32(count),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for HitRange {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "Write the hits as 4, \"3 to 5\" or \"never\"")]
        enum Stored {
            Number(f64),
            Text(String),
        }

        let text = match Stored::deserialize(deserializer)? {
            Stored::Number(number) => number.to_string(),
            Stored::Text(text) => text,
        };
        text.parse().map_err(|cause| de::Error::custom(format!("The target {text:?} {cause}")))
    }
}

/// What hits are counted until. Only the parts that are made of the material in question count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum HitGoal {
    /// A piece comes loose, with every hit on one spot.
    #[default]
    FirstPiece,
    /// A player can see through a round hole of this diameter, in metres.
    Hole(f64),
    /// This percentage of the asset's outline no longer blocks a line of sight.
    CoverGone(f64),
    /// This percentage of the mass is loose.
    MassLoose(f64),
}

impl HitGoal {
    pub const DIAMETER: Parameter = Parameter {
        key: "until",
        label: "The hole's diameter",
        unit: "m",
        range: 0.01..=100.0,
        step: 0.005,
        help: "The hits go on until a player can see through all of a circle this wide.",
    };
    pub const PERCENTAGE: Parameter = Parameter {
        key: "until",
        label: "The share",
        unit: "%",
        range: 0.001..=100.0,
        step: 0.1,
        help: "The hits go on until this much is gone.",
    };

    /// The goal's number with its description, if it has one.
    pub fn size_mut(&mut self) -> Option<(Parameter, &mut f64)> {
        match self {
            Self::FirstPiece => None,
            Self::Hole(diameter) => Some((Self::DIAMETER, diameter)),
            Self::CoverGone(percent) | Self::MassLoose(percent) => {
                Some((Self::PERCENTAGE, percent))
            }
        }
    }

    pub fn is_first_piece(&self) -> bool {
        *self == Self::FirstPiece
    }
}

/// The words that follow "until".
impl fmt::Display for HitGoal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FirstPiece => write!(formatter, "the first piece is loose"),
            Self::Hole(diameter) => write!(formatter, "there is a hole of {diameter} m"),
            Self::CoverGone(percent) => write!(formatter, "{percent} % of the cover is gone"),
            Self::MassLoose(percent) => write!(formatter, "{percent} % of the mass is loose"),
        }
    }
}
