//! A project as it is on disk. The window and every command open theirs through this type.

mod documents;
mod fingerprint;
mod folder;
mod geometry_store;
mod guard;
mod library_lookup;
mod log_files;
mod material_folder;
mod opened;
mod opening;
mod outside_images;
mod reproduction;
mod samples;
mod saving;
pub mod variants;

pub use documents::{
    load_baseline, load_configuration, load_library, load_scenario, load_snapshot, save_library,
};
pub use fingerprint::{files_of, fingerprint, settings_beside};
pub use geometry_store::{GeometryStore, is_fresh, is_geometry, open_geometry};
pub use guard::{OutputGuard, OutputKind, Permission};
pub use log_files::{LOG_EXTENSIONS, is_series, load_log, load_log_of, load_logs, open_series};
pub use opened::{Opened, is_table};
pub use opening::{open, open_as};
pub use outside_images::outside_images_of;
pub use reproduction::write_reproduction;
pub use samples::{ProjectTemplate, Samples};
pub use saving::{Savable, is_a_folder, is_for_the_engine};

pub(crate) use outside_images::images_outside;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use blastlab_geometry::Progress;

use crate::{
    diagnostic::FileError,
    disk::{Listing, ProjectFolder, Transaction, has_extension, is_same_file},
    document::{Configuration, Flaw, Scenario},
    formats::o3de,
    material::Library,
    study::{Baseline, Case, NamedScenario, falls_in_the_engine},
};

#[derive(Debug)]
pub struct Project {
    /// `None` for the built-in stand-in, with which a file outside any project runs.
    pub folder: Option<ProjectFolder>,
    pub configuration: Opened<Configuration>,
    /// The library, read on first use. Some commands need no library, and others are given their
    /// own.
    library: OnceLock<Result<Opened<Library>, FileError>>,
}

impl Project {
    pub fn open(folder: &ProjectFolder) -> Result<Self, FileError> {
        Ok(Self::configured_by(folder, open_as(&folder.configuration_path())?))
    }

    pub fn configured_by(folder: &ProjectFolder, configuration: Opened<Configuration>) -> Self {
        Self { folder: Some(folder.clone()), configuration, library: OnceLock::new() }
    }

    /// The project that `path` is in, or else the default configuration with the starter library.
    pub fn around(path: &Path) -> Result<Self, FileError> {
        match ProjectFolder::containing(path) {
            Some(folder) => Self::open(&folder),
            None => Ok(Self {
                folder: None,
                configuration: Opened::built_in("built-in configuration", Configuration::default()),
                library: OnceLock::new(),
            }),
        }
    }

    /// The folder that the paths in the project's files start from. For the stand-in it is empty,
    /// so its paths are absolute.
    pub fn root(&self) -> ProjectFolder {
        self.folder.clone().unwrap_or_else(|| ProjectFolder::at("".as_ref()))
    }

