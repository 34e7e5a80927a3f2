use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::{FileError, Opened, has_extension, o3de, open_as};
use crate::{
    material::Library,
    project::{Configuration, Flaw},
};

/// The file that makes a folder a project.
pub(crate) const CONFIGURATION_FILE: &str = "blastlab.ron";
/// So does this one, if the other is not there.
pub(crate) const O3DE_CONFIGURATION_FILE: &str = "default.blastconfiguration";
const SCENARIO_FOLDER: &str = "scenarios";
/// What O3DE makes in a project. The cache has a copy of every material.
const GENERATED_FOLDERS: [&str; 3] = ["Cache", "build", "user"];

/// What was found under a folder.
#[derive(Default)]
pub(crate) struct Listing {
    /// In order of their paths.
    pub files: Vec<PathBuf>,
    /// The folders that could not be looked into.
    pub unreadable: Vec<FileError>,
}

impl Listing {
    pub fn with_extension(mut self, extension: &str) -> Self {
        self.files.retain(|file| has_extension(file, extension));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.unreadable.is_empty()
    }
}

/// Whether it has the extension of something that people author.
pub(super) fn is_document(path: &Path) -> bool {
    let extensions = ["ron", o3de::MATERIAL_EXTENSION, o3de::CONFIGURATION_EXTENSION];
    extensions.iter().any(|it| has_extension(path, it))
}

/// Where a project is on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ProjectFolder(PathBuf);

impl ProjectFolder {
    /// The project in this very folder, which need not exist yet.
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    /// The nearest project at or above `path`.
    pub fn containing(path: &Path) -> Option<Self> {
        let real = fs::canonicalize(path).ok()?;
        let root =
            real.ancestors().find(|folder| Self::at(folder).configuration_path().is_file())?;
        // Messages read better with the path as the user gave it.
        let as_given = path.ancestors().find(|it| fs::canonicalize(it).is_ok_and(|it| it == root));
        Some(Self::at(as_given.unwrap_or(root)))
    }

    pub fn of_configuration(file: &Path) -> Self {
        Self::at(file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(".".as_ref()))
    }

    pub fn is_o3de(&self) -> bool {
        !self.0.join(CONFIGURATION_FILE).exists() && self.0.join(O3DE_CONFIGURATION_FILE).is_file()
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn configuration_path(&self) -> PathBuf {
        self.0.join(if self.is_o3de() { O3DE_CONFIGURATION_FILE } else { CONFIGURATION_FILE })
    }

    pub fn scenario_folder(&self) -> PathBuf {
        self.0.join(SCENARIO_FOLDER)
    }

    /// Where a scenario of this name belongs.
    pub fn scenario_path(&self, name: &str) -> PathBuf {
        self.scenario_folder().join(format!("{name}.ron"))
    }

    /// Where a library of this name belongs.
    pub fn library_path(&self, name: &str) -> PathBuf {
        match self.is_o3de() {
            true => self.0.join("Assets").join(format!("{name}.{}", o3de::MATERIAL_EXTENSION)),
            false => self.0.join("libraries").join(format!("{name}.ron")),
        }
    }

    /// The same project, by a path that does not depend on the working folder.
    pub fn absolute(&self) -> Self {
        Self(std::path::absolute(self.0.join(".")).unwrap_or_else(|_| self.0.clone()))
    }

    /// Where a path in one of the project's files leads.
    pub fn resolve(&self, stored: &str) -> PathBuf {
        self.0.join(stored.replace('\\', "/"))
    }

    /// `path` as the project's files hold it: relative, with forward slashes.
    pub fn store(&self, path: &Path) -> String {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let relative =
            pathdiff::diff_paths(real(path), real(&self.0)).unwrap_or_else(|| real(path));
        relative.to_string_lossy().replace('\\', "/")
    }

    /// Opens the library that `configuration` names. If it is not there, the error points at the
    /// configuration, since that is where the remedy is.
    pub fn open_library(
        &self,
        configuration: &Opened<Configuration>,
    ) -> Result<Opened<Library>, FileError> {
        let (stored, path) =
            (&configuration.content.library, self.resolve(&configuration.content.library));
        if stored.is_empty() && !o3de::configuration::has_single_materials(&configuration.content) {
            let cause = "The configuration names no library, so O3DE gives everything the default values; choose one";
            configuration.refuse(vec![Flaw::at("library", cause)])?;
        } else if !path.exists() {
            let by_guid = if self.is_o3de() {
                ", and no file of the project has the GUID that is given"
            } else {
                ""
            };
            let cause =
                format!("There is no library at {}{by_guid}; correct the path", path.display());
            configuration.refuse(vec![Flaw::at("library", cause)])?;
        }
        open_as(&path)
    }

    /// The RON files in the project's scenario folder.
    pub fn scenarios(&self) -> Listing {
        Self::at(&self.scenario_folder()).documents().with_extension("ron")
    }

    /// Every document in or under the folder. Hidden folders, links to folders and those that O3DE
    /// generates are not entered.
    pub fn documents(&self) -> Listing {
        let (mut listing, mut folders) = (Listing::default(), vec![self.0.clone()]);
        while let Some(folder) = folders.pop() {
            let is_o3de = folder.join(O3DE_CONFIGURATION_FILE).is_file();
            let listed =
                if folder.as_os_str().is_empty() { ".".as_ref() } else { folder.as_path() };
            let entries = fs::read_dir(listed).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let fault = entries.as_ref().err().filter(|it| it.kind() != ErrorKind::NotFound);
            listing
                .unreadable
                .extend(fault.map(|it| FileError::io(listed, "Cannot be listed", it)));
            for entry in entries.unwrap_or_default() {
                let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
                if name.starts_with('.') || (is_o3de && GENERATED_FOLDERS.contains(&name.as_str()))
                {
                    continue;
                } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if is_document(&path) {
                    listing.files.push(path);
                }
            }
        }
        listing.files.sort();
        listing
    }
}
