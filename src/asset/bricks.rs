//! The masonry fracture pattern: level courses of bricks in running bond.

use std::{collections::BTreeMap, ops::Range};

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{
    Bounds, PartId, Plane, Solid, Surface,
    assemble::{Cell, SMALLEST_CHUNK},
    shapes::Block,
};

/// A brick's length, and its greatest depth, as a multiple of its height.
const LENGTH: f64 = 2.2;
/// How far the seed may shift a course from an exact half lap, in brick lengths.
const STAGGER: f64 = 0.12;

/// Bricks are made longer or shorter if no size comes within this share of the count.
const CLOSE_ENOUGH: f64 = 0.1;

/// Lays bricks of the size that comes nearest to `count` of them.
pub(super) fn cells(blocks: &[Block], count: u32, seed: u64) -> Vec<Cell> {
    let shape = Bounds::around(blocks.iter().flat_map(|block| block.solid.corners()));
    let count = count as usize;
    let of_height = |height: f64| lay(blocks, height, LENGTH * height, shape, seed);

    // Coming down from the largest size never lays many times more bricks than are wanted.
    let mut height = shape.size().max_element();
    let mut cells = of_height(height);
    while whole_bricks(&cells) < count {
        height /= 2.0;
        cells = of_height(height);
    }
    let (height, cells) = nearest_to(count, (height, cells), height..2.0 * height, of_height);
    if whole_bricks(&cells).abs_diff(count) as f64 <= CLOSE_ENOUGH * count as f64 {
        return cells;
    }
    // One more course, or one more leaf in the wall's depth, makes the count jump. Length does not.
    let of_length = |length: f64| lay(blocks, height, length, shape, seed);
    let length = LENGTH * height;
    nearest_to(count, (length, cells), length / 2.0..2.0 * length, of_length).1
}

/// Halves `sizes` in search of `count` bricks. Returns the best size with its bricks, which is
/// `best` if none is better.
fn nearest_to(
    count: usize,
    mut best: (f64, Vec<Cell>),
    mut sizes: Range<f64>,
    lay: impl Fn(f64) -> Vec<Cell>,
) -> (f64, Vec<Cell>) {
    const ROUNDS: usize = 10;
    let miss = |cells: &[Cell]| whole_bricks(cells).abs_diff(count);
    for _ in 0..ROUNDS {
        if miss(&best.1) <= count / 50 {
            break;
        }
        let size = sizes.start.midpoint(sizes.end);
        let cells = lay(size);
        if whole_bricks(&cells) >= count {
            sizes.start = size
        } else {
            sizes.end = size
        }
        if miss(&cells) < miss(&best.1) {
            best = (size, cells);
        }
    }
    best
}

/// The bricks that are not crumbs, which will be joined to a neighbour.
fn whole_bricks(cells: &[Cell]) -> usize {
    let volume = |cell: &Cell| cell.solids.iter().map(|it| it.mass_properties().mass).sum::<f64>();
    let volumes: Vec<f64> = cells.iter().map(volume).collect();
    let smallest = SMALLEST_CHUNK * volumes.iter().sum::<f64>() / volumes.len() as f64;
    volumes.into_iter().filter(|&volume| volume >= smallest).count()
}

/// Which brick a fragment belongs to, so that a brick can span blocks that continue each other.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Brick {
    part: PartId,
    course: i64,
    along: usize,
    place: i64,
    /// Where its two long sides are, in micrometres.
    sides: [i64; 2],
}

fn lay(blocks: &[Block], nominal_height: f64, length: f64, shape: Bounds, seed: u64) -> Vec<Cell> {
    let height = fitted(nominal_height, shape.size().z);
    let mut bricks: BTreeMap<Brick, Vec<Solid>> = BTreeMap::new();
    for block in blocks {
        let (along, across) = (block.along, 1 - block.along);
        let bounds = block.solid.bounds();
        let depth = fitted(LENGTH * nominal_height, bounds.size()[across]);

        for (course, row) in slices(&block.solid, 2, 0.0, height) {
            let shift = Pcg64::seed_from_u64(seed ^ (course as u64).rotate_left(32))
                .random_range(-STAGGER..STAGGER);
            let start = shape.min[along] + length * (0.5 * (course % 2) as f64 + shift);
            for (layer, leaf) in slices(&row, across, bounds.min[across], depth) {
                let sides = [layer, layer + 1]
                    .map(|side| ((bounds.min[across] + depth * side as f64) * 1e6).round() as i64);
                for (place, solid) in slices(&leaf, along, start, length) {
                    let brick = Brick { part: block.part, course, along, place, sides };
                    bricks.entry(brick).or_default().push(solid);
                }
            }
        }
    }
    bricks.into_iter().map(|(brick, solids)| Cell { part: brick.part, solids }).collect()
}

/// The size nearest to `size` of which a whole number fill `room`.
fn fitted(size: f64, room: f64) -> f64 {
    room / (room / size).round().max(1.0)
}

/// Cuts `solid` across `axis` at `start` and at every `step` from there.
fn slices(solid: &Solid, axis: usize, start: f64, step: f64) -> impl Iterator<Item = (i64, Solid)> {
    let bounds = solid.bounds();
    let numbers: Range<i64> = ((bounds.min[axis] - start) / step).floor() as i64
        ..((bounds.max[axis] - start) / step).ceil() as i64;
    numbers.filter_map(move |number| {
        let normal = DVec3::AXES[axis];
        let low = Plane { normal: -normal, offset: -(start + step * number as f64) };
        let high = Plane { normal, offset: start + step * (number + 1) as f64 };
        Some((number, solid.within([low, high], Surface::Cut)?))
    })
}

/// Fills `bounds` with bricks of about this volume.
pub(super) fn fill(bounds: Bounds, volume: f64, seed: u64) -> Vec<Solid> {
    let along = usize::from(bounds.size().y > bounds.size().x);
    let lifted = Bounds { min: bounds.min.with_z(0.0), max: bounds.max.with_z(bounds.size().z) };
    let block = Block { part: PartId::at(0), solid: Solid::cuboid(lifted), along };
    let height = (volume / (LENGTH * LENGTH)).cbrt();
    let bricks = lay(&[block], height, LENGTH * height, lifted, seed);
    let solids = bricks.into_iter().flat_map(|brick| brick.solids);
    solids.map(|solid| solid.moved(DVec3::Z * bounds.min.z, DVec3::ONE)).collect()
}
