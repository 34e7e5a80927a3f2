//! What can be asked of the [`BalanceTable`](super::BalanceTable).

use std::path::PathBuf;

use blastlab_core::{document::HitRange, study::Question};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BalanceCommand {
    /// Opens the run of a cell, on the asset that is worst for it. `material` is a library position.
    Play {
        material: usize,
        question: Question,
    },
    /// Sets a cell's target, or with `None` removes it.
    SetTarget {
        material: usize,
        question: Question,
        hits: Option<HitRange>,
    },
    /// Sets whether every material is counted on the asset of the scenario with this name.
    SetTestAsset(String, bool),
    /// Removes the targets whose material is not in the library.
    RemoveOrphans,
    ImportTargets(PathBuf),
    ExportTargets(PathBuf),
    ExportCounts(PathBuf),
}
