//! The force tools and the ways of looking, which float at the top of the 3D view.

use egui::{Align, Frame, Layout, Popup, Rect, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::command::SceneCommand;
use crate::editor::{
    Command, PanelContext, Tool, WeaponCommand,
    shell::menus,
    theme::{GAP, ROW, palette},
    weapons::{look::WeaponLook, strength_text},
    widgets::{form, icon_button},
};

const BUTTON_WIDTH: f32 = 28.0;
const OVERLAY_WIDTH: f32 = 108.0;
/// What two cards take besides their contents.
const MARGINS: f32 = 10.0 * GAP;

/// A row on a backing, at the left or the right of the top of `room`. Returns where it is.
pub(super) fn card(ui: &mut Ui, room: Rect, side: Align, contents: impl FnOnce(&mut Ui)) -> Rect {
    let place = room.shrink2(vec2(2.0 * GAP, 0.0)).translate(vec2(0.0, 1.5 * GAP));
    let place = place.with_max_y(place.top() + BUTTON_WIDTH + 2.0);
    let layout = if side == Align::Min {
        Layout::left_to_right(Align::Center)
    } else {
        Layout::right_to_left(Align::Center)
    };
    let mut ui = ui.new_child(UiBuilder::new().max_rect(place).layout(layout));
    ui.spacing_mut().item_spacing.x = 2.0;
    let backing =
        Frame::new().fill(palette(&ui).panel.gamma_multiply(0.94)).corner_radius(6).inner_margin(2);
    // Or a click between two buttons would land in the scene.
    let solid = UiBuilder::new().sense(Sense::CLICK | Sense::DRAG);
    ui.scope_builder(solid, |ui| backing.show(ui, contents)).response.rect
}

/// Returns the height at which it ends.
pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: Rect) -> f32 {
    let buttons = ((view.width() - MARGINS - OVERLAY_WIDTH) / BUTTON_WIDTH) as usize;
    let spare = buttons.saturating_sub(Tool::ALL.len() + 2);
    let lists_weapons = spare >= panel.weapons().len();
    let lists_views = spare >= VIEW_BUTTONS + if lists_weapons { panel.weapons().len() } else { 0 };
    let tools = card(ui, view, Align::Min, |ui| {
        for tool in Tool::ALL {
            let (help, is_active) = (tool.help(panel.rules()), tool == panel.view.scene.tool);
            panel.tool_button(
                ui,
                tool.icon(),
                [tool.label(), &help],
                is_active,
                SceneCommand::SetTool(tool),
            );
        }
        ui.separator();
        weapons(ui, panel, lists_weapons);
    });
    let room = if buttons < Tool::ALL.len() + 2 { view.with_min_y(tools.bottom()) } else { view };
    card(ui, room, Align::Max, |ui| views(ui, panel, lists_views)).bottom()
}

/// Besides the one for the menu.
const VIEW_BUTTONS: usize = 5;

/// From right to left.
fn views(ui: &mut Ui, panel: &mut PanelContext<'_>, has_room: bool) {
    let button =
        icon_button(ui, Icon::Ellipsis, "View options", false, 26.0).on_hover_text("View options");
    Popup::menu(&button).show(|ui| menus::show(ui, panel, menus::scene(panel)));
    let scene = &panel.view.scene;
    let buttons: [(Icon, [&str; 2], bool, Command); VIEW_BUTTONS] = [
        (
            Icon::Maximize2,
            ["The 3D view alone", ""],
            panel.view.panels.is_view_alone,
            Command::ToggleViewAlone,
        ),
        (
            Icon::Focus,
            ["Frame the selection", "With none, the asset."],
            false,
            SceneCommand::FrameSelection.into(),
        ),
        (
            Icon::Box,
            ["Orthographic", ""],
            scene.camera.is_orthographic(),
            SceneCommand::ToggleOrthographic.into(),
        ),
        (
            Icon::SquareSplitHorizontal,
            ["Cut open", "Leaves out the near half, to show the inside."],
            scene.cut.is_some(),
            SceneCommand::ToggleCut.into(),
        ),
        (
            Icon::Magnet,
            ["Snap", "Drags go by tenths of the grid and by 15°. Holding Ctrl does the opposite."],
            scene.snaps,
            SceneCommand::ToggleSnapping.into(),
        ),
    ];
    for (icon, texts, is_on, command) in buttons.into_iter().filter(|_| has_room) {
        panel.tool_button(ui, icon, texts, is_on, command);
    }
    let overlay = panel.view.scene.overlay;
    let options = || panel.overlays().iter().map(|&it| (it, it.label())).collect();
    let list = |ui: &mut Ui| form::choice(ui, "Overlay", overlay.label(), Some(overlay), options);
    if let Some(overlay) = ui.allocate_ui(vec2(OVERLAY_WIDTH, ROW), list).inner {
        panel.send(SceneCommand::SetOverlay(overlay));
    }
}

/// A button for each, or where there is no room one for a menu of them.
fn weapons(ui: &mut Ui, panel: &mut PanelContext<'_>, has_room: bool) {
    let (weapons, active) = (panel.weapons(), panel.view.scene.tool);
    let arm = |index: usize| SceneCommand::SetTool(Tool::Weapon(index));
    if has_room {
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
