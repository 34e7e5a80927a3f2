//! The built-in shapes, as convex blocks that touch without overlapping.

pub(super) mod bridge;
pub(super) mod house;
pub(super) mod sites;
pub(super) mod tower;
pub(super) mod vehicles;

use blastlab_runtime::PartId;
use glam::{DVec3, dvec3};

use super::{Bounds, Plane, Solid};

// The indices of the two level axes.
const X: usize = 0;
const Y: usize = 1;

/// One convex block of a shape.
pub(super) struct Block {
    pub part: PartId,
    pub solid: Solid,
}

impl Block {
    /// A box that covers `length` on the axis `along`, `depth` on the other level axis, and
    /// `height` upwards. Each range may be given in either order.
    fn cuboid(
        part: usize,
        along: usize,
        length: [f64; 2],
        depth: [f64; 2],
        height: [f64; 2],
    ) -> Self {
        let [x, y] = if along == X { [length, depth] } else { [depth, length] };
        let bounds = Bounds::around([0, 1].map(|end| dvec3(x[end], y[end], height[end])));
        Self { part: PartId::at(part), solid: Solid::cuboid(bounds) }
    }

    /// What is left of the block below all of `planes`.
    fn within(&self, planes: impl IntoIterator<Item = Plane>) -> Option<Self> {
        Some(Self { part: self.part, solid: self.solid.clipped(planes)? })
    }
}

/// The range of this length whose middle is 0.
fn centered(length: f64) -> [f64; 2] {
    [-length / 2.0, length / 2.0]
}

pub(super) fn wall(size: DVec3) -> Vec<Block> {
    vec![Block::cuboid(0, X, centered(size.x), centered(size.y), [0.0, size.z])]
}
