//! The one check on every file that a command or the editor is asked to write.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use super::{
    Encoded, FileError, FileKind, MATERIAL_EXTENSION, baseline,
    content::with_article,
    damage_log::load_log,
    disk, has_extension, is_geometry, is_same_file, is_table,
    listing::is_document,
    load_baseline, load_snapshot,
    names::{self, CONFIGURATION_EXTENSION},
    native,
    paths::resolved,
    snapshot,
    streams::is_stream,
    table,
    text::read_text,
};
use crate::{
    material::Library,
    project::{Configuration, Link},
    sections::Snapshot,
    study::Baseline,
};

/// What is about to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Writing {
    /// Something that Blastlab reads, of this [`FileKind`]. It may replace another of its kind only.
    Document(&'static str),
    /// It may replace anything that Blastlab does not read.
    Report,
}

/// Refuses an output that would destroy what the user did not mean to replace.
#[derive(Default)]
pub(crate) struct Guard {
    /// The files that the work reads.
    pub inputs: Vec<PathBuf>,
    /// All that it is going to write.
    pub outputs: Vec<PathBuf>,
    /// Whether the user has been asked about replacing the file, so that it may hold anything that
    /// is not known to be of another kind.
    pub has_asked: bool,
}

impl Guard {
    /// For a document of this [`FileKind`], which may be kept in many files.
    pub fn check_all(&self, encoded: &Encoded, kind: &'static str) -> Result<(), FileError> {
        // A folder of materials has thousands, so they are looked up and not compared in pairs.
        let inputs: HashSet<PathBuf> = self.inputs.iter().map(|it| resolved(it)).collect();
        for (path, _) in &encoded.files {
            let inputs = inputs
                .get(&resolved(path))
                .into_iter()
                .chain(self.inputs.first())
                .cloned()
                .collect();
            Self { inputs, outputs: Vec::new(), ..*self }.check(path, Writing::Document(kind))?;
        }
        Ok(())
    }

    pub fn check(&self, path: &Path, writing: Writing) -> Result<(), FileError> {
        if is_stream(path) && !is_document(path) {
            return Ok(());
        }
        let real = resolved(path);
        let is_it = |other: &&PathBuf| resolved(other) == real || is_same_file(other, path);
        let cause = match (held_by(&real), writing) {
            _ if self.inputs.iter().any(|it| is_it(&it)) => {
                "This file is an input; give the output another name".to_owned()
            }
            _ if self.outputs.iter().filter(is_it).count() > 1 => {
                "This file is named twice; give each output its own".to_owned()
            }
            (GuardedFile::Known(kind), _) if writing != Writing::Document(kind) => {
                format!(
                    "This file holds {}, which would be lost; choose another name",
                    with_article(kind)
                )
            }
            (GuardedFile::Other, Writing::Document(kind)) if !self.has_asked => {
                format!("This file exists and is not {}; choose another name", with_article(kind))
            }
            (GuardedFile::Other, _) if !self.has_asked && is_document(&real) => {
                "This file is a document, if a damaged one; choose another name".to_owned()
            }
            // Its other runs are to be kept, so it must be whole.
            (GuardedFile::Known(Baseline::KIND), _) => {
                return load_baseline(path).and_then(|_| disk::refuse_unwritable(path));
            }
            _ => return disk::refuse_unwritable(path),
        };
        Err(FileError::new(path, cause))
    }
}

enum GuardedFile {
    Nothing,
    /// A document of this [`FileKind`], whatever faults it has.
    Known(&'static str),
    Other,
}

fn held_by(file: &Path) -> GuardedFile {
    if !fs::metadata(file).is_ok_and(|it| it.is_file() && it.len() > 0) {
        return GuardedFile::Nothing;
    }
    let kind = if is_geometry(file) {
        Some(Link::KIND)
    } else if has_extension(file, MATERIAL_EXTENSION)
        || is_table(file) && table::has_materials(file)
    {
        Some(Library::KIND)
    } else if has_extension(file, CONFIGURATION_EXTENSION) || file.ends_with(names::SETTINGS_FILE) {
        Some(Configuration::KIND)
    } else {
        let text = read_text(file).unwrap_or_default();
        let is_a_baseline = || baseline::is_baseline(&text) || load_baseline(file).is_ok();
        let of_json = || match is_a_baseline() {
            true => Some(Baseline::KIND),
            false => (load_snapshot(file).is_ok()
                || snapshot::is_series(&text) && load_log(file).is_ok())
            .then_some(Snapshot::KIND),
        };
        native::claimed_kind(&text).or_else(of_json)
    };
    kind.map_or(GuardedFile::Other, GuardedFile::Known)
}
