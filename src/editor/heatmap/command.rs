use std::path::PathBuf;

use super::reading::{Export, Since};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HeatmapCommand {
    CountSince(Since),
    /// Counts a vehicle's damage from the snapshot in this file.
    CompareWith(PathBuf),
    CloseSnapshot,
    Export(Export, PathBuf),
}
