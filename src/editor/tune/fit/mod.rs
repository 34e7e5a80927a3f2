//! Tells when the open asset needs a fit, and fits presets to it.

mod command;
mod offer;

use blastlab_core::{
    document::{Configuration, Scenario},
    material::Material,
    project::{
        Samples,
        variants::{self, FitPlan, Outdated},
    },
    study::{Case, changed_hits},
};

use self::offer::FitOffer;
use crate::editor::{
    author::library::LibraryCommand,
    preview::run::Preview,
    shell::{Feature, HandlerContext},
    workspace::{Document, Workspace},
};

pub(crate) use self::command::FitCommand;
pub(super) use self::offer::saved_reference;

#[derive(Default)]
pub(crate) struct Fitter {
    /// `None` while the documents cannot be run.
    offer: Option<FitOffer>,
}

impl Feature for Fitter {}

impl Fitter {
    /// A sentence on why the materials should be fitted to the asset, if they should.
    pub fn reason_to_fit(&self) -> Option<&str> {
        self.offer.as_ref()?.reason.as_deref()
    }

    /// Why the material at `position` of the workspace's library is out of date, if it is.
    pub fn why_outdated(&self, position: usize, workspace: &Workspace) -> Option<Outdated> {
        let rules = workspace.configuration.content.rules;
        let in_library =
            variants::outdated(workspace.material(position)?, &workspace.library.content, rules);
        in_library.or_else(|| self.offer.as_ref()?.why_outdated(position))
    }

    pub fn update(&mut self, workspace: &Workspace, preview: &Preview) {
        let Some(case) = preview.case() else {
            self.offer = None;
            return;
        };
        if !self.offer.as_ref().is_some_and(|offer| offer.is_for(case, workspace)) {
            self.offer = Some(FitOffer::new(case, workspace));
        }
    }

    pub fn handle(&self, command: FitCommand, context: &mut HandlerContext<'_>) {
        match command {
            FitCommand::FitPreset(position) => fit_preset(&Samples::presets()[position], context),
            FitCommand::AddPreset { material, warning } => {
                let warning = warning.map(|warning| format!(". {warning}")).unwrap_or_default();
                context
                    .status
                    .tell(format!("Added {}, fitted to the asset{warning}", material.name));
                context.send(LibraryCommand::Append(material));
            }
        }
    }
}

fn fit_preset(preset: &'static Material, context: &mut HandlerContext<'_>) {
    let case = case_of(&context.workspace.scenario, context.workspace);
    context.run_with_progress(format!("Fitting {} to the asset", preset.name), move |progress| {
        let material = FitPlan::preset(preset, &case, progress)?;
        let warning = changed_hits(&case, preset, &material);
        Ok(FitCommand::AddPreset { material, warning }.into())
    });
}

/// A scenario with the open library and configuration.
fn case_of(scenario: &Document<Scenario>, workspace: &Workspace) -> Case {
    Case {
        name: scenario.name.clone(),
        scenario: Scenario::clone(&scenario.content),
        library: workspace.library.content.clone(),
        configuration: Configuration::clone(&workspace.configuration.content),
    }
}
