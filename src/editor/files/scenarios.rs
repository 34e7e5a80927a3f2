//! Adds, duplicates, renames and deletes the project's scenarios.

use blastlab_core::diagnostic::FileError;
use egui::Context;

use super::command::{FileCommand, Naming, ScenarioChange};
use crate::editor::{Consent, Editor, Opening, Prompt, SaveTarget, scenario::naming::NamePrompt};

impl Editor {
    pub(super) fn change_scenarios(
        &mut self,
        context: &Context,
        change: ScenarioChange,
        consent: Consent,
    ) -> Result<(), FileError> {
        let confirmed = FileCommand::Scenario(change.clone(), Consent::Given);
        match change {
            ScenarioChange::Ask(naming) => {
                self.prompt = Some(Prompt::Name(NamePrompt::new(naming, &self.workspace)))
            }
            ScenarioChange::Named(Naming::Add, name) => {
                let incoming = self.workspace.read(&Opening::NewScenario)?;
                if self.may_discard(Some(&incoming), consent, confirmed) {
                    self.accept(incoming);
                    self.file_scenario_as(&name)?;
                }
            }
            ScenarioChange::Named(Naming::Duplicate, name) => self.file_scenario_as(&name)?,
            ScenarioChange::Named(Naming::Rename, name) => {
                let former = self.workspace.scenario.name.clone();
                let has_variants = self.workspace.rename_scenario(&name)?;
                let remark =
                    if has_variants { "; save the library, whose variants name it" } else { "" };
                self.view.status.tell(format!("Renamed {former} to {name}{remark}"));
            }
            ScenarioChange::Delete if consent == Consent::Ask => {
                self.prompt = self
                    .workspace
                    .scenario
                    .path
                    .clone()
                    .map(|file| Prompt::DeleteScenario { file, confirmed });
            }
            ScenarioChange::Delete => {
                let name = self.workspace.scenario.name.clone();
                self.workspace.delete_scenario()?;
                let mut others = self.workspace.scenarios().into_iter().map(|it| it.opening);
                let next = others
                    .find(|it| self.workspace.read(it).is_ok())
                    .unwrap_or(Opening::NewScenario);
                self.try_file(context, FileCommand::Open(next, Consent::Given))?;
                self.view.status.tell(format!("Deleted {name}"));
            }
        }
        Ok(())
    }

    /// The samples have no folder, so there it only takes the name.
    fn file_scenario_as(&mut self, name: &str) -> Result<(), FileError> {
        match self.workspace.place_for_scenario(name)? {
            Some(path) => self.workspace.save_as(SaveTarget::Scenario, &path),
            None => self.workspace.rename_scenario(name).map(drop),
        }
    }
}
