//! Writes out runs, assessments and studies for people and for other programs: as text, JSON, CSV,
//! HTML, Markdown and JUnit XML.

mod assessment;
mod asset;
mod balance;
mod crash_grid;
mod fit;
mod heatmap;
mod history_csv;
mod html;
pub mod json;
mod junit;
mod logs;
mod markdown;
mod plot;
mod proposal;
mod run_section;
mod run_text;
mod search;
mod verdict;

pub use assessment::{damage_sentence, location_name, locations_csv, sections_csv};
pub use asset::{
    asset_remarks, asset_text, hierarchy_text, loose_parts, mesh_remarks, mesh_text, size_remark,
    size_text,
};
pub use balance::{WEIGHTLESS, balance_text, score_text};
pub use fit::{fit_text, outcome_rows};
pub use heatmap::{Heatmap, HeatmapCaption, HeatmapLayout, HeatmapTile, Outlines};
pub use history_csv::history_csv;
pub use html::html;
pub use json::{assessment_json, baseline_json};
pub use junit::junit;
pub use logs::{log_text, logs_text};
pub use markdown::markdown;
pub use proposal::{change_text, changed_values, proposal_paragraphs, review_paragraphs};
pub use run_text::{crash_summary, runs_text};
pub use search::{found_text, map_text};
pub use verdict::{OutdatedVariant, Report};

/// A report could not be encoded.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error(transparent)]
    Junit(#[from] quick_junit::SerializeError),
}

/// The bytes of the rows that `write` gives to its writer.
fn csv_bytes(
    write: impl FnOnce(&mut csv::Writer<Vec<u8>>) -> Result<(), csv::Error>,
) -> Result<Vec<u8>, ReportError> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    write(&mut writer)?;
    Ok(writer.into_inner().map_err(|error| csv::Error::from(error.into_error()))?)
}

/// As in "1 material" and "8 materials".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in "12 kB" and "3.4 MB".
pub fn file_size(bytes: usize) -> String {
    match bytes {
        ..999_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
