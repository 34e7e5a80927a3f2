//! Helpers for the tests of the codecs.

mod blast;
mod images;
mod looks;
mod materials;
mod meshes;
mod mutations;
mod native;
mod o3de;
mod obj;
mod round_trips;
mod tables;

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::*;
use crate::{
    diagnostic::*,
    disk::*,
    document::{Configuration, Scenario},
    material::{Library, Material, Property},
    project::*,
};

fn write_samples(root: &Path) {
    let folder = ProjectFolder::at(root);
    let files =
        Samples::project_files(&folder, ProjectTemplate::WithSamples, Default::default()).unwrap();
    folder.create(files, Permission::Unasked).unwrap().commit().unwrap();
}

impl Opened<Content> {
    /// What `check` counts as problems.
    fn faults(&self) -> Vec<FileError> {
        let errors = self
            .all_diagnostics()
            .into_iter()
            .filter(|diagnostic| diagnostic.severity == Level::Error);
        errors.map(|diagnostic| diagnostic.finding).collect()
    }
}

fn parse(text: &str) -> Result<Opened<Content>, FileError> {
    Opened::parse(Path::new("test.ron"), text.to_owned())
}

/// The library in a RON or XML text.
fn library_from(text: &str) -> Library {
    parse(text).unwrap().narrow().unwrap().content
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = parse(text).unwrap_err();
    assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
}

/// The line of the first occurrence of `needle`.
fn line_with(text: &str, needle: &str) -> usize {
    1 + text.lines().position(|line| line.contains(needle)).unwrap()
}

/// A folder to put files in.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    #[track_caller]
    fn assert_refused(&self, name: &str, bytes: impl AsRef<[u8]>, cause: &str) -> FileError {
        let error = open(&self.write(name, bytes)).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
        error
    }
}

fn values_of(material: &Material) -> Vec<f32> {
    Property::ALL.iter().map(|&property| material.get(property)).collect()
}
