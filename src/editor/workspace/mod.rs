//! The open documents, their undo history, and their files. Nothing here draws.

mod document;
mod draft;
mod history;
mod losses;
mod merging;
mod opening;
mod reloading;
mod renaming;
mod saving;
mod step_names;

use std::{
    collections::HashSet,
    mem::swap,
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{ProjectFolder, is_same_file},
    document::{Configuration, Link, Part, Scenario},
    material::{Library, LibraryProblem, Material},
    project::{GeometryStore, settings_beside, variants::settle_variants},
    sections::Snapshot,
};

use self::history::{History, UndoState, UndoStep};

pub(crate) use self::{
    document::Document,
    draft::{Draft, DraftSource},
    history::Gesture,
    losses::{LossId, SaveLoss},
    opening::{EditsAtStake, Incoming, Opening, ScenarioEntry},
    reloading::ReloadReport,
    saving::{Consent, SaveTarget, Unsaved},
};

/// A vehicle's sections from a file.
#[derive(Debug)]
pub(crate) struct OpenedSnapshot {
    pub name: String,
    pub sections: Snapshot,
}

#[derive(Debug)]
pub(crate) struct Workspace {
    /// `None` while the built-in samples stand in for a project.
    pub(super) project: Option<ProjectFolder>,
    pub(super) configuration: Document<Configuration>,
    /// The library that is edited and previewed. It need not be the project's.
    pub(super) library: Document<Library>,
    pub(super) scenario: Document<Scenario>,
    /// The heatmap shows this in place of the run's sections.
    pub(super) snapshot: Option<OpenedSnapshot>,
    /// Why the project's library could not be opened, until another one is.
    pub(super) library_error: Option<FileError>,
    /// What the user has agreed that saving may lose, so that each loss is asked about once.
    accepted_losses: HashSet<LossId>,
    history: History,
    /// The meshes that the scenario links to, now or in an undo step. The steps hold only the paths.
    geometry: GeometryStore,

    // The rest is derived from the documents, and kept up to date by `refresh`.
    /// The library's problems, sorted by the position of their material.
    pub(super) problems: Vec<LibraryProblem>,
    pub(super) library_is_the_projects: bool,
    /// The second file of an O3DE project's configuration.
    settings_file: Option<PathBuf>,
}

impl Workspace {
    pub(super) fn edit_library(
        &mut self,
        gesture: Option<Gesture>,
        edit: impl FnOnce(&mut Library),
    ) {
        self.fill_in_material_ids();
        let former = self.library.content.clone();
        let noted_edit = |library: &mut Library| {
            edit(library);
            settle_variants(&former, library);
        };
        if let Some(before) = self.library.edit(noted_edit) {
            let name = step_names::of_library(&before, &self.library.content);
            self.history.record(name, UndoState::Library(before), gesture);
            self.problems = self.library.content.problems();
        }
    }

    /// Gives the scenario and the targets the ids of the materials that they only name, so that they
    /// follow a rename. The saved copies get them too, so that this does not count as an edit.
    fn fill_in_material_ids(&mut self) {
        if !self.library_is_the_projects {
            return;
        }
        let library = &self.library.content;
        let lacks_an_id =
            |part: &Part| part.material.id.is_nil() && part.material.find(library).is_some();
        let fill_in = |scenario: &mut Arc<Scenario>| {
            if scenario.parts().any(lacks_an_id) {
                Arc::make_mut(scenario).refresh_references(library);
            }
        };
        fill_in(&mut self.scenario.content);
        if let Some(saved) = &mut self.scenario.saved {
            fill_in(saved);
        }

        let Document { content, saved, .. } = &mut self.configuration;
        for configuration in saved.iter_mut().chain([content]) {
            if configuration.targets.list.iter().any(|target| target.material.id.is_nil()) {
                Arc::make_mut(configuration).targets.refresh_references(library);
            }
        }
    }

    pub(super) fn edit_scenario(
        &mut self,
        gesture: Option<Gesture>,
        edit: impl FnOnce(&mut Scenario),
    ) {
        if let Some(mut before) = self.scenario.edit(edit) {
            self.store_geometry_of(&mut before);
            let name = step_names::of_scenario(&before, &self.scenario.content);
            self.history.record(name, UndoState::Scenario(before), gesture);
        }
    }

