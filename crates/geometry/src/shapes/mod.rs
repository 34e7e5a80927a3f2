//! The built-in shapes, as convex blocks that touch without overlapping.

pub(super) mod house;
pub(super) mod vehicles;

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use super::{Bounds, PartId, Plane, Solid};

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
        let (x, y) = if along == X { (length, depth) } else { (depth, length) };
        let bounds = Bounds::around([0, 1].map(|end| dvec3(x[end], y[end], height[end])));
        Self { part: PartId::at(part), solid: Solid::cuboid(bounds) }
    }
}

fn centered(length: f64) -> [f64; 2] {
    [-length / 2.0, length / 2.0]
}

pub(super) fn wall(size: DVec3) -> Vec<Block> {
    vec![Block::cuboid(0, X, centered(size.x), centered(size.y), [0.0, size.z])]
}

/// The shares of the tower's height at which its shaft and its battlement begin and end.
const TOWER_LEVELS: [[f64; 2]; 2] = [[0.0, 0.86], [0.86, 1.0]];

/// The four walls of the tower's shaft or battlement, each as its axis, its length, and where its
/// two sides are. Those along X own the corners.
fn ring(size: DVec3, part: usize) -> [(usize, f64, [f64; 2]); 4] {
    let [inset, thickness] = [[0.05, 0.15], [0.0, 0.2]][part].map(|it| it * size.x.min(size.y));
    [(X, -1.0), (X, 1.0), (Y, -1.0), (Y, 1.0)].map(|(along, side)| {
        let corners = if along == X { 0.0 } else { 2.0 * thickness };
        let outside = size[1 - along] / 2.0 - inset;
        (along, size[along] - 2.0 * inset - corners, [side * outside, side * (outside - thickness)])
    })
}

pub(super) fn tower_walls(size: DVec3, part: usize) -> Vec<Bounds> {
    let height = TOWER_LEVELS[part].map(|share| share * size.z);
    let wall = |(along, length, depth)| Block::cuboid(part, along, centered(length), depth, height);
    ring(size, part).map(|it| wall(it).solid.bounds()).into()
}

/// A hollow keep with a door and windows, under an overhanging battlement.
pub(super) fn tower(size: DVec3) -> Vec<Block> {
    let (narrowest, [_, [eaves, top]]) = (size.x.min(size.y), TOWER_LEVELS);
    let level = |shares: [f64; 2]| shares.map(|share| share * size.z);
    let mut blocks = Vec::new();
    for (index, (along, length, depth)) in ring(size, 0).into_iter().enumerate() {
        let mut add = |length: [f64; 2], height: [f64; 2]| {
            blocks.push(Block::cuboid(0, along, length, depth, level(height)));
        };
        let door = (index == 0).then_some((0.26, [0.0, 0.2]));
        let windows = [(0.14, [0.36, 0.48]), (0.14, [0.62, 0.74])];
        let mut built = 0.0;
        for (width, [sill, lintel]) in door.into_iter().chain(windows) {
            if sill > built {
                add(centered(length), [built, sill]);
            }
            for side in [-0.5, 0.5] {
                add([side * width * narrowest, side * length], [sill, lintel]);
            }
            built = lintel;
        }
        add(centered(length), [built, eaves]);
    }

    for (along, length, depth) in ring(size, 1) {
        blocks.push(Block::cuboid(1, along, centered(length), depth, level([eaves, 0.94])));
        let places: &[f64] = if along == X { &[-0.4, 0.0, 0.4] } else { &[0.0] };
        for place in places {
            let merlon = centered(0.2).map(|end| (place + end) * size[along]);
            blocks.push(Block::cuboid(1, along, merlon, depth, level([0.94, top])));
        }
    }
    blocks
}

/// Three arches that carry a deck with parapets.
pub(super) fn bridge(size: DVec3) -> Vec<Block> {
    const ARCHES: u8 = 3;
    const SEGMENTS: u8 = 7;
    let [springing, crown, deck, road] = [0.3, 0.64, 0.76, 0.86].map(|share| share * size.z);
    let pier = 0.06 * size.x;
    let span = (size.x - pier) / f64::from(ARCHES) - pier;
    let width = centered(0.88 * size.y);

    let mut blocks = Vec::new();
    for arch in 0..=ARCHES {
        let left = -size.x / 2.0 + f64::from(arch) * (span + pier);
        blocks.push(Block::cuboid(0, X, [left, left + pier], width, [0.0, deck]));
        let underside = |step: u8| {
            let angle = PI * f64::from(step) / f64::from(SEGMENTS);
            let x = left + pier + span * (1.0 - libm::cos(angle)) / 2.0;
            dvec3(x, 0.0, springing + (crown - springing) * libm::sin(angle))
        };
        for step in (0..SEGMENTS).filter(|_| arch < ARCHES) {
            let (from, to) = (underside(step), underside(step + 1));
            let block = Block::cuboid(0, X, [from.x, to.x], width, [0.0, deck]);
            let soffit = Plane::through(from, DVec3::Y.cross(to - from).normalize());
            let solid = block.solid.within([soffit]);
            blocks.extend(solid.map(|solid| Block { solid, ..block }));
        }
    }

    blocks.push(Block::cuboid(1, X, centered(size.x), centered(size.y), [deck, road]));
    for side in [-size.y, size.y] {
        blocks.push(Block::cuboid(
            1,
            X,
            centered(size.x),
            [0.4 * side, 0.5 * side],
            [road, size.z],
        ));
    }
    blocks
}
