//! Chooses a document's format by where it is to go.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use super::{
    Encoded, FileError, MATERIAL_EXTENSION, Native, baseline,
    content::{MOST_MATERIALS, too_many_materials},
    disk::{LARGEST_FILE, refuse_unwritable},
    has_extension, is_table, load_baseline,
    names::CONFIGURATION_EXTENSION,
    native, o3de, settings_beside, streams, table,
    text::read_text,
    write_atomically,
};
use crate::{
    material::Library,
    project::{AssetFile, Configuration, RuleSet, Scenario, Weapon},
};

impl Encoded {
    /// Files that would stay the same are not touched, so they need not be checked out.
    pub fn write(&self) -> Result<(), FileError> {
        let has_changed = |(path, bytes): &&(PathBuf, Vec<u8>)| {
            super::stamp(path).is_none_or(|(_, length)| length != bytes.len() as u64)
                || fs::read(path).ok().as_ref() != Some(bytes)
        };
        write_documents(self.files.iter().filter(has_changed).collect())
    }

    /// Also those that stay the same.
    pub(super) fn rewrite(&self) -> Result<(), FileError> {
        write_documents(self.files.iter().collect())
    }
}

fn write_documents(files: Vec<&(PathBuf, Vec<u8>)>) -> Result<(), FileError> {
    // Before any is written, so that a refusal leaves all of them as they were.
    for (path, bytes) in &files {
        refuse_unwritable(path)?;
        refuse_newer(path)?;
        if bytes.len() as u64 > LARGEST_FILE {
            let (size, limit) = (bytes.len() >> 20, LARGEST_FILE >> 20);
            let cause = format!(
                "It would be {size} MiB, which is past the limit of {limit} MiB that can be read; split it"
            );
            return Err(FileError::new(path, cause));
        }
    }
    files.into_iter().try_for_each(|(path, bytes)| write_atomically(path, bytes))
}

/// Writes a report or a picture that the [`super::Guard`] has passed. It is written even if it is
/// the same as before, as build servers go by its date.
pub(crate) fn write_output(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if streams::is_stream(path) {
        streams::append(path, bytes)
    } else {
        write_atomically(path, bytes)
    }
}

/// What a later version has written may hold more than can be seen here.
fn refuse_newer(path: &Path) -> Result<(), FileError> {
    let text = read_text(path).unwrap_or_default();
    match native::newer_version(&text)
        .or_else(|| o3de::newer_version(&text))
        .or_else(|| baseline::newer_version(&text))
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
    let loss = read_text(path).is_ok_and(|former| native::has_comments(&former)).then(|| {
        format!("The comments in {} are not kept", path.file_name().unwrap_or_default().display())
    });
    Ok(Encoded {
        files: vec![(path.to_owned(), text.into_bytes())],
        losses: loss.into_iter().collect(),
    })
}

impl Savable for Scenario {}

impl Savable for AssetFile {}

impl Savable for Library {
    /// In a folder, each material gets a file of its own.
    fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        if self.materials.len() > MOST_MATERIALS {
            Err(FileError::new(path, too_many_materials()))
        } else if has_extension(path, MATERIAL_EXTENSION) {
            o3de::materials::encode(
                self,
                path,
                o3de::folder::open_materials(path).ok().map(|it| it.content),
            )
        } else if is_table(path) {
            Ok(table::encode(self, path))
        } else if path.is_dir() && !has_extension(path, "ron") {
            o3de::folder::encode(self, path)
        } else {
            as_ron(self, path, ".ron, .blastmaterial or .csv")
        }
    }
}

impl Savable for Configuration {
    /// In an O3DE project, the settings that are only Blastlab's go to a file beside the engine's.
    fn encode(&self, path: &Path) -> Result<Encoded, FileError> {
        if !has_extension(path, CONFIGURATION_EXTENSION) {
            return as_ron(self, path, ".ron or .blastconfiguration");
        }
        let mut encoded = o3de::configuration::encode(self, path);
        let has_own_settings = self.rules != RuleSet::O3de
            || self.severity_bands != Default::default()
            || self.weapons() != Weapon::standard();
        match settings_beside(path).filter(|_| self.origin.is_some()) {
            None => encoded.losses.extend(has_own_settings.then(|| {
                "The rule set, the severity bands and the weapons are left out, as O3DE has none".to_owned()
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

/// Puts `runs` in the place of those of the same names, and returns how many others it has kept.
pub(crate) fn save_baseline(path: &Path, mut runs: Vec<Value>) -> Result<usize, FileError> {
    let (is_stream, mut all) = (streams::is_stream(path), Vec::new());
    let text = if is_stream { String::new() } else { read_text(path).unwrap_or_default() };
    // One that cannot be read is refused, as its runs would be lost.
    if baseline::is_baseline(&text) || !is_stream && load_baseline(path).is_ok() {
        baseline::parse(path, &text)?;
        all = match serde_json::from_str(&text).unwrap_or_default() {
            Value::Array(runs) => runs,
            saved => saved["runs"].as_array().cloned().unwrap_or_else(|| vec![saved]),
        };
    }
    let mut kept = all.len();
    for old in &mut all {
        if let Some(index) = runs.iter().position(|new| new["scenario"] == old["scenario"]) {
            (*old, kept) = (runs.remove(index), kept - 1);
        }
    }
    all.append(&mut runs);
    let text = format!(
        "{:#}\n",
        json!({ "kind": "baseline", "version": baseline::BASELINE_VERSION, "runs": all })
    );
    match is_stream {
        true => streams::append(path, text.as_bytes()),
        false => Encoded { files: vec![(path.to_owned(), text.into_bytes())], losses: Vec::new() }
            .rewrite(),
    }?;
    Ok(kept)
}
