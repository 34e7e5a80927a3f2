//! A count of hits, and the goal that hits are counted towards.

use std::{fmt, str::FromStr};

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
    pub(super) fn from_number(count: f64) -> Self {
        if count == f64::INFINITY {
            Self::Never
        } else if count > Self::MOST.into() {
            Self::Beyond
        } else {
            Self::Count((count as u32).max(1))
        }
    }

    /// The count to calculate with: twice the limit for `Beyond`, and `None` for `Never`.
    pub(super) fn as_number(self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(count.into()),
            Self::Beyond => Some(2.0 * f64::from(Self::MOST)),
            Self::Never => None,
        }
    }

    /// How far apart two counts are, as the logarithm of their ratio.
    pub(super) fn distance_to(self, other: Self) -> f64 {
        const NEVER_AS_NUMBER: f64 = 1e5;
        let number = |hits: Self| hits.as_number().unwrap_or(NEVER_AS_NUMBER);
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
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("is neither `never` nor a plain whole number from 1 to {}", Hits::MOST)]
pub struct ParseHitsError;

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
            _ => Err(ParseHitsError),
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

/// What must come loose for the counting of hits to stop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum HitGoal {
    #[default]
    FirstPiece,
    /// This share of the mass, above 0 and up to 1.
    Share(f64),
}

impl HitGoal {
    /// `loose` is the share of the mass that the hits have freed.
    pub(super) fn is_reached(self, loose: f64) -> bool {
        const ROUNDING: f64 = 1e-12;
        match self {
            Self::FirstPiece => loose > ROUNDING,
            Self::Share(share) => loose > ROUNDING && loose >= share - ROUNDING,
        }
    }
}
