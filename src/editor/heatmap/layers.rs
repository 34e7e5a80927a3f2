//! The three layers of cells, flat and seen from above, so that the core shows too.

use egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::{
    editor::{
        theme::{self, palette},
        widgets::color_scale_of,
    },
    figures::compact,
    report::{Caption, Heatmap, HeatmapLayout},
    sections::Cell,
};

/// A heatmap over its colour scale, in no more than `height`.
pub(in crate::editor) fn show(ui: &mut Ui, heatmap: Heatmap<'_>, height: f32) {
    const SCALE_HEIGHT: f32 = 26.0;
    let room =
        Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height - SCALE_HEIGHT));
    let layers = Layers::new(heatmap, room);
    let (id, _) = ui.allocate_space(vec2(room.width(), layers.layout.bottom() - room.top()));
    layers.paint(ui, &[]);
    let heatmap = &layers.heatmap;
    for (cell, &value) in Cell::all().zip(&heatmap.values) {
        ui.interact(layers.rect_of(cell), id.with(cell), Sense::hover())
            .on_hover_text(format!("{cell}: {}", compact(value)));
    }
    let lowest = if heatmap.is_signed { -1.0 } else { 0.0 };
    let share_at = |place: f32| lowest + (1.0 - lowest) * f64::from(place);
    let labels = [0.0, 0.5, 1.0].map(|it| compact(share_at(it) * heatmap.top));
    color_scale_of(
        ui,
        &|it| heatmap.color(share_at(it)),
        room.width(),
        labels.each_ref().map(String::as_str),
    );
}

/// The three layers side by side in a rectangle, each with its nose up.
pub(in crate::editor) struct Layers<'a> {
    heatmap: Heatmap<'a>,
    pub layout: HeatmapLayout<'a>,
}

fn pos(point: glam::Vec2) -> Pos2 {
    point.to_array().into()
}

impl<'a> Layers<'a> {
    pub fn new(heatmap: Heatmap<'a>, within: Rect) -> Self {
        let (corner, room) =
            (glam::vec2(within.min.x, within.min.y), glam::vec2(within.width(), within.height()));
        Self { layout: HeatmapLayout::new(heatmap.vehicle, corner, room), heatmap }
    }

    pub fn rect_of(&self, cell: Cell) -> Rect {
        self.layout.corners_of(cell).map(pos).into()
    }

    pub fn paint(&self, ui: &Ui, marked: &[Cell]) {
        let (painter, palette) = (ui.painter(), palette(ui));
        let (heatmap, value) = (&self.heatmap, |cell: Cell| self.heatmap.values[cell.index()]);
        let color = |cell| (value(cell) != 0.0).then(|| heatmap.color(value(cell) / heatmap.top));
        let fill = |cell| color(cell).map_or(palette.control, theme::color);
        for cell in Cell::all() {
            painter.rect_filled(self.rect_of(cell), 2.0, fill(cell));
        }
        for (segments, opacity) in self.layout.outlines() {
            let stroke = Stroke::new(1.0, palette.text.gamma_multiply(opacity));
            painter.extend(segments.map(|ends| egui::Shape::line_segment(ends.map(pos), stroke)));
        }
        for Caption { text, place, anchor, is_title } in self.layout.captions() {
            let align = [Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM];
            let (font, ink) = match is_title {
                true => (theme::bold(11.0), palette.text),
                false => (FontId::proportional(9.5), palette.weak),
            };
            painter.text(pos(place), align[(2.0 * anchor) as usize], text, font, ink);
        }
        for cell in Cell::all().filter(|&cell| value(cell) != 0.0) {
            let rect = self.rect_of(cell);
            let ink = color(cell).map_or(palette.text, theme::ink_on);
            let text = painter.layout_no_wrap(heatmap.label(value(cell)), theme::bold(9.5), ink);
            let place = Rect::from_center_size(rect.center(), text.size());
            if place.width() < rect.width() + 3.0 {
                painter.rect_filled(place.intersect(rect), 2.0, fill(cell));
                painter.galley(place.min, text, ink);
            }
        }
        for &cell in marked {
            painter.rect_stroke(
                self.rect_of(cell),
                2.0,
                Stroke::new(2.0, palette.accent),
                StrokeKind::Middle,
            );
        }
    }
}
