//! Runs the solver for one task, and asks whether its proposal is to be applied.

use blastlab_core::{
    disk::ProjectFolder,
    material::Reference,
    project::variants::{FitPlan, HandSet},
    sim::AssetCache,
    solver::{Proposal, SearchSpan, Solver, ValueQuest},
    study::Case,
};
use blastlab_geometry::Progress;
use egui::{Context, Ui};

use super::{
    command::{AcceptedProposal, SolveCommand, SolverTask},
    references::{label_of, references_for},
    review,
};
use crate::editor::{
    job::{Job, JobError},
    shell::{Answer, Dialog, HandlerContext, dialog},
    tune::goal_source::{GoalSource, OtherScenarios},
    widgets::{self, form},
    workspace::Workspace,
};

/// All that the solver's job needs.
#[derive(Clone)]
struct SolverOrder {
    task: SolverTask,
    source: GoalSource,
    folder: ProjectFolder,
    selected_material: usize,
    /// For each material, whether another scenario than the open one may use it.
    is_shared: Vec<bool>,
    /// What a fit makes the asset behave like.
    like: Reference,
    assets: AssetCache,
}

pub(super) struct SolverDialog {
    order: SolverOrder,
    /// The choices for the order's `like`.
    references: Vec<Reference>,
    job: Option<Job<Result<Proposal, JobError>>>,
    result: Option<Result<Proposal, JobError>>,
}

impl SolverOrder {
    fn run(&self, progress: &Progress) -> Result<Proposal, JobError> {
        let goals = self.source.goals();
        let open = goals.scenarios.len().saturating_sub(1);
        let is_shared = |position: usize| self.is_shared[position];
        let mut solver = Solver::new(&goals, self.assets.clone(), progress);
        match self.task {
            SolverTask::EveryGoal => {
                let open = self.source.includes_open.then_some(open);
                solver.meet_every_goal(open, &self.folder, is_shared)?;
            }
            SolverTask::Fit => {
                let plan = FitPlan::new(goals.case(open), self.like.clone(), &self.folder)?;
                solver.fit(open, &plan, is_shared)?;
            }
            SolverTask::Refit(hand_set) => solver.refit(&self.folder, hand_set),
            SolverTask::FindValue(property) => {
                let materials = vec![self.selected_material];
                let quest =
                    ValueQuest { scenario: open, materials, seeds: ValueQuest::USUAL_SEEDS };
                let span =
                    SearchSpan::usual(property, &goals.library.materials[self.selected_material]);
                solver.find_value(&quest, span, true)?;
            }
        }
        Ok(solver.finish()?)
    }
}

impl SolverDialog {
    pub fn new(task: SolverTask, case: &Case, context: &HandlerContext<'_>) -> Self {
        let workspace = &*context.workspace;
        let mut source = GoalSource::new(case, workspace, OtherScenarios::default());
        source.includes_open |= matches!(task, SolverTask::Fit | SolverTask::FindValue(_));
        let references = references_for(case, workspace);
        let order = SolverOrder {
            task,
            source,
            folder: workspace.folder(),
            selected_material: context.selected_material,
            is_shared: (0..case.library.materials.len())
                .map(workspace.shared_materials(&case.library))
                .collect(),
            like: references[0].clone(),
            assets: AssetCache::default(),
        };
        let mut dialog = Self { order, references, job: None, result: None };
        dialog.start(context.window);
        dialog
    }

    fn start(&mut self, window: &Context) {
        let order = self.order.clone();
        self.result = None;
        self.job = Some(Job::spawn(window, move |progress| order.run(progress)));
    }

    fn reference_choice(&mut self, ui: &mut Ui) {
        let help = "Where the materials behave as they should. \
                    With forces on both, the mass that comes loose is matched too.";
        let chosen = &self.order.like;
        let options = || self.references.iter().map(|own| (own.clone(), label_of(own))).collect();
        let picked = form::row(ui, "Like", help, |ui| {
            form::choice(ui, "Reference", label_of(chosen), Some(chosen.clone()), options)
        });
        if let Some(reference) = picked.filter(|picked| picked != chosen) {
            self.order.like = reference;
            self.start(ui.ctx());
        }
    }

    fn buttons(&self, ui: &mut Ui, proposal: &Proposal) -> Option<Answer> {
        let help = "Shows what the refit gives if it may replace your own values too.";
        if proposal.needs_consent && ui.button("Fit every value…").on_hover_text(help).clicked() {
            return Some(Answer::send(SolverTask::Refit(HandSet::Replace)));
        }
        if proposal.changes.is_empty() {
            return dialog::dismiss_button(ui, "Close");
        }

        ui.weak(match self.order.task {
            SolverTask::Fit => {
                "The asset gets variants with these values. No other scenario changes."
            }
            _ => "The materials change wherever they are used. Undo takes all of it back.",
        });
        let label = if proposal.review.broken.is_empty() { "Apply" } else { "Apply anyway" };
        dialog::confirm_or_cancel(ui, label, || {
            let before = self.order.source.open.clone();
            let solved =
                proposal.goals.scenarios.last().filter(|_| self.order.source.includes_open);
            SolveCommand::Apply(Box::new(AcceptedProposal {
                step_name: self.order.task.step_name(),
                scenario: solved.map_or(&before.scenario, |named| &named.scenario).clone(),
                before,
                proposal: proposal.clone(),
            }))
        })
    }
}

impl Dialog for SolverDialog {
    fn ui(&mut self, ui: &mut Ui, _: &Workspace) -> Option<Answer> {
        if let Some(result) = Job::finish_fallible(&mut self.job) {
            self.result = Some(result);
        }
        ui.set_width(560.0);
        ui.heading(match &self.result {
            Some(Ok(proposal)) => review::headline(proposal),
            _ => self.order.task.step_name(),
        });
        if self.order.task == SolverTask::Fit {
            self.reference_choice(ui);
        }

        match &self.result {
            Some(Ok(proposal)) => {
                widgets::growing_list(ui, 240.0).show(ui, |ui| review::show(ui, proposal));
                self.buttons(ui, proposal)
            }
            Some(Err(error)) => {
                widgets::problem(ui, &error.to_string());
                dialog::dismiss_button(ui, "Close")
            }
            None => {
                ui.weak("Trying values on several seeds, and checking the project's other goals…");
                widgets::progress_bar(
                    ui,
                    self.job.as_ref().map_or(0.0, Job::progress),
                    ui.available_width(),
                );
                dialog::cancel_job_button(ui)
            }
        }
    }

    fn running_job(&self) -> Option<&str> {
        self.job.as_ref().map(|_| self.order.task.step_name())
    }
}
