//! A vehicle's three layers of cells, flat and seen from above: where everything goes, and the SVG.

use glam::{DVec3, Vec2, vec2};
use maud::{Markup, html};

#[cfg(any(feature = "gui", test))]
use crate::{
    asset::{Asset, Surface},
    project::Front,
};
use crate::{
    figures::{brief, compact},
    material::Color,
    sections::{Cell, Channel, Grid, Snapshot},
    study::figure,
};

const GUTTER: f32 = 9.0;
/// The height of a line of the captions above and below.
const LINE: f32 = 13.0;
/// For a snapshot with no vehicle to draw it on: a usual car.
const USUAL_SIZE: [f64; 3] = [1.8, 4.5, 1.4];

/// Where the asset's surface cuts through the middle of each layer.
pub(crate) struct Contours([Vec<[DVec3; 2]>; 3]);

#[cfg(feature = "gui")]
impl Contours {
    pub fn new(asset: &Asset) -> Self {
        // The heights of the layers do not depend on which end is the front.
        let grid = Front::MinusY.grid(asset.bounds());

        Self([0, 1, 2].map(|layer| {
            let height = asset.bounds().center().z
                + grid.planes(2)[layer].midpoint(grid.planes(2)[layer + 1]);
            let cut = |surface: &Surface, polygon| {
                let edges = surface.edges_of(polygon);
                let mut points = (edges.filter(|[from, to]| (from.z < height) != (to.z < height)))
                    .map(|[from, to]| from.lerp(to, (height - from.z) / (to.z - from.z)));
                Some([points.next()?, points.next()?])
            };
            let surfaces = asset.support_chunks().iter().map(|chunk| &chunk.surface);
            surfaces.flat_map(|it| it.outside().filter_map(|polygon| cut(it, polygon))).collect()
        }))
    }
}

/// The layers side by side, each with its nose up and the driver's left on the left.
pub(crate) struct HeatmapLayout<'a> {
    grid: Grid,
    contours: Option<&'a Contours>,
    /// The top left corner of the bottom layer, and the size of each.
    origin: Vec2,
    size: Vec2,
}

/// A line of text, placed by its foot.
pub(crate) struct Caption {
    pub text: &'static str,
    pub place: Vec2,
    /// How much of the text is to the left of the place: 0, ½ or 1.
    pub anchor: f32,
    pub is_title: bool,
}

impl<'a> HeatmapLayout<'a> {
    pub fn new(vehicle: Option<(Grid, &'a Contours)>, corner: Vec2, room: Vec2) -> Self {
        let grid = vehicle.map_or(Grid::new([0.0; 3], USUAL_SIZE), |(grid, _)| grid);
        // Very long or wide things are drawn out of proportion, so that their cells stay readable.
        let aspect = ((grid.size()[1] / grid.size()[0]) as f32).clamp(1.0, 3.0);
        let width = ((room.x - 2.0 * GUTTER) / 3.0).max(0.0);
        let size = vec2(width, (room.y - 3.0 * LINE).clamp(0.0, width * aspect));
        Self { grid, contours: vehicle.map(|it| it.1), origin: corner + Vec2::Y * 2.0 * LINE, size }
    }

    /// Where the captions under the layers end.
    pub fn bottom(&self) -> f32 {
        self.origin.y + self.size.y + LINE
    }

    fn within(&self, layer: usize, share: Vec2) -> Vec2 {
        self.origin + Vec2::X * layer as f32 * (self.size.x + GUTTER) + self.size * share
    }

    /// The driver's left is +X.
    fn place(&self, layer: usize, local: DVec3) -> Vec2 {
        let share = (local / DVec3::from(self.grid.size())).as_vec3();
        self.within(layer, vec2(0.5 - share.x, 0.5 + share.y))
    }

    /// Top left and bottom right.
    pub fn corners_of(&self, cell: Cell) -> [Vec2; 2] {
        let [a, b] =
            self.grid.local_bounds(cell).map(|it| self.place(cell.coordinates()[2], it.into()));
        [a.min(b) + 0.5, a.max(b) - 0.5]
    }

    pub fn captions(&self) -> impl Iterator<Item = Caption> {
        ["Bottom", "Middle", "Top"].into_iter().enumerate().flat_map(|(layer, name)| {
            let caption = |text: &'static str, anchor: f32, end: f32, drop: f32| {
                let place = self.within(layer, vec2(anchor, end)) + Vec2::Y * drop;
                Caption { text, place, anchor, is_title: text == name }
            };
            let (left, right) = (caption("left", 0.0, 1.0, LINE), caption("right", 1.0, 1.0, LINE));
            [caption(name, 0.5, 0.0, -LINE), caption("front", 0.5, 0.0, -1.0), left, right]
        })
    }

    /// The vehicle's outlines, as sets of segments, each with its opacity.
    pub fn outlines(&self) -> impl Iterator<Item = (impl Iterator<Item = [Vec2; 2]>, f32)> {
        // The cabin alone would not look like a car, so the body is hinted at beneath it.
        [(0, 0, 0.6), (1, 1, 0.6), (2, 1, 0.2), (2, 2, 0.6)].into_iter().map(
            move |(layer, contour, opacity)| {
                let segments = self.contours.into_iter().flat_map(move |it| &it.0[contour]);
                (
                    segments
                        .map(move |ends| ends.map(|it| self.place(layer, self.grid.to_local(it)))),
                    opacity,
                )
            },
        )
    }
}

