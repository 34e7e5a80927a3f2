//! Adds, duplicates, renames and deletes the project's scenarios.

use std::path::PathBuf;

use blastlab_core::diagnostic::FileError;
use egui::Ui;

use super::{
    command::{FileCommand, Naming},
    geometry::GeometryReader,
    opening,
};
use crate::editor::{
    shell::{Answer, Dialog, HandlerContext, dialog},
    widgets,
    workspace::{Consent, Opening, SaveTarget, Workspace},
};

pub(super) fn name(
    naming: Naming,
    name: &str,
    consent: Consent,
    geometry: &mut GeometryReader,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    match naming {
        Naming::Add => {
            let incoming = context.workspace.read(&Opening::NewScenario)?;
            let confirmed = FileCommand::NameScenario(naming, name.to_owned(), Consent::Given);
            if opening::may_discard(Some(&incoming), consent, confirmed, context) {
                opening::accept(incoming, geometry, context);
                save_under_name(name, context.workspace)?;
            }
        }
        Naming::Duplicate => save_under_name(name, context.workspace)?,
        Naming::Rename => {
            let former = context.workspace.scenario.name.clone();
            let has_variants = context.workspace.rename_scenario(name)?;
            let advice =
                if has_variants { "; save the library, whose variants name it" } else { "" };
            context.status.tell(format!("Renamed {former} to {name}{advice}"));
        }
    }
    Ok(())
}

fn save_under_name(name: &str, workspace: &mut Workspace) -> Result<(), FileError> {
    match workspace.path_for_scenario(name)? {
        Some(path) => workspace.save_as(SaveTarget::Scenario, &path)?,
        // The samples have no folder, so there the scenario only takes the name.
        None => _ = workspace.rename_scenario(name)?,
    }
    Ok(())
}

/// Deletes the open scenario's file, and opens the first other scenario that can be read.
pub(super) fn delete(consent: Consent, context: &mut HandlerContext<'_>) -> Result<(), FileError> {
    let workspace = &mut *context.workspace;
    if consent == Consent::Ask {
        if let Some(file) = workspace.scenario.path.clone() {
            context.open_dialog(DeleteScenarioDialog { file });
        }
        return Ok(());
    }

    workspace.delete_scenario()?;
    context.status.tell(format!("Deleted {}", workspace.scenario.name));

    let mut others = workspace.scenarios().into_iter().map(|entry| entry.opening);
    let next =
        others.find(|opening| workspace.read(opening).is_ok()).unwrap_or(Opening::NewScenario);
    context.send(FileCommand::Open(next, Consent::Given));
    Ok(())
}

struct DeleteScenarioDialog {
    file: PathBuf,
}

impl Dialog for DeleteScenarioDialog {
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        ui.heading(format!("Delete “{}”?", workspace.scenario.name));
        ui.weak(self.file.display().to_string());
        ui.label("This cannot be undone. Its mesh and its materials stay.");
        let delete = Answer::send(FileCommand::DeleteScenario(Consent::Given));
        dialog::buttons(ui, [("Keep it", Answer::Dismiss), ("Delete", delete)])
    }
}

/// Asks what a scenario is to be called.
pub(super) struct NameDialog {
    naming: Naming,
    field: dialog::TextField,
    /// What is wrong with the name that was last entered.
    error: Option<FileError>,
}

impl NameDialog {
    pub fn new(naming: Naming, workspace: &Workspace) -> Self {
        let suggestion = match naming {
            Naming::Add => unused_name("scenario", workspace),
            Naming::Duplicate => unused_name(&workspace.scenario.name, workspace),
            Naming::Rename => workspace.scenario.name.clone(),
        };
        Self { naming, field: dialog::TextField::new(suggestion), error: None }
    }
}

fn unused_name(stem: &str, workspace: &Workspace) -> String {
    let mut numbered = (2..1000).map(|number| format!("{stem}-{number}"));
    numbered
        .find(|name| workspace.path_for_scenario(name).is_ok())
        .unwrap_or_else(|| stem.to_owned())
}

impl Dialog for NameDialog {
    fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Option<Answer> {
        let (title, verb) = match self.naming {
            Naming::Add => ("New scenario", "Add"),
            Naming::Duplicate => ("Duplicate the scenario", "Duplicate"),
            Naming::Rename => ("Rename the scenario", "Rename"),
        };
        let remark = match self.naming {
            Naming::Add => {
                "It starts with a plain wall. Its Asset tab has other shapes, and files."
            }
            Naming::Duplicate => "The copy has your edits, and the original stays as it was saved.",
            Naming::Rename => "Baselines know a scenario by its name, so save them again.",
        };

        ui.heading(title);
        if self.field.show(ui, "Name of the scenario").changed() {
            self.error = None;
        }
        if let Some(error) = &self.error {
            widgets::problem(ui, &format!("{}.", error.cause()));
        } else {
            widgets::remark(ui, remark);
        }

        let is_confirmed = dialog::buttons(ui, [(verb, true), ("Cancel", false)])?;
        let name = self.field.text.trim().trim_end_matches(".ron");
        let is_unchanged = self.naming == Naming::Rename && name == workspace.scenario.name;
        if !is_confirmed || is_unchanged {
            return Some(Answer::Dismiss);
        }
        if let Err(error) = workspace.path_for_scenario(name) {
            self.error = Some(error);
            return None;
        }
        Some(Answer::send(FileCommand::NameScenario(self.naming, name.to_owned(), Consent::Ask)))
    }
}
