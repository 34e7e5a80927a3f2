//! The scenario's panel: the sections of its tabs, and the inspector under them.

use blastlab_core::document::{ParameterValue, Scenario};
use egui::{ScrollArea, TextEdit, Ui};

use super::{
    ScenarioEditor, ScenarioTab, anchors, asset,
    command::{ScenarioCommand, Selection},
    expectation_form, expectation_list, force_list, fracture, outliner, parts,
};
use crate::editor::{
    preview::{heatmap::HeatmapPanel, why::WhyPanel},
    shell::PanelContext,
    theme::palette,
    widgets::form,
};

impl ScenarioEditor {
    /// New expectations start from what `heatmap` shows.
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, heatmap: &HeatmapPanel) {
        if panel.scenario().is_scene() && self.tab != ScenarioTab::Scene {
            outliner::active_object_choice(ui, panel);
            ui.separator();
        }
        ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self
            .tab
        {
            ScenarioTab::Asset => {
                ui.push_id("asset", |ui| asset::show(ui, panel));
                ui.separator();
                ui.push_id("fracture", |ui| fracture::show(ui, panel, &mut self.asset_view));
                ui.separator();
                ui.push_id("anchors", |ui| anchors::show(ui, panel, &mut self.asset_view));
                ui.separator();
                ui.push_id("parts", |ui| parts::show(ui, panel, &mut self.asset_view));
            }
            ScenarioTab::Scene => self.outliner_ui(ui, panel),
            ScenarioTab::Forces => {
                let scrolls_to_selected = std::mem::take(&mut self.scrolls_to_selected);
                ui.push_id("forces", |ui| force_list::show(ui, panel, scrolls_to_selected));
                ui.separator();
                ui.push_id("expectations", |ui| expectation_list::show(ui, panel, heatmap));
                ui.separator();
                ui.push_id("run", |ui| run_settings(ui, panel));
            }
        });
    }

    pub fn has_inspector(&self) -> bool {
        self.selection.is_some() && self.tab == ScenarioTab::Forces
    }

    /// The form of the selected force or expectation.
    pub fn inspector_ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, why: &WhyPanel) {
        let Some(selection) = self.selection else { return };
        ui.push_id(selection, |ui| match selection {
            Selection::Force(position) => self.force_form(ui, panel, why, position),
            Selection::Expectation(position) => expectation_form::show(ui, panel, position),
            Selection::Object => {}
        });
    }
}

fn run_settings(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let scenario = panel.scenario();

    let mut duration = scenario.duration;
    if form::parameter(ui, &Scenario::DURATION, ParameterValue::Number(&mut duration)) {
        panel.send(ScenarioCommand::SetDuration(duration));
    }

    let mut self_weight = scenario.self_weight;
    let help = "Whether the asset's weight wears its bonds. Loose pieces fall either way.";
    if form::row(ui, "Gravity", help, |ui| ui.checkbox(&mut self_weight, "Self-weight")).changed() {
        panel.send(ScenarioCommand::SetSelfWeight(self_weight));
    }

    let mut description = scenario.description.clone();
    let field = TextEdit::multiline(&mut description)
        .hint_text("What this scenario shows")
        .desired_rows(2)
        .text_color(palette(ui).weak)
        .desired_width(f32::INFINITY);
    if ui.add(field).accessible_name("Description").changed() {
        panel.send(ScenarioCommand::SetDescription(description));
    }
}
