//! The settings of the selected force or expectation.

use egui::Ui;
use lucide_icons::Icon;

use super::Desk;
use crate::{
    editor::{
        command::ScenarioCommand,
        view::Selection,
        widgets::{form, heading, small_button},
    },
    project::{Force, Slot},
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, selection: Selection) {
    ui.push_id(selection, |ui| match selection {
        Selection::Force(index) => {
            let mut force = desk.scenario().forces[index].clone();
            header(ui, desk, force.action.label(), "Remove force");
            let flaws = force.flaws();
            let mut settings = force.action.parameters();
            settings.insert(0, (Force::TIME, Slot::Number(&mut force.time)));
            if form::parameters(ui, settings, &flaws) {
                desk.send(ScenarioCommand::SetForce(index, force));
            }
        }
        Selection::Expectation(index) => {
            let mut expectation = desk.scenario().expectations[index].clone();
            header(ui, desk, &expectation.to_string(), "Remove expectation");
            let flaws = expectation.flaws();
            if form::parameters(ui, expectation.parameters(), &flaws) {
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
