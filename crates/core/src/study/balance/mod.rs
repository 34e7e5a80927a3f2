//! Counts the hits of each weapon that each material takes, and solves for the counts that are wanted.

mod conflicts;
mod hit_counter;
mod hits;
mod model;
mod solver;

pub use hit_counter::{HitCounter, HitTally};
pub use hits::{HitGoal, Hits};
pub use solver::Solution;

use crate::material::Material;

/// The hits that a material is meant to take, with one entry per weapon. `None` means no target.
pub type Targets = Vec<Option<Hits>>;

/// One material against each of the project's weapons.
#[derive(Clone, Debug, PartialEq)]
pub struct BalanceRow {
    pub material: Material,
    /// The hits that were counted, with one entry per weapon.
    pub tallies: Vec<HitTally>,
    pub targets: Targets,
}

impl BalanceRow {
    /// The position of each weapon whose target is missed, with that target.
    pub fn misses(&self) -> impl Iterator<Item = (usize, Hits)> {
        let cells = self.tallies.iter().zip(&self.targets).enumerate();
        cells.filter_map(|(weapon, (tally, &target))| match target {
            Some(target) if target != tally.median => Some((weapon, target)),
            _ => None,
        })
    }

    pub fn meets_targets(&self) -> bool {
        self.misses().next().is_none()
    }
}
