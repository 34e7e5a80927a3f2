//! The settings of the selected expectation, and whether it holds.

use std::collections::BTreeSet;

use blastlab_core::{
    document::{CrashFigure, Expectation, Force},
    sections::{Channel, Location, Severity},
    study::check_expectation,
};
use egui::Ui;
use lucide_icons::Icon;

use super::{command::ScenarioCommand, inspector, outliner};
use crate::editor::{
    shell::PanelContext,
    widgets::{self, form},
    words,
};

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize) {
    let before = &panel.scenario().expectations[position];
    let flaws = before.flaws();
    let mut expectation = before.clone();

    widgets::heading(ui, &words::of_expectation(before), |ui| {
        inspector::buttons(ui, panel, "Remove expectation")
    });
    let scenario = panel.scenario();
    if scenario.is_scene() {
        let labels = ["About", "The object that this is expected of."];
        if let Some(index) =
            outliner::object_choice(ui, scenario, labels, scenario.object_of(before))
        {
            expectation = before.of_object(scenario.objects[index].title());
        }
    }
    choice(ui, expectation.condition_mut(), &scenario.forces);
    form::parameters(ui, expectation.parameters(), &flaws);
    if expectation != *before {
        panel.send(ScenarioCommand::SetExpectation(position, expectation));
    }

    inspector::messages(ui, 32.0, |ui| {
        if !flaws.is_empty() {
            form::flaws(ui, &flaws);
        } else if let Some(finding) =
            panel.evidence().and_then(|evidence| check_expectation(before, &evidence))
        {
            let (icon, color) = widgets::verdict_mark(ui, finding.passed());
            let verdict = if finding.passed() { "Holds" } else { "Fails" };
            widgets::note(ui, icon, color, &format!("{verdict}: {}", finding.observed));
        } else {
            widgets::note(ui, Icon::CircleDashed, ui.visuals().weak_text_color(), "Not known yet");
        }
    });
}

/// The setting that is picked from a list, for the kinds of expectation that have one.
fn choice(ui: &mut Ui, expectation: &mut Expectation, forces: &[Force]) {
    match expectation {
        Expectation::Severity { is, .. } => {
            let help = "The band that the overall damage must be in.";
            form::pick(ui, ["Severity", help], is, &Severity::ALL, Severity::name);
        }
        Expectation::MostDamaged { is, .. } => {
            let help = "The location that must rank first.";
            form::pick(ui, ["Location", help], is, &Location::ALL, Location::name);
        }
        Expectation::Section { channel, .. } => {
            let help = "Which of a section's two figures.";
            form::pick(ui, ["Damage", help], channel, &Channel::ALL, words::of_channel);
        }
        Expectation::Impact { figure, .. } => {
            form::pick(
                ui,
                ["Figure", figure.help()],
                figure,
                &CrashFigure::ALL,
                CrashFigure::label,
            );
        }
        Expectation::NoDamage { hit } => {
            let options = || {
                let titles: BTreeSet<&str> = forces.iter().map(Force::title).collect();
                titles.into_iter().map(|title| (title, words::of_hit(title))).collect()
            };
            let picked = form::row(ui, "Hit", "Every force of this name counts.", |ui| {
                form::choice(ui, "Hit", words::of_hit(hit), Some(hit.as_str()), options)
            });
            if let Some(title) = picked {
                *hit = title.to_owned();
            }
        }
        _ => {}
    }
}