    pub(super) fn edit_configuration(
        &mut self,
        gesture: Option<Gesture>,
        edit: impl FnOnce(&mut Configuration),
    ) {
        if let Some(before) = self.configuration.edit(edit) {
            let name = step_names::of_configuration(&before, &self.configuration.content);
            self.history.record(name, UndoState::Configuration(before), gesture);
        }
    }

    /// Makes one undo step of edits to several documents, each of which is edited at most once.
    pub(super) fn edit_together(&mut self, name: &str, edits: impl FnOnce(&mut Self)) {
        self.history.begin_group();
        edits(self);
        self.history.end_group(name);
    }

    /// Takes in a fresh reading of a linked file. This is not an edit.
    pub(super) fn keep_geometry(&mut self, fresh: Link) {
        let is_in_use = self.scenario.content.links().any(|link| *link == fresh);
        // The store may not have seen the files of the other objects yet.
        for link in self.scenario.content.links() {
            self.geometry.keep(link.clone());
        }
        self.geometry.keep(fresh);
        if is_in_use {
            self.lend_geometry();
        }
    }

    /// Chooses the object that the window is about. This is not an edit.
    pub(super) fn activate_object(&mut self, index: usize) {
        if index != self.scenario.content.active() {
            Arc::make_mut(&mut self.scenario.content).activate(index);
        }
    }

    /// Reads the files that another scenario links to, and waits for that.
    pub(super) fn load_geometry_of(&mut self, scenario: &mut Scenario) {
        self.geometry.load_assets_of(scenario);
    }

    /// Moves the loaded meshes out of a scenario that is about to become an undo step.
    fn store_geometry_of(&mut self, scenario: &mut Arc<Scenario>) {
        for link in Arc::make_mut(scenario).links_mut() {
            self.geometry.keep(Link { loaded: link.loaded.take(), ..link.clone() });
        }
    }

    /// Gives the open scenario the latest readings of the files that it links to.
    fn lend_geometry(&mut self) {
        for link in Arc::make_mut(&mut self.scenario.content).links_mut() {
            self.geometry.restore(link);
        }

        // A file may give a front that the scenario leaves out. Taking it is not an edit.
        let had_edits = self.scenario.has_edits();
        for family in Arc::make_mut(&mut self.scenario.content).families_mut() {
            family.take_front_from_asset();
        }
        if !had_edits && self.scenario.has_edits() {
            self.scenario.saved = Some(self.scenario.content.clone());
        }
    }

    /// The name of the step that Undo would take back.
    pub(super) fn undo_name(&self) -> Option<&str> {
        Some(&self.history.past.last()?.name)
    }

    /// The name of the step that Redo would repeat.
    pub(super) fn redo_name(&self) -> Option<&str> {
        Some(&self.history.future.last()?.name)
    }

