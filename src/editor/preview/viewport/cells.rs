//! The box of 27 sections, drawn on the moving vehicle.

use blastlab_core::{
    figures::brief,
    sections::{Cell, Grid},
};
use blastlab_geometry::Bounds;
use blastlab_runtime::Pose;
use egui::{Pos2, Rect, Stroke, Ui};
use glam::DVec3;

use super::lens::Lens;
use crate::editor::{
    preview::heatmap::{DamageReading, HeatmapPanel},
    theme::palette,
    widgets::ViewportLabel,
};

/// The vehicle's sides, with their outward directions in the grid's coordinates.
const SIDES: [(&str, DVec3); 4] =
    [("Front", DVec3::NEG_Y), ("Left", DVec3::X), ("Right", DVec3::NEG_X), ("Rear", DVec3::Y)];

/// All points here are in the grid's own coordinates, which start from its middle.
pub(super) struct SectionBox {
    pub lens: Lens,
    pub grid: Grid,
    /// The pose of the vehicle's body.
    pub pose: Pose,
}

impl SectionBox {
    pub fn show(&self, ui: &Ui, heatmap: &HeatmapPanel) {
        self.grid_lines(ui);
        for cell in heatmap.marked_cells() {
            self.outline(ui, cell);
        }

        // A tag that would cover an earlier one is left out.
        let mut taken = Vec::new();
        self.side_tags(ui, &mut taken);
        if heatmap.shows_values_in_view()
            && let Some(reading) = heatmap.reading()
        {
            self.value_tags(ui, reading, &mut taken);
        }
    }

    fn eye(&self) -> DVec3 {
        self.grid.to_local(self.pose.to_asset(self.lens.camera.eye()))
    }

    fn half_size(&self) -> DVec3 {
        DVec3::from(self.grid.size()) / 2.0
    }

    fn project(&self, point: DVec3) -> Option<Pos2> {
        self.lens.project(self.pose.to_world(self.grid.to_world(point)))
    }

    fn line(&self, ui: &Ui, ends: [DVec3; 2], stroke: Stroke) {
        if let [Some(from), Some(to)] = ends.map(|end| self.project(end)) {
            ui.painter().line_segment([from, to], stroke);
        }
    }

    /// Draws only on the faces that are turned to the camera, or the lines would be a thicket.
    fn grid_lines(&self, ui: &Ui) {
        let stroke = Stroke::new(1.0, palette(ui).text.gamma_multiply(0.4));
        let eye = self.eye();
        let half = self.half_size();
        for face in (0..3).filter(|&axis| eye[axis].abs() > half[axis]) {
            let middle = DVec3::AXES[face] * half[face].copysign(eye[face]);
            let first = (face + 1) % 3;
            let second = (face + 2) % 3;
            for (across, along) in [(first, second), (second, first)] {
                let reach = DVec3::AXES[along] * half[along];
                for plane in self.grid.planes(across) {
                    let center = middle + DVec3::AXES[across] * plane;
                    self.line(ui, [center - reach, center + reach], stroke);
                }
            }
        }
    }

    fn outline(&self, ui: &Ui, cell: Cell) {
        let stroke = Stroke::new(2.0, palette(ui).accent);
        let [min, max] = self.grid.local_bounds(cell).map(DVec3::from);
        for corner in (Bounds { min, max }).corners() {
            // Each edge is drawn once, from its lower end.
            for axis in (0..3).filter(|&axis| corner[axis] == min[axis]) {
                self.line(ui, [corner, corner + DVec3::AXES[axis] * (max - min)], stroke);
            }
        }
    }

    /// A near side is named on the ground beside it, whichever way up the vehicle is. A far side is named
    /// faintly, at the top.
    fn side_tags(&self, ui: &Ui, taken: &mut Vec<Rect>) {
        let half = self.half_size();
        let down = self.grid.axes().transpose() * self.pose.turn_to_asset(DVec3::NEG_Z);
        let to_ground = DVec3::Z * half.z.copysign(down.z);
        for (name, outward) in SIDES {
            let beside = outward * (half + 0.4);
            if self.eye().dot(outward) > 0.0 {
                self.tag(ui, beside + to_ground, name.to_owned(), 1.0, taken);
            } else {
                self.tag(ui, beside - to_ground, format!("({name})"), 0.55, taken);
            }
        }
    }

    fn value_tags(&self, ui: &Ui, reading: &DamageReading, taken: &mut Vec<Rect>) {
        let mut damaged: Vec<Cell> =
            Cell::all().filter(|&cell| reading.value(cell) > 0.0).collect();
        damaged.sort_by(|&a, &b| reading.value(b).total_cmp(&reading.value(a)));
        for cell in damaged {
            let center = self.grid.to_local(self.grid.center_of(cell).into());
            self.tag(ui, center, brief(reading.value(cell)), 1.0, taken);
        }
    }

    fn tag(&self, ui: &Ui, point: DVec3, text: String, opacity: f32, taken: &mut Vec<Rect>) {
        let Some(center) = self.project(point) else { return };
        let area =
            ViewportLabel { opacity, ..ViewportLabel::centered(ui, center, text) }.paint(ui, taken);
        taken.extend(area);
    }
}
