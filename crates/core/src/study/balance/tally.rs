//! The counts of one cell over its spots and seeds, and the runs that show them.

use blastlab_runtime::Tick;

use super::Subject;
use crate::{
    document::{HitRange, Hits, Scenario, Shot, Weapon},
    sim::{FiringRange, Volley},
};

/// The hits from one spot on one seed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct CountedVolley {
    pub hits: Hits,
    pub seed: u64,
    pub is_weightless: bool,
    /// True if the goal was reached with no bond of the material broken, because weaker parts gave way.
    pub is_owed_to_others: bool,
    pub shots: Vec<Shot>,
}

/// The hits of one weapon that one material takes on one asset.
#[derive(Clone, Debug, PartialEq)]
pub struct HitTally {
    fewest: CountedVolley,
    median: CountedVolley,
    most: CountedVolley,
    /// The number of spots that were tried, over all seeds.
    pub spots: usize,
    /// True if some seed was counted without weight, because the asset would have fallen by itself.
    pub is_weightless: bool,
}

impl HitTally {
    /// There is at least one volley.
    pub(super) fn of(mut volleys: Vec<CountedVolley>) -> Self {
        // Volleys that are owed to other parts say nothing of the material.
        if !volleys.iter().all(|volley| volley.is_owed_to_others) {
            volleys.retain(|volley| !volley.is_owed_to_others);
        }
        volleys.sort_by_key(|volley| volley.hits);
        Self {
            fewest: volleys[0].clone(),
            median: volleys[volleys.len() / 2].clone(),
            most: volleys[volleys.len() - 1].clone(),
            spots: volleys.len(),
            is_weightless: volleys.iter().any(|volley| volley.is_weightless),
        }
    }

    pub fn median(&self) -> Hits {
        self.median.hits
    }

    pub fn range(&self) -> HitRange {
        HitRange { fewest: self.fewest.hits, most: self.most.hits }
    }

    /// The scenario that shows a count, with time to see what follows. It is one that misses
    /// `target` if any does, and otherwise the median.
    pub fn replay(&self, subject: &Subject, weapon: &Weapon, target: Option<HitRange>) -> Scenario {
        const AFTERMATH_SECONDS: f64 = 2.5;
        /// A volley that never ends is shown with at least this many shots.
        const SHOTS_WITHOUT_A_COUNT: usize = 3;

        let volley = match target {
            Some(target) if self.most.hits > target.most => &self.most,
            Some(target) if self.fewest.hits < target.fewest => &self.fewest,
            _ => &self.median,
        };
        let mut shots = volley.shots.clone();
        if volley.hits == Hits::Never
            && let Some(&last) = shots.last()
        {
            shots.resize(shots.len().max(SHOTS_WITHOUT_A_COUNT), last);
        }

        let mut scenario = Scenario { seed: volley.seed, ..subject.case.scenario.clone() };
        scenario.self_weight &= !volley.is_weightless;
        let mut tick = FiringRange::FIRST_SHOT;
        for shot in shots {
            scenario.forces.push(weapon.fired(tick.seconds(), shot));
            scenario.duration = (tick.seconds() + AFTERMATH_SECONDS).ceil();
            tick.0 += ticks_between_hits(weapon);
        }
        scenario
    }
}

/// A weapon fires at its own rate, but a slow one no slower than a run of the most hits can last.
pub(super) fn ticks_between_hits(weapon: &Weapon) -> u32 {
    const LONGEST_WAIT: u32 = 30;
    if weapon.force.anywhere().hit().is_none() {
        return Volley::PROJECTILE_TICKS;
    }
    Tick::nearest(weapon.seconds_between_rounds()).0.clamp(1, LONGEST_WAIT)
}
