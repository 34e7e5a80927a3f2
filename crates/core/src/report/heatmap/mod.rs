//! Draws a vehicle's damage by cell over its outlines from above, the side and the front.

mod depth_image;
mod drawing;
mod outlines;
mod svg;

use glam::{DVec3, Vec2, dvec3};

pub use drawing::{HeatmapCaption, HeatmapLayout, HeatmapTile};
pub use outlines::Outlines;

use crate::{
    figures::brief,
    material::Color,
    sections::{Cell, Channel, Grid, Snapshot},
    study::SectionChange,
};

/// Where a vehicle is seen from. From above and from the left, its nose points to the left.
#[derive(Clone, Copy)]
enum HeatmapSide {
    Above,
    Left,
    Front,
}

impl HeatmapSide {
    /// The captions to choose from, the longest first.
    fn captions(self) -> &'static [&'static str] {
        match self {
            Self::Above => &["From above, with the left side down", "From above"],
            Self::Left => &["From the left"],
            Self::Front => &["From the front"],
        }
    }

    /// Turns the vehicle's axes (left, rear, up) into the view's (right, down, towards the viewer).
    fn to_view(self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        match self {
            Self::Above => dvec3(y, x, z),
            Self::Left => dvec3(y, -z, x),
            Self::Front => dvec3(x, -z, -y),
        }
    }

    /// The index of the vehicle's axis that the view looks along.
    fn depth_axis(self) -> usize {
        match self {
            Self::Above => 2,
            Self::Left => 0,
            Self::Front => 1,
        }
    }

    /// True if one cell is straight behind the other in this view, or they are the same.
    fn lines_up(self, a: Cell, b: Cell) -> bool {
        (0..3)
            .all(|axis| axis == self.depth_axis() || a.coordinates()[axis] == b.coordinates()[axis])
    }

    /// The view's width and height, in vehicle lengths. A vehicle of an odd shape is drawn out of
    /// proportion, so that its cells stay readable.
    fn proportions(self, grid: &Grid) -> Vec2 {
        let size = DVec3::from(grid.size());
        let shape = (size / size.y).clamp(dvec3(0.3, 1.0, 0.25), dvec3(0.55, 1.0, 0.6));
        self.to_view(shape).truncate().abs().as_vec2()
    }
}

pub struct Heatmap<'a> {
    /// The value of each cell, by its index.
    pub values: Vec<f64>,
    /// The value at the top of the colour scale.
    pub top: f64,
    /// True if the values have both signs. They then get a diverging colour scale.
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
        Self::new(Cell::all().map(|cell| sections.get(channel, cell)).collect(), top, outlines)
    }

    pub fn of_change(change: &SectionChange, outlines: &'a Outlines) -> Self {
        Self { is_signed: true, ..Self::new(change.rises(), change.top_of_scale(), outlines) }
    }

    /// The cell's value in few enough letters to fit in a tile. It is empty for 0.
    pub fn label_of(&self, cell: Cell) -> String {
        let value = self.values[cell.index()];
        let sign = match value {
            0.0 => return String::new(),
            1.0.. if self.is_signed => "+",
            ..=-1.0 => "−",
            _ => "",
        };
        format!("{sign}{}", brief(value.abs()))
    }

    /// The colour of a value that is this `share` of the top of the scale.
    pub fn color(&self, share: f64) -> Color {
        if self.is_signed { Color::diverging(share) } else { Color::heat(share as f32) }
    }

    /// `None` for a value of 0. Such a cell stays grey, so that the least damage stands out.
    pub fn color_of(&self, cell: Cell) -> Option<Color> {
        let value = self.values[cell.index()];
        if value == 0.0 { None } else { Some(self.color(value / self.top)) }
    }
}
