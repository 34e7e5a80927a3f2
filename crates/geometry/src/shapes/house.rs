//! A house of two storeys, with glazed windows and a pitched roof. It is laid out in metres at its
//! usual size, and stretched to any other.

use glam::{DVec3, dvec3};

use super::{Block, X, Y, centered};
use crate::{Bounds, Plane};

pub(crate) const SIZE: DVec3 = dvec3(9.0, 6.4, 8.0);

const WALLS: usize = 0;
const TRIM: usize = 1;
const FLOORS: usize = 2;
const FRAMES: usize = 3;
const PANES: usize = 4;

/// From the middle to the outside of the walls, along X and Y. The roof reaches further.
const HALF: [f64; 2] = [4.2, 2.8];
const THICKNESS: f64 = 0.3;
const PLINTH: f64 = 0.4;
const CEILING: [f64; 2] = [3.1, 3.3];
const EAVES: f64 = 5.9;
/// The underside of the roof at its ridge.
const RIDGE: f64 = 7.8;
const WINDOW_WIDTH: f64 = 1.2;
/// The sill and the head of the openings of each storey.
const STOREYS: [[f64; 2]; 2] = [[1.2, 2.6], [3.9, 5.3]];
const SILL: f64 = 0.1;
const LINTEL: f64 = 0.22;

/// One of the four. Those along X own the corners.
#[derive(Clone, Copy)]
struct Wall {
    along: usize,
    /// -1 or 1.
    side: f64,
}

impl Wall {
    const ALL: [Self; 4] = [
        Self { along: X, side: -1.0 },
        Self { along: X, side: 1.0 },
        Self { along: Y, side: -1.0 },
        Self { along: Y, side: 1.0 },
    ];

    fn length(self) -> [f64; 2] {
        centered(2.0 * (HALF[self.along] - if self.along == X { 0.0 } else { THICKNESS }))
    }

    /// `depth` is counted inwards from its outside.
    fn block(self, part: usize, length: [f64; 2], depth: [f64; 2], height: [f64; 2]) -> Block {
        let depth = depth.map(|it| self.side * (HALF[1 - self.along] - it));
        Block::cuboid(part, self.along, length, depth, height)
    }

    fn build(self, blocks: &mut Vec<Block>) {
        let bays: &[f64] = if self.along == X { &[-2.6, 0.0, 2.6] } else { &[0.0] };
        let ([mut built, end], through) = (self.length(), [0.0, THICKNESS]);
        let top = if self.along == X { EAVES } else { RIDGE };
        let masonry =
            |length: [f64; 2], height: [f64; 2]| self.block(WALLS, length, through, height);
        let mut openings = Vec::new();
        let mut bricks = Vec::new();
        for &bay in bays {
            let width = centered(WINDOW_WIDTH).map(|it| it + bay);
            bricks.push(masonry([built, width[0]], [PLINTH, top]));
            let mut level = PLINTH;
            for (storey, [sill, head]) in STOREYS.into_iter().enumerate() {
                if storey == 0 && bay == 0.0 && self.along == X && self.side < 0.0 {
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
            built = width[1];
        }
        bricks.push(masonry([built, end], [PLINTH, top]));
        let under_the_roof = |block: Block| {
            Some(Block {
                solid: block.solid.within([-1.0, 1.0].map(|it| slope(it, 0.0)))?,
                ..block
            })
        };
        blocks.extend(bricks.into_iter().filter_map(under_the_roof).chain(openings));
    }

    /// A frame with a mullion, and two panes.
    fn glaze(self, [left, right]: [f64; 2], [sill, head]: [f64; 2], blocks: &mut Vec<Block>) {
        const BAR: f64 = 0.07;
        let (of_wood, of_glass, between) = ([0.08, 0.16], [0.11, 0.13], [sill + BAR, head - BAR]);
        let bars = [left, left.midpoint(right) - BAR / 2.0, right - BAR];
        blocks.extend(
            [sill, head - BAR].map(|it| self.block(FRAMES, [left, right], of_wood, [it, it + BAR])),
        );
        blocks.extend(bars.map(|it| self.block(FRAMES, [it, it + BAR], of_wood, between)));
        blocks.extend(
            bars.array_windows()
                .map(|&[from, to]| self.block(PANES, [from + BAR, to], of_glass, between)),
        );
    }
}

/// The underside of one half of the roof, raised by `rise`. It faces upwards.
fn slope(side: f64, rise: f64) -> Plane {
    let normal = dvec3(0.0, side * (RIDGE - EAVES), HALF[Y] - THICKNESS).normalize();
    Plane::through(DVec3::Z * (RIDGE + rise), normal)
}

pub(crate) fn blocks(size: DVec3) -> Vec<Block> {
    let [length, depth] = HALF.map(|it| centered(2.0 * (it + 0.06)));
    let [room_length, room_depth] = HALF.map(|it| centered(2.0 * (it - THICKNESS)));
    let mut blocks = vec![
        Block::cuboid(TRIM, X, length, depth, [0.0, PLINTH]),
        Block::cuboid(FLOORS, X, room_length, room_depth, CEILING),
    ];
    for side in [-1.0, 1.0] {
        let half =
            Block::cuboid(FLOORS, X, centered(SIZE.x), [0.0, side * SIZE.y / 2.0], [0.0, SIZE.z]);
        let solid = half.solid.within([slope(side, 0.0).flipped(), slope(side, SIZE.z - RIDGE)]);
        blocks.extend(solid.map(|solid| Block { solid, ..half }));
    }
    Wall::ALL.iter().for_each(|wall| wall.build(&mut blocks));
    blocks.sort_by_key(|it| it.part);
    let stretched = |it: Block| Block { solid: it.solid.moved(DVec3::ZERO, size / SIZE), ..it };
    blocks.into_iter().map(stretched).collect()
}

/// The boxes that the bricks of a part run along.
pub(crate) fn walls(size: DVec3, part: usize) -> Vec<Bounds> {
    let bounds = |wall: &Wall| {
        let block = wall.block(WALLS, wall.length(), [0.0, THICKNESS], [PLINTH, RIDGE]);
        block.solid.moved(DVec3::ZERO, size / SIZE).bounds()
    };
    Wall::ALL.iter().filter(|_| part == WALLS).map(bounds).collect()
}
