//! What can be asked of the [`BalancePage`](super::BalancePage).

use std::path::PathBuf;

use blastlab_core::study::Solution;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BalanceCommand {
    /// Opens the run of a cell, given by the positions of its material and its weapon.
    Play {
        material: usize,
        weapon: usize,
    },
    /// Looks for the values that meet the targets.
    Solve,
    /// Shows what was found. Each solution comes with its material's position in the library.
    Offer(Vec<(usize, Solution)>),
    /// Keeps the targets of a weapon that has been renamed.
    FollowWeaponRename {
        from: String,
        to: String,
    },
    ImportTargets(PathBuf),
    ExportTargets(PathBuf),
    ExportCounts(PathBuf),
}
