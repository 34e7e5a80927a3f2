//! Finds the folder of the project that a file belongs to, and converts paths that are relative to it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE, paths::as_named};

/// Where a project is on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectFolder {
    root: PathBuf,
}

impl ProjectFolder {
    /// The project in this very folder, which need not exist yet.
    pub fn at(folder: &Path) -> Self {
        Self { root: folder.to_owned() }
    }

    /// The nearest project at or above `path`. For a symbolic link the search starts from the link, and
    /// only if that finds nothing, from its target.
    pub fn containing(path: &Path) -> Option<Self> {
        let starts = [as_named(path), fs::canonicalize(path).ok()?];
        let is_root = |folder: &&Path| {
            let file = Self::at(folder).configuration_path();
            file.is_file() || file.is_symlink()
        };
        let root = starts.iter().flat_map(|start| start.ancestors()).find(is_root)?;

        // Messages read better with the path as the user gave it.
        let as_given = path
            .ancestors()
            .find(|folder| !folder.as_os_str().is_empty() && as_named(folder) == root);
        Some(Self::at(as_given.unwrap_or(root)))
    }

    /// The folder of the project that `path` is in, or else the file's own folder.
    pub fn home_of(path: &Path) -> Self {
        Self::containing(path).unwrap_or_else(|| Self::of_configuration(path))
    }

    /// The project whose configuration is `file`.
    pub fn of_configuration(file: &Path) -> Self {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        Self::at(folder.unwrap_or(".".as_ref()))
    }

    pub fn is_o3de(&self) -> bool {
        !self.root.join(CONFIGURATION_FILE).exists()
            && self.root.join(O3DE_CONFIGURATION_FILE).is_file()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn configuration_path(&self) -> PathBuf {
        self.root.join(if self.is_o3de() { O3DE_CONFIGURATION_FILE } else { CONFIGURATION_FILE })
    }

    /// The same project, by a path that does not depend on the working folder.
    pub fn absolute(&self) -> Self {
        Self {
            root: std::path::absolute(self.root.join(".")).unwrap_or_else(|_| self.root.clone()),
        }
    }

    /// Where a path in one of the project's files leads.
    pub fn resolve(&self, stored: &str) -> PathBuf {
        self.root.join(stored.replace('\\', "/"))
    }

    /// `path` as the project's files hold it: relative, with forward slashes.
    pub fn store(&self, path: &Path) -> String {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        // The stand-in for a file outside any project has an empty root.
        let is_a_project = !self.root.as_os_str().is_empty();
        let relative = match as_named(path).strip_prefix(as_named(&self.root)) {
            Ok(inside) if is_a_project => inside.to_owned(),
            _ => pathdiff::diff_paths(real(path), real(&self.root)).unwrap_or_else(|| real(path)),
        };
        relative.to_string_lossy().replace('\\', "/")
    }
}
