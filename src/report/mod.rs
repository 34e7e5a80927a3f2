//! Runs and assessments, written out for people and for other programs.

mod assessment;
mod asset;
mod balance;
mod fit;
mod heatmap;
mod history_csv;
mod html;
mod junit;
mod plot;
mod run_json;
mod run_text;
mod search;

pub(crate) use assessment::{assessment_json, assessment_text, location_name};
#[cfg(any(feature = "gui", test))]
pub(crate) use assessment::{locations_csv, sections_csv};
#[cfg(any(feature = "gui", test))]
pub(crate) use asset::loose_parts;
pub(crate) use asset::{
    asset_json, asset_remarks, asset_text, hierarchy_text, mesh_json, mesh_remarks, mesh_text,
    size_remark, size_text,
};
#[cfg(any(feature = "gui", test))]
pub(crate) use balance::{WEIGHTLESS, misses_text, range_text};
pub(crate) use balance::{balance_json, balance_text};
#[cfg(any(feature = "gui", test))]
pub(crate) use fit::{changed_values, outcome_rows};
pub(crate) use fit::{fit_json, fit_text};
pub(crate) use heatmap::Heatmap;
#[cfg(any(feature = "gui", test))]
pub(crate) use heatmap::{Caption, Contours, HeatmapLayout};
pub(crate) use history_csv::history_csv;
pub(crate) use html::html;
pub(crate) use junit::junit;
pub(crate) use run_json::{comparison_json, run_json, stand_json};
pub(crate) use run_text::{comparison_text, crash_summary, run_text};
pub(crate) use search::{found_json, found_text, map_json, map_text};

use crate::study::{Baseline, Comparison, Outcome, is_accepted};

/// Runs that are reported on together.
pub(crate) struct Report<'a> {
    pub runs: Vec<(&'a Outcome, Option<Comparison>)>,
    /// The names of the runs that could not be made, and why.
    pub errors: Vec<(&'a str, String)>,
    /// How far a figure may be from the baseline, in percent.
    pub tolerance: f64,
}

impl<'a> Report<'a> {
    pub fn new(
        outcomes: impl Iterator<Item = &'a Outcome>,
        baseline: Option<&Baseline>,
        tolerance: f64,
    ) -> Self {
        Self {
            runs: outcomes.map(|it| (it, baseline.map(|baseline| baseline.compare(it)))).collect(),
            errors: Vec::new(),
            tolerance,
        }
    }

    pub fn outcomes(&self) -> Vec<&'a Outcome> {
        self.runs.iter().map(|(outcome, _)| *outcome).collect()
    }

    pub fn passes(&self, (outcome, comparison): &(&Outcome, Option<Comparison>)) -> bool {
        is_accepted(outcome, comparison.as_ref(), self.tolerance)
    }

    /// The positions of the runs, the largest change from the baseline first.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.runs.len()).collect();
        order.sort_by(|&a, &b| Comparison::largest_first(&self.runs[a].1, &self.runs[b].1));
        order
    }
}

fn csv_bytes(
    write: impl FnOnce(&mut csv::Writer<Vec<u8>>) -> Result<(), csv::Error>,
) -> Result<Vec<u8>, csv::Error> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    write(&mut writer)?;
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// As in "1 material" and "8 materials".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
