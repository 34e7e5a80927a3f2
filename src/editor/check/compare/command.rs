//! What can be asked of the [`ComparePage`](super::ComparePage).

use std::path::PathBuf;

use strum::IntoStaticStr;

use crate::editor::shell::CheckTab;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CompareCommand {
    /// Shows the tab of this kind of batch, and runs that unless there is something to choose first.
    Compare(BatchKind),
    RunBatch,
    Cancel,
    /// Opens the batch's run at this position in the preview.
    OpenEntry(usize),

    LoadBaseline(PathBuf),
    CloseBaseline,
    Write(RunOutput, PathBuf),
    /// Writes a baseline once its repeats are made. It has the JSON of each run.
    SaveBaseline(PathBuf, Vec<serde_json::Value>),
}

/// What the runs of a batch differ in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr)]
pub(crate) enum BatchKind {
    #[default]
    Project,
    #[strum(serialize = "Other materials")]
    Materials,
    #[strum(serialize = "Both rule sets")]
    Rules,
    #[strum(serialize = "Fracture seeds")]
    Seeds,
    #[strum(serialize = "Solver iterations")]
    Iterations,
    /// The standard batch of crashes, shots and a blast.
    Vehicles,
}

impl BatchKind {
    /// The kinds that share the Variations tab.
    pub const VARIATIONS: [Self; 4] = [Self::Materials, Self::Seeds, Self::Iterations, Self::Rules];

    pub fn tab(self) -> CheckTab {
        match self {
            Self::Project => CheckTab::Scenarios,
            Self::Vehicles => CheckTab::Vehicles,
            Self::Materials | Self::Rules | Self::Seeds | Self::Iterations => CheckTab::Variations,
        }
    }

    pub fn label(self) -> &'static str {
        self.into()
    }
}

/// What can be written of the batch's runs, or of the preview's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
pub(crate) enum RunOutput {
    #[strum(serialize = "As a baseline…")]
    Baseline,
    #[strum(serialize = "As an HTML report…")]
    Html,
    #[strum(serialize = "As a Markdown summary…")]
    Markdown,
    #[strum(serialize = "As JUnit XML…")]
    Junit,
    #[strum(serialize = "Every tick as CSV…")]
    BatchCsv,
    #[strum(serialize = "This run as CSV…")]
    RunCsv,
    /// A project of its own that gives the same numbers anywhere.
    #[strum(serialize = "This run as a project to pass on…")]
    Reproduction,
}

impl RunOutput {
    pub const OF_A_BATCH: [Self; 5] =
        [Self::Baseline, Self::Html, Self::Markdown, Self::Junit, Self::BatchCsv];
    pub const OF_THE_PREVIEW: [Self; 2] = [Self::RunCsv, Self::Reproduction];

    pub fn label(self) -> &'static str {
        self.into()
    }

    /// The suggested name, without its extension.
    pub fn file_stem(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Html => "report",
            Self::Markdown => "summary",
            Self::Junit => "results",
            Self::BatchCsv => "batch",
            Self::RunCsv => "run",
            Self::Reproduction => "reproduction",
        }
    }

    /// `None` for a folder.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Baseline => Some("json"),
            Self::Html => Some("html"),
            Self::Markdown => Some("md"),
            Self::Junit => Some("xml"),
            Self::BatchCsv | Self::RunCsv => Some("csv"),
            Self::Reproduction => None,
        }
    }
}
