//! A house of two storeys, with glazed windows and a pitched roof. It is laid out in metres at its
//! usual size, and stretched to any other.

use glam::{DVec3, dvec3};

use super::{Block, X, Y, centered};
use crate::{Bounds, Plane};

pub(crate) const SIZE: DVec3 = dvec3(9.0, 6.4, 8.0);

// The indices of the parts.
const WALLS: usize = 0;
const TRIM: usize = 1;
const FLOORS: usize = 2;
const FRAMES: usize = 3;
const PANES: usize = 4;

/// The distances from the middle to the outside of the walls, along X and Y. The roof reaches further.
const HALF: [f64; 2] = [4.2, 2.8];
/// The thickness of the walls.
const THICKNESS: f64 = 0.3;
/// The height of the slab that the walls stand on.
const PLINTH: f64 = 0.4;
/// The heights of the two sides of the floor between the storeys.
const CEILING: [f64; 2] = [3.1, 3.3];
/// The height of the walls along X.
const EAVES: f64 = 5.9;
/// The height of the roof's underside at the ridge.
const RIDGE: f64 = 7.8;
const WINDOW_WIDTH: f64 = 1.2;
/// The heights of the sill and the head of the openings of each storey.
const STOREYS: [[f64; 2]; 2] = [[1.2, 2.6], [3.9, 5.3]];
/// The thickness of a window's stone sill.
const SILL: f64 = 0.1;
/// The thickness of the stone over an opening.
const LINTEL: f64 = 0.22;

/// One of the four outer walls. Those along X own the corners.
#[derive(Clone, Copy)]
struct HouseWall {
    along: usize,
    /// Which side of the house the wall is on: -1 or 1.
    side: f64,
}

impl HouseWall {
    const ALL: [Self; 4] = [
        Self { along: X, side: -1.0 },
        Self { along: X, side: 1.0 },
        Self { along: Y, side: -1.0 },
        Self { along: Y, side: 1.0 },
    ];

    fn length(self) -> [f64; 2] {
        centered(2.0 * (HALF[self.along] - if self.along == X { 0.0 } else { THICKNESS }))
    }

    /// A block in the wall. `depth` is counted inwards from the wall's outside.
    fn block(self, part: usize, length: [f64; 2], depth: [f64; 2], height: [f64; 2]) -> Block {
        let depth = depth.map(|inwards| self.side * (HALF[1 - self.along] - inwards));
        Block::cuboid(part, self.along, length, depth, height)
    }

    fn build(self, blocks: &mut Vec<Block>) {
        // A bay is a column of openings. These are their middles.
        let bays: &[f64] = if self.along == X { &[-2.6, 0.0, 2.6] } else { &[0.0] };
        let [mut built_up_to, end] = self.length();
        let top = if self.along == X { EAVES } else { RIDGE };
        let masonry = |length: [f64; 2], height: [f64; 2]| {
            self.block(WALLS, length, [0.0, THICKNESS], height)
        };

        let mut openings = Vec::new();
        let mut bricks = Vec::new();
        for &bay in bays {
            let width = centered(WINDOW_WIDTH).map(|edge| edge + bay);
            bricks.push(masonry([built_up_to, width[0]], [PLINTH, top]));
            let mut level = PLINTH;
            for (storey, [sill, head]) in STOREYS.into_iter().enumerate() {
                let is_door = storey == 0 && bay == 0.0 && self.along == X && self.side < 0.0;
                if is_door {
                    openings.push(self.block(FRAMES, width, [0.14, 0.2], [PLINTH, head]));
                } else {
                    bricks.push(masonry(width, [level, sill - SILL]));
                    openings.push(self.block(TRIM, width, [-0.07, THICKNESS], [sill - SILL, sill]));
                    self.glaze(width, [sill, head], &mut openings);
                }
                openings.push(self.block(TRIM, width, [-0.03, THICKNESS], [head, head + LINTEL]));
                level = head + LINTEL;
            }
            bricks.push(masonry(width, [level, top]));
            built_up_to = width[1];
        }
        bricks.push(masonry([built_up_to, end], [PLINTH, top]));

        let roof = [roof_plane(-1.0, 0.0), roof_plane(1.0, 0.0)];
        blocks.extend(bricks.iter().filter_map(|block| block.within(roof)));
        blocks.extend(openings);
    }

    /// Adds a window: a frame with a mullion, and two panes.
    fn glaze(self, [left, right]: [f64; 2], [sill, head]: [f64; 2], blocks: &mut Vec<Block>) {
        /// The width of the frame's bars.
        const BAR: f64 = 0.07;
        const FRAME_DEPTH: [f64; 2] = [0.08, 0.16];
        const PANE_DEPTH: [f64; 2] = [0.11, 0.13];

        for bottom in [sill, head - BAR] {
            blocks.push(self.block(FRAMES, [left, right], FRAME_DEPTH, [bottom, bottom + BAR]));
        }
        let between_rails = [sill + BAR, head - BAR];
        let uprights = [left, left.midpoint(right) - BAR / 2.0, right - BAR];
        for start in uprights {
            blocks.push(self.block(FRAMES, [start, start + BAR], FRAME_DEPTH, between_rails));
        }
        for &[from, to] in uprights.array_windows() {
            blocks.push(self.block(PANES, [from + BAR, to], PANE_DEPTH, between_rails));
        }
    }
}

/// The underside of one half of the roof, raised by `rise`. The plane faces upwards.
fn roof_plane(side: f64, rise: f64) -> Plane {
    let normal = dvec3(0.0, side * (RIDGE - EAVES), HALF[Y] - THICKNESS).normalize();
    Plane::through(DVec3::Z * (RIDGE + rise), normal)
}

pub(crate) fn blocks(size: DVec3) -> Vec<Block> {
    let [length, depth] = HALF.map(|half| centered(2.0 * (half + 0.06)));
    let [room_length, room_depth] = HALF.map(|half| centered(2.0 * (half - THICKNESS)));
    let mut blocks = vec![
        Block::cuboid(TRIM, X, length, depth, [0.0, PLINTH]),
        Block::cuboid(FLOORS, X, room_length, room_depth, CEILING),
    ];
    for side in [-1.0, 1.0] {
        let half =
            Block::cuboid(FLOORS, X, centered(SIZE.x), [0.0, side * SIZE.y / 2.0], [0.0, SIZE.z]);
        let underside = roof_plane(side, 0.0).flipped();
        blocks.extend(half.within([underside, roof_plane(side, SIZE.z - RIDGE)]));
    }
    for wall in HouseWall::ALL {
        wall.build(&mut blocks);
    }

    blocks.sort_by_key(|block| block.part);
    let stretched =
        |block: Block| Block { solid: block.solid.moved(DVec3::ZERO, size / SIZE), ..block };
    blocks.into_iter().map(stretched).collect()
}

/// The boxes that the bricks of a part run along.
pub(crate) fn brick_walls(size: DVec3, part: usize) -> Vec<Bounds> {
    if part != WALLS {
        return Vec::new();
    }
    let bounds_of = |wall: HouseWall| {
        let block = wall.block(WALLS, wall.length(), [0.0, THICKNESS], [PLINTH, RIDGE]);
        block.solid.moved(DVec3::ZERO, size / SIZE).bounds()
    };
    HouseWall::ALL.map(bounds_of).into()
}
