use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{Guard, Owner, Permission, ProjectFolder, Transaction, Writing, is_same_file},
    document::{Configuration, Scenario},
    material::RuleSet,
    project::{Opened, Samples, Savable, Start, open_as},
};

use super::{Document, UndoState, Workspace};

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
    NeedsAPlace(SaveTarget),
    /// Someone else has changed these files, so nothing was written.
    ChangedOnDisk(Vec<PathBuf>),
    /// The formats cannot hold these things, so nothing was written.
    WouldLose(Vec<String>),
}

impl<T: Savable + PartialEq> Document<T> {
    fn path_in_conflict(&self) -> Option<PathBuf> {
        self.path_to_save().filter(|_| self.has_changed_on_disk())
    }

    /// Saves it at a path that the user has chosen, which may be its own file.
    fn save_as(
        &mut self,
        path: &Path,
        mut guard: Guard,
        makes_folder: bool,
    ) -> Result<(), FileError> {
        let (mut encoded, mut transaction) = (self.encode(path)?, Transaction::default());
        encoded.makes_folders |= makes_folder;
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
    pub(in crate::editor) fn save(
        &mut self,
        overwrite: &[PathBuf],
    ) -> Result<Option<Unsaved>, FileError> {
        let _ = [
            self.library.look_for_file(),
            self.scenario.look_for_file(),
            self.configuration.look_for_file(),
        ];
        if self.library.merge_from_disk() {
            // Undoing an earlier step would take the other changes back out.
            self.history.forget(|step| {
                matches!(step, UndoState::Library(_) | UndoState::LibraryChoice(..))
            });
            self.refresh();
        }
        let mut conflicts: Vec<PathBuf> = [
            self.library.path_in_conflict(),
            self.scenario.path_in_conflict(),
            self.configuration.path_in_conflict(),
        ]
        .into_iter()
        .flatten()
        .collect();
        conflicts.retain(|path| !overwrite.contains(path));
        if !conflicts.is_empty() {
            return Ok(Some(Unsaved::ChangedOnDisk(conflicts)));
        }
        let losses = [
            self.library.losses_at(self.library.path_to_save().as_deref()),
            self.scenario.losses_at(self.scenario.path_to_save().as_deref()),
            self.configuration.losses_at(self.configuration.path_to_save().as_deref()),
            self.broken_by_renames(),
        ];
        if let Some(losses) = self.unaccepted(losses.concat()) {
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

    /// The project's scenarios that know a material only by a name which it no longer has.
    fn broken_by_renames(&self) -> Vec<String> {
        let (Some(project), Some(before), true) = (
            &self.project,
            &self.library.saved,
            self.library_is_the_projects && self.library.has_edits(),
        ) else {
            return Vec::new();
        };
        let (now, rewritten) = (&self.library.content, self.scenario.path_to_save());
        let mut files = project.scenarios().files;
        files.retain(|file| !rewritten.as_ref().is_some_and(|it| is_same_file(it, file)));
        let broken = |Opened { path, content, .. }: Opened<Scenario>| {
            let mut lost = content.family.parts.iter().filter(|it| it.material.find(now).is_none());
            let (old, new) = lost.find_map(|it| {
                Some((&it.material.name, now.by_id(it.material.find(before)?.id)?))
            })?;
            Some(format!(
                "{} knows {:?} only as {old:?}, and will not find it",
                project.store(&path),
                new.name
            ))
        };
        files.iter().filter_map(|file| open_as(file).ok()).filter_map(broken).collect()
    }

    /// The guard for what the window makes of the open scenario. It keeps every output off the files that
    /// are open. With the name of a `command`, the window and that command renew each other's output.
    pub(in crate::editor) fn guard(&self, command: &str, permission: Permission) -> Guard {
        let mut inputs: Vec<PathBuf> = self.files().map(Path::to_owned).collect();
        inputs.extend(self.library.content.interior_images().map(Path::to_owned));
        let subject = match &self.scenario.path {
            Some(path) => ProjectFolder::scenario_name(path),
            None => self.scenario.name.clone(),
        };
        Guard::new(&inputs, Owner::new(command, &subject), permission)
    }

    /// Writes a report, a table or a picture at a path that the user has chosen in a dialog. It has no
    /// seal, so no command takes it for its own.
    pub(in crate::editor) fn write_output(
        &self,
        path: &Path,
        writing: Writing,
        bytes: Vec<u8>,
    ) -> Result<(), FileError> {
        let (mut guard, mut transaction) =
            (self.guard("save", Permission::Dialog), Transaction::default());
        guard.reserve(path, writing)?;
        guard.expect_as_found(&mut transaction, path);
        transaction.write(path, bytes);
        transaction.commit()
    }

    /// Those of `losses` that the user has not agreed to yet, if any.
    pub(in crate::editor) fn unaccepted(&self, mut losses: Vec<String>) -> Option<Vec<String>> {
        losses.retain(|loss| !self.accepted_losses.contains(loss));
        (!losses.is_empty()).then_some(losses)
    }

    /// Where the scenario of a mesh that has just come in is to go. Save writes it, edited or not.
    pub(in crate::editor) fn unsaved_import(&self) -> Option<SaveTarget> {
        let target =
            if self.project.is_some() { SaveTarget::Scenario } else { SaveTarget::Project };
        (self.scenario.path.is_none() && self.scenario.content.family.asset.link().is_some())
            .then_some(target)
    }

    /// With nothing edited or imported, Save can only mean a document that has no file yet.
    pub(in crate::editor) fn never_saved(&self) -> Option<SaveTarget> {
        if self.has_edits() || self.unsaved_import().is_some() {
            None
        } else if self.library.path.is_none() {
            Some(SaveTarget::Library)
        } else {
            (self.project.is_some() && self.scenario.path.is_none()).then_some(SaveTarget::Scenario)
        }
    }

    pub(in crate::editor) fn save_as(
        &mut self,
        target: SaveTarget,
        path: &Path,
    ) -> Result<(), FileError> {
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

    /// The names beside the ids are for people, and for other libraries. Renames catch up before a save.
    fn refresh_material_names(&mut self) {
        if self.library_is_the_projects {
            let mut scenario = Scenario::clone(&self.scenario.content);
            scenario.refresh_references(&self.library.content);
            self.scenario.content = Arc::new(scenario);
        }
    }

    /// Writes the samples as a project, with the open documents in the place of theirs.
    fn save_project_in(&mut self, folder: &ProjectFolder) -> Result<(), FileError> {
        let library =
            self.library.path.clone().unwrap_or_else(|| folder.library_path(&self.library.name));
        let scenario =
            self.scenario.path.clone().unwrap_or_else(|| folder.scenario_path(&self.scenario.name));
        let mut configuration = Configuration::clone(&self.configuration.content);
        configuration.library = folder.store(&library);

        let mut own = configuration.encode(&folder.configuration_path())?.files;
        if self.library.path.is_none() {
            own.extend(self.library.encode(&library)?.files);
        }
        if self.scenario.path.is_none() {
            self.refresh_material_names();
            own.extend(self.scenario.encode(&scenario)?.files);
        }
        let mut project = Samples::project_files(folder, Start::WithSamples, RuleSet::default())?;
        project.files.retain(|(sample, _)| own.iter().all(|(path, _)| path != sample));
        project.files.extend(own);
        folder.create(project, Permission::Unasked)?.commit()?;

        self.project = Some(folder.clone());
        if self.library.path.is_none() {
            self.library.mark_saved(&library);
        }
        if self.scenario.path.is_none() {
            self.scenario.mark_saved(&scenario);
        }
        self.configuration.content = Arc::new(configuration);
        self.configuration.mark_saved(&folder.configuration_path());
        // Earlier steps hold paths that were not relative to this folder.
        self.history.forget(|step| !matches!(step, UndoState::Library(_) | UndoState::Scenario(_)));
        Ok(())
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

        let own = path.clone().filter(|path| !path.is_dir());
        own.or(in_project).unwrap_or_else(|| here.join(format!("{name}.ron")))
    }
}
