//! The parts of legends: swatches and colour ramps.

use blastlab_core::material::Color;
use egui::{Align2, Color32, FontId, Sense, Ui, vec2};

use crate::{
    editor::theme::{self, palette},
    render::Overlay,
};

pub(in crate::editor) fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, color);
}

/// An overlay's colour ramp, with labels for the start, the middle and the end.
pub(in crate::editor) fn color_scale(ui: &mut Ui, overlay: Overlay, width: f32, labels: [&str; 3]) {
    color_scale_of(ui, &|share| overlay.color_of(share), width, labels);
}

/// Like [`color_scale`], for any function from a share between 0 and 1 to a colour.
pub(in crate::editor) fn color_scale_of(
    ui: &mut Ui,
    color_at: &dyn Fn(f32) -> Color,
    width: f32,
    labels: [&str; 3],
) {
    const STEPS: u8 = 16;
    const LABEL_ALIGNMENTS: [Align2; 3] =
        [Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM];
    let (rect, _) = ui.allocate_exact_size(vec2(width, 22.0), Sense::hover());
    let bar = rect.with_max_y(rect.top() + 8.0);

    // The ramp is a triangle strip, with a top and a bottom vertex at each step.
    let mut ramp = egui::Mesh::default();
    for step in 0..=STEPS {
        let share = f32::from(step) / f32::from(STEPS);
        let color = theme::color(color_at(share));
        ramp.colored_vertex(bar.lerp_inside(vec2(share, 0.0)), color);
        ramp.colored_vertex(bar.lerp_inside(vec2(share, 1.0)), color);
    }
    for first in 0..2 * u32::from(STEPS) {
        ramp.add_triangle(first, first + 1, first + 2);
    }
    ui.painter().add(ramp);

    for (align, label) in LABEL_ALIGNMENTS.into_iter().zip(labels) {
        ui.painter().text(
            align.pos_in_rect(&rect),
            align,
            label,
            FontId::proportional(10.0),
            palette(ui).weak,
        );
    }
}
