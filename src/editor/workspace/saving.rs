use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Document, Snapshot, Workspace};
use crate::{
    editor::command::Consent,
    formats::{FileError, Native, ProjectFolder, Samples, is_same_file},
    project::Scenario,
};

/// Something that can be given a new place on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveTarget {
    Library,
    Scenario,
    /// The samples with their edits, as a project of the user's own.
    Project,
}

/// What a save has left undone, and why.
pub(crate) enum Unsaved {
    NeedsAPlace(SaveTarget),
    /// Someone else has changed these files, so nothing was written.
    ChangedOnDisk(Vec<PathBuf>),
}

impl<T: Native + PartialEq> Document<T> {
    fn path_in_conflict(&self) -> Option<PathBuf> {
        self.writable_path().filter(|_| self.has_edits() && self.has_changed_on_disk())
    }
}

impl Workspace {
    /// Saves each edited document that has a file.
    pub(in crate::editor) fn save(
        &mut self,
        overwrite: Consent,
    ) -> Result<Option<Unsaved>, FileError> {
        let conflicts = [
            self.library.path_in_conflict(),
            self.scenario.path_in_conflict(),
            self.configuration.path_in_conflict(),
        ];
        if overwrite == Consent::Ask && conflicts.iter().any(Option::is_some) {
            return Ok(Some(Unsaved::ChangedOnDisk(conflicts.into_iter().flatten().collect())));
        }
        if let Some(path) = self.library.writable_path().filter(|_| self.library.has_edits()) {
            self.library.save_as(&path)?;
        }
        if let Some(path) = self.scenario.writable_path().filter(|_| self.scenario.has_edits()) {
            self.save_scenario_as(&path)?;
        }
        if let Some(path) =
            self.configuration.writable_path().filter(|_| self.configuration.has_edits())
        {
            self.configuration.save_as(&path)?;
        }
        let needs_a_project = self.configuration.has_edits() || self.scenario.has_edits();
        let homeless = if self.project.is_none() && needs_a_project {
            Some(SaveTarget::Project)
        } else if self.library.has_edits() {
            Some(SaveTarget::Library)
        } else {
            self.scenario.has_edits().then_some(SaveTarget::Scenario)
        };
        Ok(homeless.map(Unsaved::NeedsAPlace))
    }

    /// With nothing edited, Save can only mean a document that has no file yet.
    pub(in crate::editor) fn never_saved(&self) -> Option<SaveTarget> {
        let is_imported =
            self.scenario.path.is_none() && self.scenario.content.family.asset.link().is_some();
        let target = match (is_imported, &self.project) {
            (true, Some(_)) => Some(SaveTarget::Scenario),
            (true, None) => Some(SaveTarget::Project),
            (false, _) => self.library.path.is_none().then_some(SaveTarget::Library),
        };
        target.filter(|_| !self.has_edits())
    }

    pub(in crate::editor) fn save_as(
        &mut self,
        target: SaveTarget,
        path: &Path,
    ) -> Result<(), FileError> {
        let (library, scenario) = (&self.library.path, &self.scenario.path);
        let other = if target == SaveTarget::Library { scenario } else { library };
        if [other, &self.configuration.path]
            .into_iter()
            .flatten()
            .any(|open| is_same_file(open, path))
        {
            return Err(FileError::new(
                path,
                "Another open document is in this file; choose another name",
            ));
        }
        let saved = match target {
            SaveTarget::Library => self.library.save_as(path),
            SaveTarget::Scenario => self.save_scenario_as(path),
            SaveTarget::Project => self.save_project_in(&ProjectFolder::at(path).absolute()),
        };
        self.refresh();
        saved
    }

    fn save_scenario_as(&mut self, path: &Path) -> Result<(), FileError> {
        // The names beside the ids are for people, and for other libraries; renames catch up here.
        if self.library_is_the_projects {
            let mut scenario = Scenario::clone(&self.scenario.content);
            scenario.refresh_references(&self.library.content);
            self.scenario.content = Arc::new(scenario);
        }
        self.scenario.save_as(path)
    }

    fn save_project_in(&mut self, folder: &ProjectFolder) -> Result<(), FileError> {
        let library =
            self.library.path.clone().unwrap_or_else(|| folder.library_path(&self.library.name));
        let scenario =
            self.scenario.path.clone().unwrap_or_else(|| folder.scenario_path(&self.scenario.name));
        let unfiled = [(&self.library.path, &library), (&self.scenario.path, &scenario)];
        let new_files: Vec<&PathBuf> =
            unfiled.iter().filter(|(now, _)| now.is_none()).map(|it| it.1).collect();
        Samples::write_project(folder, &new_files)?;

        self.project = Some(folder.clone());
        if self.library.path.is_none() {
            self.library.save_as(&library)?;
        }
        if self.scenario.path.is_none() {
            self.save_scenario_as(&scenario)?;
        }
        Arc::make_mut(&mut self.configuration.content).library = folder.store(&library);
        // Earlier steps hold paths that were not relative to this folder.
        self.history.forget(|step| !matches!(step, Snapshot::Library(_) | Snapshot::Scenario(_)));
        self.configuration.save_as(&folder.configuration_path())
    }

    /// Where a dialog for `target` starts.
    pub(in crate::editor) fn suggested_path(&self, target: SaveTarget) -> PathBuf {
        let here = std::env::current_dir().unwrap_or_default();
        let (path, name) = match target {
            SaveTarget::Library => (&self.library.path, &self.library.name),
            SaveTarget::Scenario => (&self.scenario.path, &self.scenario.name),
            SaveTarget::Project => return here.join("blastlab-project"),
        };
        let in_project = self.project.as_ref().map(|project| match target {
            SaveTarget::Library => project.library_path(name),
            _ => project.scenario_path(name),
        });
        let in_project = in_project.filter(|path| path.parent().is_some_and(Path::is_dir));
        let own = path.as_ref().map(|path| path.with_extension("ron"));
        own.or(in_project).unwrap_or_else(|| here.join(format!("{name}.ron")))
    }
}
