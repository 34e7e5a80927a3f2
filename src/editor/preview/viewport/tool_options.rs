//! The rows under the toolbar, for what is being done in the 3D view just now.

use blastlab_geometry::Axis;
use egui::{Align, Button, Label, Rect, Slider, Ui};
use lucide_icons::Icon;

use super::{
    Viewport, ViewportInputs, brush::AnchorBrush, command::ViewCommand, planes::ViewCut, toolbar,
};
use crate::editor::{
    author::scenario::{ScenarioCommand, Tool},
    shell::{PanelContext, ToolButton},
    theme::GAP,
    words,
};

/// In points.
const LARGEST_BRUSH_RADIUS: f32 = 60.0;

impl Viewport {
    /// Returns the y at which the rows end.
    pub(super) fn tool_options(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        inputs: &ViewportInputs<'_>,
        view: Rect,
    ) -> f32 {
        let mut room = view;
        if inputs.is_painting_anchors() {
            row(ui, &mut room, "brush", |ui| brush_options(ui, &mut self.brush));
        } else if self.tool != Tool::Select {
            row(ui, &mut room, "tool", |ui| tool_hint(ui, panel, self.tool));
        } else if inputs.asset_view.is_none()
            && let Some(position) = panel.selected_force()
        {
            row(ui, &mut room, "force", |ui| force_options(ui, panel, position));
        }
        if let Some(cut) = &mut self.cut {
            row(ui, &mut room, "cut", |ui| cut_options(ui, panel, cut));
        }
        room.top()
    }
}

/// Adds a row at the top of `room`, and takes it off that.
fn row(ui: &mut Ui, room: &mut Rect, id_salt: &str, contents: impl FnOnce(&mut Ui)) {
    let card = toolbar::card(ui, *room, Align::Min, |ui| {
        ui.add_space(1.5 * GAP);
        ui.push_id(id_salt, contents);
    });
    room.min.y = card.bottom();
}

fn tool_hint(ui: &mut Ui, panel: &PanelContext<'_>, tool: Tool) {
    let name = match tool {
        Tool::Weapon(position) if let Some(weapon) = panel.weapons().get(position) => &weapon.name,
        _ => tool.label(),
    };
    ui.add(Label::new(format!("{name}: click to place it, Escape to adjust it")).truncate());
    ui.add_space(1.5 * GAP);
}

fn brush_options(ui: &mut Ui, brush: &mut AnchorBrush) {
    ui.label("Drag over chunks to anchor or free them.");
    ui.weak(" Brush ");
    ui.spacing_mut().slider_width = 70.0;
    ui.add(Slider::new(&mut brush.radius, 0.0..=LARGEST_BRUSH_RADIUS).show_value(false))
        .accessible_name("Size of the brush");
    ui.add_space(1.5 * GAP);
}

fn force_options(ui: &mut Ui, panel: &mut PanelContext<'_>, position: usize) {
    let force = &panel.scenario().forces[position];
    ui.scope(|ui| {
        ui.set_max_width(200.0);
        ui.add(Label::new(words::of_force(force)).truncate());
    });
    ui.weak(format!(" {:.2} s ", force.time));

    ToolButton::new(Icon::Copy, "Duplicate the force", ScenarioCommand::DuplicateSelected)
        .show(ui, panel);
    ToolButton::new(Icon::EyeOff, "Mute the force", ScenarioCommand::MuteSelected)
        .help("It stays in the list, and the run goes without it.")
        .selected(force.muted)
        .show(ui, panel);
    ToolButton::new(Icon::Trash2, "Delete the force", ScenarioCommand::RemoveSelected)
        .show(ui, panel);
}

fn cut_options(ui: &mut Ui, panel: &mut PanelContext<'_>, cut: &mut ViewCut) {
    let before = *cut;
    ui.weak("Cut away ");
    ui.spacing_mut().button_padding.x = GAP;
    for side in Axis::ALL {
        if ui.add(Button::selectable(side == before.side, side.label())).clicked() {
            cut.side = side;
        }
    }
    ui.spacing_mut().slider_width = 80.0;
    ui.add(Slider::new(&mut cut.share, 0.0..=1.0).show_value(false))
        .accessible_name("Depth of the cut");
    ToolButton::new(Icon::X, "Close the cut", ViewCommand::ToggleCut).show(ui, panel);

    // This frame's picture has been made already.
    if *cut != before {
        ui.ctx().request_repaint();
    }
}
