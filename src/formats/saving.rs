//! Chooses a document's format by where it is to go.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    FileError, Native, disk::refuse_unwritable, has_extension, is_table, listing::is_document,
    native, o3de, settings_beside, table, write_atomically,
};
use crate::{
    material::Library,
    project::{AssetFile, Configuration, RuleSet, Scenario},
};

/// A document as the bytes of its files, before anything is written.
pub(crate) struct Encoded {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What the format cannot hold, or the engine cannot use.
    pub losses: Vec<String>,
}

impl Encoded {
    /// Files that would stay the same are not touched, so they need not be checked out.
    pub fn write(&self) -> Result<(), FileError> {
        let mut changed: Vec<_> = self.files.iter().collect();
        changed.retain(|(path, bytes)| {
            super::stamp(path).is_none_or(|(_, length)| length != bytes.len() as u64)
                || fs::read(path).ok().as_ref() != Some(bytes)
        });
        // Before any is written, so that a refusal leaves all of them as they were.
        for (path, _) in &changed {
            refuse_unwritable(path)?;
            refuse_newer(path)?;
        }
        changed.into_iter().try_for_each(|(path, bytes)| write_atomically(path, bytes))
    }
}

/// Writes a report, a picture or a baseline, but never over one of the documents that people author.
pub(crate) fn write_output(path: &Path, bytes: Vec<u8>) -> Result<(), FileError> {
    let is_a_library = || is_table(path) && table::has_materials(path);
    if path.exists() && (is_document(path) || is_a_library() || super::is_geometry(path)) {
        return Err(FileError::new(
            path,
            "This file is a document or a mesh; give the output another name",
        ));
    }
    Encoded { files: vec![(path.to_owned(), bytes)], losses: Vec::new() }.write()
}

/// What a later version has written may hold more than can be seen here.
fn refuse_newer(path: &Path) -> Result<(), FileError> {
    let text = super::text::read_text(path).unwrap_or_default();
    match native::newer_version(&text)
        .or_else(|| o3de::newer_version(&text))
        .or_else(|| super::baseline::newer_version(&text))
    {
        Some(version) => Err(FileError::new(
            path,
            format!(
                "The file has the newer format version {version}, so it is not overwritten; choose another name"
            ),
        )),
        None => Ok(()),
    }
}

/// A document that can be saved.
pub(crate) trait Savable: Native {
    fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        as_ron(self, path, ".ron")
    }

    fn save(&self, path: &Path) -> Result<(), FileError> {
        self.encode(path)?.write()
    }
}

fn as_ron<T: Native>(document: &T, path: &Path, choices: &str) -> Result<Encoded, FileError> {
    if !has_extension(path, "ron") {
        return Err(FileError::new(path, format!("The {} is saved as a {choices} file", T::KIND)));
    }
    let text = document.to_ron(path).map_err(|error| FileError::new(path, error.to_string()))?;
    Ok(Encoded { files: vec![(path.to_owned(), text.into_bytes())], losses: Vec::new() })
}

impl Savable for Scenario {}

impl Savable for AssetFile {}

impl Savable for Library {
    /// In a folder, each material gets a file of its own.
    fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        if has_extension(path, o3de::MATERIAL_EXTENSION) {
            Ok(o3de::materials::encode(self, path))
        } else if is_table(path) {
            Ok(table::encode(self, path))
        } else if path.is_dir() && !has_extension(path, "ron") {
            Ok(o3de::folder::encode(self, path))
        } else {
            as_ron(self, path, ".ron, .blastmaterial or .csv")
        }
    }
}

impl Savable for Configuration {
    /// In an O3DE project, the settings that are only Blastlab's go to a file beside the engine's.
    fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        if !has_extension(path, o3de::CONFIGURATION_EXTENSION) {
            return as_ron(self, path, ".ron or .blastconfiguration");
        }
        let mut encoded = o3de::configuration::encode(self, path);
        let has_own_settings =
            self.rules != RuleSet::O3de || self.severity_bands != Default::default();
        match settings_beside(path).filter(|_| self.origin.is_some()) {
            None => encoded.losses.extend(has_own_settings.then(|| {
                "The rule set and the severity bands are left out, as O3DE has neither".to_owned()
            })),
            Some(beside) if has_own_settings || beside.exists() => {
                let text = native::settings_text(self)
                    .map_err(|error| FileError::new(&beside, error.to_string()))?;
                encoded.files.push((beside, text.into_bytes()));
            }
            Some(_) => {}
        }
        Ok(encoded)
    }
}