    pub fn library(&self) -> Result<&Opened<Library>, FileError> {
        let read = || match &self.folder {
            Some(folder) => self.read_library(folder),
            None => Samples::library(),
        };
        self.library.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// Reads the library. If it is not there, the error points at the configuration, where the
    /// remedy is.
    fn read_library(&self, folder: &ProjectFolder) -> Result<Opened<Library>, FileError> {
        let configuration = &self.configuration.content;
        let path = folder.resolve(&configuration.library);
        let cause = if configuration.library.is_empty()
            && !o3de::configuration::has_single_materials(configuration)
        {
            "The configuration names no library, so O3DE gives everything the default values; choose one"
                .to_owned()
        } else if !path.exists() {
            let by_guid = if folder.is_o3de() {
                ", and no file of the project has the GUID that is given"
            } else {
                ""
            };
            format!("There is no library at {}{by_guid}; correct the path", path.display())
        } else {
            return open_as(&path);
        };
        Err(self.configuration.locate_one(Flaw::at("library", cause)))
    }

    /// The files that hold the configuration.
    pub fn configuration_files(&self) -> Vec<PathBuf> {
        if self.folder.is_some() { files_of(&self.configuration.path) } else { Vec::new() }
    }

    /// Each of the scenario `files` with its mesh, to be run with `library`, or why it cannot be read.
    /// A case is named after its file.
    fn cases(&self, files: Vec<PathBuf>, library: &Library) -> Vec<Result<Case, FileError>> {
        let library = Arc::new(library.clone());
        let mut geometry = GeometryStore::default();
        let read = |path: PathBuf| {
            Ok(Case {
                name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                scenario: open(&path)?.with_links(&mut geometry).narrow()?.content,
                library: library.clone(),
                configuration: self.configuration.content.clone(),
            })
        };
        files.into_iter().map(read).collect()
    }

    /// The cases of those `files` that can be read, each named by [`ProjectFolder::scenario_name`].
    fn cases_named_by_path(&self, files: Vec<PathBuf>, library: &Library) -> Vec<Case> {
        let names: Vec<String> =
            files.iter().map(|file| ProjectFolder::scenario_name(file)).collect();
        let cases = self.cases(files, library).into_iter().zip(names);
        cases.filter_map(|(case, name)| Some(Case { name, ..case.ok()? })).collect()
    }

    /// A warning for each scenario that is made of `library`'s materials, and would fall with them
    /// in O3DE.
    pub fn falls_in_the_engine(&self, library: &Library, progress: &Progress) -> Vec<String> {
        let Some(folder) = &self.folder else { return Vec::new() };
        // Small projects keep their scenarios beside the configuration.
        let mut files = Listing::of(folder.root()).with_extension("ron").files;
        files.retain(|file| {
            ProjectFolder::containing(file)
                .is_some_and(|own| is_same_file(own.root(), folder.root()))
        });
        let mut cases = self.cases_named_by_path(files, library);
        cases.retain(|case| case.scenario.missing_materials(library).is_empty());
        falls_in_the_engine(&cases, progress)
    }

    /// Renames the runs of a baseline that knows scenarios in subfolders by their files' names
    /// alone. Returns the new name for each old one.
    pub fn rename_runs(&self, baseline: &mut Baseline) -> HashMap<String, String> {
        let Some(folder) = self.folder.as_ref().filter(|_| baseline.has_runs_named_by_file())
        else {
            return HashMap::new();
        };
        let files = folder.scenarios().files;
        let top = folder.scenario_folder();
        if files.iter().all(|file| file.parent() == Some(&top)) {
            return HashMap::new();
        }
        let library = self.library().map(|opened| opened.content.clone()).unwrap_or_default();
        baseline.rename_by_path(&self.cases_named_by_path(files, &library))
    }

    /// Adds `library` to the transaction in the place of the project's, and returns what its format
    /// cannot hold. The commit is refused if the library or the configuration has changed since it was read.
    pub fn save_library(
        &self,
        library: &Library,
        transaction: &mut Transaction,
    ) -> Result<Vec<String>, FileError> {
        transaction.expect(&self.configuration.path, self.configuration.fingerprint);
        self.library()?.replace_with(library, transaction)
    }
}

impl ProjectFolder {
    /// The scenario folder's files, and the scenarios that a small project keeps beside its configuration.
    pub fn scenario_files(&self) -> Vec<PathBuf> {
        let mut files = self.scenarios().files;
        let root = if self.root().as_os_str().is_empty() { ".".as_ref() } else { self.root() };
        let entries = std::fs::read_dir(root).into_iter().flatten().flatten();
        let mut beside = Vec::from_iter(entries.map(|entry| self.root().join(entry.file_name())));
        beside.retain(|file| {
            has_extension(file, "ron") && file.is_file() && open_as::<Scenario>(file).is_ok()
        });
        beside.sort();
        files.extend(beside);
        files
    }

    /// The name of each of the [scenario files](Self::scenario_files).
    pub fn scenario_names(&self) -> Vec<String> {
        self.scenario_files().iter().map(|file| Self::scenario_name(file)).collect()
    }

    /// Each of the [scenario files](Self::scenario_files) with its mesh, except for the files `known`.
    pub fn read_scenarios(&self, known: &[PathBuf]) -> Vec<Result<NamedScenario, FileError>> {
        let mut geometry = GeometryStore::default();
        let mut files = self.scenario_files();
        files.retain(|file| !known.iter().any(|own| is_same_file(own, file)));
        let read = |file: PathBuf| {
            let scenario = open(&file)?.with_links(&mut geometry).narrow()?.content;
            Ok(NamedScenario { name: Self::scenario_name(&file), scenario })
        };
        files.into_iter().map(read).collect()
    }

    /// Returns a test of whether the material at a position of `library` may be used by a scenario
    /// other than the one at `own`. A scenario that cannot be read may use any material.
    pub fn shared_materials(
        &self,
        library: &Library,
        own: Option<&Path>,
    ) -> impl Fn(usize) -> bool + use<> {
        let mut used = Vec::new();
        let mut has_unreadable = false;
        let mut others = self.scenarios().files;
        others.retain(|path| !own.is_some_and(|own| is_same_file(own, path)));
        for path in others {
            match open_as::<Scenario>(&path) {
                Ok(opened) => {
                    let parts = opened.content.parts();
                    used.extend(parts.filter_map(|part| part.material.position_in(library)));
                }
                Err(_) => has_unreadable = true,
            }
        }
        move |position| has_unreadable || used.contains(&position)
    }
}

impl<T: Savable> Opened<T> {
    /// Adds `content` to the transaction in the place of this file, and returns what its format cannot
    /// hold. The commit is refused if the file has changed since it was read.
    pub fn replace_with(
        &self,
        content: &T,
        transaction: &mut Transaction,
    ) -> Result<Vec<String>, FileError> {
        transaction.expect(&self.path, self.fingerprint);
        let mut encoded = content.encode(&self.path)?;
        let losses = std::mem::take(&mut encoded.losses);
        encoded.add_to(transaction)?;
        Ok(losses)
    }
}
