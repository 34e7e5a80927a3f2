use blastlab_core::{
    document::Scenario,
    material::Library,
    project::{
        GeometryStore, Samples,
        variants::{HandSet, Plan, Planned, Renewal, refit_all},
    },
    report::counted,
    study::{Case, changed_hits},
};
use egui::Context;

use super::{command::FitCommand, prompt::FitPrompt};
use crate::editor::{Editor, Prompt, Waiting};

impl Editor {
    pub fn execute_fit(&mut self, context: &Context, command: FitCommand) {
        let case = self.preview.case.as_deref().cloned();
        match (command, case) {
            (FitCommand::Begin, Some(case)) => {
                self.prompt =
                    Some(Prompt::Fit(FitPrompt::new(context, case, &self.workspace).into()));
            }
            (FitCommand::Apply(planned), _) => self.apply_fit(&planned),
            (FitCommand::FitPreset(index), _) => {
                let (preset, case) =
                    (&Samples::presets()[index], self.case_of(&self.workspace.scenario));
                let title = format!("Fitting {} to the asset", preset.name);
                self.prompt =
                    Some(Prompt::Waiting(Waiting::spawn(context, title, move |progress| {
                        let material =
                            Plan::preset(preset, &case, progress).map_err(|it| it.to_string())?;
                        let loss = changed_hits(&case, preset, &material);
                        Ok(FitCommand::AddPreset(material, loss).into())
                    })));
            }
            (FitCommand::AddPreset(material, loss), _) => {
                let loss = loss.map(|it| format!(". {it}")).unwrap_or_default();
                self.view
                    .status
                    .tell(format!("Added {}, fitted to the asset{loss}", material.name));
                self.add_material(material);
            }
            (FitCommand::RefitAll, _) => self.refit_all(context),
            (FitCommand::ReviewRefit(renewal), _) => self.prompt = Some(Prompt::Refit(renewal)),
            (FitCommand::ApplyRefit(Renewal { library, renewed, .. }), _) => {
                self.workspace.edit_together("Refit the variants", |workspace| {
                    workspace.edit_library(None, |former| *former = library)
                });
                self.view
                    .status
                    .tell(format!("{} fitted again", counted(renewed.len(), "variant")));
            }
            (FitCommand::Begin, None) => {}
        }
    }

    fn case_of(&self, scenario: &crate::editor::workspace::Document<Scenario>) -> Case {
        Case {
            name: scenario.name.clone(),
            scenario: Scenario::clone(&scenario.content),
            library: self.workspace.library.content.clone(),
            configuration: (*self.workspace.configuration.content).clone(),
        }
    }

    fn apply_fit(&mut self, planned: &Planned) {
        let (workspace, Some(case)) = (&mut self.workspace, &self.preview.case) else { return };
        let is_shared = workspace.shared_materials(&case.library);
        // The case's scenario has a stand-in for any material that is missing.
        let (mut library, mut scenario) = (Library::clone(&case.library), case.scenario.clone());
        let names = planned.apply(&mut library, &mut scenario, is_shared);
        let first =
            names.first().and_then(|name| library.materials.element_offset(library.by_name(name)?));
        workspace.edit_together("Fit to asset", |workspace| {
            workspace.edit_library(None, |it| *it = library);
            workspace.edit_scenario(None, |it| it.family.parts = scenario.family.parts);
        });
        self.view.library.material = first.unwrap_or(self.view.library.material);
        self.view.library.reveal_material = true;
        self.view.status.tell(format!("The asset is now made of {}", names.join(" and ")));
    }

    fn refit_all(&mut self, context: &Context) {
        let workspace = &self.workspace;
        let others = if workspace.library_is_the_projects {
            workspace.other_scenarios()
        } else {
            Vec::new()
        };
        let mut cases = Vec::from_iter(
            [&workspace.scenario].into_iter().chain(&others).map(|it| self.case_of(it)),
        );
        let (library, folder) = (workspace.library.content.clone(), workspace.folder());
        let title = "Fitting the variants that are out of date".to_owned();
        self.prompt = Some(Prompt::Waiting(Waiting::spawn(context, title, move |progress| {
            let mut geometry = GeometryStore::default();
            for case in cases.iter_mut().skip(1) {
                geometry.load_asset_of(&mut case.scenario.family);
            }
            Ok(FitCommand::ReviewRefit(refit_all(
                &library,
                &cases,
                &folder,
                HandSet::Keep,
                progress,
            ))
            .into())
        })));
    }
}
