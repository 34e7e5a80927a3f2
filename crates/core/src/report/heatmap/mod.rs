//! A vehicle's sections over its outlines from above, the side and the front.

mod drawing;
mod outlines;
mod svg;

use glam::{DVec3, Vec2, dvec3};

pub use drawing::{Caption, Drawing, Tile};
pub use outlines::Outlines;

use crate::{
    figures::brief,
    material::Color,
    sections::{Cell, Channel, Grid, Snapshot},
};

/// Where a vehicle is seen from. Its nose is to the left in the first two.
#[derive(Clone, Copy)]
enum Side {
    Above,
    Left,
    Front,
}

impl Side {
    const ALL: [Self; 3] = [Self::Above, Self::Left, Self::Front];

    fn caption(self) -> &'static str {
        ["From above, with the left side down", "From the left", "From the front"][self as usize]
    }

    /// From the vehicle's left, rear and up to right, down and towards the viewer.
    fn seen(self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        [dvec3(y, x, z), dvec3(y, -z, x), dvec3(x, -z, -y)][self as usize]
    }

    fn depth_axis(self) -> usize {
        [2, 0, 1][self as usize]
    }

    fn lines_up(self, a: Cell, b: Cell) -> bool {
        (0..3)
            .all(|axis| axis == self.depth_axis() || a.coordinates()[axis] == b.coordinates()[axis])
    }

    /// Odd things are drawn out of proportion, so that their cells stay readable.
    fn proportions(self, grid: &Grid) -> Vec2 {
        let shape = (DVec3::from(grid.size()) / grid.size()[1])
            .clamp(dvec3(0.3, 1.0, 0.25), dvec3(0.55, 1.0, 0.6));
        self.seen(shape).truncate().abs().as_vec2()
    }
}

pub struct Heatmap<'a> {
    /// By cell.
    pub values: Vec<f64>,
    /// The value at the top of the colour scale.
    pub top: f64,
    /// Values of both signs get a diverging scale.
    pub is_signed: bool,
    pub outlines: &'a Outlines,
    /// A title, and lines under it.
    pub heading: Vec<String>,
}

impl<'a> Heatmap<'a> {
    pub fn new(values: Vec<f64>, top: f64, outlines: &'a Outlines) -> Self {
        Self { values, top, is_signed: false, outlines, heading: Vec::new() }
    }

    pub fn of(sections: &Snapshot, channel: Channel, top: f64, outlines: &'a Outlines) -> Self {
        Self::new(Cell::all().map(|it| sections.get(channel, it)).collect(), top, outlines)
    }

    /// Of changes, on a scale that reaches the largest.
    pub fn signed(values: Vec<f64>, outlines: &'a Outlines) -> Self {
        let top = values.iter().map(|it| it.abs()).fold(0.0, f64::max);
        Self { is_signed: true, ..Self::new(values, top, outlines) }
    }

    /// Its value in as few letters as fit in a tile, or none for 0.
    pub fn label_of(&self, cell: Cell) -> String {
        let sign = match self.values[cell.index()] {
            0.0 => return String::new(),
            1.0.. if self.is_signed => "+",
            ..=-1.0 => "−",
            _ => "",
        };
        format!("{sign}{}", brief(self.values[cell.index()].abs()))
    }

    /// `share` is of the top of the scale.
    pub fn color(&self, share: f64) -> Color {
        if self.is_signed { Color::diverging(share) } else { Color::heat(share as f32) }
    }

    /// `None` for 0, which stays grey so that the least damage stands out.
    pub fn color_of(&self, cell: Cell) -> Option<Color> {
        Some(self.values[cell.index()]).filter(|&it| it != 0.0).map(|it| self.color(it / self.top))
    }
}
