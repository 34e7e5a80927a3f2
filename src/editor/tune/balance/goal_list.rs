//! The list of the project's goals, with the button that solves for them.

use blastlab_core::{
    report::counted,
    study::{HitCell, check_expectation, stand_text},
};
use blastlab_runtime::Stand;
use egui::{Label, RichText, ScrollArea, Ui};

use super::{BalanceCommand, BalanceTable};
use crate::editor::{
    shell::PanelContext,
    theme::GAP,
    tune::solve::SolverTask,
    widgets::{self, split_row},
    words,
};

/// How the project's targets fare.
#[derive(Default)]
struct TargetScore<'a> {
    total: usize,
    met: usize,
    /// For each target that is missed, the first asset that misses it.
    misses: Vec<&'a HitCell>,
    errors: Vec<&'a str>,
}

impl BalanceTable {
    /// `stand` is the verdict on the open asset, if that is known.
    pub fn goals_ui(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, stand: Option<&Stand>) {
        let solve_button = |ui: &mut Ui| {
            let button =
                ui.add_enabled(panel.preview.case().is_some(), widgets::main_button(ui, "Solve"));
            let help = "Finds material values for every goal that is missed, and shows them before anything changes.";
            if button.on_hover_text(help).clicked() {
                panel.send(SolverTask::EveryGoal);
            }
        };
        split_row(ui, solve_button, |ui| _ = ui.heading("Goals"));
        ui.add_space(GAP);

        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.target_goals(ui, panel);
            ui.add_space(2.0 * GAP);
            scenario_goals(ui, panel, stand);
        });
    }

    fn target_goals(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let score = self.score(panel);
        ui.label(widgets::title_text(ui, "The project"));
        if panel.configuration().targets.list.is_empty() {
            widgets::remark(
                ui,
                "No targets yet. Type the hits that you want beside a count in the table.",
            );
        } else if score.met + score.misses.len() < score.total && self.counter.progress().is_some()
        {
            goal_row(ui, None, &format!("Counting {}…", counted(score.total, "target")));
        } else {
            let text = format!("Targets met: {} of {}", score.met, score.total);
            goal_row(ui, Some(score.met == score.total), &text);
        }
        for miss in score.misses {
            widgets::remark(ui, &format!("{}: {}", miss.title(), miss.observed()));
        }
        for error in score.errors {
            widgets::problem(ui, &format!("{error}."));
        }

        let targets = &panel.configuration().targets;
        let orphans =
            targets.list.iter().filter(|target| target.material.find(panel.library()).is_none());
        if let Some(first) = orphans.clone().next() {
            let name = &first.material.name;
            widgets::warning(
                ui,
                &format!("Some targets are for {name}, which is not in this library."),
            );
            if ui.button(format!("Remove {}", counted(orphans.count(), "target"))).clicked() {
                panel.send(BalanceCommand::RemoveOrphans);
            }
        }
    }

    fn score<'a>(&'a self, panel: &PanelContext<'_>) -> TargetScore<'a> {
        let library = panel.library();
        let mut score = TargetScore::default();
        for material in &library.materials {
            match self.counter.row_of(material.id).filter(|row| row.is_current) {
                Some(row) => {
                    let (met, total) = row.table.score();
                    score.met += met;
                    score.total += total;
                    for miss in row.table.misses() {
                        if !score.misses.iter().any(|known| {
                            (known.position, known.question) == (miss.position, miss.question)
                        }) {
                            score.misses.push(miss);
                        }
                    }
                    if panel.configuration().targets.own_of(material, library).next().is_some() {
                        score.errors.extend(row.table.errors.iter().map(String::as_str));
                    }
                }
                None => score.total += panel.configuration().targets.of(material, library).len(),
            }
        }
        score
    }
}

fn scenario_goals(ui: &mut Ui, panel: &PanelContext<'_>, stand: Option<&Stand>) {
    let scenario = panel.scenario();
    ui.label(widgets::title_text(ui, "This scenario"));
    if let Some(stand) = stand.filter(|_| scenario.family().front.is_none()) {
        goal_row(ui, Some(stand.holds()), &stand_text(stand, scenario.family()));
    }
    for expectation in &scenario.expectations {
        let finding =
            panel.evidence().and_then(|evidence| check_expectation(expectation, &evidence));
        goal_row(
            ui,
            finding.as_ref().map(|found| found.passed()),
            &words::of_expectation(expectation),
        );
        if let Some(miss) = finding.filter(|found| !found.passed()) {
            widgets::remark(ui, &miss.observed);
        }
    }
    ui.add_space(GAP);
    widgets::remark(ui, "Add expectations under Forces. Solve minds those of every scenario.");
}

/// `holds` is `None` while that is not known.
fn goal_row(ui: &mut Ui, holds: Option<bool>, text: &str) {
    let (icon, color) = widgets::verdict_mark(ui, holds);
    ui.horizontal_top(|ui| {
        ui.label(widgets::icon(icon).color(color));
        ui.add(Label::new(RichText::new(text)).wrap());
    });
}