    pub(super) fn undo(&mut self) {
        if let Some(mut step) = self.history.past.pop() {
            self.swap_with(&mut step);
            self.history.future.push(step);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(mut step) = self.history.future.pop() {
            self.swap_with(&mut step);
            self.history.past.push(step);
        }
    }

    /// Takes back what `gesture` has done, leaving nothing to redo.
    pub(super) fn cancel(&mut self, gesture: Gesture) {
        if self.history.open_gesture == Some(gesture) {
            self.undo();
            self.history.future.clear();
        }
    }

    /// Swaps the documents with those in `step`, which then holds the way back.
    fn swap_with(&mut self, step: &mut UndoStep) {
        for state in &mut step.states {
            match state {
                UndoState::Library(library) => swap(library, &mut self.library.content),
                UndoState::Scenario(scenario) => {
                    swap(scenario, &mut self.scenario.content);
                    self.store_geometry_of(scenario);
                    self.lend_geometry();
                }
                UndoState::Configuration(configuration) => {
                    swap(configuration, &mut self.configuration.content);
                }
                UndoState::LibraryChoice(configuration, library) => {
                    swap(configuration, &mut self.configuration.content);
                    swap(library, &mut self.library);
                }
            }
        }
        self.history.open_gesture = None;
        self.refresh();
    }

    fn refresh(&mut self) {
        self.settings_file = self.configuration.path.as_deref().and_then(settings_beside);
        self.problems = self.library.content.problems();
        self.library_is_the_projects = match &self.library.path {
            Some(path) => is_same_file(path, &self.configured_library()),
            None => self.project.is_none() && self.library.name == opening::SAMPLE_LIBRARY,
        };
    }

    /// What paths in the configuration start from. Without a project they are absolute.
    pub(super) fn folder(&self) -> ProjectFolder {
        self.project.clone().unwrap_or_else(|| ProjectFolder::at("".as_ref()))
    }

    /// Where the configuration says that the project's library is.
    pub(super) fn configured_library(&self) -> PathBuf {
        self.folder().resolve(&self.configuration.content.library)
    }

    /// The folder whose images go into an export unasked: the project's, or else the scenario's or the mesh's.
    pub(super) fn home_folder(&self) -> Option<ProjectFolder> {
        self.project.clone().or_else(|| self.scenario_or_mesh_file().map(ProjectFolder::home_of))
    }

    /// The scenario's file, or that of its mesh if the scenario has none yet.
    pub(super) fn scenario_or_mesh_file(&self) -> Option<&Path> {
        let mesh = self.scenario.content.links().next().map(|link| link.path.as_path());
        self.scenario.path.as_deref().or(mesh)
    }

    pub(super) fn project_name(&self) -> String {
        match self.project.as_ref().and_then(|project| project.root().file_name()) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => "Samples".to_owned(),
        }
    }

    pub(super) fn has_edits(&self) -> bool {
        self.library.has_edits() || self.scenario.has_edits() || self.configuration.has_edits()
    }

    /// True if the scenario has no forces yet, and nothing in it moves. Its asset is then looked over
    /// before anything is played.
    pub(super) fn is_scenario_blank(&self) -> bool {
        let Scenario { forces, objects, .. } = &*self.scenario.content;
        forces.is_empty() && objects.iter().all(|object| object.speed() == 0.0)
    }

    /// The problems of the material at `position` of the library.
    pub(super) fn problems_of(&self, position: usize) -> &[LibraryProblem] {
        let start = self.problems.partition_point(|problem| problem.index < position);
        let end = self.problems.partition_point(|problem| problem.index <= position);
        &self.problems[start..end]
    }

    pub(super) fn material(&self, position: usize) -> Option<&Material> {
        self.library.content.materials.get(position)
    }

    /// The project's scenarios that can be read, except the open one. This reads their files.
    pub(super) fn other_scenarios(&self) -> Vec<Document<Scenario>> {
        let mut documents = Vec::new();
        for entry in self.scenarios() {
            if !entry.is_open
                && let Ok(Incoming::Scenario(document)) = self.read(&entry.opening)
            {
                documents.push(document);
            }
        }
        documents
    }

    /// Returns a test of whether another scenario than the open one may use the material at a position.
    pub(super) fn shared_materials(&self, library: &Library) -> Box<dyn Fn(usize) -> bool> {
        if let Some(project) = &self.project {
            return Box::new(project.shared_materials(library, self.scenario.path.as_deref()));
        }
        let samples = self.other_scenarios();
        let used: Vec<usize> =
            samples.iter().flat_map(|sample| sample.content.materials_in(library)).collect();
        Box::new(move |position| used.contains(&position))
    }

    /// Describes each part of a scenario, open or not, that is made of the material at `position`.
    pub(super) fn uses_of(&self, position: usize) -> Vec<String> {
        let mut scenarios = vec![self.scenario.clone()];
        if self.library_is_the_projects {
            scenarios.extend(self.other_scenarios());
        }
        let mut uses = Vec::new();
        for scenario in &scenarios {
            for part in scenario.content.parts() {
                if part.material.position_in(&self.library.content) == Some(position) {
                    let usage = format!("Scenario “{}”, part {}", scenario.name, part.name);
                    // Copies of an object would each say the same.
                    if !uses.contains(&usage) {
                        uses.push(usage);
                    }
                }
            }
        }
        uses
    }
}
