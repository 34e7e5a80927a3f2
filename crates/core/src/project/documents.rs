//! Loads and saves single documents by path, for programs that use Blastlab as a library.

use std::path::Path;

use super::{GeometryStore, Savable, open, open_as};
use crate::{
    diagnostic::FileError,
    disk::{text, undo_interrupted_save},
    document::{Configuration, Scenario},
    formats::{baseline, snapshot},
    material::Library,
    sections::Snapshot,
    study::Baseline,
};

/// Reads a material library: Blastlab's RON, an O3DE `.blastmaterial`, a folder of single
/// materials, or a CSV table. Values that the rules cannot use, such as a negative Health, are kept
/// as they are, so that they can be corrected.
pub fn load_library(path: impl AsRef<Path>) -> Result<Library, FileError> {
    Ok(open_as(path.as_ref())?.content)
}

/// Reads a scenario, and the mesh or asset that it refers to. A mesh or asset that cannot be read
/// is no error here: the cause is given when the scenario is run.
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

pub fn load_baseline(path: &Path) -> Result<Baseline, FileError> {
    undo_interrupted_save(path);
    let text = text::read_text(path)?;
    text::refuse_conflict(path, &text)?;
    baseline::parse(path, &text)
}
