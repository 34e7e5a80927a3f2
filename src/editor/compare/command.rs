use std::path::PathBuf;

use super::set::Set;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CompareCommand {
    /// Shows a set, and runs it unless there is something to choose first.
    Compare(Set),
    RunBatch,
    /// Opens one of the batch's runs in the preview.
    OpenEntry(usize),
    LoadBaseline(PathBuf),
    CloseBaseline,
    Cancel,
    Write(Output, PathBuf),
    /// With the JSON of each run, once its repeats are made.
    SaveBaseline(PathBuf, Vec<serde_json::Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Baseline,
    Html,
    Markdown,
    Junit,
    BatchCsv,
    RunCsv,
    /// A project of its own that gives the same numbers anywhere.
    Reproduction,
}

impl Output {
    pub const OF_A_BATCH: [Self; 5] =
        [Self::Baseline, Self::Html, Self::Markdown, Self::Junit, Self::BatchCsv];
    pub const OF_THE_PREVIEW: [Self; 2] = [Self::RunCsv, Self::Reproduction];

    /// What the menu says, the suggested name, and the extension, which a folder has none of.
    pub fn description(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Baseline => ("As a baseline…", "baseline", Some("json")),
            Self::Html => ("As an HTML report…", "report", Some("html")),
            Self::Markdown => ("As a Markdown summary…", "summary", Some("md")),
            Self::Junit => ("As JUnit XML…", "results", Some("xml")),
            Self::BatchCsv => ("Every tick as CSV…", "batch", Some("csv")),
            Self::RunCsv => ("This run as CSV…", "run", Some("csv")),
            Self::Reproduction => ("This run as a project to pass on…", "reproduction", None),
        }
    }
}
