//! Paints a heatmap as SVG, for the HTML report and for the PNG that the editor exports.

use glam::{Vec2, vec2};
use maud::{Markup, html};

use super::{Heatmap, HeatmapCaption, HeatmapLayout, HeatmapTile};
use crate::{figures::compact, material::Color, study::number_text};

/// The colour of outlines and headings.
const INK: &str = "#1c2027";
const UNDAMAGED: Color = Color([232, 234, 238]);

impl Heatmap<'_> {
    /// The view from above alone, without labels.
    pub(in crate::report) fn thumbnail(&self) -> Markup {
        const WIDTH: f32 = 120.0;
        let drawing = HeatmapLayout::thumbnail(self, WIDTH);
        let view_box = format!("-1 -1 {} {}", WIDTH + 2.0, drawing.bottom + 2.0);
        html! { svg viewBox=(view_box) role="img" { (self.tiles_and_outlines(&drawing)) } }
    }

    /// The whole heatmap, with its heading, its labels and its colour scale.
    pub fn svg(&self, [width, height]: [f32; 2]) -> Markup {
        const MARGIN: f32 = 10.0;
        const LINE_HEIGHT: usize = 18;
        /// The room under the drawing for the colour scale.
        const SCALE_HEIGHT: f32 = 26.0;

        let corner = vec2(MARGIN, (LINE_HEIGHT * self.heading.len()) as f32 + MARGIN / 2.0);
        let room = vec2(width - 2.0 * MARGIN, height - corner.y - SCALE_HEIGHT);
        let drawing = HeatmapLayout::new(self, corner, room);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {width} {height}"))
                role="img" font-size="9.5" fill="#5d6572" {
                @for (line, text) in self.heading.iter().enumerate() {
                    @let font_size = if line == 0 { 14 } else { 11 };
                    text x=(MARGIN) y=(LINE_HEIGHT * line + 20) font-size=(font_size) fill=(INK) { (text) }
                }
                (self.tiles_and_outlines(&drawing))
                @for tile in &drawing.tiles { (self.label(tile)) }
                (self.color_scale(width, drawing.bottom + 10.0))
            }
        }
    }

    fn fill(&self, tile: &HeatmapTile) -> Color {
        self.color_of(tile.cell).unwrap_or(UNDAMAGED)
    }

    fn tiles_and_outlines(&self, drawing: &HeatmapLayout) -> Markup {
        html! {
            @for tile in &drawing.tiles {
                @let [from, to] = tile.corners;
                @let fill = String::from(self.fill(tile));
                rect x=(from.x) y=(from.y) width=(to.x - from.x) height=(to.y - from.y) rx="2" fill=(fill) {
                    title { (tile.cell) ": " (number_text(self.values[tile.cell.index()])) }
                }
            }
            @for (is_silhouette, opacity) in [(false, 0.4), (true, 0.9)] {
                @let data = path_data(drawing, is_silhouette);
                @if !data.is_empty() {
                    path d=(data) stroke=(INK) stroke-opacity=(opacity) stroke-width=(opacity + 0.2) fill="none" {}
                }
            }
            @for HeatmapCaption { text, place, anchor } in &drawing.captions {
                @let text_anchor = ["start", "middle", "end"][(2.0 * anchor) as usize];
                text x=(place.x) y=(place.y - 3.0) text-anchor=(text_anchor) { (text) }
            }
        }
    }

    /// The tile's value, on a patch that hides the outlines behind it. Empty if it does not fit.
    fn label(&self, tile: &HeatmapTile) -> Markup {
        const WIDEST_LETTER: f32 = 6.0;

        let [from, to] = tile.corners;
        let label = self.label_of(tile.cell);
        let size = Vec2::new(WIDEST_LETTER * label.chars().count() as f32, 12.0);
        let middle = from.midpoint(to);
        let corner = middle - size / 2.0;
        let fill = self.fill(tile);
        let style = if fill.is_light() { "fill:#000" } else { "fill:#fff" };
        html! {
            @if !label.is_empty() && size.cmple(to - from).all() {
                rect x=(corner.x) y=(corner.y) width=(size.x) height=(size.y) rx="2" fill=(String::from(fill)) {}
                text x=(middle.x) y=(middle.y + 3.5) text-anchor="middle" style=(style) { (label) }
            }
        }
    }

    /// A bar across the middle half of the picture's `width`, with its top at `y`.
    fn color_scale(&self, width: f32, y: f32) -> Markup {
        const STEPS: u8 = 48;

        let lowest = if self.is_signed { -1.0 } else { 0.0 };
        let step_width = width / 2.0 / f32::from(STEPS);
        html! {
            @for step in 0..STEPS {
                @let fill = self.color(lowest + (1.0 - lowest) * f64::from(step) / f64::from(STEPS - 1));
                @let x = width / 4.0 + step_width * f32::from(step);
                rect x=(x) y=(y) width=(step_width + 0.5) height="9" fill=(String::from(fill)) {}
            }
            text x=(width / 4.0 - 5.0) y=(y + 8.0) text-anchor="end" { (compact(lowest * self.top)) }
            text x=(0.75 * width + 6.0) y=(y + 8.0) { (compact(self.top)) }
        }
    }
}

/// The `d` attribute of a path with either the silhouette or the inner lines.
fn path_data(drawing: &HeatmapLayout, wants_silhouette: bool) -> String {
    let mut data = String::new();
    for (points, is_silhouette) in &drawing.lines {
        if *is_silhouette != wants_silhouette {
            continue;
        }
        for (index, point) in points.iter().enumerate() {
            let command = if index == 0 { 'M' } else { ' ' };
            data += &format!("{command}{:.1} {:.1}", point.x, point.y);
        }
    }
    data
}
