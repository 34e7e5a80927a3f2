//! Carries out commands, with a file for each kind.

mod files;
mod library;
mod outputs;
mod scenario;
mod studies;
mod view;

use egui::Context;

use super::{
    app::Editor,
    command::{Command, LibraryCommand, ScenarioCommand},
    view::Selection,
    workspace::{Consent, Gesture},
};
use crate::render::Overlay;

impl Editor {
    /// Edits that come with the same `gesture` become one undo step.
    pub(super) fn execute(
        &mut self,
        context: &Context,
        command: Command,
        gesture: Option<Gesture>,
    ) {
        match command {
            Command::File(command) => self.execute_file(context, command),
            Command::Library(command) => self.execute_library(command, gesture),
            Command::Scenario(command) => self.execute_scenario(command, gesture),
            Command::View(command) => self.execute_view(context, command),
            Command::Study(command) => self.execute_study(context, command),
            Command::SetIterations(iterations) => {
                self.workspace
                    .edit_configuration(gesture, |it| it.stress_solver_iterations = iterations);
            }
            Command::SetRules(rules) => {
                self.workspace.edit_configuration(None, |it| it.rules = rules)
            }
            Command::SetSeverityBands(bands) => {
                self.workspace.edit_configuration(gesture, |it| it.severity_bands = bands)
            }
            Command::Delete if self.view.library_is_active => {
                self.execute_library(LibraryCommand::Delete(Consent::Ask), None)
            }
            Command::Delete => self.execute_scenario(ScenarioCommand::RemoveSelected, None),
            Command::Undo => self.workspace.undo(),
            Command::Redo => self.workspace.redo(),
        }
        self.keep_selections_valid();
    }

    pub(super) fn keep_selections_valid(&mut self) {
        let materials = self.workspace.library.content.materials.len();
        self.view.material = self.view.material.min(materials.saturating_sub(1));
        let scenario = &self.workspace.scenario.content;
        if !Overlay::available(scenario.family.front.is_some()).contains(&self.view.overlay) {
            self.view.overlay = Overlay::Material;
        }
        self.view.selection = self.view.selection.filter(|selection| match *selection {
            Selection::Force(index) => index < scenario.forces.len(),
            Selection::Expectation(index) => index < scenario.expectations.len(),
        });
    }
}
