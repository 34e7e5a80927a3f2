//! Writes the open documents, and what the window makes of them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{OutputOwner, ProjectFolder, Transaction, is_same_file},
    document::{Configuration, Part, Scenario},
    material::RuleSet,
    project::{
        Opened, OutputGuard, OutputKind, Permission, ProjectTemplate, Samples, Savable, open_as,
    },
};

use super::{
    Workspace,
    document::Document,
    losses::{LossId, SaveLoss},
};

/// Whether to ask before work is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consent {
    Ask,
    Given,
}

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
    /// The documents that have files were written, and this has none yet.
    NeedsAPath(SaveTarget),
    /// Someone else has changed these files, so nothing was written.
    ChangedOnDisk(Vec<PathBuf>),
    /// The user has not agreed to these losses, so nothing was written.
    WouldLose(Vec<SaveLoss>),
}

impl<T: Savable + PartialEq> Document<T> {
    /// The document's file, if it has changed both here and on disk.
    fn path_in_conflict(&self) -> Option<PathBuf> {
        let path = self.path_to_save()?;
        if self.has_changed_on_disk() { Some(path) } else { None }
    }

    fn losses_in_place(&self) -> Vec<SaveLoss> {
        self.path_to_save().map(|path| self.losses_at(&path)).unwrap_or_default()
    }

    /// Saves the document at a path that the user has chosen.
    fn save_as(
        &mut self,
        path: &Path,
        mut guard: OutputGuard,
        makes_folder: bool,
    ) -> Result<(), FileError> {
        let mut encoded = self.encode(path)?;
        encoded.makes_folders |= makes_folder;

        let mut transaction = Transaction::default();
        // The guard protects every open file, but saving to the current path is allowed.
        if self.path.as_ref().is_some_and(|own| is_same_file(own, path)) {
            encoded.add_to(&mut transaction)?;
        } else {
            guard.reserve_document(&encoded, T::KIND)?;
            guard.put_document(&mut transaction, encoded)?;
        }
        transaction.commit()?;
        self.mark_saved(path);
        Ok(())
    }

    fn mark_edits_saved(&mut self) {
        if let Some(path) = self.path_to_save() {
            self.mark_saved(&path);
        }
    }
}

impl Workspace {
    /// Saves each edited document that has a file. Of the files that someone else has changed, only
    /// those in `overwrite` are replaced.
    pub(crate) fn save(&mut self, overwrite: &[PathBuf]) -> Result<Option<Unsaved>, FileError> {
        self.library.update_is_missing();
        self.scenario.update_is_missing();
        self.configuration.update_is_missing();
        if self.library.merge_from_disk() {
            // Undoing an earlier step would take the other changes back out.
            self.history.forget_library();
            self.refresh();
        }

        let conflicts = self.conflicts_besides(overwrite);
        if !conflicts.is_empty() {
            return Ok(Some(Unsaved::ChangedOnDisk(conflicts)));
        }
        let losses = self.unaccepted(self.losses_of_saving());
        if !losses.is_empty() {
            return Ok(Some(Unsaved::WouldLose(losses)));
        }

        if self.scenario.path_to_save().is_some() {
            self.refresh_material_names();
        }
        // The documents land together, as a scenario may be made of materials that are new in the library.
        let mut transaction = Transaction::default();
        self.library.add_edits_to(&mut transaction, overwrite)?;
        self.scenario.add_edits_to(&mut transaction, overwrite)?;
        self.configuration.add_edits_to(&mut transaction, overwrite)?;
        transaction.commit()?;
        self.library.mark_edits_saved();
        self.scenario.mark_edits_saved();
        self.configuration.mark_edits_saved();

        Ok(self.edited_without_file().map(Unsaved::NeedsAPath))
    }

    fn conflicts_besides(&self, overwrite: &[PathBuf]) -> Vec<PathBuf> {
        let mut conflicts = Vec::new();
        conflicts.extend(self.library.path_in_conflict());
        conflicts.extend(self.scenario.path_in_conflict());
        conflicts.extend(self.configuration.path_in_conflict());
        conflicts.retain(|path| !overwrite.contains(path));
        conflicts
    }

