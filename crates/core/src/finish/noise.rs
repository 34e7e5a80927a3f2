//! Noise that repeats over the square from 0 to 1, so that textures of it have no edges.

use glam::{IVec2, Vec2, ivec2};

/// From 0 to 1, and steady for a cell and a seed.
pub(super) fn chance(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x8da6_b343)
        ^ (cell.y as u32).wrapping_mul(0xd816_3841)
        ^ seed.wrapping_mul(0xcb1a_b31f);
    for factor in [0x7feb_352d_u32, 0x846c_a68b] {
        bits = (bits ^ (bits >> 16)).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From -1 to 1, with so many `cells` across and up.
pub(super) fn smooth(point: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let (cells, place) = (IVec2::from(cells), point * IVec2::from(cells).as_vec2());
    let (corner, within) = (place.floor().as_ivec2(), place - place.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let at = |x: i32, y: i32| chance((corner + ivec2(x, y)).rem_euclid(cells), seed);
    let [low, high] = [0, 1].map(|y| at(0, y) + (at(1, y) - at(0, y)) * blend.x);
    2.0 * (low + (high - low) * blend.y) - 1.0
}

/// Smooth noise with ever finer and fainter noise on it.
pub(super) fn cloudy(point: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    const WEIGHTS: [f32; 4] = [0.5, 0.3, 0.2, 0.15];
    (0..)
        .zip(WEIGHTS)
        .map(|(octave, weight)| weight * smooth(point, cells.map(|it| it << octave), seed + octave))
        .sum()
}

/// The nearest of points that are scattered one to a cell. Distances are in cells.
pub(super) struct Pebble {
    pub to_middle: f32,
    pub to_edge: f32,
    /// From 0 to 1, and the same all over it.
    pub kind: f32,
}

pub(super) fn pebble(point: Vec2, cells: i32, seed: u32) -> Pebble {
    let place = point * cells as f32;
    let (mut nearest, mut second, mut kind) = (f32::MAX, f32::MAX, 0.0);
    for step in (0..9).map(|it| ivec2(it % 3 - 1, it / 3 - 1)) {
        let cell = place.floor().as_ivec2() + step;
        let [x, y, own] =
            [0, 1, 2].map(|it| chance(cell.rem_euclid(IVec2::splat(cells)), seed + it));
        let distance = place.distance(cell.as_vec2() + Vec2::new(x, y));
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, kind) = (distance, own);
        }
    }
    Pebble { to_middle: nearest, to_edge: second - nearest, kind }
}
