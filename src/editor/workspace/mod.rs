//! The open documents, their undo history, and their files. Nothing here draws.

mod document;
mod draft;
mod history;
mod merging;
mod opening;
mod reloading;
mod renaming;
mod saving;
mod step_names;

use std::{collections::HashSet, mem::swap, path::PathBuf, sync::Arc};

use blastlab_core::{
    diagnostic::FileError,
    disk::{ProjectFolder, is_same_file, settings_beside},
    document::{Configuration, Link, Part, Scenario},
    material::{Library, Material, Problem},
    project::{GeometryStore, variants::note_hand_edits},
    sections,
};

use self::history::{History, UndoState, UndoStep};

pub(super) use self::{
    document::Document,
    draft::{Documents, Draft},
    history::Gesture,
    opening::{Incoming, Opening},
    reloading::Reloaded,
    saving::{Consent, SaveTarget, Unsaved},
};

#[derive(Debug)]
pub(crate) struct OpenedSnapshot {
    pub name: String,
    pub sections: sections::Snapshot,
}

#[derive(Debug)]
pub(crate) struct Workspace {
    /// `None` while the built-in samples stand in for a project.
    pub(super) project: Option<ProjectFolder>,
    pub(super) configuration: Document<Configuration>,
    /// The library that is edited and previewed. It need not be the project's.
    pub(super) library: Document<Library>,
    pub(super) scenario: Document<Scenario>,
    /// A vehicle's sections from a file, shown in place of the run's.
    pub(super) snapshot: Option<OpenedSnapshot>,
    /// Why the project's library could not be opened, until another one is.
    pub(super) library_error: Option<FileError>,
    /// What the user has agreed that saving may lose, so that it is asked only once.
    pub(super) accepted_losses: HashSet<String>,
    // Derived, and kept up to date by `refresh`.
    pub(super) problems: Vec<Problem>,
    pub(super) library_is_the_projects: bool,
    /// The second file of an O3DE project's configuration.
    settings_file: Option<PathBuf>,
    history: History,
    /// What the scenario's links led to, here and in its undo steps, which hold only the paths.
    geometry: GeometryStore,
}

impl Workspace {
    pub(super) fn edit_library(
        &mut self,
        gesture: Option<Gesture>,
        edit: impl FnOnce(&mut Library),
    ) {
        self.pin_materials();
        let former = self.library.content.clone();
        let noted_edit = |library: &mut Library| {
            edit(library);
            note_hand_edits(&former, library);
        };
        if let Some(before) = edited(&mut self.library, noted_edit) {
            let name = step_names::of_library(&before, &self.library.content);
            self.history.record(name, UndoState::Library(before), gesture);
            self.problems = self.library.content.problems();
        }
    }

    /// Gives the scenario the ids of the materials that it only names, so that it follows a rename.
    /// That is no edit.
    fn pin_materials(&mut self) {
        let library = &self.library.content;
        let lacks_an_id =
            |part: &Part| part.material.id.is_nil() && part.material.find(library).is_some();
        for scenario in
            [Some(&mut self.scenario.content), self.scenario.saved.as_mut()].into_iter().flatten()
        {
            if self.library_is_the_projects && scenario.family.parts.iter().any(lacks_an_id) {
                Arc::make_mut(scenario).refresh_references(library);
            }
        }
    }

    pub(super) fn edit_scenario(
        &mut self,
        gesture: Option<Gesture>,
        edit: impl FnOnce(&mut Scenario),
    ) {
        if let Some(mut before) = edited(&mut self.scenario, edit) {
            self.put_geometry_away(&mut before);
            let name = step_names::of_scenario(&before, &self.scenario.content);
            self.history.record(name, UndoState::Scenario(before), gesture);
        }
    }

    pub(super) fn edit_configuration(
        &mut self,
        gesture: Option<Gesture>,
        edit: impl FnOnce(&mut Configuration),
    ) {
        if let Some(before) = edited(&mut self.configuration, edit) {
            let name = step_names::of_configuration(&before, &self.configuration.content);
            self.history.record(name, UndoState::Configuration(before), gesture);
        }
    }

    /// Makes one undo step of edits to several documents, each of which is edited at most once.
    pub(super) fn edit_together(&mut self, name: &str, edits: impl FnOnce(&mut Self)) {
        self.history.gathered = Some(Vec::new());
        edits(self);
        if let Some(states) = self.history.gathered.take().filter(|it| !it.is_empty()) {
            self.history.push(UndoStep { name: name.to_owned(), states });
        }
    }

    /// Takes in a fresh reading of a file. That is no edit.
    pub(super) fn keep_geometry(&mut self, fresh: Link) {
        let is_on_show = self.scenario.content.family.asset.link() == Some(&fresh);
        self.geometry.keep(fresh);
        if is_on_show {
            self.lend_geometry();
        }
    }

    fn put_geometry_away(&mut self, scenario: &mut Arc<Scenario>) {
        if let Some(link) = Arc::make_mut(scenario).family.asset.link_mut() {
            self.geometry.keep(Link { loaded: link.loaded.take(), ..link.clone() });
        }
    }