#[derive(Default)]
pub(crate) struct Heatmap<'a> {
    /// By cell.
    pub values: Vec<f64>,
    /// The value at the top of the colour scale.
    pub top: f64,
    /// Values of both signs get a diverging scale.
    pub is_signed: bool,
    pub vehicle: Option<(Grid, &'a Contours)>,
    /// A title, and lines under it.
    pub heading: Vec<String>,
}

impl Heatmap<'_> {
    pub fn of(sections: &Snapshot, channel: Channel, top: f64) -> Self {
        let values = Cell::all().map(|it| sections.get(channel, it)).collect();
        Self { values, top, ..Self::default() }
    }

    /// Of changes, on a scale that reaches the largest.
    pub fn signed(values: Vec<f64>) -> Self {
        let top = values.iter().map(|it| it.abs()).fold(0.0, f64::max);
        Self { values, top, is_signed: true, ..Self::default() }
    }

    /// A value in as few letters as fit in a cell.
    pub fn label(&self, value: f64) -> String {
        let sign = if !self.is_signed || value.abs() < 1.0 {
            ""
        } else if value > 0.0 {
            "+"
        } else {
            "−"
        };
        format!("{sign}{}", brief(value.abs()))
    }

    /// `share` is of the top of the scale.
    pub fn color(&self, share: f64) -> Color {
        if self.is_signed { Color::diverging(share) } else { Color::heat(share as f32) }
    }

    fn fill(&self, value: f64) -> Color {
        if value == 0.0 { Color([232, 234, 238]) } else { self.color(value / self.top) }
    }

    /// The cells alone.
    pub(super) fn thumbnail(&self) -> Markup {
        let layout =
            HeatmapLayout::new(None, vec2(0.0, -2.0 * LINE), vec2(120.0, 54.0 + 3.0 * LINE));
        html! {
            svg viewBox="0 0 120 54" role="img" {
                @for (cell, &value) in Cell::all().zip(&self.values) {
                    @let [from, to] = layout.corners_of(cell);
                    rect x=(from.x) y=(from.y) width=(to.x - from.x) height=(to.y - from.y) fill=(String::from(self.fill(value))) {}
                }
            }
        }
    }

    pub fn svg(&self, [width, height]: [f32; 2]) -> Markup {
        const MARGIN: f32 = 10.0;
        const STEPS: u8 = 48;
        let corner = vec2(MARGIN, 18.0 * self.heading.len() as f32 + MARGIN / 2.0);
        let room = vec2(width - 2.0 * MARGIN, height - corner.y - 26.0);
        let layout = HeatmapLayout::new(self.vehicle, corner, room);
        let cells = Cell::all().zip(&self.values);
        let cells =
            cells.map(|(cell, &value)| (cell, value, layout.corners_of(cell), self.fill(value)));
        let (lowest, scale_at) = (if self.is_signed { -1.0 } else { 0.0 }, layout.bottom() + 8.0);
        let step = width / 2.0 / f32::from(STEPS);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {width} {height}"))
                role="img" font-size="9.5" fill="#5d6572" {
                @for (line, text) in self.heading.iter().enumerate() {
                    text x=(MARGIN) y=(18 * line + 20) font-size=(if line == 0 { 14 } else { 11 }) fill="#1c2027" { (text) }
                }
                @for (cell, value, [from, to], fill) in cells.clone() {
                    rect x=(from.x) y=(from.y) width=(to.x - from.x) height=(to.y - from.y) rx="2" fill=(String::from(fill)) {
                        title { (cell) ": " (figure(value)) }
                    }
                }
                @for (segments, opacity) in layout.outlines() {
                    @let path = String::from_iter(segments.map(|[a, b]| format!("M{:.1} {:.1}L{:.1} {:.1}", a.x, a.y, b.x, b.y)));
                    @if !path.is_empty() { path d=(path) stroke="#1c2027" stroke-opacity=(opacity) fill="none" {} }
                }
                @for (_, value, [from, to], fill) in cells.filter(|it| it.1 != 0.0) {
                    @let middle = from.midpoint(to);
                    rect x=(middle.x - 15.0) y=(middle.y - 6.0) width="30" height="12" fill=(String::from(fill)) {}
                    text x=(middle.x) y=(middle.y + 3.5) text-anchor="middle" style=(if fill.is_light() { "fill:#000" } else { "fill:#fff" }) {
                        (self.label(value))
                    }
                }
                @for Caption { text, place, anchor, is_title } in layout.captions() {
                    text x=(place.x) y=(place.y - 3.0) text-anchor=(["start", "middle", "end"][(2.0 * anchor) as usize])
                        font-weight=[is_title.then_some("600")] { (text) }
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

    /// On white, and a few times as large as its SVG.
    #[cfg(feature = "gui")]
    pub fn png(&self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        const SIZE: [f32; 2] = [400.0, 440.0];
        const SCALE: f32 = 3.0;

        let size = SIZE.map(|side| (side * SCALE) as u32);
        let pixels = vec![[u8::MAX; 4]; (size[0] * size[1]) as usize];
        let mut image = crate::render::Image { size, pixels };
        image.draw_svg(&self.svg(SIZE).0, SCALE)?;
        Ok(image.to_png()?)
    }
}
