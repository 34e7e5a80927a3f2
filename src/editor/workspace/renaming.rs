//! Renames and deletes the open scenario's file.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::FileError,
    disk::is_same_file,
    material::{Material, Reference},
};

use super::Workspace;

/// Windows has no files of these names, whatever their extension.
const WINDOWS_DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

impl Workspace {
    /// Where a scenario of this name would go: beside the open one, or else among the project's. The
    /// samples have no folder, and give `None`. It is an error if the name is taken, or would not do
    /// for a file on every system.
    pub(crate) fn path_for_scenario(&self, name: &str) -> Result<Option<PathBuf>, FileError> {
        let beside =
            self.scenario.path.as_ref().map(|open| open.with_file_name(format!("{name}.ron")));
        let path = match (&self.project, beside) {
            (Some(project), Some(beside)) if beside.starts_with(project.scenario_folder()) => {
                Some(beside)
            }
            (Some(project), _) => Some(project.scenario_path(name)),
            (None, beside) => beside,
        };

        let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
        let cause = if name.is_empty() {
            "It needs a name"
        } else if name.starts_with('.') || name.contains(is_forbidden) {
            r#"A name cannot begin with a dot, or have any of / \ : * ? " < > |"#
        } else if WINDOWS_DEVICES.contains(&name.to_lowercase().as_str()) {
            "Windows cannot have a file of this name"
        } else if path.as_ref().is_some_and(|path| fs::symlink_metadata(path).is_ok()) {
            "There is a scenario of this name already"
        } else {
            return Ok(path);
        };
        Err(FileError::new(path.as_deref().unwrap_or(Path::new(name)), cause))
    }

    /// Renames the scenario and its file; its edits stay unsaved. The library's variants follow, as an
    /// edit. Returns whether any did.
    pub(crate) fn rename_scenario(&mut self, name: &str) -> Result<bool, FileError> {
        self.path_for_scenario(name)?;
        let former_name = self.scenario.name.clone();

        // Files are compared on disk, so this must be known before the file is renamed.
        let fitted_like_it = self.variants_fitted_like_scenario();
        if let Some(old) = self.scenario.path.clone() {
            // The file stays in its folder, as the paths in it start from there.
            let new = old.with_file_name(format!("{name}.ron"));
            if fs::symlink_metadata(&new).is_ok() {
                return Err(FileError::new(&new, "This file exists already"));
            }
            fs::rename(&old, &new)
                .map_err(|error| FileError::io(&old, "Cannot be renamed", &error))?;
            self.scenario.path = Some(new);
        }
        name.clone_into(&mut self.scenario.name);

        let library_before = self.library.content.clone();
        let stored_path = self.scenario.path.as_deref().map(|path| self.folder().store(path));
        self.edit_library(None, |library| {
            for (material, is_like_it) in library.materials.iter_mut().zip(fitted_like_it) {
                let Some(variant) = material.variant.as_mut().map(Arc::make_mut) else { continue };
                if variant.scenario == former_name {
                    name.clone_into(&mut variant.scenario);
                }
                if is_like_it
                    && let Reference::Scenario { file, .. } = &mut variant.like
                    && let Some(stored_path) = &stored_path
                {
                    file.clone_from(stored_path);
                }
            }
        });
        Ok(library_before != self.library.content)
    }

    /// For each material, whether it is a variant that has the open scenario's file as its reference.
    fn variants_fitted_like_scenario(&self) -> Vec<bool> {
        let folder = self.folder();
        let refers = |material: &Material| {
            let like = material.variant.as_ref().map(|variant| &variant.like);
            match (like, &self.scenario.path) {
                (Some(Reference::Scenario { file, .. }), Some(path)) => {
                    is_same_file(&folder.resolve(file), path)
                }
                _ => false,
            }
        };
        self.library.content.materials.iter().map(refers).collect()
    }

    pub(crate) fn delete_scenario(&mut self) -> Result<(), FileError> {
        let Some(path) = &self.scenario.path else { return Ok(()) };
        fs::remove_file(path).map_err(|error| FileError::io(path, "Cannot be deleted", &error))
    }
}
