//! The settings of the selected force or expectation.

use egui::Ui;
use lucide_icons::Icon;

use super::Desk;
use crate::{
    editor::{
        command::ScenarioCommand,
        view::Selection,
        widgets::{self, form, heading, small_button},
    },
    project::{Action, CrashKind, Expectation, Force, Slot},
    sections::{Location, Severity},
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, selection: Selection) {
    ui.push_id(selection, |ui| match selection {
        Selection::Force(index) => {
            let mut force = desk.scenario().forces[index].clone();
            header(ui, desk, force.action.label(), "Remove force");
            let picked = match &mut force.action {
                Action::Crash(crash) => form::pick(
                    ui,
                    ["Crash", "What the vehicle runs into."],
                    &mut crash.kind,
                    &CrashKind::ALL,
                    CrashKind::label,
                ),
                _ => false,
            };
            let flaws = force.flaws();
            let mut settings = force.action.parameters();
            settings.insert(0, (Force::TIME, Slot::Number(&mut force.time)));
            if form::parameters(ui, settings, &flaws) || picked {
                desk.send(ScenarioCommand::SetForce(index, force));
            }
            if let Some(caveat) = desk.rules().caveat(&desk.scenario().forces[index].action) {
                widgets::warning(ui, caveat);
            }
        }
        Selection::Expectation(index) => {
            let mut expectation = desk.scenario().expectations[index].clone();
            header(ui, desk, &expectation.to_string(), "Remove expectation");
            let picked = match &mut expectation {
                Expectation::Severity { is, .. } => form::pick(
                    ui,
                    ["Severity", "The band that the overall damage must be in."],
                    is,
                    &Severity::ALL,
                    Severity::name,
                ),
                Expectation::MostDamaged { is, .. } => form::pick(
                    ui,
                    ["Location", "The location that must rank first."],
                    is,
                    &Location::ALL,
                    Location::name,
                ),
                _ => false,
            };
            let flaws = expectation.flaws();
            if form::parameters(ui, expectation.parameters(), &flaws) || picked {
                desk.send(ScenarioCommand::SetExpectation(index, expectation));
            }
        }
    });
}

fn header(ui: &mut Ui, desk: &mut Desk<'_>, title: &str, remove: &str) {
    heading(ui, title, |ui| {
        if small_button(ui, Icon::X, "Close the inspector", true).clicked() {
            desk.send(ScenarioCommand::Select(None));
        }
        if small_button(ui, Icon::Trash2, remove, true).clicked() {
            desk.send(ScenarioCommand::RemoveSelected);
        }
    });
}
