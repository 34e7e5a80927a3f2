//! What can be asked of the [`HeatmapPanel`](super::HeatmapPanel).

use std::{path::PathBuf, sync::Arc};

use blastlab_core::sections::{Cell, Snapshot};
use blastlab_runtime::Tick;
use strum::{IntoStaticStr, VariantArray};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HeatmapCommand {
    CountSince(Since),
    /// Counts a vehicle's damage from the snapshot in this file.
    CompareWith(PathBuf),
    CloseSnapshot,
    SelectCell(Option<Cell>),
    Export(DamageExport, PathBuf),
}

/// What the damage on show is counted from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Since {
    #[default]
    Start,
    /// A snapshot keeps its values through edits, so a run can be compared with an earlier one.
    Snapshot { name: String, sections: Arc<Snapshot> },
    /// One impact alone. It is known by its first tick, as an edit may add or remove others before it.
    Impact(Tick),
}

/// A file that the damage on show can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum DamageExport {
    #[strum(serialize = "Sections as CSV…")]
    SectionsCsv,
    #[strum(serialize = "Locations as CSV…")]
    LocationsCsv,
    #[strum(serialize = "Sections and locations as JSON…")]
    Json,
    #[strum(serialize = "Heatmap as PNG…")]
    Png,
}

impl DamageExport {
    pub fn label(self) -> &'static str {
        self.into()
    }

    /// What follows the scenario's name in the suggested file name.
    pub fn name_suffix(self) -> &'static str {
        match self {
            Self::SectionsCsv => "sections",
            Self::LocationsCsv => "locations",
            Self::Json => "damage",
            Self::Png => "heatmap",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::SectionsCsv | Self::LocationsCsv => "csv",
            Self::Json => "json",
            Self::Png => "png",
        }
    }
}