    fn losses_of_saving(&self) -> Vec<SaveLoss> {
        let mut losses = self.library.losses_in_place();
        losses.extend(self.scenario.losses_in_place());
        losses.extend(self.configuration.losses_in_place());
        losses.extend(self.broken_by_renames());
        losses
    }

    /// What is still edited after a save, as it has no file.
    fn edited_without_file(&self) -> Option<SaveTarget> {
        let needs_a_project = self.configuration.has_edits() || self.scenario.has_edits();
        if self.project.is_none() && needs_a_project {
            Some(SaveTarget::Project)
        } else if self.library.has_edits() {
            Some(SaveTarget::Library)
        } else if self.scenario.has_edits() {
            Some(SaveTarget::Scenario)
        } else {
            None
        }
    }

    /// The project's scenarios that know a material only by a name which it no longer has.
    fn broken_by_renames(&self) -> Vec<SaveLoss> {
        let (Some(project), Some(saved)) = (&self.project, &self.library.saved) else {
            return Vec::new();
        };
        if !self.library_is_the_projects || !self.library.has_edits() {
            return Vec::new();
        }
        let edited = &self.library.content;
        let new_material_of = |part: &Part| match part.material.find(edited) {
            Some(_) => None,
            None => edited.by_id(part.material.find(saved)?.id),
        };

        let rewritten = self.scenario.path_to_save();
        let mut losses = Vec::new();
        for file in project.scenarios().files {
            if rewritten.as_ref().is_some_and(|rewritten| is_same_file(rewritten, &file)) {
                continue;
            }
            let Ok(Opened { path, content, .. }) = open_as::<Scenario>(&file) else { continue };
            let mut parts = content.parts();
            if let Some((part, renamed)) =
                parts.find_map(|part| Some((part, new_material_of(part)?)))
            {
                let message = format!(
                    "{} knows {:?} only as {:?}, and will not find it",
                    project.store(&path),
                    renamed.name,
                    part.material.name
                );
                let id = LossId::BrokenReference { scenario: path, material: renamed.id };
                losses.push(SaveLoss { id, message });
            }
        }
        losses
    }

    /// Those of `losses` that the user has not agreed to yet.
    pub(crate) fn unaccepted(&self, mut losses: Vec<SaveLoss>) -> Vec<SaveLoss> {
        losses.retain(|loss| !self.accepted_losses.contains(&loss.id));
        losses
    }

    pub(crate) fn accept_losses(&mut self, losses: Vec<LossId>) {
        self.accepted_losses.extend(losses);
    }

    /// The guard for what the window makes of the open scenario. It keeps every output off the files that
    /// are open. With the name of a `command`, the window and that command renew each other's output.
    pub(crate) fn guard(&self, command: &str, permission: Permission) -> OutputGuard {
        let mut inputs: Vec<PathBuf> = self.files().map(Path::to_owned).collect();
        inputs.extend(self.library.content.interior_images().map(Path::to_owned));
        let subject = match &self.scenario.path {
            Some(path) => ProjectFolder::scenario_name(path),
            None => self.scenario.name.clone(),
        };
        OutputGuard::new(&inputs, OutputOwner::new(command, &subject), permission)
    }

    /// Writes a report, a table or a picture at a path that the user has chosen in a dialog. The file
    /// has no seal, so no command takes it for its own.
    pub(crate) fn write_output(
        &self,
        path: &Path,
        writing: OutputKind,
        bytes: Vec<u8>,
    ) -> Result<(), FileError> {
        let mut guard = self.guard("save", Permission::Dialog);
        guard.reserve(path, writing)?;

        let mut transaction = Transaction::default();
        guard.expect_as_found(&mut transaction, path);
        transaction.write(path, bytes);
        transaction.commit()
    }

    /// Where the scenario of a mesh that has just come in is to go. Save writes it, edited or not.
    pub(crate) fn unsaved_import(&self) -> Option<SaveTarget> {
        if self.scenario.path.is_some() || self.scenario.content.links().next().is_none() {
            None
        } else if self.project.is_some() {
            Some(SaveTarget::Scenario)
        } else {
            Some(SaveTarget::Project)
        }
    }

