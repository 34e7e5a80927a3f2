//! The force tools and the ways of looking, which float at the top of the 3D view.

use egui::{Align, Frame, Layout, Popup, Rect, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

use super::{Viewport, ViewportInputs, command::ViewCommand};
use crate::{
    editor::{
        author::scenario::Tool,
        shell::{LayoutCommand, PanelContext, ToolButton, menu},
        theme::{GAP, ROW, palette},
        tune::weapons::{WeaponCommand, WeaponLook, strength_text},
        widgets::{self, form},
    },
    render::Overlay,
};

const BUTTON_WIDTH: f32 = 28.0;
const OVERLAY_WIDTH: f32 = 108.0;
/// The width that the two cards take besides their contents.
const MARGINS: f32 = 10.0 * GAP;
/// The buttons that are always shown: the tools, and one each for the weapons' and the view's menu.
const FIXED_BUTTONS: usize = Tool::BUILT_IN.len() + 2;
/// The buttons of `view_buttons`.
const VIEW_BUTTONS: usize = 5;

/// Shows a row on a backing, at the left or the right of the top of `room`. Returns the area that it takes.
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
    // The card takes clicks, or one between two buttons would land in the scene.
    let solid = UiBuilder::new().sense(Sense::CLICK | Sense::DRAG);
    ui.scope_builder(solid, |ui| backing.show(ui, contents)).response.rect
}

impl Viewport {
    /// Where the view is narrow, the weapons and the ways of looking are left to menus. Returns the y at
    /// which the toolbar ends.
    pub(super) fn toolbar(
        &self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        inputs: &ViewportInputs<'_>,
        view: Rect,
    ) -> f32 {
        let room_for = ((view.width() - MARGINS - OVERLAY_WIDTH) / BUTTON_WIDTH) as usize;
        let mut spare = room_for.saturating_sub(FIXED_BUTTONS);
        let has_weapon_buttons = spare >= panel.weapons().len();
        if has_weapon_buttons {
            spare -= panel.weapons().len();
        }

        let tools = card(ui, view, Align::Min, |ui| {
            for tool in Tool::BUILT_IN {
                ToolButton::new(tool.icon(), tool.label(), ViewCommand::SetTool(tool))
                    .help(&tool.help(panel.rules()))
                    .selected(tool == self.tool)
                    .show(ui, panel);
            }
            ui.separator();
            if has_weapon_buttons {
                self.weapon_buttons(ui, panel);
            } else {
                self.weapon_menu(ui, panel);
            }
        });

        let room = if room_for < FIXED_BUTTONS { view.with_min_y(tools.bottom()) } else { view };
        // This card is filled from right to left.
        let views = card(ui, room, Align::Max, |ui| {
            let button = widgets::icon_button(ui, Icon::Ellipsis, "View options", false, 26.0);
            Popup::menu(&button.on_hover_text("View options"))
                .show(|ui| menu::show(ui, panel, self.menu(panel, inputs.is_view_alone)));
            if spare >= VIEW_BUTTONS {
                self.view_buttons(ui, panel, inputs.is_view_alone);
            }
            self.overlay_choice(ui, panel);
        });
        views.bottom()
    }

    fn view_buttons(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, is_view_alone: bool) {
        let buttons: [ToolButton<'_>; VIEW_BUTTONS] = [
            ToolButton::new(Icon::Maximize2, "The 3D view alone", LayoutCommand::ToggleViewAlone)
                .selected(is_view_alone),
            ToolButton::new(Icon::Focus, "Frame the selection", ViewCommand::FrameSelection)
                .help("With none, the asset."),
            ToolButton::new(Icon::Box, "Orthographic", ViewCommand::ToggleOrthographic)
                .selected(self.navigator.camera.is_orthographic()),
            ToolButton::new(Icon::SquareSplitHorizontal, "Cut open", ViewCommand::ToggleCut)
                .help("Leaves out the near half, to show the inside.")
                .selected(self.cut.is_some()),
            ToolButton::new(Icon::Magnet, "Snap", ViewCommand::ToggleSnapping)
                .help("Drags go by tenths of the grid and by 15°. Holding Ctrl does the opposite.")
                .selected(self.snaps),
        ];
        for button in buttons {
            button.show(ui, panel);
        }
    }

    fn overlay_choice(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let available = Overlay::available(panel.scenario().family());
        let options = || available.iter().map(|&overlay| (overlay, overlay.label())).collect();
        let list = |ui: &mut Ui| {
            form::choice(ui, "Overlay", self.overlay.label(), Some(self.overlay), options)
        };
        if let Some(overlay) = ui.allocate_ui(vec2(OVERLAY_WIDTH, ROW), list).inner {
            panel.send(ViewCommand::SetOverlay(overlay));
        }
    }

    fn weapon_buttons(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        for (position, weapon) in panel.weapons().iter().enumerate() {
            let tool = Tool::Weapon(position);
            ToolButton::new(weapon.icon.picture(), &weapon.name, ViewCommand::SetTool(tool))
                .help(&strength_text(weapon.force))
                .selected(tool == self.tool)
                .show(ui, panel);
        }
        let edited = if let Tool::Weapon(position) = self.tool { position } else { 0 };
        ToolButton::new(Icon::Settings2, "Edit the weapons", WeaponCommand::Edit(edited))
            .show(ui, panel);
    }

    fn weapon_menu(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let is_armed = matches!(self.tool, Tool::Weapon(_));
        let button = widgets::icon_button(ui, Icon::Bomb, "Weapons", is_armed, 26.0);
        Popup::menu(&button.on_hover_text("Weapons")).show(|ui| {
            for (position, weapon) in panel.weapons().iter().enumerate() {
                panel.menu_item(ui, &weapon.name, ViewCommand::SetTool(Tool::Weapon(position)));
            }
            ui.separator();
            panel.menu_item(ui, "Edit the weapons", WeaponCommand::Edit(0));
        });
    }
}
