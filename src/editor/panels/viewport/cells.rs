//! The 27 sections, drawn on the moving vehicle.

use egui::{Align2, Color32, Rect, Stroke, Ui, vec2};
use glam::{DVec3, dvec3};

use super::{Desk, Lens};
use crate::{
    editor::{
        heatmap::Reading,
        theme::{self, palette},
        widgets::brief,
    },
    sections::{Cell, Grid},
    sim::Pose,
};

/// `pose` is that of the vehicle's body.
pub(super) fn show(
    ui: &Ui,
    desk: &Desk<'_>,
    lens: Lens,
    reading: &Reading,
    grid: Grid,
    pose: Pose,
) {
    let palette = palette(ui);
    let project = |local: DVec3| Some(lens.project(pose.to_world(grid.to_world(local)))?.0);
    let line = |ends: [DVec3; 2], stroke: Stroke| {
        if let [Some(from), Some(to)] = ends.map(project) {
            ui.painter().line_segment([from, to], stroke);
        }
    };

    // Only the faces of the box that are turned to the camera, or the lines would be a thicket.
    let (eye, half) =
        (grid.to_local(pose.to_asset(lens.camera.eye())), DVec3::from(grid.size()) / 2.0);
    for face in (0..3).filter(|&axis| eye[axis].abs() > half[axis]) {
        let middle = DVec3::AXES[face] * half[face].copysign(eye[face]);
        for (across, along) in [(1, 2), (2, 1)].map(|(a, b)| ((face + a) % 3, (face + b) % 3)) {
            for plane in grid.planes(across) {
                let ends = [-1.0, 1.0].map(|end| {
                    middle + DVec3::AXES[across] * plane + DVec3::AXES[along] * half[along] * end
                });
                line(ends, Stroke::new(1.0, palette.text.gamma_multiply(0.4)));
            }
        }
    }
    let view = &desk.view.heatmap;
    for cell in [view.selected, view.hovered].into_iter().flatten() {
        let [min, max] = grid.local_bounds(cell).map(DVec3::from);
        for corner in (crate::asset::Bounds { min, max }).corners() {
            for axis in (0..3).filter(|&axis| corner[axis] == min[axis]) {
                line(
                    [corner, corner + DVec3::AXES[axis] * (max - min)],
                    Stroke::new(2.0, palette.accent),
                );
            }
        }
    }

    let tag = |local: DVec3, text: String, fill: Color32| {
        let Some(center) = project(local) else { return };
        let text = ui.painter().layout_no_wrap(text, theme::bold(10.5), palette.text);
        let place = Align2::CENTER_CENTER.anchor_rect(Rect::from_min_size(center, text.size()));
        ui.painter().rect_filled(place.expand2(vec2(4.0, 1.0)), 4.0, fill);
        ui.painter().galley(place.min, text, palette.text);
    };
    let backing = palette.bar.gamma_multiply(0.8);
    for (name, outward) in
        [("Front", DVec3::NEG_Y), ("Rear", DVec3::Y), ("Left", DVec3::X), ("Right", DVec3::NEG_X)]
    {
        // A side that faces away is named over the vehicle's top edge, where it can be seen.
        let height = if eye.dot(outward) > 0.0 { -half.z } else { half.z };
        tag(outward * (half + 0.35) + dvec3(0.0, 0.0, height), name.to_owned(), backing);
    }
    for cell in Cell::all().filter(|&cell| view.labels && reading.value(cell) > 0.0) {
        tag(grid.to_local(grid.center_of(cell).into()), brief(reading.value(cell)), backing);
    }
}
