//! The 27 sections, drawn on the moving vehicle.

use blastlab_core::{
    figures::brief,
    sections::{Cell, Grid},
    sim::Pose,
};
use blastlab_geometry::Bounds;
use egui::{Rect, Stroke, Ui};
use glam::DVec3;

use super::Lens;
use crate::editor::{PanelContext, Reading, theme::palette, widgets::Tag};

/// `pose` is that of the vehicle's body.
pub(super) fn show(
    ui: &Ui,
    panel: &PanelContext<'_>,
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
    let view = &panel.view.heatmap;
    for cell in view.marked_cells() {
        let [min, max] = grid.local_bounds(cell).map(DVec3::from);
        for corner in (Bounds { min, max }).corners() {
            for axis in (0..3).filter(|&axis| corner[axis] == min[axis]) {
                line(
                    [corner, corner + DVec3::AXES[axis] * (max - min)],
                    Stroke::new(2.0, palette.accent),
                );
            }
        }
    }

    let mut taken: Vec<Rect> = Vec::new();
    let mut tag = |local: DVec3, text: String, opacity: f32| {
        let Some(center) = project(local) else { return };
        taken.extend(Tag { opacity, ..Tag::centered(ui, center, text) }.paint(ui, &taken));
    };
    // On the ground beside their sides, whichever way up the vehicle is. Far sides are faint.
    let down = grid.axes().transpose() * pose.turn_to_asset(DVec3::NEG_Z);
    for (name, outward) in
        [("Front", DVec3::NEG_Y), ("Left", DVec3::X), ("Right", DVec3::NEG_X), ("Rear", DVec3::Y)]
    {
        let is_near = eye.dot(outward) > 0.0;
        let height = half.z.copysign(if is_near { down.z } else { -down.z });
        let text = if is_near { name.to_owned() } else { format!("({name})") };
        tag(outward * (half + 0.4) + DVec3::Z * height, text, if is_near { 1.0 } else { 0.55 });
    }
    let mut damaged: Vec<Cell> =
        Cell::all().filter(|&cell| view.labels && reading.value(cell) > 0.0).collect();
    damaged.sort_by(|&a, &b| reading.value(b).total_cmp(&reading.value(a)));
    for cell in damaged {
        tag(grid.to_local(grid.center_of(cell).into()), brief(reading.value(cell)), 1.0);
    }
}
