//! A heatmap for the report, and as a PNG.

use glam::{Vec2, vec2};
use maud::{Markup, html};

use super::{Caption, Drawing, Heatmap, Tile};
use crate::{figures::compact, material::Color, study::figure};

const INK: &str = "#1c2027";

impl Heatmap<'_> {
    fn fill(&self, tile: &Tile) -> Color {
        self.color_of(tile.cell).unwrap_or(Color([232, 234, 238]))
    }

    fn marks(&self, drawing: &Drawing) -> Markup {
        html! {
            @for tile @ &Tile { cell, corners: [from, to], .. } in &drawing.tiles {
                rect x=(from.x) y=(from.y) width=(to.x - from.x) height=(to.y - from.y) rx="2" fill=(String::from(self.fill(tile))) {
                    title { (cell) ": " (figure(self.values[cell.index()])) }
                }
            }
            @for (is_silhouette, opacity) in [(false, 0.4), (true, 0.9)] {
                @let lines = drawing.lines.iter().filter(|it| it.1 == is_silhouette);
                @let steps = lines.flat_map(|it| it.0.iter().enumerate());
                @let path = String::from_iter(steps.map(|(step, it)| format!("{}{:.1} {:.1}", if step == 0 { 'M' } else { ' ' }, it.x, it.y)));
                @if !path.is_empty() { path d=(path) stroke=(INK) stroke-opacity=(opacity) stroke-width=(opacity + 0.2) fill="none" {} }
            }
            @for Caption { text, place, anchor } in &drawing.captions {
                text x=(place.x) y=(place.y - 3.0) text-anchor=(["start", "middle", "end"][(2.0 * anchor) as usize]) { (text) }
            }
        }
    }

    pub(in crate::report) fn thumbnail(&self) -> Markup {
        const WIDTH: f32 = 120.0;
        let drawing = Drawing::thumbnail(self, WIDTH);
        html! { svg viewBox=(format!("-1 -1 {} {}", WIDTH + 2.0, drawing.bottom + 2.0)) role="img" { (self.marks(&drawing)) } }
    }

    pub fn svg(&self, [width, height]: [f32; 2]) -> Markup {
        const MARGIN: f32 = 10.0;
        const STEPS: u8 = 48;
        /// Of a letter in a cell, at most.
        const LETTER: f32 = 6.0;
        let corner = vec2(MARGIN, 18.0 * self.heading.len() as f32 + MARGIN / 2.0);
        let drawing =
            Drawing::new(self, corner, vec2(width - 2.0 * MARGIN, height - corner.y - 26.0));
        let (lowest, scale_at) = (if self.is_signed { -1.0 } else { 0.0 }, drawing.bottom + 10.0);
        let step = width / 2.0 / f32::from(STEPS);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {width} {height}"))
                role="img" font-size="9.5" fill="#5d6572" {
                @for (line, text) in self.heading.iter().enumerate() {
                    text x=(MARGIN) y=(18 * line + 20) font-size=(if line == 0 { 14 } else { 11 }) fill=(INK) { (text) }
                }
                (self.marks(&drawing))
                @for tile @ &Tile { cell, corners: [from, to], .. } in &drawing.tiles {
                    @let (label, middle) = (self.label_of(cell), from.midpoint(to));
                    @let size = Vec2::new(LETTER * label.chars().count() as f32, 12.0);
                    @if !label.is_empty() && size.cmple(to - from).all() {
                        rect x=(middle.x - size.x / 2.0) y=(middle.y - 6.0) width=(size.x) height=(size.y) rx="2" fill=(String::from(self.fill(tile))) {}
                        text x=(middle.x) y=(middle.y + 3.5) text-anchor="middle" style=(if self.fill(tile).is_light() { "fill:#000" } else { "fill:#fff" }) {
                            (label)
                        }
                    }
                }
                @for index in 0..STEPS {
                    @let fill = self.color(lowest + (1.0 - lowest) * f64::from(index) / f64::from(STEPS - 1));
                    rect x=(width / 4.0 + step * f32::from(index)) y=(scale_at) width=(step + 0.5) height="9" fill=(String::from(fill)) {}
                }
                text x=(width / 4.0 - 5.0) y=(scale_at + 8.0) text-anchor="end" { (compact(lowest * self.top)) }
                text x=(0.75 * width + 6.0) y=(scale_at + 8.0) { (compact(self.top)) }
            }
        }
    }
}
