//! Lays out a heatmap. The window and the SVG only paint what is placed here.
//!
//! Lengths are in points, and y points down.

use glam::{DVec3, Vec2, vec2};

use super::{Heatmap, HeatmapSide};
use crate::sections::Cell;

/// The space between two views.
const GUTTER: f32 = 8.0;
const CAPTION_HEIGHT: f32 = 14.0;

/// A rectangle that shows one cell.
pub struct HeatmapTile {
    pub cell: Cell,
    /// The top left and the bottom right corner.
    pub corners: [Vec2; 2],
    /// True in the three views, where a tile shows the worst of the three cells that lie behind each
    /// other. False in the layers, where each cell has its own tile.
    pub is_in_a_view: bool,
}

/// A line of text.
pub struct HeatmapCaption {
    pub text: &'static str,
    /// A point at the foot of the text.
    pub place: Vec2,
    /// The share of the text's width that is to the left of `place`: 0, ½ or 1.
    pub anchor: f32,
}

#[derive(Default)]
pub struct HeatmapLayout {
    pub tiles: Vec<HeatmapTile>,
    /// The vehicle's outlines. Each is a polyline, with true if it belongs to the silhouette.
    pub lines: Vec<(Vec<Vec2>, bool)>,
    pub captions: Vec<HeatmapCaption>,
    /// The y of the drawing's lower edge.
    pub bottom: f32,
}

#[derive(Clone, Copy)]
struct DrawingArea {
    /// The top left corner.
    corner: Vec2,
    size: Vec2,
}

impl DrawingArea {
    /// The corner of an area under this one, with room for its caption.
    fn below(self) -> Vec2 {
        self.corner + Vec2::Y * (self.size.y + GUTTER + CAPTION_HEIGHT)
    }

    /// The corner of an area to the right of this one.
    fn beside(self) -> Vec2 {
        self.corner + Vec2::X * (self.size.x + GUTTER)
    }
}

impl HeatmapLayout {
    /// Fits the three views and the three layers into `room`, whose top left is at `corner`. They go
    /// into three rows or into two, whichever lets them be larger.
    pub fn new(heatmap: &Heatmap<'_>, corner: Vec2, room: Vec2) -> Self {
        let grid = &heatmap.outlines.grid;
        let above = HeatmapSide::Above.proportions(grid);
        let left = HeatmapSide::Left.proportions(grid);
        let front = HeatmapSide::Front.proportions(grid);
        let second_column = front.x.max(0.6 * above.x);

        let scale_in_three_rows = (room.x / above.x)
            .min((room.y - 3.0 * CAPTION_HEIGHT - 2.0 * GUTTER) / (above.y + 2.0 * left.y));
        let scale_in_two_rows = ((room.x - GUTTER) / (above.x + second_column))
            .min((room.y - 2.0 * CAPTION_HEIGHT - GUTTER) / (above.y + left.y));
        let has_three_rows = scale_in_three_rows > scale_in_two_rows;
        let scale = scale_in_three_rows.max(scale_in_two_rows).max(1.0);

        let mut width = above.x * scale;
        if !has_three_rows {
            width = width + GUTTER + second_column * scale;
        }
        let start = corner + vec2((room.x - width).max(0.0) / 2.0, CAPTION_HEIGHT);
        let above = DrawingArea { corner: start, size: above * scale };
        let left = DrawingArea { corner: above.below(), size: left * scale };
        let front_corner = if has_three_rows { left.below() } else { left.beside() };
        let front = DrawingArea { corner: front_corner, size: front * scale };
        let layers = if has_three_rows {
            let size = vec2(above.size.x - GUTTER - front.size.x, front.size.y);
            DrawingArea { corner: front.beside(), size }
        } else {
            DrawingArea { corner: above.beside(), size: vec2(second_column * scale, above.size.y) }
        };

        let mut drawing = Self { bottom: front.corner.y + front.size.y, ..Self::default() };
        drawing.add_view(heatmap, HeatmapSide::Above, above);
        drawing.add_view(heatmap, HeatmapSide::Left, left);
        drawing.add_view(heatmap, HeatmapSide::Front, front);
        drawing.add_layers(layers);
        drawing
    }

