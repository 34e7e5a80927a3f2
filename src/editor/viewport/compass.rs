//! The axis widget, whose ends turn the camera to look along them.

use egui::{Align2, Color32, Id, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::DVec3;

use super::command::{SceneCommand, Viewpoint};
use crate::{
    editor::{
        PanelContext,
        theme::{self, AXIS_COLORS, palette},
    },
    render::Camera,
};

pub(super) const RADIUS: f32 = 36.0;
const END_RADIUS: f32 = 8.0;

pub(super) fn show(ui: &Ui, panel: &mut PanelContext<'_>, center: Pos2, camera: &Camera) {
    let [right, up, back] = camera.axes();
    ui.painter().circle_filled(center, RADIUS, palette(ui).bar.gamma_multiply(0.45));
    let mut ends = Vec::from_iter(
        (0..3).flat_map(|axis| [1.0, -1.0].map(|sign| (axis, DVec3::AXES[axis] * sign))),
    );
    ends.sort_by(|a, b| a.1.dot(back).total_cmp(&b.1.dot(back)));
    for (axis, way) in ends {
        let at =
            center + vec2(way.dot(right) as f32, -way.dot(up) as f32) * (RADIUS - END_RADIUS - 2.0);
        // A second click on the end that faces the camera shows the other side.
        let side = if way.dot(back) > 0.999 && axis < 2 { -way } else { way };
        let is_lit = Viewpoint::towards(side).is_some_and(|viewpoint| {
            let id = Id::unique(("axis", axis, way[axis] > 0.0));
            let response = ui.interact(Rect::from_pos(at).expand(END_RADIUS), id, Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, viewpoint.label()));
            if response.clicked() {
                panel.send(SceneCommand::LookFrom(viewpoint));
            }
            response.on_hover_text(viewpoint.label()).hovered()
        });
        let color = if is_lit { Color32::WHITE } else { AXIS_COLORS[axis] };
        if way[axis] > 0.0 {
            ui.painter().line_segment([center, at], Stroke::new(2.0, AXIS_COLORS[axis]));
            ui.painter().circle_filled(at, END_RADIUS, color);
            ui.painter().text(
                at,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][axis],
                theme::bold(10.0),
                Color32::BLACK,
            );
        } else {
            ui.painter().circle(
                at,
                END_RADIUS - 2.0,
                color.gamma_multiply(0.25),
                Stroke::new(1.2, color),
            );
        }
    }
}
