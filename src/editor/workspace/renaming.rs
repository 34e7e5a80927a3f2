//! Renames and deletes the open scenario's file.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{diagnostic::FileError, disk::is_same_file, material::Reference};

use super::Workspace;

/// Windows has no files of these names, whatever their extension.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

impl Workspace {
    /// Where a scenario of this name would go: beside the open one, or else among the project's.
    /// It is an error if the name is taken, or would not do for a file on every system.
    pub(in crate::editor) fn place_for_scenario(
        &self,
        name: &str,
    ) -> Result<Option<PathBuf>, FileError> {
        let beside = self.scenario.path.as_ref().map(|it| it.with_file_name(format!("{name}.ron")));
        let among = self.project.as_ref().map(|it| it.scenario_path(name));
        let is_listed = |it: &PathBuf| {
            self.project.as_ref().is_none_or(|project| it.starts_with(project.scenario_folder()))
        };
        let path = beside.filter(is_listed).or(among);
        let refuse =
            |cause: &str| Err(FileError::new(path.as_deref().unwrap_or(Path::new(name)), cause));
        if name.is_empty() {
            return refuse("It needs a name");
        } else if name.starts_with('.')
            || name.contains(|it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it))
        {
            return refuse(r#"A name cannot begin with a dot, or have any of / \ : * ? " < > |"#);
        } else if DEVICES.contains(&name.to_lowercase().as_str()) {
            return refuse("Windows cannot have a file of this name");
        } else if path.as_ref().is_some_and(|it| fs::symlink_metadata(it).is_ok()) {
            return refuse("There is a scenario of this name already");
        }
        Ok(path)
    }

    /// Edits stay unsaved. Returns whether variants knew it by its former name, and now by the new.
    pub(in crate::editor) fn rename_scenario(&mut self, name: &str) -> Result<bool, FileError> {
        self.place_for_scenario(name)?;
        let (former, folder) = (self.scenario.name.clone(), self.folder());
        let mut referring = Vec::new();
        if let Some(old) = self.scenario.path.clone() {
            // In its own folder, from which the paths in it start.
            let new = old.with_file_name(format!("{name}.ron"));
            if fs::symlink_metadata(&new).is_ok() {
                return Err(FileError::new(&new, "This file exists already"));
            }
            let refers = |like: &Reference| matches!(like, Reference::Scenario { file, .. } if is_same_file(&folder.resolve(file), &old));
            referring.extend(
                self.library
                    .content
                    .materials
                    .iter()
                    .map(|it| it.variant.as_ref().is_some_and(|it| refers(&it.like))),
            );
            fs::rename(&old, &new)
                .map_err(|error| FileError::io(&old, "Cannot be renamed", &error))?;
            self.scenario.path = Some(new);
        }
        name.clone_into(&mut self.scenario.name);

        let (before, stored) = (
            self.library.content.clone(),
            self.scenario.path.as_deref().map(|it| folder.store(it)),
        );
        self.edit_library(None, |library| {
            for (index, material) in library.materials.iter_mut().enumerate() {
                let Some(variant) = material.variant.as_mut().map(Arc::make_mut) else { continue };
                if variant.scenario == former {
                    name.clone_into(&mut variant.scenario);
                }
                if let (Reference::Scenario { file, .. }, Some(true), Some(stored)) =
                    (&mut variant.like, referring.get(index), &stored)
                {
                    file.clone_from(stored);
                }
            }
        });
        Ok(before != self.library.content)
    }

    pub(in crate::editor) fn delete_scenario(&mut self) -> Result<(), FileError> {
        let Some(path) = &self.scenario.path else { return Ok(()) };
        fs::remove_file(path).map_err(|error| FileError::io(path, "Cannot be deleted", &error))
    }
}