    /// Only the view from above, with no caption, and as high as its proportions make it.
    pub(super) fn thumbnail(heatmap: &Heatmap<'_>, width: f32) -> Self {
        let shape = HeatmapSide::Above.proportions(&heatmap.outlines.grid);
        let size = shape * (width / shape.x);
        let mut drawing = Self { bottom: size.y, ..Self::default() };
        drawing.add_view(heatmap, HeatmapSide::Above, DrawingArea { corner: Vec2::ZERO, size });
        drawing.captions.clear();
        drawing
    }

    fn add_view(&mut self, heatmap: &Heatmap<'_>, viewpoint: HeatmapSide, area: DrawingArea) {
        /// About the width of one letter of a caption.
        const LETTER_WIDTH: f32 = 4.6;

        let DrawingArea { corner, size } = area;
        let grid = &heatmap.outlines.grid;
        let project = |local: [f64; 3]| {
            let share = viewpoint.to_view(DVec3::from(local) / DVec3::from(grid.size())) + 0.5;
            corner + size * share.truncate().as_vec2()
        };
        let magnitude = |cell: &Cell| heatmap.values[cell.index()].abs();
        for first in Cell::all().filter(|cell| cell.coordinates()[viewpoint.depth_axis()] == 0) {
            let in_line = Cell::all().filter(|&cell| viewpoint.lines_up(cell, first));
            let cell =
                in_line.max_by(|a, b| magnitude(a).total_cmp(&magnitude(b))).unwrap_or(first);
            let [a, b] = grid.local_bounds(cell).map(project);
            let corners = [a.min(b) + 0.5, a.max(b) - 0.5];
            self.tiles.push(HeatmapTile { cell, corners, is_in_a_view: true });
        }

        for line in heatmap.outlines.seen_from(viewpoint) {
            let points = line.points.iter().map(|&share| corner + size * share);
            self.lines.push((points.collect(), line.is_silhouette));
        }

        // In a small drawing, a long caption would run into the next one.
        let fits = |text: &&&str| text.len() as f32 * LETTER_WIDTH < size.x + GUTTER;
        if let Some(text) = viewpoint.captions().iter().find(fits) {
            self.captions.push(HeatmapCaption { text, place: corner - Vec2::Y, anchor: 0.0 });
        }
    }

    /// Adds all 27 cells as three layers side by side, so that none is hidden behind a worse one. Each
    /// layer has its nose up.
    fn add_layers(&mut self, area: DrawingArea) {
        /// The width of the longest name of a layer.
        const NAME_WIDTH: f32 = 34.0;

        let tile_size = vec2((area.size.x - GUTTER) / 9.0, area.size.y / 3.0).max(Vec2::splat(2.0));
        let corner_of_layer = |layer: usize| {
            area.corner + Vec2::X * layer as f32 * (3.0 * tile_size.x + GUTTER / 2.0)
        };
        for cell in Cell::all() {
            let [x, y, layer] = cell.coordinates();
            let start = corner_of_layer(layer) + tile_size * vec2(2.0 - x as f32, y as f32);
            let corners = [start + 0.5, start + tile_size - 0.5];
            self.tiles.push(HeatmapTile { cell, corners, is_in_a_view: false });
        }

        let is_narrow = 3.0 * tile_size.x < NAME_WIDTH;
        let names = if is_narrow { ["B", "M", "T"] } else { ["Bottom", "Middle", "Top"] };
        for (layer, text) in names.into_iter().enumerate() {
            let place = corner_of_layer(layer) + vec2(1.5 * tile_size.x, -1.0);
            self.captions.push(HeatmapCaption { text, place, anchor: 0.5 });
        }
    }
}
