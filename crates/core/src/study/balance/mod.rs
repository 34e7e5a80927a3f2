//! How many hits of each weapon each material takes, and the materials that take as many as wanted.

mod conflicts;
mod hits;
mod model;
mod range;
mod solver;

pub use hits::{Goal, Hits};
pub use range::{Range, Tally};
pub use solver::Solution;

use crate::material::Material;

/// By weapon, the hits that a material is meant to take.
pub type Targets = Vec<Option<Hits>>;

/// One material against each of the project's weapons.
#[derive(Clone, Debug, PartialEq)]
pub struct BalanceRow {
    pub material: Material,
    pub tallies: Vec<Tally>,
    pub targets: Targets,
}

impl BalanceRow {
    /// The positions of the weapons whose targets are missed, with those targets.
    pub fn misses(&self) -> impl Iterator<Item = (usize, Hits)> {
        let cells = self.tallies.iter().zip(&self.targets).enumerate();
        cells.filter_map(|(weapon, (tally, target))| {
            Some((weapon, target.filter(|&it| it != tally.median)?))
        })
    }
}
