//! The force tools and the choice of overlay.

use egui::{Label, Popup, Ui};
use lucide_icons::Icon;

use super::command::SceneCommand;
use crate::editor::{
    PanelContext, Tool, WeaponCommand,
    theme::GAP,
    weapons::strength_text,
    widgets::{form, icon_button, split_row},
};

const BUTTON_WIDTH: f32 = 28.0;
/// What the choice of overlay and its neighbour take.
const VIEW_OPTIONS_WIDTH: f32 = 155.0;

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
        ui.add_space(GAP);
        weapons(ui, panel);
        ui.add_space(2.0 * GAP);

        let hint = match active {
            _ if panel.view.scenario.is_picking_anchors() => {
                "Click chunks to anchor or free them".to_owned()
            }
            Tool::Select => "Pick one, then click the asset".to_owned(),
            Tool::Weapon(index) if let Some(weapon) = panel.weapons().get(index) => {
                format!("{}: click the asset", weapon.name)
            }
            tool => format!("{}: click the asset", tool.label()),
        };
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
            if ui.available_width() > 160.0 {
                ui.add(Label::new(egui::RichText::new(hint).weak()).truncate());
            }
        });
    });
}

/// A button for each, or where there is no room one for a menu of them.
fn weapons(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (weapons, active) = (panel.weapons(), panel.view.scene.tool);
    let arm = |index: usize| SceneCommand::SetTool(Tool::Weapon(index));
    if ui.available_width() > VIEW_OPTIONS_WIDTH + BUTTON_WIDTH * (weapons.len() + 1) as f32 {
        for (index, weapon) in weapons.iter().enumerate() {
            let texts = [weapon.name.as_str(), &strength_text(weapon.force)];
            panel.tool_button(
                ui,
                weapon.icon.picture(),
                texts,
                active == Tool::Weapon(index),
                arm(index),
            );
        }
        let edited = if let Tool::Weapon(index) = active { index } else { 0 };
        panel.tool_button(
            ui,
            Icon::Settings2,
            ["Edit the weapons", ""],
            false,
            WeaponCommand::Edit(edited),
        );
        return;
    }
    let button = icon_button(ui, Icon::Bomb, "Weapons", matches!(active, Tool::Weapon(_)), 26.0);
    Popup::menu(&button.on_hover_text("Weapons")).show(|ui| {
        for (index, weapon) in weapons.iter().enumerate() {
            panel.menu_item(ui, &weapon.name, true, arm(index));
        }
        ui.separator();
        panel.menu_item(ui, "Edit the weapons", true, WeaponCommand::Edit(0));
    });
}
