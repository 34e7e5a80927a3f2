//! Runs and assessments, written out for people and for other programs.

mod assessment;
mod asset;
mod balance;
mod crash_grid;
mod fit;
mod heatmap;
mod history_csv;
mod html;
mod junit;
mod logs;
mod markdown;
mod plot;
mod run_json;
mod run_text;
mod search;
mod verdict;

pub use assessment::{
    assessment_json, damage_sentence, location_name, locations_csv, sections_csv,
};
pub use asset::{
    asset_json, asset_remarks, asset_text, hierarchy_text, loose_parts, mesh_json, mesh_remarks,
    mesh_text, size_remark, size_text,
};
pub use balance::{WEIGHTLESS, balance_json, balance_text, misses_text, range_text};
pub use fit::{changed_values, fit_json, fit_text, outcome_rows, refit_text};
pub use heatmap::{Caption, Drawing, Heatmap, Outlines, Tile};
pub use history_csv::history_csv;
pub use html::html;
pub use junit::junit;
pub use logs::{log_json, log_text, logs_json, logs_text};
pub use markdown::markdown;
pub use run_json::{baseline_json, comparison_json, run_json, stand_json};
pub use run_text::{comparison_text, crash_summary, run_text};
pub use search::{found_json, found_text, map_json, map_text};
pub use verdict::{OutdatedVariant, Report};

fn csv_bytes(
    write: impl FnOnce(&mut csv::Writer<Vec<u8>>) -> Result<(), csv::Error>,
) -> Result<Vec<u8>, csv::Error> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    write(&mut writer)?;
    writer.into_inner().map_err(|error| error.into_error().into())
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
