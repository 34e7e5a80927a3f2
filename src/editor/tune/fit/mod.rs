//! Fitting materials to the open asset: the offer to do so, the dialog and refits.

mod command;
mod fit_dialog;
mod offer;
mod refit_dialog;

use blastlab_core::{
    document::{Configuration, Scenario},
    material::Library,
    project::{
        GeometryStore,
        variants::{self, FinishedFit, HandSet, Outdated, refit_all},
    },
    report::counted,
    study::Case,
};

use self::{fit_dialog::FitDialog, offer::FitOffer, refit_dialog::RefitDialog};
use crate::editor::{
    author::library::LibraryCommand,
    preview::run::Preview,
    shell::{Feature, HandlerContext},
    workspace::{Document, Workspace},
};

pub(crate) use self::command::FitCommand;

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
            FitCommand::Begin => {
                if let Some(case) = context.preview.case() {
                    context.open_dialog(FitDialog::new(
                        context.window,
                        Case::clone(case),
                        context.workspace,
                    ));
                }
            }
            FitCommand::Apply(planned) => apply_fit(&planned, context),

            FitCommand::RefitAll => refit_variants(HandSet::Keep, context),
            FitCommand::RefitAllValues => refit_variants(HandSet::Replace, context),
            FitCommand::ReviewRefit(renewal) => context.open_dialog(RefitDialog { renewal }),
            FitCommand::ApplyRefit(renewal) => {
                context.workspace.edit_together("Refit the variants", |workspace| {
                    workspace.edit_library(None, |library| *library = renewal.library);
                });
                context
                    .status
                    .tell(format!("{} fitted again", counted(renewal.renewed.len(), "variant")));
            }
        }
    }
}

fn apply_fit(planned: &FinishedFit, context: &mut HandlerContext<'_>) {
    let Some(case) = context.preview.case() else { return };
    let is_shared = context.workspace.shared_materials(&case.library);
    let mut new_library = Library::clone(&case.library);
    // The case's scenario has a stand-in for any material that is missing, as the fit had.
    let mut new_scenario = case.scenario.clone();
    let names = planned.apply(&mut new_library, &mut new_scenario, is_shared);

    if let Some(first) = names.first().and_then(|name| new_library.by_name(name))
        && let Some(position) = new_library.materials.element_offset(first)
    {
        context.send(LibraryCommand::Highlight(position));
    }
    context.send(LibraryCommand::ScrollToSelected);
    context.workspace.edit_together("Fit to asset", |workspace| {
        workspace.edit_library(None, |library| *library = new_library);
        workspace.edit_scenario(None, |scenario| scenario.family.parts = new_scenario.family.parts);
    });
    context.status.tell(format!("The asset is now made of {}", names.join(" and ")));
}

fn refit_variants(hand_set: HandSet, context: &mut HandlerContext<'_>) {
    let workspace = &*context.workspace;
    let mut cases = vec![case_of(&workspace.scenario, workspace)];
    if workspace.library_is_the_projects {
        cases.extend(
            workspace.other_scenarios().iter().map(|scenario| case_of(scenario, workspace)),
        );
    }
    let library = workspace.library.content.clone();
    let folder = workspace.folder();

    context.run_with_progress("Fitting the variants that are out of date", move |progress| {
        // Only the open scenario has its mesh already.
        let mut geometry = GeometryStore::default();
        for case in &mut cases[1..] {
            geometry.load_asset_of(&mut case.scenario.family);
        }
        let renewal = refit_all(&library, &cases, &folder, hand_set, progress);
        Ok(FitCommand::ReviewRefit(renewal).into())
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
