//! The rows under the toolbar, for what is being done in the 3D view just now.

use blastlab_geometry::Axis;
use egui::{Align, Button, Label, Rect, Slider, Ui};
use lucide_icons::Icon;

use super::{command::SceneCommand, planes::Cut, toolbar::card};
use crate::editor::{PanelContext, ScenarioCommand, Tab, Tool, theme::GAP, words};

const WIDEST_BRUSH: f32 = 60.0;

/// Returns the height at which they end.
pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: Rect) -> f32 {
    let (tool, scenario) = (panel.view.scene.tool, &panel.view.scenario);
    let (is_painting, force) = (
        scenario.is_picking_anchors(),
        scenario.selected_force().filter(|_| scenario.tab == Tab::Forces),
    );
    let cut = panel.view.scene.cut;
    let mut room = view;
    let mut row = |salt: &str, contents: &mut dyn FnMut(&mut Ui)| {
        let padded = |ui: &mut Ui| {
            ui.add_space(1.5 * GAP);
            ui.push_id(salt, contents);
        };
        room.min.y = card(ui, room, Align::Min, padded).bottom();
    };
    if is_painting {
        row("brush", &mut |ui| brush(ui, panel));
    } else if tool != Tool::Select {
        row("tool", &mut |ui| hint(ui, panel, tool));
    } else if let Some(index) = force {
        row("force", &mut |ui| selected_force(ui, panel, index));
    }
    if let Some(cut) = cut {
        row("cut", &mut |ui| sides(ui, panel, cut));
    }
    room.top()
}

fn hint(ui: &mut Ui, panel: &PanelContext<'_>, tool: Tool) {
    let name = match tool {
        Tool::Weapon(index) if let Some(weapon) = panel.weapons().get(index) => &weapon.name,
        _ => tool.label(),
    };
    ui.add(Label::new(format!("{name}: click to place it, Escape to adjust it")).truncate());
    ui.add_space(1.5 * GAP);
}

fn brush(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    ui.label("Drag over chunks to anchor or free them.");
    ui.weak(" Brush ");
    ui.spacing_mut().slider_width = 70.0;
    ui.add(Slider::new(&mut panel.view.scene.brush.radius, 0.0..=WIDEST_BRUSH).show_value(false))
        .accessible_name("Size of the brush");
    ui.add_space(1.5 * GAP);
}

fn selected_force(ui: &mut Ui, panel: &mut PanelContext<'_>, index: usize) {
    let force = &panel.scenario().forces[index];
    ui.scope(|ui| {
        ui.set_max_width(200.0);
        ui.add(Label::new(words::of_force(force)).truncate());
    });
    ui.weak(format!(" {:.2} s ", force.time));
    panel.tool_button(
        ui,
        Icon::Copy,
        ["Duplicate the force", ""],
        false,
        ScenarioCommand::DuplicateSelected,
    );
    let help = "It stays in the list, and the run goes without it.";
    panel.tool_button(
        ui,
        Icon::EyeOff,
        ["Mute the force", help],
        force.muted,
        ScenarioCommand::MuteSelected,
    );
    panel.tool_button(
        ui,
        Icon::Trash2,
        ["Delete the force", ""],
        false,
        ScenarioCommand::RemoveSelected,
    );
}

fn sides(ui: &mut Ui, panel: &mut PanelContext<'_>, cut: Cut) {
    ui.weak("Cut away ");
    ui.spacing_mut().button_padding.x = GAP;
    for side in Axis::ALL {
        if ui.add(Button::selectable(side == cut.side, side.label())).clicked() {
            panel.send(SceneCommand::SetCut(Cut { side, ..cut }));
        }
    }
    ui.spacing_mut().slider_width = 80.0;
    let mut share = cut.share;
    if ui
        .add(Slider::new(&mut share, 0.0..=1.0).show_value(false))
        .accessible_name("Depth of the cut")
        .changed()
    {
        panel.send(SceneCommand::SetCut(Cut { share, ..cut }));
    }
    panel.tool_button(ui, Icon::X, ["Close the cut", ""], false, SceneCommand::ToggleCut);
}
