//! The open scenario's name in the menu bar, with the project's other scenarios behind it.

use egui::{Popup, Ui, vec2};
use lucide_icons::Icon;

use super::menus;
use crate::editor::{
    shell::{PanelContext, menu},
    theme::ROW,
    widgets::{self, form, small_button},
    workspace::ScenarioEntry,
};

const WIDTH: f32 = 160.0;

/// `ui` must lay out from right to left.
pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let workspace = panel.workspace;
    Popup::menu(&small_button(ui, Icon::Ellipsis, "Add, rename or delete scenarios", true))
        .show(|ui| menu::show(ui, panel, menus::scenario_files(workspace)));
    if workspace.scenario.has_edits() || workspace.unsaved_import().is_some() {
        widgets::unsaved_marker(ui, "scenario");
    }

    // A menu bar draws no frames, and without one this would not look like a list.
    ui.visuals_mut().widgets = ui.ctx().global_style().visuals.widgets.clone();
    // The open scenario's value is `None`, as there is nothing to open.
    let option_of =
        |entry: ScenarioEntry| (if entry.is_open { None } else { Some(entry.opening) }, entry.name);
    let options = || workspace.scenarios().into_iter().map(option_of).collect();
    let list = |ui: &mut Ui| {
        form::choice(ui, "Open scenario", &workspace.scenario.name, Some(None), options)
    };
    if let Some(Some(opening)) = ui.allocate_ui(vec2(WIDTH, ROW), list).inner {
        panel.send(opening);
    }
}
