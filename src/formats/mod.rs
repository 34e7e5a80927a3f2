//! Reading and writing files. No reader panics on bad input, and every save is atomic.

mod baseline;
mod comments;
mod content;
mod damage_log;
mod diagnostic;
mod disk;
mod encoded;
mod error;
mod fingerprint;
mod folder;
mod geometry;
mod jbeam;
mod link_paths;
mod listing;
mod locate;
mod mesh;
mod names;
mod native;
mod o3de;
mod opened;
mod opening;
mod outside_images;
mod paths;
mod project;
#[cfg(any(feature = "gui", test))]
mod reproduction;
mod samples;
mod saving;
mod series;
mod snapshot;
mod sources;
mod spelling;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod texture;
mod writing;
mod xml;

use std::path::Path;

pub(crate) use baseline::save_baseline;
pub(crate) use content::{Content, FileKind};
#[cfg(feature = "gui")]
pub(crate) use damage_log::{LOG_EXTENSIONS, is_series};
pub(crate) use damage_log::{OpenedLog, load_log, load_log_of, load_logs, open_series};
pub(crate) use diagnostic::{Diagnostic, Severity};
pub(crate) use disk::{refuse_unwritable, stamp};
pub(crate) use encoded::Encoded;
pub use error::FileError;
use error::misspelt;
pub(crate) use error::{correction, nearest_name};
pub(crate) use fingerprint::{files_of, fingerprint, settings_beside};
pub(crate) use folder::ProjectFolder;
#[cfg(any(feature = "gui", test))]
pub(crate) use geometry::is_fresh;
pub(crate) use geometry::{GeometryStore, is_geometry, open_geometry};
#[cfg(feature = "gui")]
pub(crate) use jbeam::JBEAM_EXTENSIONS;
pub(crate) use listing::Listing;
#[cfg(any(feature = "gui", test))]
pub(crate) use mesh::MESH_EXTENSIONS;
pub(crate) use mesh::{extras, is_in_folders_of_mesh, is_mesh};
pub(crate) use names::{CONFIGURATION_FILE, MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE};
pub(crate) use native::Native;
pub(crate) use o3de::{
    blast::BlastFile,
    configuration::{guid_of, has_single_materials},
    materials::single_bytes,
};
pub(crate) use opened::{Opened, is_table};
pub(crate) use opening::{open, open_as};
pub(crate) use outside_images::{images_outside, outside_images_of};
pub(crate) use paths::{has_extension, is_same_file};
pub(crate) use project::Project;
#[cfg(any(feature = "gui", test))]
pub(crate) use reproduction::write_reproduction;
pub(crate) use samples::{Samples, Start};
pub(crate) use saving::{Savable, is_a_folder, is_for_the_engine};
pub(crate) use spelling::as_spelt_on_disk;
pub(crate) use table::{TABLE_EXTENSIONS, Table, as_text, read_targets, targets_csv};
#[cfg(any(feature = "gui", test))]
pub(crate) use table::{read_rows, rows_in, table_text};
#[cfg(feature = "gui")]
pub(crate) use texture::IMAGE_EXTENSIONS;
pub(crate) use texture::{ImageBudget, load_texture, load_texture_within};
pub(crate) use writing::{
    BLANK_SEAL, Guard, Owner, Permission, SealPlace, Transaction, Writing, undo_interrupted_save,
    wait_for_commits,
};
pub(crate) use xml::xml_text;

use crate::{
    material::Library,
    project::{Configuration, Scenario},
    sections::Snapshot,
};

/// Reads a material library: Blastlab's RON, an O3DE `.blastmaterial`, a folder of single
/// materials, or a CSV table. Values that the rules
/// cannot use, such as a negative Health, are kept as they are, so that they can be corrected.
pub fn load_library(path: impl AsRef<Path>) -> Result<Library, FileError> {
    Ok(open_as(path.as_ref())?.content)
}

/// Reads a scenario, and the mesh or asset that it refers to. If only that cannot be read, the
/// cause is given when the scenario is run.
pub fn load_scenario(path: impl AsRef<Path>) -> Result<Scenario, FileError> {
    Ok(open(path.as_ref())?.with_links(&mut GeometryStore::default()).narrow()?.content)
}

/// Reads a project's `blastlab.ron`, or O3DE's `default.blastconfiguration`.
pub fn load_configuration(path: impl AsRef<Path>) -> Result<Configuration, FileError> {
    Ok(open_as(path.as_ref())?.content)
}

/// Reads the 27 sections of a vehicle from JSON: a list of cells, or an object keyed "0" to "26".
pub fn load_snapshot(path: impl AsRef<Path>) -> Result<Snapshot, FileError> {
    let text = text::read_text(path.as_ref())?;
    text::refuse_conflict(path.as_ref(), &text)?;
    snapshot::parse(path.as_ref(), &text)
}

/// Writes a material library as `.ron`, `.blastmaterial` or `.csv`, or into an existing folder as
/// one `.blastmaterial` for each material. If that fails, the file is left as it was.
pub fn save_library(path: impl AsRef<Path>, library: &Library) -> Result<(), FileError> {
    library.save(path.as_ref())
}

pub(crate) fn load_baseline(path: &Path) -> Result<crate::study::Baseline, FileError> {
    undo_interrupted_save(path);
    let text = text::read_text(path)?;
    text::refuse_conflict(path, &text)?;
    baseline::parse(path, &text)
}
