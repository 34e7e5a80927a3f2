//! The axis widget, whose ends turn the camera to look along them.

use egui::{Align2, Color32, Id, Pos2, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use glam::DVec3;

use super::command::{ViewCommand, Viewpoint};
use crate::{
    editor::{
        shell::PanelContext,
        theme::{self, palette},
    },
    render::Camera,
};

/// In points.
pub(super) const RADIUS: f32 = 36.0;
const END_RADIUS: f32 = 8.0;
const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

struct AxisEnd {
    axis: usize,
    direction: DVec3,
}

impl AxisEnd {
    fn is_positive(&self) -> bool {
        self.direction[self.axis] > 0.0
    }
}

pub(super) fn show(ui: &Ui, panel: &mut PanelContext<'_>, center: Pos2, camera: &Camera) {
    let [right, up, back] = camera.axes();
    ui.painter().circle_filled(center, RADIUS, palette(ui).bar.gamma_multiply(0.45));

    let mut ends = Vec::new();
    for (axis, direction) in DVec3::AXES.into_iter().enumerate() {
        ends.push(AxisEnd { axis, direction });
        ends.push(AxisEnd { axis, direction: -direction });
    }
    // The far ends are drawn first.
    ends.sort_by(|a, b| a.direction.dot(back).total_cmp(&b.direction.dot(back)));

    for end in ends {
        let offset = vec2(end.direction.dot(right) as f32, -end.direction.dot(up) as f32);
        let place = center + offset * (RADIUS - END_RADIUS - 2.0);
        let is_hovered = interact(ui, panel, &end, place, back);
        let axis_color = theme::AXIS_COLORS[end.axis];
        let color = if is_hovered { Color32::WHITE } else { axis_color };

        let painter = ui.painter();
        if end.is_positive() {
            painter.line_segment([center, place], Stroke::new(2.0, axis_color));
            painter.circle_filled(place, END_RADIUS, color);
            painter.text(
                place,
                Align2::CENTER_CENTER,
                AXIS_NAMES[end.axis],
                theme::bold(10.0),
                Color32::BLACK,
            );
        } else {
            painter.circle(
                place,
                END_RADIUS - 2.0,
                color.gamma_multiply(0.25),
                Stroke::new(1.2, color),
            );
        }
    }
}

/// Returns whether the pointer is on the end.
fn interact(
    ui: &Ui,
    panel: &mut PanelContext<'_>,
    end: &AxisEnd,
    place: Pos2,
    back: DVec3,
) -> bool {
    // A click on a level end that already faces the camera shows the other side.
    let faces_camera = end.direction.dot(back) > 0.999 && end.direction.z == 0.0;
    let side = if faces_camera { -end.direction } else { end.direction };
    let Some(viewpoint) = Viewpoint::at_side(side) else { return false };

    let id = Id::unique(("axis", end.axis, end.is_positive()));
    let response = ui.interact(Rect::from_pos(place).expand(END_RADIUS), id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, viewpoint.label()));
    if response.clicked() {
        panel.send(ViewCommand::LookFrom(viewpoint));
    }
    response.on_hover_text(viewpoint.label()).hovered()
}