    /// With nothing edited or imported, Save can only mean a document that has no file yet.
    pub(crate) fn never_saved(&self) -> Option<SaveTarget> {
        if self.has_edits() || self.unsaved_import().is_some() {
            None
        } else if self.library.path.is_none() {
            Some(SaveTarget::Library)
        } else if self.project.is_some() && self.scenario.path.is_none() {
            Some(SaveTarget::Scenario)
        } else {
            None
        }
    }

    pub(crate) fn save_as(&mut self, target: SaveTarget, path: &Path) -> Result<(), FileError> {
        // An O3DE project has no folder for scenarios until its first is saved.
        let usual = self.suggested_path(target);
        let makes_folder = self.project.is_some() && path.parent() == usual.parent();
        let guard = self.guard("save", Permission::Dialog);
        let saved = match target {
            SaveTarget::Library => self.library.save_as(path, guard, makes_folder),
            SaveTarget::Scenario => {
                self.refresh_material_names();
                self.scenario.save_as(path, guard, makes_folder)
            }
            SaveTarget::Project => self.save_project_in(&ProjectFolder::at(path).absolute()),
        };
        self.refresh();
        saved
    }

    /// Updates the names beside the scenario's material ids. They are for people and for other
    /// libraries, so they need only follow a rename when the scenario is saved.
    fn refresh_material_names(&mut self) {
        if self.library_is_the_projects {
            let mut scenario = Scenario::clone(&self.scenario.content);
            scenario.refresh_references(&self.library.content);
            self.scenario.content = Arc::new(scenario);
        }
    }

    /// Writes the samples as a project, with the open documents in the place of theirs.
    fn save_project_in(&mut self, folder: &ProjectFolder) -> Result<(), FileError> {
        let library_path =
            self.library.path.clone().unwrap_or_else(|| folder.library_path(&self.library.name));
        let scenario_path =
            self.scenario.path.clone().unwrap_or_else(|| folder.scenario_path(&self.scenario.name));
        let mut configuration = Configuration::clone(&self.configuration.content);
        configuration.library = folder.store(&library_path);

        let mut own_files = configuration.encode(&folder.configuration_path())?.files;
        if self.library.path.is_none() {
            own_files.extend(self.library.encode(&library_path)?.files);
        }
        if self.scenario.path.is_none() {
            self.refresh_material_names();
            own_files.extend(self.scenario.encode(&scenario_path)?.files);
        }
        let mut project =
            Samples::project_files(folder, ProjectTemplate::WithSamples, RuleSet::default())?;
        project.files.retain(|(sample, _)| own_files.iter().all(|(own, _)| own != sample));
        project.files.extend(own_files);
        folder.create(project, Permission::Unasked)?.commit()?;

        self.project = Some(folder.clone());
        if self.library.path.is_none() {
            self.library.mark_saved(&library_path);
        }
        if self.scenario.path.is_none() {
            self.scenario.mark_saved(&scenario_path);
        }
        self.configuration.content = Arc::new(configuration);
        self.configuration.mark_saved(&folder.configuration_path());
        // Earlier configurations hold paths that are not relative to this folder.
        self.history.forget_configuration();
        Ok(())
    }

    /// Where a dialog for `target` starts.
    pub(crate) fn suggested_path(&self, target: SaveTarget) -> PathBuf {
        let here = std::env::current_dir().unwrap_or_default();
        let (own_path, name) = match target {
            SaveTarget::Library => (&self.library.path, &self.library.name),
            SaveTarget::Scenario => (&self.scenario.path, &self.scenario.name),
            SaveTarget::Project => return here.join("blastlab-project"),
        };
        match (own_path, &self.project) {
            (Some(path), _) if !path.is_dir() => path.clone(),
            (_, Some(project)) if target == SaveTarget::Library => project.library_path(name),
            (_, Some(project)) => project.scenario_path(name),
            (_, None) => here.join(format!("{name}.ron")),
        }
    }
}
