//! Shows what a fit would change and what would come of it, before it does.

use blastlab_core::{
    disk::ProjectFolder,
    material::Reference,
    project::variants::{Plan, Planned, reference_of},
    report::outcome_rows,
    study::{Case, Fitted},
};
use egui::{Context, RichText, Ui};

use super::{command::FitCommand, offer::as_saved, renewal::show_refit};
use crate::editor::{
    Answer, Job, Opening, Workspace,
    shell::answer::{buttons, cancel_button},
    theme::GAP,
    widgets::{self, cells, form},
};

pub(crate) struct FitPrompt {
    case: Case,
    project: ProjectFolder,
    references: Vec<Reference>,
    like: Reference,
    job: Option<Job<Result<Planned, String>>>,
    result: Option<Result<Planned, String>>,
}

impl FitPrompt {
    pub fn new(context: &Context, case: Case, workspace: &Workspace) -> Self {
        let project = workspace.folder();
        let rules = workspace.configuration.saved().map_or(case.rules(), |it| it.rules);
        let others = workspace.scenarios().into_iter().filter(|it| !it.is_open).filter_map(|it| {
            match it.opening {
                Opening::Path(path) => {
                    Some(Reference::Scenario { file: project.store(&path), rules })
                }
                _ => None,
            }
        });
        let mut references = Vec::new();
        for reference in reference_of(&case)
            .into_iter()
            .chain(as_saved(workspace))
            .chain([Reference::Specimen])
            .chain(others)
        {
            if !references.contains(&reference) {
                references.push(reference);
            }
        }
        let like = references[0].clone();
        let mut prompt = Self { case, project, references, like, job: None, result: None };
        prompt.start(context);
        prompt
    }

    fn start(&mut self, context: &Context) {
        let (case, like, project) = (self.case.clone(), self.like.clone(), self.project.clone());
        self.result = None;
        self.job = Some(Job::spawn(context, move |progress| {
            let plan = Plan::new(case, like, &project).map_err(|it| it.to_string())?;
            plan.run(progress).map_err(|it| it.to_string())
        }));
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        if let Some(result) = Job::finish(&mut self.job) {
            self.result = Some(result.unwrap_or_else(|panic| Err(panic.to_string())));
        }
        ui.set_width(520.0);
        ui.heading(format!("Fit to asset, for the {} rules", self.case.rules().key()));
        let help = "Where the materials behave as they should. With forces on both, the mass that comes loose is matched too.";
        let options = || self.references.iter().map(|it| (it.clone(), label_of(it))).collect();
        let picked = form::row(ui, "Like", help, |ui| {
            form::choice(ui, "Reference", label_of(&self.like), Some(self.like.clone()), options)
        });
        if let Some(like) = picked.filter(|it| *it != self.like) {
            self.like = like;
            self.start(ui.ctx());
        }
        match (&self.result, &self.job) {
            (Some(Ok(planned)), _) => return found(ui, planned),
            (Some(Err(cause)), _) => widgets::problem(ui, cause),
            (None, job) => {
                ui.weak("Trying values on several fractures of the asset…");
                widgets::progress_bar(
                    ui,
                    job.as_ref().map_or(0.0, |it| it.progress.share()),
                    ui.available_width(),
                );
            }
        }
        cancel_button(ui)
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }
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

fn found(ui: &mut Ui, planned: &Planned) -> Option<Answer> {
    let fitted = &planned.fitted;
    widgets::growing_list(ui, 240.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for refit in &fitted.materials {
            show_refit(ui, refit);
        }
        ui.separator();
        outcomes(ui, fitted);
        ui.spacing_mut().item_spacing.y = GAP;
        ui.add_space(GAP);
        fitted.shortfalls.iter().for_each(|it| widgets::warning(ui, &format!("{it}.")));
    });
    if !fitted.stands() {
        widgets::problem(ui, "The asset would fall with these values, so they cannot be applied.");
        return buttons(ui, [("Close", Answer::Dismiss)]);
    }
    if !planned.has_changes() {
        ui.weak("The materials need no change.");
        return buttons(ui, [("Close", Answer::Dismiss)]);
    }
    ui.weak("The asset gets variants with these values. No other scenario changes.");
    let is_wanted = buttons(ui, [("Apply", true), ("Cancel", false)])?;
    Some(if is_wanted {
        Answer::Do(FitCommand::Apply(planned.clone().into()).into())
    } else {
        Answer::Dismiss
    })
}

fn outcomes(ui: &mut Ui, fitted: &Fitted) {
    let header = ["", "Seeds that stand", "Mass loose: median (range)"].map(str::to_owned);
    let rows = outcome_rows(fitted);
    let (icon, color) = widgets::verdict_mark(ui, fitted.is_matched());
    for (index, row) in std::iter::once(&header).chain(&rows).enumerate() {
        ui.push_id(index, |ui| {
            cells(ui, [96.0, 0.0, 190.0], |ui, column| {
                let text = RichText::new(&row[column]);
                ui.label(if index == 0 {
                    text.small().weak()
                } else if index == rows.len() {
                    text.color(color)
                } else {
                    text
                });
                if (index, column) == (rows.len(), 0) {
                    ui.label(widgets::icon(icon).color(color));
                }
            })
        });
    }
}
