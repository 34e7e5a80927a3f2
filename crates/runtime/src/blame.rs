//! Decides which cause a bond's damage is counted against when several load it at once.

use crate::Cause;

/// Where no load would harm the bond alone, every load of at least this share of the largest is blamed.
pub(crate) const JOINT_SHARE: f64 = 0.25;

/// One of the loads on a bond.
#[derive(Clone, Copy, Debug)]
pub struct Suspect {
    /// Where the load comes from.
    pub cause: Cause,
    /// The size of the load, in any unit that all suspects of the bond share.
    pub load: f64,
    /// True if this load would harm the bond without the others.
    pub suffices: bool,
}

/// The causes of a bond's damage, each with its share. The shares add up to 1, the largest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Blame(Vec<(Cause, f64)>);

impl Blame {
    /// Shares the blame in proportion to the loads. A load that would do the harm alone is never
    /// excused by a larger one, and a slight load is never blamed for tipping the scale.
    ///
    /// # Panics
    ///
    /// If there is no suspect.
    pub fn among(suspects: impl IntoIterator<Item = Suspect>) -> Self {
        let mut suspects: Vec<Suspect> = suspects.into_iter().collect();
        // A force divider of 0 gives an infinite load, and a distant blow gives none. Either would
        // make the shares NaN.
        for suspect in &mut suspects {
            suspect.load = suspect.load.clamp(1e-100, 1e100);
        }
        suspects.sort_by(|first, second| second.load.total_cmp(&first.load));

        if suspects.iter().any(|suspect| suspect.suffices) {
            suspects.retain(|suspect| suspect.suffices);
        } else {
            let largest = suspects[0].load;
            suspects.retain(|suspect| suspect.load >= JOINT_SHARE * largest);
        }

        let total: f64 = suspects.iter().map(|suspect| suspect.load).sum();
        Self(suspects.iter().map(|suspect| (suspect.cause, suspect.load / total)).collect())
    }

    pub(crate) fn shares(&self) -> &[(Cause, f64)] {
        &self.0
    }

    /// The cause with the largest share.
    pub(crate) fn main_cause(&self) -> Cause {
        let (cause, _) = self.0[0];
        cause
    }
}

impl From<Cause> for Blame {
    fn from(cause: Cause) -> Self {
        Self(vec![(cause, 1.0)])
    }
}
