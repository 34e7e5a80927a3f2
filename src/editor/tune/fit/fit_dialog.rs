//! Runs a fit, and shows what it would change and what would come of that, before it is applied.

use blastlab_core::{
    disk::ProjectFolder,
    material::Reference,
    project::variants::{FinishedFit, FitPlan, reference_of},
    report::outcome_rows,
    study::{Case, Fitted},
};
use egui::{Context, RichText, Ui};

use super::{command::FitCommand, offer, refit_dialog};
use crate::editor::{
    job::{Job, JobError},
    shell::{Answer, Dialog, dialog},
    theme::GAP,
    widgets::{self, form},
    workspace::{Opening, Workspace},
};

const OUTCOME_TITLES: [&str; 3] = ["", "Seeds that stand", "Mass loose: median (range)"];
const OUTCOME_WIDTHS: [f32; 3] = [96.0, 0.0, 190.0];

pub(super) struct FitDialog {
    case: Case,
    project: ProjectFolder,
    /// What the asset can be made to behave like.
    references: Vec<Reference>,
    chosen: Reference,
    job: Option<Job<Result<FinishedFit, JobError>>>,
    result: Option<Result<FinishedFit, JobError>>,
}

impl FitDialog {
    pub fn new(window: &Context, case: Case, workspace: &Workspace) -> Self {
        let references = references_for(&case, workspace);
        let chosen = references[0].clone();
        let mut dialog =
            Self { case, project: workspace.folder(), references, chosen, job: None, result: None };
        dialog.start(window);
        dialog
    }

    fn start(&mut self, window: &Context) {
        let case = self.case.clone();
        let reference = self.chosen.clone();
        let project = self.project.clone();
        self.result = None;
        self.job = Some(Job::spawn(window, move |progress| {
            Ok(FitPlan::new(case, reference, &project)?.run(progress)?)
        }));
    }

    fn reference_choice(&mut self, ui: &mut Ui) {
        let help = "Where the materials behave as they should. \
                    With forces on both, the mass that comes loose is matched too.";
        let options = || {
            self.references
                .iter()
                .map(|reference| (reference.clone(), label_of(reference)))
                .collect()
        };
        let picked = form::row(ui, "Like", help, |ui| {
            form::choice(
                ui,
                "Reference",
                label_of(&self.chosen),
                Some(self.chosen.clone()),
                options,
            )
        });
        if let Some(reference) = picked
            && reference != self.chosen
        {
            self.chosen = reference;
            self.start(ui.ctx());
        }
    }
}

impl Dialog for FitDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        if let Some(result) = Job::finish_fallible(&mut self.job) {
            self.result = Some(result);
        }
        ui.set_width(520.0);
        ui.heading(format!("Fit to asset, for the {} rules", self.case.rules().key()));
        self.reference_choice(ui);

        match &self.result {
            Some(Ok(planned)) => return review(ui, planned),
            Some(Err(error)) => widgets::problem(ui, &error.to_string()),
            None => {
                ui.weak("Trying values on several fractures of the asset…");
                widgets::progress_bar(
                    ui,
                    self.job.as_ref().map_or(0.0, Job::progress),
                    ui.available_width(),
                );
            }
        }
        dialog::cancel_job_button(ui)
    }

    fn running_job(&self) -> Option<&str> {
        if self.job.is_some() { Some("Fitting the materials to the asset") } else { None }
    }
}

/// The likeliest comes first: that of the last fit, the scenario as it was saved, or a plain specimen.
/// The project's other scenarios follow.
fn references_for(case: &Case, workspace: &Workspace) -> Vec<Reference> {
    let mut candidates = Vec::new();
    candidates.extend(reference_of(case));
    candidates.extend(offer::saved_reference(workspace));
    candidates.push(Reference::Specimen);

    let project = workspace.folder();
    let rules = workspace.configuration.saved().map_or(case.rules(), |saved| saved.rules);
    for entry in workspace.scenarios() {
        if !entry.is_open
            && let Opening::Path(path) = entry.opening
        {
            candidates.push(Reference::Scenario { file: project.store(&path), rules });
        }
    }

    let mut references = Vec::new();
    for candidate in candidates {
        if !references.contains(&candidate) {
            references.push(candidate);
        }
    }
    references
}

fn label_of(reference: &Reference) -> String {
    match reference {
        Reference::Specimen => "A plain wall or pane of each material".to_owned(),
        Reference::Itself { fracture: None, rules } => {
            format!("This scenario under the {} rules", rules.key())
        }
        Reference::Itself { fracture: Some(cut), rules } => {
            format!(
                "This scenario as {} × {}, under the {} rules",
                cut.chunks,
                cut.pattern.label(),
                rules.key()
            )
        }
        Reference::Scenario { file, rules } => format!("{file}, under the {} rules", rules.key()),
    }
}

fn review(ui: &mut Ui, planned: &FinishedFit) -> Option<Answer> {
    let fitted = &planned.fitted;
    widgets::growing_list(ui, 240.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for refit in &fitted.materials {
            refit_dialog::show_refit(ui, refit);
        }
        ui.separator();
        outcome_table(ui, fitted);
        ui.spacing_mut().item_spacing.y = GAP;
        ui.add_space(GAP);
        for shortfall in &fitted.shortfalls {
            widgets::warning(ui, &format!("{}.", shortfall.finding.cause()));
        }
    });

    if !fitted.stands() {
        widgets::problem(ui, "The asset would fall with these values, so they cannot be applied.");
        dialog::dismiss_button(ui, "Close")
    } else if !planned.has_changes() {
        ui.weak("The materials need no change.");
        dialog::dismiss_button(ui, "Close")
    } else {
        ui.weak("The asset gets variants with these values. No other scenario changes.");
        dialog::confirm_or_cancel(ui, "Apply", || FitCommand::Apply(planned.clone().into()))
    }
}

/// The last row has the outcome with the fitted values, and is marked by whether that matches.
fn outcome_table(ui: &mut Ui, fitted: &Fitted) {
    widgets::table_row(ui, OUTCOME_WIDTHS, |ui, column| {
        _ = ui.label(RichText::new(OUTCOME_TITLES[column]).small().weak())
    });

    let (icon, color) = widgets::verdict_mark(ui, fitted.is_matched());
    let rows = outcome_rows(fitted);
    for (index, row) in rows.iter().enumerate() {
        let is_last = index + 1 == rows.len();
        let cell = |ui: &mut Ui, column: usize| {
            let text = RichText::new(&row[column]);
            ui.label(if is_last { text.color(color) } else { text });
            if is_last && column == 0 {
                ui.label(widgets::icon(icon).color(color));
            }
        };
        ui.push_id(index, |ui| widgets::table_row(ui, OUTCOME_WIDTHS, cell));
    }
}
