//! Divides a vehicle's bounding box into 27 cells.

use std::fmt;

use glam::{DMat3, DVec3};

/// One of the 27 sections of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The number of cells.
    pub const COUNT: usize = 27;

    /// The cell with this index, which is 9·y + 3·x + z of its [coordinates](Self::coordinates).
    pub fn new(index: usize) -> Option<Self> {
        if index < Self::COUNT { Some(Self(index as u8)) } else { None }
    }

    /// Every cell, in the order of their indices.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The cell's index, from 0 to 26.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The cell's x, y and z, each from 0 to 2. x runs from the driver's right to the left, y from
    /// front to rear, and z upwards.
    pub fn coordinates(self) -> [usize; 3] {
        [self.index() / 3 % 3, self.index() / 9, self.index() % 3]
    }

    /// The cell's place lengthwise, across and in height, in words.
    pub fn place(self) -> [&'static str; 3] {
        let [x, y, z] = self.coordinates();
        [
            ["front", "middle", "rear"][y],
            ["right", "centre", "left"][x],
            ["bottom", "middle", "top"][z],
        ]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Cell {} ({})", self.0, self.place().join(", "))
    }
}

/// A vehicle's oriented bounding box, cut into 3×3×3 cells.
///
/// The vehicle's own axes are +X to the driver's left, +Y to the rear and +Z up. The two shorter
/// sides are cut in thirds. The outer cells of the longest are as deep as a third of the second
/// longest, which leaves it a long middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    center: DVec3,
    axes: DMat3,
    size: DVec3,
}

impl Grid {
    /// A box of this width, length and height, whose axes are the world's.
    pub fn new(center: [f64; 3], size: [f64; 3]) -> Self {
        Self { center: center.into(), axes: DMat3::IDENTITY, size: DVec3::from(size).abs() }
    }

    /// The same box, turned so that left, rear and up are these perpendicular unit vectors.
    #[must_use]
    pub fn with_axes(self, axes: [[f64; 3]; 3]) -> Self {
        Self { axes: DMat3::from_cols_array_2d(&axes), ..self }
    }

    /// The box's width, length and height.
    pub fn size(&self) -> [f64; 3] {
        self.size.into()
    }

    /// How deep the outer cells are along each axis.
    pub fn cut_depth(&self) -> [f64; 3] {
        let mut sides = self.size();
        sides.sort_by(f64::total_cmp);
        self.size().map(|side| side.min(sides[1]) / 3.0)
    }

    /// The offsets from the box's centre of the four planes across an axis: its two sides and the
    /// two cuts.
    pub fn planes(&self, axis: usize) -> [f64; 4] {
        let half = self.size[axis] / 2.0;
        let depth = self.cut_depth()[axis];
        [-half, depth - half, half - depth, half]
    }

    /// The lowest and the highest corner of a cell, along the vehicle's axes from the box's centre.
    pub fn local_bounds(&self, cell: Cell) -> [[f64; 3]; 2] {
        [0, 1].map(|end| [0, 1, 2].map(|axis| self.planes(axis)[cell.coordinates()[axis] + end]))
    }

    /// The middle of a cell, in the world.
    pub fn center_of(&self, cell: Cell) -> [f64; 3] {
        let [low, high] = self.local_bounds(cell).map(DVec3::from);
        self.to_world(low.midpoint(high)).into()
    }

    /// The cell that a point of the world is in, or is nearest to. A point on a cut is in the
    /// middle cell, so that mirrored points are in mirrored cells.
    pub fn cell_at(&self, point: [f64; 3]) -> Cell {
        let local = self.to_local(point.into());
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [_, low, high, _] = self.planes(axis);
            1 + u8::from(local[axis] > high) - u8::from(local[axis] < low)
        });
        Cell(9 * y + 3 * x + z)
    }

    /// The point of the world that is at `local`, along the vehicle's axes from the box's centre.
    pub fn to_world(self, local: DVec3) -> DVec3 {
        self.center + self.axes * local
    }

    /// The inverse of [`Self::to_world`].
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.center)
    }

    /// The directions of left, rear and up, as the columns of a matrix.
    pub fn axes(&self) -> DMat3 {
        self.axes
    }
}
