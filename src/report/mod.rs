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

#[cfg(any(feature = "gui", test))]
pub(crate) use assessment::{assessment_json, locations_csv, sections_csv};
pub(crate) use assessment::{damage_sentence, location_name};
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
pub(crate) use fit::{fit_json, fit_text, refit_text};
#[cfg(any(feature = "gui", test))]
pub(crate) use heatmap::{Caption, Drawing, Tile};
pub(crate) use heatmap::{Heatmap, Outlines};
pub(crate) use history_csv::history_csv;
pub(crate) use html::html;
pub(crate) use junit::junit;
pub(crate) use logs::{log_json, log_text, logs_json, logs_text};
pub(crate) use markdown::markdown;
pub(crate) use run_json::{baseline_json, comparison_json, run_json, stand_json};
pub(crate) use run_text::{comparison_text, crash_summary, run_text};
pub(crate) use search::{found_json, found_text, map_json, map_text};
pub(crate) use verdict::{OutdatedVariant, Report};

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

/// As in "12 kB" and "3.4 MB".
pub(crate) fn file_size(bytes: usize) -> String {
    match bytes {
        ..999_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
