use std::{
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf, is_separator},
};

use super::{
    CONFIGURATION_FILE, Listing, MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE, paths::as_named,
};

const SCENARIO_FOLDER: &str = "scenarios";

/// Where a project is on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectFolder(PathBuf);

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

    /// The folder of the project that `path` is in, or else the file's own folder.
    pub fn home_of(path: &Path) -> Self {
        Self::containing(path).unwrap_or_else(|| Self::of_configuration(path))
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

    /// `message` with the paths in the project made relative to it, and other absolute paths cut down to
    /// the names of their files.
    pub fn without_absolute_paths(&self, message: &str) -> String {
        let mut rest = message.to_owned();
        for root in [fs::canonicalize(self.0.join(".")).ok(), Some(as_named(&self.0))] {
            if let Some(root) = root.filter(|root| root.parent().is_some()) {
                rest = rest.replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "");
            }
        }
        let mut shortened = String::new();
        // A message has its paths before a colon or a semicolon, so a path may have spaces.
        for clause in rest.split_inclusive(": ").flat_map(|clause| clause.split_inclusive("; ")) {
            let starts_a_path = |&(offset, _): &(usize, char)| {
                let before = &clause[..offset];
                (before.is_empty() || before.ends_with([' ', '"', '(']))
                    && Path::new(&clause[offset..]).has_root()
                    && !clause[offset..].starts_with("/ ")
            };
            match (clause.char_indices().find(starts_a_path), clause.rfind(is_separator)) {
                (Some((start, _)), Some(end)) => {
                    shortened += &format!("{}{}", &clause[..start], &clause[end + 1..]);
                }
                _ => shortened += clause,
            }
        }
        shortened
    }

    /// What runs, baselines and outputs know the scenario at `path` by: its path under its project's
    /// scenario folder, as in `city/wall`, or else the name of its file. Neither has the extension.
    pub fn scenario_name(path: &Path) -> String {
        let without_extension = as_named(path).with_extension("");
        let listed = Self::containing(path).and_then(|project| {
            let inside = without_extension.strip_prefix(as_named(&project.scenario_folder()));
            Some(inside.ok()?.to_string_lossy().replace('\\', "/"))
        });
        listed
            .unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
    }

    /// The RON files in the project's scenario folder.
    pub fn scenarios(&self) -> Listing {
        Listing::of(&self.scenario_folder()).with_extension("ron")
    }
}
