//! The force tools and the choice of overlay.

use egui::{Label, Ui};
use lucide_icons::Icon;

use super::command::SceneCommand;
use crate::editor::{
    PanelContext, Tool,
    theme::GAP,
    widgets::{form, split_row},
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let active = panel.view.scene.tool;
        for tool in Tool::ALL {
            let help = tool.help(panel.rules());
            panel.tool_button(
                ui,
                tool.icon(),
                [tool.label(), &help],
                tool == active,
                SceneCommand::SetTool(tool),
            );
        }
        ui.add_space(2.0 * GAP);

        let is_picking = panel.view.scenario.is_picking_anchors();
        let view_options = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.5 * GAP;
            panel.tool_button(ui, Icon::Focus, ["Frame the asset", ""], false, SceneCommand::Frame);
            let overlay = panel.view.scene.overlay;
            let options = || panel.overlays().iter().map(|&it| (it, it.label())).collect();
            let list =
                |ui: &mut Ui| form::choice(ui, "Overlay", overlay.label(), Some(overlay), options);
            if let Some(overlay) = ui.allocate_ui(egui::vec2(108.0, 22.0), list).inner {
                panel.send(SceneCommand::SetOverlay(overlay));
            }
        };
        split_row(ui, view_options, |ui| {
            let hint = match active {
                _ if is_picking => "Click chunks to anchor or free them".to_owned(),
                Tool::Select => "Pick a force, then click the asset".to_owned(),
                tool => format!("{}: click the asset", tool.label()),
            };
            if ui.available_width() > 200.0 {
                ui.add(Label::new(egui::RichText::new(hint).weak()).truncate());
            }
        });
    });
}
