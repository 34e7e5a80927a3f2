//! Three arches that carry a deck with parapets.

use std::f64::consts::PI;

use glam::{DVec3, dvec3};

use super::{Block, X, centered};
use crate::Plane;

// The indices of the parts.
const ARCHES: usize = 0;
const DECK: usize = 1;

const ARCH_COUNT: u8 = 3;
/// The underside of an arch has this many flat segments.
const SEGMENTS: u8 = 7;

pub(crate) fn blocks(size: DVec3) -> Vec<Block> {
    // Heights: where an arch leaves its pier, its highest point, and the two sides of the deck.
    let springing = 0.3 * size.z;
    let crown = 0.64 * size.z;
    let deck = 0.76 * size.z;
    let road = 0.86 * size.z;

    let pier = 0.06 * size.x;
    let span = (size.x - pier) / f64::from(ARCH_COUNT) - pier;
    let width = centered(0.88 * size.y);

    let mut blocks = Vec::new();
    for arch in 0..=ARCH_COUNT {
        let left = -size.x / 2.0 + f64::from(arch) * (span + pier);
        blocks.push(Block::cuboid(ARCHES, X, [left, left + pier], width, [0.0, deck]));
        // No arch follows the last pier.
        if arch == ARCH_COUNT {
            break;
        }

        let underside = |step: u8| {
            let angle = PI * f64::from(step) / f64::from(SEGMENTS);
            let x = left + pier + span * (1.0 - libm::cos(angle)) / 2.0;
            dvec3(x, 0.0, springing + (crown - springing) * libm::sin(angle))
        };
        for step in 0..SEGMENTS {
            let from = underside(step);
            let to = underside(step + 1);
            let block = Block::cuboid(ARCHES, X, [from.x, to.x], width, [0.0, deck]);
            let soffit = Plane::through(from, DVec3::Y.cross(to - from).normalize());
            blocks.extend(block.within([soffit]));
        }
    }

    blocks.push(Block::cuboid(DECK, X, centered(size.x), centered(size.y), [deck, road]));
    for side in [-size.y, size.y] {
        let parapet = [0.4 * side, 0.5 * side];
        blocks.push(Block::cuboid(DECK, X, centered(size.x), parapet, [road, size.z]));
    }
    blocks
}
