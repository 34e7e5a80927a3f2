//! The three layers of cells, flat and seen from above, so that the core shows too.

use egui::{Align2, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};
use glam::DVec3;

use super::Reading;
use crate::{
    asset::{Asset, Surface},
    editor::{
        theme::{self, palette},
        widgets::brief,
    },
    project::Front,
    sections::{Cell, Grid},
};

const GUTTER: f32 = 9.0;
/// The height of a line of the captions above and below.
const LINE: f32 = 13.0;
/// For a snapshot with no vehicle to draw it on: a usual car.
const USUAL_SIZE: [f64; 3] = [1.8, 4.5, 1.4];

/// Where the asset's surface cuts through the middle of each layer.
pub(in crate::editor) struct Contours([Vec<[DVec3; 2]>; 3]);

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

/// The three layers side by side in a rectangle, each with its nose up.
pub(in crate::editor) struct Layers<'a> {
    reading: &'a Reading,
    grid: Grid,
    frames: [Rect; 3],
}

impl<'a> Layers<'a> {
    pub fn new(reading: &'a Reading, within: Rect) -> Self {
        let grid =
            reading.vehicle.as_ref().map_or(Grid::new([0.0; 3], USUAL_SIZE), |(grid, _)| *grid);
        let room = vec2((within.width() - 2.0 * GUTTER) / 3.0, within.height() - 3.0 * LINE);
        // Very long or wide things are drawn out of proportion, so that their cells stay readable.
        let aspect = ((grid.size()[1] / grid.size()[0]) as f32).clamp(1.0, 3.0);
        let size = vec2(room.x, room.y.clamp(0.0, room.x * aspect));
        let frame = |layer: u8| {
            Rect::from_min_size(
                within.min + vec2(f32::from(layer) * (room.x + GUTTER), 2.0 * LINE),
                size,
            )
        };
        Self { reading, grid, frames: [0, 1, 2].map(frame) }
    }

    /// With its captions.
    pub fn bottom(&self) -> f32 {
        self.frames[0].bottom() + LINE
    }

    /// The driver's left is +X, and is on the left.
    fn place(&self, layer: usize, local: DVec3) -> Pos2 {
        let share = local / DVec3::from(self.grid.size());
        self.frames[layer].lerp_inside(vec2(0.5 - share.x as f32, 0.5 + share.y as f32))
    }

    pub fn rect_of(&self, cell: Cell) -> Rect {
        let [from, to] = self
            .grid
            .local_bounds(cell)
            .map(|corner| self.place(cell.coordinates()[2], corner.into()));
        Rect::from_two_pos(from, to).shrink(0.5)
    }

    pub fn paint(&self, ui: &Ui, marked: &[Cell]) {
        let (painter, palette) = (ui.painter(), palette(ui));
        let fill = |cell| self.reading.color(cell).map_or(palette.control, theme::color);
        for cell in Cell::all() {
            painter.rect_filled(self.rect_of(cell), 2.0, fill(cell));
        }
        for (layer, name) in ["Bottom", "Middle", "Top"].into_iter().enumerate() {
            self.outline(ui, layer);
            let frame = self.frames[layer];
            let caption = |place, align, text| {
                painter.text(place, align, text, FontId::proportional(9.5), palette.weak)
            };
            painter.text(
                frame.center_top() - vec2(0.0, LINE),
                Align2::CENTER_BOTTOM,
                name,
                theme::bold(11.0),
                palette.text,
            );
            caption(frame.center_top() - vec2(0.0, 1.0), Align2::CENTER_BOTTOM, "front");
            caption(frame.left_bottom() + vec2(0.0, 1.0), Align2::LEFT_TOP, "left");
            caption(frame.right_bottom() + vec2(0.0, 1.0), Align2::RIGHT_TOP, "right");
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

    fn outline(&self, ui: &Ui, layer: usize) {
        let ink = palette(ui).text;
        let Some((grid, contours)) = &self.reading.vehicle else {
            let stroke = Stroke::new(1.0, ink.gamma_multiply(0.55));
            ui.painter().rect_stroke(
                self.frames[layer].shrink(2.0),
                12.0,
                stroke,
                StrokeKind::Inside,
            );
            return;
        };
        // The cabin alone would not look like a car, so the body is hinted at beneath it.
        let beneath = (layer == 2).then_some((1, 0.2));
        for (contour, opacity) in beneath.into_iter().chain([(layer, 0.6)]) {
            for segment in &contours.0[contour] {
                let ends = segment.map(|point| self.place(layer, grid.to_local(point)));
                ui.painter().line_segment(ends, Stroke::new(1.0, ink.gamma_multiply(opacity)));
            }
        }
    }
}
