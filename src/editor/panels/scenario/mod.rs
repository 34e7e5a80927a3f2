//! The scenario: its asset, parts, forces and expectations.

mod anchors;
mod asset;
mod fracture;
mod lists;
mod parts;

use egui::{ScrollArea, TextEdit, Ui};

use super::Desk;
use crate::{
    editor::{
        command::ScenarioCommand,
        theme::{GAP, palette},
        view::Tab,
        widgets::{self, form, split_row},
    },
    project::{Scenario, Slot},
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    header(ui, desk);
    let names = [(Tab::Asset, "Asset"), (Tab::Forces, "Forces and expectations")];
    widgets::tabs(ui, &mut desk.view.tab, &names);
    let sections: &[fn(&mut Ui, &mut Desk<'_>)] = match desk.view.tab {
        Tab::Asset => &[asset::show, fracture::show, anchors::show, parts::show],
        Tab::Forces => &[lists::forces, lists::expectations, run],
    };
    ScrollArea::vertical().id_salt(desk.view.tab as u8).auto_shrink(false).show(ui, |ui| {
        for (number, section) in sections.iter().enumerate() {
            if number > 0 {
                ui.separator();
            }
            ui.push_id(number, |ui| section(ui, desk));
        }
    });
}

fn header(ui: &mut Ui, desk: &mut Desk<'_>) {
    let workspace = desk.workspace;
    let marker = |ui: &mut Ui| {
        if workspace.scenario.has_edits() || workspace.unsaved_import().is_some() {
            widgets::unsaved_marker(ui, "scenario");
        }
    };
    split_row(ui, marker, |ui| {
        ui.label(widgets::title_text(ui, "Scenario"));
        ui.add_space(5.0 * GAP);
        let options = || {
            let entries = workspace.scenarios().into_iter();
            entries.map(|entry| ((!entry.is_open).then_some(entry.opening), entry.name)).collect()
        };
        if let Some(Some(opening)) =
            form::choice(ui, "Open scenario", &workspace.scenario.name, Some(None), options)
        {
            desk.send(opening);
        }
    });
}

fn run(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Scenario { mut duration, mut self_weight, .. } = *desk.scenario();
    if form::parameter(ui, &Scenario::DURATION, Slot::Number(&mut duration)) {
        desk.send(ScenarioCommand::SetDuration(duration));
    }
    let help = "Whether the asset's weight wears its bonds. Loose pieces fall either way.";
    if form::row(ui, "Gravity", help, |ui| ui.checkbox(&mut self_weight, "Self-weight")).changed() {
        desk.send(ScenarioCommand::SetSelfWeight(self_weight));
    }
    let mut description = desk.scenario().description.clone();
    let field =
        TextEdit::multiline(&mut description).hint_text("What this scenario shows").desired_rows(2);
    let field = field.text_color(palette(ui).weak).desired_width(f32::INFINITY);
    if ui.add(field).accessible_name("Description").changed() {
        desk.send(ScenarioCommand::SetDescription(description));
    }
}
