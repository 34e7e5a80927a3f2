//! Chooses a document's format by where it is to go.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::{Opened, is_table, library_lookup, material_folder, settings_beside};
use crate::{
    diagnostic::FileError,
    disk::{
        CONFIGURATION_EXTENSION, Encoded, MATERIAL_EXTENSION, Transaction, fingerprint_of_file,
        has_extension, read_text, refuse_oversized,
    },
    document::{AssetFile, Configuration, Scenario, Weapon},
    formats::{
        Content, MOST_MATERIALS, Native, baseline, comments, native, o3de, table,
        too_many_materials,
    },
    material::{Library, RuleSet},
};

impl Encoded {
    /// Adds the files to the transaction. Files that would stay the same are left out, so they need
    /// not be checked out of version control.
    pub fn add_to(self, transaction: &mut Transaction) -> Result<(), FileError> {
        for (path, bytes) in self.files {
            if fingerprint_of_file(&path) != Some(xxh3_64(&bytes)) {
                refuse_newer(&path)?;
                refuse_oversized(&path, &bytes)?;
                if self.makes_folders {
                    transaction.make_folder(path.parent().unwrap_or(&path));
                }
                transaction.write(&path, bytes);
            }
        }
        Ok(())
    }
}

/// Refuses to overwrite a file of a later format version, which may hold more than this release can
/// see.
fn refuse_newer(path: &Path) -> Result<(), FileError> {
    let text = read_text(path).unwrap_or_default();
    let newer = native::newer_version(&text)
        .or_else(|| o3de::newer_version(&text))
        .or_else(|| baseline::newer_version(&text));
    let Some(version) = newer else { return Ok(()) };
    let cause = format!(
        "The file has the newer format version {version}, so it is not overwritten; choose another name"
    );
    Err(FileError::new(path, cause))
}

/// A document that can be saved.
pub trait Savable: Native {
    /// The files that would hold the document at `path`. A RON file keeps the comments of the file
    /// at `source`.
    fn encode_copy(&self, path: &Path, source: &Path) -> Result<Encoded, FileError> {
        as_ron(self, path, source, ".ron")
    }

    /// The document as it would be saved over its own file.
    fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        self.encode_copy(path, path)
    }

    /// Saves the document over whatever is at `path`.
    fn save(&self, path: &Path) -> Result<(), FileError> {
        let mut transaction = Transaction::default();
        self.encode(path)?.add_to(&mut transaction)?;
        transaction.commit()
    }
}

/// `choices` are the extensions with which this kind of document can be saved, for the error
/// message.
fn as_ron<T: Native>(
    document: &T,
    path: &Path,
    source: &Path,
    choices: &str,
) -> Result<Encoded, FileError> {
    if !has_extension(path, "ron") {
        return Err(FileError::new(path, format!("The {} is saved as a {choices} file", T::KIND)));
    }
    let text = document.to_ron(path).map_err(|error| FileError::new(path, error.to_string()))?;
    let bytes = with_comments_of(source, text).into_bytes();
    Ok(Encoded { files: vec![(path.to_owned(), bytes)], losses: Vec::new(), makes_folders: false })
}

/// `text` with the comments of the RON file at `source`, if there is one.
fn with_comments_of(source: &Path, text: String) -> String {
    if !has_extension(source, "ron") {
        return text;
    }
    let old = match read_text(source) {
        Ok(old) if comments::has_comments(&old) => old,
        _ => return text,
    };
    let old_as_written = match Opened::parse(source, old.clone()).map(|opened| opened.content) {
        Ok(Content::Library(library)) => library.to_ron(source).ok(),
        Ok(Content::Scenario(scenario)) => scenario.to_ron(source).ok(),
        Ok(Content::Configuration(configuration)) => configuration.to_ron(source).ok(),
        _ => None,
    };
    comments::carry_over(&old, old_as_written.as_deref().unwrap_or(&old), &text)
}

impl Savable for Scenario {}

impl Savable for AssetFile {}

impl Savable for Library {
    /// In a folder, each material gets a file of its own.
    fn encode_copy(&self, path: &Path, source: &Path) -> Result<Encoded, FileError> {
        if self.materials.len() > MOST_MATERIALS {
            Err(FileError::new(path, too_many_materials()))
        } else if has_extension(path, MATERIAL_EXTENSION) {
            let present = material_folder::open_materials(path).ok().map(|opened| opened.content);
            o3de::materials::encode(self, path, present)
        } else if is_table(path) {
            Ok(table::encode(self, path))
        } else if is_a_folder(path) {
            material_folder::encode(self, path)
        } else {
            as_ron(self, path, source, ".ron, .blastmaterial or .csv")
        }
    }
}

impl Savable for Configuration {
    /// In an O3DE project, the settings that are only Blastlab's go to a file beside the engine's.
    fn encode_copy(&self, path: &Path, source: &Path) -> Result<Encoded, FileError> {
        if !has_extension(path, CONFIGURATION_EXTENSION) {
            return as_ron(self, path, source, ".ron or .blastconfiguration");
        }
        let mut encoded = library_lookup::encode(self, path);
        let has_own_settings = self.rules != RuleSet::O3de
            || self.severity_bands != Default::default()
            || self.weapons() != Weapon::standard()
            || self.targets != Default::default();
        match settings_beside(path).filter(|_| self.origin.is_some()) {
            Some(beside) if has_own_settings || beside.exists() => {
                let text = native::settings_text(self)
                    .map_err(|error| FileError::new(&beside, error.to_string()))?;
                let bytes = with_comments_of(&beside, text).into_bytes();
                encoded.files.push((beside, bytes));
            }
            None if has_own_settings => {
                let loss = "The rule set, the severity bands, the weapons and the targets are left out, as O3DE has none";
                encoded.losses.push(loss.to_owned());
            }
            _ => {}
        }
        Ok(encoded)
    }
}

/// Whether `path` is a folder, or is spelt as one that is yet to be made.
pub fn is_a_folder(path: &Path) -> bool {
    if path.is_dir() {
        return !has_extension(path, "ron");
    }
    let ends_as_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    !path.exists() && (path.extension().is_none() || ends_as_a_folder)
}

/// Whether a library at `path` is in one of O3DE's formats.
pub fn is_for_the_engine(path: &Path) -> bool {
    has_extension(path, MATERIAL_EXTENSION) || is_a_folder(path)
}
