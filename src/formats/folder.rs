use std::{
    fs,
    path::{Path, PathBuf},
};

#[cfg(any(feature = "gui", test))]
use super::MATERIAL_EXTENSION;
use super::{CONFIGURATION_FILE, Listing, O3DE_CONFIGURATION_FILE, paths::as_named};

const SCENARIO_FOLDER: &str = "scenarios";

/// Where a project is on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ProjectFolder(PathBuf);

impl ProjectFolder {
    /// The project in this very folder, which need not exist yet.
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    /// The nearest project at or above `path`. A link belongs to the project in which it is named, and
    /// only outside any to that of its target.
    pub fn containing(path: &Path) -> Option<Self> {
        let places = [as_named(path), fs::canonicalize(path).ok()?];
        let is_root = |folder: &&Path| {
            let file = Self::at(folder).configuration_path();
            file.is_file() || file.is_symlink()
        };
        let root = places.iter().flat_map(|place| place.ancestors()).find(is_root)?;
        // Messages read better with the path as the user gave it.
        let as_given =
            path.ancestors().find(|it| !it.as_os_str().is_empty() && as_named(it) == root);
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
    #[cfg(any(feature = "gui", test))]
    pub fn library_path(&self, name: &str) -> PathBuf {
        match self.is_o3de() {
            true => self.0.join("Assets").join(format!("{name}.{}", MATERIAL_EXTENSION)),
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
        let is_a_project = !self.0.as_os_str().is_empty();
        let inside = as_named(path)
            .strip_prefix(as_named(&self.0))
            .ok()
            .filter(|_| is_a_project)
            .map(Path::to_owned);
        let relative = inside
            .or_else(|| pathdiff::diff_paths(real(path), real(&self.0)))
            .unwrap_or_else(|| real(path));
        relative.to_string_lossy().replace('\\', "/")
    }

    /// The RON files in the project's scenario folder.
    pub fn scenarios(&self) -> Listing {
        Listing::of(&self.scenario_folder()).with_extension("ron")
    }
}
