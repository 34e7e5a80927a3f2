use std::{fmt, str::FromStr};

use crate::figures::read_with_marks;

/// How many hits it takes, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hits {
    /// From 1 to [`Hits::MOST`].
    Count(u32),
    /// Each hit still takes health, but counting has stopped.
    Beyond,
    Never,
}

impl Hits {
    pub const MOST: u32 = 1000;

    /// For a count that may be past the limit, or infinite.
    pub(super) fn of(count: f64) -> Self {
        match count {
            f64::INFINITY => Self::Never,
            _ if count > Self::MOST.into() => Self::Beyond,
            _ => Self::Count((count as u32).max(1)),
        }
    }

    /// A count that stands for it.
    pub(super) fn number(self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(count.into()),
            Self::Beyond => Some(2.0 * f64::from(Self::MOST)),
            Self::Never => None,
        }
    }

    /// How far apart two are, as the logarithm of a ratio.
    pub(super) fn distance_to(self, other: Self) -> f64 {
        const FOR_NEVER: f64 = 1e5;
        libm::log(self.number().unwrap_or(FOR_NEVER) / other.number().unwrap_or(FOR_NEVER)).abs()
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

impl FromStr for Hits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let word = [Self::Never, Self::Beyond]
            .into_iter()
            .find(|it| text.eq_ignore_ascii_case(&it.to_string()));
        // A spreadsheet may write 3 as 3.00 or 3,00, but 1.000 could be one or a thousand.
        let readings = [('.', ','), (',', '.')]
            .map(|(decimal, group)| read_with_marks::<f64>(text, decimal, group));
        let mut counts = readings.into_iter().flatten();
        let count = counts.next().filter(|&first| counts.all(|other| other == first));
        let count = count.filter(|it| it.fract() == 0.0 && (1.0..=Self::MOST.into()).contains(it));
        word.or(count.map(Self::of)).ok_or_else(|| {
            format!("is neither `never` nor a plain whole number from 1 to {}", Self::MOST)
        })
    }
}

/// What the hits are counted up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Goal {
    #[default]
    FirstPiece,
    /// Of the mass, above 0 and up to 1.
    Share(f64),
}

impl Goal {
    /// `loose` is the share of the mass that the hits have freed.
    pub(super) fn is_reached(self, loose: f64) -> bool {
        const ROUNDING: f64 = 1e-12;
        match self {
            Self::FirstPiece => loose > ROUNDING,
            Self::Share(share) => loose > ROUNDING && loose >= share - ROUNDING,
        }
    }
}
