//! Paints a heatmap's drawing.

use blastlab_core::{
    figures::compact,
    report::{Caption, Drawing, Heatmap, Tile},
    sections::Cell,
};
use egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::editor::{
    theme::{self, palette},
    widgets::color_scale_of,
};

/// A heatmap over its colour scale, in no more than `height`.
pub(in crate::editor) fn show(ui: &mut Ui, heatmap: &Heatmap<'_>, height: f32) {
    const SCALE_HEIGHT: f32 = 30.0;
    let (width, drawing) = (ui.available_width(), allocate(ui, heatmap, height - SCALE_HEIGHT));
    paint(ui, heatmap, &drawing, &[]);
    for (index, tile @ Tile { cell, .. }) in drawing.tiles.iter().enumerate() {
        ui.interact(rect_of(tile), ui.next_auto_id().with(index), Sense::hover())
            .on_hover_text(format!("{cell}: {}", compact(heatmap.values[cell.index()])));
    }
    let lowest = if heatmap.is_signed { -1.0 } else { 0.0 };
    let share_at = |place: f32| lowest + (1.0 - lowest) * f64::from(place);
    let labels = [0.0, 0.5, 1.0].map(|it| compact(share_at(it) * heatmap.top));
    color_scale_of(
        ui,
        &|it| heatmap.color(share_at(it)),
        width,
        labels.each_ref().map(String::as_str),
    );
}

/// It takes the whole width, and no more than `height`.
pub(super) fn allocate(ui: &mut Ui, heatmap: &Heatmap<'_>, height: f32) -> Drawing {
    let (corner, width) = (ui.cursor().min, ui.available_width());
    let drawing = Drawing::new(heatmap, glam::vec2(corner.x, corner.y), glam::vec2(width, height));
    ui.allocate_space(vec2(width, drawing.bottom - corner.y));
    drawing
}

fn pos(point: glam::Vec2) -> Pos2 {
    point.to_array().into()
}

pub(super) fn rect_of(tile: &Tile) -> Rect {
    tile.corners.map(pos).into()
}

pub(super) fn paint(ui: &Ui, heatmap: &Heatmap<'_>, drawing: &Drawing, marked: &[Cell]) {
    let (painter, palette) = (ui.painter(), palette(ui));
    let fill = |cell| heatmap.color_of(cell).map_or(palette.control, theme::color);
    for tile in &drawing.tiles {
        painter.rect_filled(rect_of(tile), 2.0, fill(tile.cell));
    }
    for (points, is_silhouette) in &drawing.lines {
        let (width, opacity) = if *is_silhouette { (1.3, 0.95) } else { (0.8, 0.45) };
        let stroke = Stroke::new(width, palette.text.gamma_multiply(opacity));
        painter.extend(
            points.array_windows().map(|ends| egui::Shape::line_segment(ends.map(pos), stroke)),
        );
    }
    for &Caption { text, place, anchor } in &drawing.captions {
        let align = [Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM];
        painter.text(
            pos(place),
            align[(2.0 * anchor) as usize],
            text,
            FontId::proportional(10.0),
            palette.weak,
        );
    }
    for tile @ &Tile { cell, .. } in &drawing.tiles {
        let (rect, ink) =
            (rect_of(tile), heatmap.color_of(cell).map_or(palette.text, theme::ink_on));
        let font = theme::bold((rect.size().min_elem() / 4.0).clamp(9.5, 14.0));
        let text = painter.layout_no_wrap(heatmap.label_of(cell), font, ink);
        let place = Rect::from_center_size(rect.center(), text.size());
        if !text.is_empty() && rect.shrink(0.5).contains_rect(place) {
            painter.rect_filled(place.expand2(vec2(3.0, 1.0)).intersect(rect), 2.0, fill(cell));
            painter.galley(place.min, text, ink);
        }
        if marked.contains(&cell) {
            painter.rect_stroke(rect, 2.0, Stroke::new(2.0, palette.accent), StrokeKind::Middle);
        }
    }
}
