//! Where everything in a heatmap goes. The window and the SVG only paint what is here.

use glam::{DVec3, Vec2, vec2};

use super::{Heatmap, Side};
use crate::sections::Cell;

const GUTTER: f32 = 8.0;
/// The height of a caption.
const LINE: f32 = 14.0;

/// A rectangle that shows one cell.
pub struct Tile {
    pub cell: Cell,
    /// Top left and bottom right.
    pub corners: [Vec2; 2],
    /// Whether it is in a view, where the worst cell stands for the two before and behind it.
    pub is_in_a_view: bool,
}

/// A line of text, placed by its foot.
pub struct Caption {
    pub text: &'static str,
    pub place: Vec2,
    /// How much of the text is to the left of the place: 0, ½ or 1.
    pub anchor: f32,
}

#[derive(Default)]
pub struct Drawing {
    pub tiles: Vec<Tile>,
    /// Each with whether it is the silhouette.
    pub lines: Vec<(Vec<Vec2>, bool)>,
    pub captions: Vec<Caption>,
    pub bottom: f32,
}

impl Drawing {
    /// The three views and all three layers, one under the other or two and two, whichever is larger.
    pub fn new(heatmap: &Heatmap<'_>, corner: Vec2, room: Vec2) -> Self {
        let [above, side, front] = Side::ALL.map(|it| it.proportions(&heatmap.outlines.grid));
        let tall =
            (room.x / above.x).min((room.y - 3.0 * LINE - 2.0 * GUTTER) / (above.y + 2.0 * side.y));
        let across = front.x.max(0.6 * above.x);
        let wide = ((room.x - GUTTER) / (above.x + across))
            .min((room.y - 2.0 * LINE - GUTTER) / (above.y + side.y));
        let scale = tall.max(wide).max(1.0);
        let [above, side, front] = [above, side, front].map(|it| it * scale);
        let width = if tall > wide { above.x } else { above.x + GUTTER + across * scale };
        let start = corner + vec2((room.x - width).max(0.0) / 2.0, LINE);
        let below = |place: Vec2, size: Vec2| place + Vec2::Y * (size.y + GUTTER + LINE);
        let beside = |place: Vec2, size: Vec2| place + Vec2::X * (size.x + GUTTER);

        let second = below(start, above);
        let (third, layers) = match tall > wide {
            true => (
                below(second, side),
                [beside(below(second, side), front), vec2(above.x - GUTTER - front.x, front.y)],
            ),
            false => (beside(second, side), [beside(start, above), vec2(across * scale, above.y)]),
        };
        let mut drawing = Self { bottom: third.y + front.y, ..Self::default() };
        for (side, corner, size) in
            [(Side::Above, start, above), (Side::Left, second, side), (Side::Front, third, front)]
        {
            drawing.add_view(heatmap, side, corner, size);
        }
        drawing.add_layers(layers);
        drawing
    }

    /// The view from above alone, at its own height.
    pub(super) fn thumbnail(heatmap: &Heatmap<'_>, width: f32) -> Self {
        let shape = Side::Above.proportions(&heatmap.outlines.grid);
        let size = shape * (width / shape.x);
        let mut drawing = Self { bottom: size.y, ..Self::default() };
        drawing.add_view(heatmap, Side::Above, Vec2::ZERO, size);
        Self { captions: Vec::new(), ..drawing }
    }

    fn add_view(&mut self, heatmap: &Heatmap<'_>, side: Side, corner: Vec2, size: Vec2) {
        let grid = &heatmap.outlines.grid;
        let place = |local: [f64; 3]| {
            let share = side.seen(DVec3::from(local) / DVec3::from(grid.size())) + 0.5;
            corner + size * share.truncate().as_vec2()
        };
        let worth = |cell: &Cell| heatmap.values[cell.index()].abs();
        for first in Cell::all().filter(|it| it.coordinates()[side.depth_axis()] == 0) {
            let in_line = Cell::all().filter(|&it| side.lines_up(it, first));
            let cell = in_line.max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(first);
            let [a, b] = grid.local_bounds(cell).map(place);
            self.tiles.push(Tile {
                cell,
                corners: [a.min(b) + 0.5, a.max(b) - 0.5],
                is_in_a_view: true,
            });
        }
        for stroke in &heatmap.outlines.strokes[side as usize] {
            self.lines.push((
                stroke.points.iter().map(|&it| corner + size * it).collect(),
                stroke.is_silhouette,
            ));
        }
        /// About what a letter of a caption takes.
        const LETTER: f32 = 4.6;
        // In a small drawing it would run into the next one.
        let fits = |text: &&str| text.len() as f32 * LETTER < size.x + GUTTER;
        let text = [side.caption()].into_iter().chain(side.caption().split(',').next()).find(fits);
        let place = corner - Vec2::Y;
        self.captions.extend(text.map(|text| Caption { text, place, anchor: 0.0 }));
    }

    /// All 27, so that none is hidden behind a worse one. Each layer has its nose up.
    fn add_layers(&mut self, [corner, room]: [Vec2; 2]) {
        let size = vec2((room.x - GUTTER) / 9.0, room.y / 3.0).max(Vec2::splat(2.0));
        let layer_at =
            |layer: usize| corner + Vec2::X * layer as f32 * (3.0 * size.x + GUTTER / 2.0);
        for cell in Cell::all() {
            let [x, y, layer] = cell.coordinates();
            let start = layer_at(layer) + size * vec2(2.0 - x as f32, y as f32);
            self.tiles.push(Tile {
                cell,
                corners: [start + 0.5, start + size - 0.5],
                is_in_a_view: false,
            });
        }
        /// What the longest name takes.
        const NAME_WIDTH: f32 = 34.0;
        let names =
            if 3.0 * size.x < NAME_WIDTH { ["B", "M", "T"] } else { ["Bottom", "Middle", "Top"] };
        for (layer, text) in names.into_iter().enumerate() {
            self.captions.push(Caption {
                text,
                place: layer_at(layer) + vec2(1.5 * size.x, -1.0),
                anchor: 0.5,
            });
        }
    }
}
