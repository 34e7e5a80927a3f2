//! Runs and assessments, written out for people and for other programs.

mod assessment;
mod asset;
mod history_csv;
mod outcome;

pub(crate) use assessment::{assessment_json, assessment_text, locations_csv, sections_csv};
pub(crate) use asset::{
    asset_json, asset_remarks, asset_text, hierarchy_text, mesh_json, mesh_text, size_remark,
    size_text,
};
pub(crate) use history_csv::history_csv;
pub(crate) use outcome::Outcome;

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
