//! Paints a flat heatmap. The Check workspace paints its own with this too.

use blastlab_core::{
    figures::compact,
    report::{Heatmap, HeatmapCaption, HeatmapLayout, HeatmapTile},
    sections::Cell,
};
use egui::{Align2, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::editor::{
    theme::{self, palette},
    widgets,
};

const SCALE_HEIGHT: f32 = 30.0;

/// Shows a heatmap over its colour scale, in no more than `height`.
pub(crate) fn show(ui: &mut Ui, heatmap: &Heatmap<'_>, height: f32) {
    let width = ui.available_width();
    let drawing = allocate(ui, heatmap, height - SCALE_HEIGHT);
    paint(ui, heatmap, &drawing, &[]);
    for (index, tile) in drawing.tiles.iter().enumerate() {
        let value = compact(heatmap.values[tile.cell.index()]);
        ui.interact(rect_of(tile), ui.next_auto_id().with(index), Sense::hover())
            .on_hover_text(format!("{}: {value}", tile.cell));
    }

    let lowest = if heatmap.is_signed { -1.0 } else { 0.0 };
    let share_at = |position: f32| lowest + (1.0 - lowest) * f64::from(position);
    let labels = [0.0, 0.5, 1.0].map(|position| compact(share_at(position) * heatmap.top));
    let color_at = |position| heatmap.color(share_at(position));
    widgets::color_scale_of(ui, &color_at, width, labels.each_ref().map(String::as_str));
}

/// Lays the heatmap out in the whole width, and in no more than `height`.
pub(super) fn allocate(ui: &mut Ui, heatmap: &Heatmap<'_>, height: f32) -> HeatmapLayout {
    let corner = ui.cursor().min;
    let width = ui.available_width();
    let drawing =
        HeatmapLayout::new(heatmap, glam::vec2(corner.x, corner.y), glam::vec2(width, height));
    ui.allocate_space(vec2(width, drawing.bottom - corner.y));
    drawing
}

pub(super) fn rect_of(tile: &HeatmapTile) -> Rect {
    tile.corners.map(to_pos).into()
}

/// The `marked` cells get a frame.
pub(super) fn paint(ui: &Ui, heatmap: &Heatmap<'_>, drawing: &HeatmapLayout, marked: &[Cell]) {
    let painter = ui.painter();
    let palette = palette(ui);
    let fill_of = |cell| heatmap.color_of(cell).map_or(palette.control, theme::color);

    for tile in &drawing.tiles {
        painter.rect_filled(rect_of(tile), 2.0, fill_of(tile.cell));
    }
    for (points, is_silhouette) in &drawing.lines {
        let stroke = if *is_silhouette {
            Stroke::new(1.3, palette.text.gamma_multiply(0.95))
        } else {
            Stroke::new(0.8, palette.text.gamma_multiply(0.45))
        };
        painter.extend(
            points.array_windows().map(|ends| egui::Shape::line_segment(ends.map(to_pos), stroke)),
        );
    }
    for &HeatmapCaption { text, place, anchor } in &drawing.captions {
        // The anchor is 0, 0.5 or 1 of the way along the text.
        let align = [Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM]
            [(2.0 * anchor) as usize];
        painter.text(to_pos(place), align, text, FontId::proportional(10.0), palette.weak);
    }

    // The values go over the vehicle's lines, each on a patch of its tile's colour.
    for tile in &drawing.tiles {
        let rect = rect_of(tile);
        let ink = heatmap.color_of(tile.cell).map_or(palette.text, theme::text_color_on);
        let font = theme::bold((rect.size().min_elem() / 4.0).clamp(9.5, 14.0));
        let text = painter.layout_no_wrap(heatmap.label_of(tile.cell), font, ink);
        let place = Rect::from_center_size(rect.center(), text.size());
        if !text.is_empty() && rect.shrink(0.5).contains_rect(place) {
            painter.rect_filled(
                place.expand2(vec2(3.0, 1.0)).intersect(rect),
                2.0,
                fill_of(tile.cell),
            );
            painter.galley(place.min, text, ink);
        }
        if marked.contains(&tile.cell) {
            painter.rect_stroke(rect, 2.0, Stroke::new(2.0, palette.accent), StrokeKind::Middle);
        }
    }
}

fn to_pos(point: glam::Vec2) -> Pos2 {
    point.to_array().into()
}
