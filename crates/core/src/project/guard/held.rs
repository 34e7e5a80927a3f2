//! Tells what kind of document a file holds, so that a refusal can say what would be lost.

use std::path::Path;

use crate::{
    disk::{CONFIGURATION_EXTENSION, MATERIAL_EXTENSION, SETTINGS_FILE, has_extension, read_text},
    document::{Configuration, Link},
    formats::{FileKind, baseline, native, snapshot, table},
    material::Library,
    project::{is_geometry, is_table, load_baseline, load_log, load_snapshot},
    sections::Snapshot,
    study::Baseline,
};

/// The [`FileKind`] of the file, whatever faults it has. `None` if Blastlab does not read such files.
pub(super) fn kind_held_by(file: &Path) -> Option<&'static str> {
    if is_geometry(file) {
        return Some(Link::KIND);
    }
    if has_extension(file, MATERIAL_EXTENSION) || is_table(file) && table::has_materials(file) {
        return Some(Library::KIND);
    }
    if has_extension(file, CONFIGURATION_EXTENSION) || file.ends_with(SETTINGS_FILE) {
        return Some(Configuration::KIND);
    }
    let text = read_text(file).ok()?;
    if let Some(kind) = native::claimed_kind(&text) {
        return Some(kind);
    }
    if baseline::is_baseline(&text) || load_baseline(file).is_ok() {
        return Some(Baseline::KIND);
    }
    let is_a_log = snapshot::is_series(&text) && load_log(file).is_ok();
    if is_a_log || load_snapshot(file).is_ok() { Some(Snapshot::KIND) } else { None }
}
