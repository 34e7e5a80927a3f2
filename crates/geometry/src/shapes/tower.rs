//! A hollow keep with a door and windows, under an overhanging battlement.

use glam::DVec3;

use super::{Block, X, Y, centered};
use crate::Bounds;

// The indices of the parts.
const SHAFT: usize = 0;
const BATTLEMENT: usize = 1;

// Heights, as shares of the tower's.
const SHAFT_TOP: f64 = 0.86;
const PARAPET_TOP: f64 = 0.94;

/// A hole in the middle of a wall.
struct WallOpening {
    /// The width, as a share of the tower's narrower side.
    width: f64,
    /// The heights of the lower and the upper edge, as shares of the tower's.
    sill: f64,
    lintel: f64,
}

/// The door, which only the front wall has, and then the windows.
const OPENINGS: [WallOpening; 3] = [
    WallOpening { width: 0.26, sill: 0.0, lintel: 0.2 },
    WallOpening { width: 0.14, sill: 0.36, lintel: 0.48 },
    WallOpening { width: 0.14, sill: 0.62, lintel: 0.74 },
];

/// The plan of one of the four walls of the shaft or the battlement.
struct TowerWall {
    along: usize,
    length: f64,
    /// Where the wall's two sides are on the other level axis.
    depth: [f64; 2],
}

/// The four walls of a part, the front one first. Those along X own the corners.
fn walls(size: DVec3, part: usize) -> [TowerWall; 4] {
    let narrowest = size.x.min(size.y);
    let inset = narrowest * if part == SHAFT { 0.05 } else { 0.0 };
    let thickness = narrowest * if part == SHAFT { 0.15 } else { 0.2 };
    [(X, -1.0), (X, 1.0), (Y, -1.0), (Y, 1.0)].map(|(along, side)| {
        let corners = if along == X { 0.0 } else { 2.0 * thickness };
        let outside = size[1 - along] / 2.0 - inset;
        TowerWall {
            along,
            length: size[along] - 2.0 * inset - corners,
            depth: [side * outside, side * (outside - thickness)],
        }
    })
}

/// The boxes that the bricks of a part run along.
pub(crate) fn brick_walls(size: DVec3, part: usize) -> Vec<Bounds> {
    let shares = if part == SHAFT { [0.0, SHAFT_TOP] } else { [SHAFT_TOP, 1.0] };
    let height = shares.map(|share| share * size.z);
    let bounds_of = |wall: TowerWall| {
        Block::cuboid(part, wall.along, centered(wall.length), wall.depth, height).solid.bounds()
    };
    walls(size, part).map(bounds_of).into()
}

pub(crate) fn blocks(size: DVec3) -> Vec<Block> {
    let narrowest = size.x.min(size.y);
    let mut blocks = Vec::new();
    let mut add = |part: usize, wall: &TowerWall, length: [f64; 2], height_shares: [f64; 2]| {
        let height = height_shares.map(|share| share * size.z);
        blocks.push(Block::cuboid(part, wall.along, length, wall.depth, height));
    };

    for (index, wall) in walls(size, SHAFT).iter().enumerate() {
        let openings = if index == 0 { &OPENINGS[..] } else { &OPENINGS[1..] };
        let mut built_up_to = 0.0;
        for &WallOpening { width, sill, lintel } in openings {
            if sill > built_up_to {
                add(SHAFT, wall, centered(wall.length), [built_up_to, sill]);
            }
            for side in [-0.5, 0.5] {
                add(SHAFT, wall, [side * width * narrowest, side * wall.length], [sill, lintel]);
            }
            built_up_to = lintel;
        }
        add(SHAFT, wall, centered(wall.length), [built_up_to, SHAFT_TOP]);
    }

    for wall in &walls(size, BATTLEMENT) {
        add(BATTLEMENT, wall, centered(wall.length), [SHAFT_TOP, PARAPET_TOP]);
        let merlon_middles: &[f64] = if wall.along == X { &[-0.4, 0.0, 0.4] } else { &[0.0] };
        for middle in merlon_middles {
            let merlon = centered(0.2).map(|end| (middle + end) * size[wall.along]);
            add(BATTLEMENT, wall, merlon, [PARAPET_TOP, 1.0]);
        }
    }
    blocks
}
