//! The three layers of cells, flat and seen from above, so that the core shows too.

use egui::{Align2, FontId, Pos2, Rect, Stroke, StrokeKind, Ui};

use super::reading::Reading;
use crate::{
    editor::theme::{self, palette},
    figures::brief,
    report::{Caption, HeatmapLayout},
    sections::Cell,
};

/// The three layers side by side in a rectangle, each with its nose up.
pub(in crate::editor) struct Layers<'a> {
    reading: &'a Reading,
    pub layout: HeatmapLayout<'a>,
}

fn pos(point: glam::Vec2) -> Pos2 {
    point.to_array().into()
}

impl<'a> Layers<'a> {
    pub fn new(reading: &'a Reading, within: Rect) -> Self {
        let (corner, room) =
            (glam::vec2(within.min.x, within.min.y), glam::vec2(within.width(), within.height()));
        Self { reading, layout: HeatmapLayout::new(reading.vehicle(), corner, room) }
    }

    pub fn rect_of(&self, cell: Cell) -> Rect {
        self.layout.corners_of(cell).map(pos).into()
    }

    pub fn paint(&self, ui: &Ui, marked: &[Cell]) {
        let (painter, palette) = (ui.painter(), palette(ui));
        let fill = |cell| self.reading.color(cell).map_or(palette.control, theme::color);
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
        for cell in Cell::all().filter(|&cell| self.reading.value(cell) > 0.0) {
            let rect = self.rect_of(cell);
            let ink = self.reading.color(cell).map_or(palette.text, theme::ink_on);
            let text =
                painter.layout_no_wrap(brief(self.reading.value(cell)), theme::bold(9.5), ink);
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
