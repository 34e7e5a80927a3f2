//! The scenario: its asset, parts, forces and expectations.

use blastlab_core::document::{Scenario, Slot};
use egui::{Popup, ScrollArea, TextEdit, Ui, vec2};
use lucide_icons::Icon;

use super::{anchors, asset, command::ScenarioCommand, fracture, lists, parts, state::Tab};
use crate::editor::{
    PanelContext,
    shell::menus,
    theme::{ROW, palette},
    widgets::{self, form, small_button},
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let sections: &[fn(&mut Ui, &mut PanelContext<'_>)] = match panel.view.scenario.tab {
        Tab::Asset => &[asset::show, fracture::show, anchors::show, parts::show],
        Tab::Forces => &[lists::forces, lists::expectations, run],
    };
    ScrollArea::vertical().id_salt(panel.view.scenario.tab as u8).auto_shrink(false).show(
        ui,
        |ui| {
            for (number, section) in sections.iter().enumerate() {
                if number > 0 {
                    ui.separator();
                }
                ui.push_id(number, |ui| section(ui, panel));
            }
        },
    );
}

/// The open scenario's name, with the others behind it. It goes from right to left.
pub(crate) fn chooser(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    const WIDTH: f32 = 160.0;
    let workspace = panel.workspace;
    Popup::menu(&small_button(ui, Icon::Ellipsis, "Add, rename or delete scenarios", true))
        .show(|ui| menus::show(ui, panel, menus::scenarios(panel)));
    if workspace.scenario.has_edits() || workspace.unsaved_import().is_some() {
        widgets::unsaved_marker(ui, "scenario");
    }
    // A menu bar draws no frames, without which it would not look like a list.
    ui.visuals_mut().widgets = ui.ctx().global_style().visuals.widgets.clone();
    let options = || {
        let entries = workspace.scenarios().into_iter();
        entries.map(|entry| ((!entry.is_open).then_some(entry.opening), entry.name)).collect()
    };
    let list = |ui: &mut Ui| {
        form::choice(ui, "Open scenario", &workspace.scenario.name, Some(None), options)
    };
    if let Some(Some(opening)) = ui.allocate_ui(vec2(WIDTH, ROW), list).inner {
        panel.send(opening);
    }
}

fn run(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let Scenario { mut duration, mut self_weight, .. } = *panel.scenario();
    if form::parameter(ui, &Scenario::DURATION, Slot::Number(&mut duration)) {
        panel.send(ScenarioCommand::SetDuration(duration));
    }
    let help = "Whether the asset's weight wears its bonds. Loose pieces fall either way.";
    if form::row(ui, "Gravity", help, |ui| ui.checkbox(&mut self_weight, "Self-weight")).changed() {
        panel.send(ScenarioCommand::SetSelfWeight(self_weight));
    }
    let mut description = panel.scenario().description.clone();
    let field =
        TextEdit::multiline(&mut description).hint_text("What this scenario shows").desired_rows(2);
    let field = field.text_color(palette(ui).weak).desired_width(f32::INFINITY);
    if ui.add(field).accessible_name("Description").changed() {
        panel.send(ScenarioCommand::SetDescription(description));
    }
}