    fn lend_geometry(&mut self) {
        let link = Arc::make_mut(&mut self.scenario.content).family.asset.link_mut();
        link.into_iter().for_each(|link| self.geometry.lend(link));
        // The file gives the front that the scenario leaves out, which is no edit.
        let (had_edits, front) = (self.scenario.has_edits(), self.scenario.content.family.front);
        Arc::make_mut(&mut self.scenario.content).family.take_front_from_asset();
        if !had_edits && self.scenario.content.family.front != front {
            self.scenario.saved = Some(self.scenario.content.clone());
        }
    }

    /// The names of the steps that Undo and Redo would take.
    pub(super) fn next_steps(&self) -> [Option<&str>; 2] {
        [&self.history.past, &self.history.future].map(|steps| Some(steps.last()?.name.as_str()))
    }

    pub(super) fn undo(&mut self) {
        let undone = self.history.past.pop().map(|step| self.swap_in(step));
        self.history.future.extend(undone);
    }

    pub(super) fn redo(&mut self) {
        let redone = self.history.future.pop().map(|step| self.swap_in(step));
        self.history.past.extend(redone);
    }

    /// Takes back what `gesture` has done, leaving nothing to redo.
    pub(super) fn cancel(&mut self, gesture: Gesture) {
        if self.history.open == Some(gesture) {
            self.undo();
            self.history.future.clear();
        }
    }

    fn swap_in(&mut self, mut step: UndoStep) -> UndoStep {
        step.states.iter_mut().for_each(|state| self.swap_state(state));
        self.history.open = None;
        self.refresh();
        step
    }

    fn swap_state(&mut self, state: &mut UndoState) {
        match state {
            UndoState::Library(library) => swap(library, &mut self.library.content),
            UndoState::Scenario(scenario) => {
                swap(scenario, &mut self.scenario.content);
                self.put_geometry_away(scenario);
                self.lend_geometry();
            }
            UndoState::Configuration(configuration) => {
                swap(configuration, &mut self.configuration.content)
            }
            UndoState::LibraryChoice(configuration, library) => {
                swap(configuration, &mut self.configuration.content);
                swap(library, &mut self.library);
            }
        }
    }

    fn refresh(&mut self) {
        self.settings_file = self.configuration.path.as_deref().and_then(settings_beside);
        self.problems = self.library.content.problems();
        let configured = self.folder().resolve(&self.configuration.content.library);
        self.library_is_the_projects = match &self.library.path {
            Some(path) => is_same_file(path, &configured),
            None => self.project.is_none() && self.library.name == opening::SAMPLE_LIBRARY,
        };
    }

    /// What paths in the configuration start from. Without a project they are absolute.
    pub(super) fn folder(&self) -> ProjectFolder {
        self.project.clone().unwrap_or_else(|| ProjectFolder::at("".as_ref()))
    }

    pub(super) fn project_name(&self) -> String {
        let name = self.project.as_ref().and_then(|project| project.root().file_name());
        name.map_or("Samples".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub(super) fn has_edits(&self) -> bool {
        self.library.has_edits() || self.scenario.has_edits() || self.configuration.has_edits()
    }

    pub(super) fn problems_of(&self, material: usize) -> &[Problem] {
        let [start, end] = [material, material + 1]
            .map(|index| self.problems.partition_point(|it| it.index < index));
        &self.problems[start..end]
    }

    pub(super) fn material(&self, index: usize) -> Option<&Material> {
        self.library.content.materials.get(index)
    }

    /// The project's scenarios that can be read, but for the open one. It reads their files.
    pub(super) fn other_scenarios(&self) -> Vec<Document<Scenario>> {
        let others = self.scenarios().into_iter().filter(|entry| !entry.is_open);
        let read = |entry: opening::ScenarioEntry| match self.read(&entry.opening) {
            Ok(Incoming::Scenario(document)) => Some(document),
            _ => None,
        };
        others.filter_map(read).collect()
    }

    /// Tells whether another scenario than the open one may be made of the material at a position.
    pub(super) fn shared_materials(&self, library: &Library) -> Box<dyn Fn(usize) -> bool> {
        if let Some(project) = &self.project {
            return Box::new(project.shared_materials(library, self.scenario.path.as_deref()));
        }
        let samples = self.other_scenarios();
        let used =
            Vec::from_iter(samples.iter().flat_map(|sample| sample.content.materials_in(library)));
        Box::new(move |position| used.contains(&position))
    }

    /// Each part of a scenario, open or not, that is made of the material at `index`.
    pub(super) fn uses_of(&self, index: usize) -> Vec<String> {
        let mut scenarios = vec![self.scenario.clone()];
        if self.library_is_the_projects {
            scenarios.extend(self.other_scenarios());
        }
        let library = &self.library.content;
        let uses = |scenario: &Document<Scenario>| -> Vec<String> {
            (scenario.content.family.parts.iter())
                .filter(|part| part.material.position_in(library) == Some(index))
                .map(|part| format!("Scenario “{}”, part {}", scenario.name, part.name))
                .collect()
        };
        scenarios.iter().flat_map(uses).collect()
    }
}

/// Makes the edit, and returns the former content if the edit changed it.
fn edited<T: Clone + PartialEq>(
    document: &mut Document<T>,
    edit: impl FnOnce(&mut T),
) -> Option<Arc<T>> {
    let mut content = T::clone(&document.content);
    edit(&mut content);
    (content != *document.content)
        .then(|| std::mem::replace(&mut document.content, Arc::new(content)))
}
