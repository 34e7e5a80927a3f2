//! Decides whose damage it is when several things load a bond at once.

use super::Cause;

/// Where no load would do the harm alone, those of at least this share of the largest do it together.
pub(super) const JOINT_SHARE: f64 = 0.25;

/// One of the loads on a bond.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suspect {
    pub cause: Cause,
    /// In any unit that all suspects of the bond share.
    pub load: f64,
    /// Whether it would harm the bond without the others.
    pub suffices: bool,
}

/// The causes of a bond's loss with their shares, which add up to 1. The largest comes first.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Blame(Vec<(Cause, f64)>);

impl Blame {
    /// A load that would do the harm alone is never excused by a larger one, and a slight load is
    /// never blamed for tipping the scale. There must be a suspect.
    pub fn among(suspects: impl IntoIterator<Item = Suspect>) -> Self {
        let mut suspects: Vec<Suspect> = suspects.into_iter().collect();
        // An infinite stress comes from a divider of 0, and none from a blow that is far away.
        for suspect in &mut suspects {
            suspect.load = suspect.load.clamp(1e-100, 1e100);
        }
        suspects.sort_by(|a, b| b.load.total_cmp(&a.load));
        let (one_suffices, largest) = (suspects.iter().any(|it| it.suffices), suspects[0].load);
        suspects
            .retain(|it| if one_suffices { it.suffices } else { it.load >= JOINT_SHARE * largest });
        let whole: f64 = suspects.iter().map(|it| it.load).sum();
        Self(suspects.iter().map(|it| (it.cause, it.load / whole)).collect())
    }

    pub fn shares(&self) -> &[(Cause, f64)] {
        &self.0
    }

    pub fn main(&self) -> Cause {
        self.0[0].0
    }
}

impl From<Cause> for Blame {
    fn from(cause: Cause) -> Self {
        Self(vec![(cause, 1.0)])
    }
}
