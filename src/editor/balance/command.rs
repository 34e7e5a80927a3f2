use std::path::PathBuf;

use blastlab_core::study::Solution;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BalanceCommand {
    /// Opens the run of a cell, given by the positions of its material and its weapon.
    Play(usize, usize),
    Solve,
    /// Each with its material's position in the library.
    Offer(Vec<(usize, Solution)>),
    ImportTargets(PathBuf),
    ExportTargets(PathBuf),
    ExportCounts(PathBuf),
}
