//! Noise functions that tile over the unit square, so that textures made from them have no seams.

use glam::{IVec2, Vec2, ivec2, vec2};

/// A pseudo-random number from 0 to 1 that depends only on `cell` and `seed`.
pub(super) fn hash(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x8da6_b343)
        ^ (cell.y as u32).wrapping_mul(0xd816_3841)
        ^ seed.wrapping_mul(0xcb1a_b31f);
    for factor in [0x7feb_352d_u32, 0x846c_a68b] {
        bits = (bits ^ (bits >> 16)).wrapping_mul(factor);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth value noise from -1 to 1. `cells` is the size of its lattice along U and V.
pub(super) fn value_noise(uv: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let cells = IVec2::from(cells);
    let position = uv * cells.as_vec2();
    let corner = position.floor().as_ivec2();
    let fraction = position - position.floor();
    let blend = fraction * fraction * (3.0 - 2.0 * fraction);

    let lattice = |x: i32, y: i32| hash((corner + ivec2(x, y)).rem_euclid(cells), seed);
    let [low, high] = [0, 1].map(|y| lattice(0, y) + (lattice(1, y) - lattice(0, y)) * blend.x);
    2.0 * (low + (high - low) * blend.y) - 1.0
}

/// Four octaves of [`value_noise`], each twice as fine as the last and fainter.
pub(super) fn fractal_noise(uv: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    const WEIGHTS: [f32; 4] = [0.5, 0.3, 0.2, 0.15];
    let octave_noise =
        |octave: u32| value_noise(uv, cells.map(|count| count << octave), seed + octave);
    (0..).zip(WEIGHTS).map(|(octave, weight)| weight * octave_noise(octave)).sum()
}

/// Where a point lies in its Voronoi region. Distances are in lattice cells.
pub(super) struct WorleySample {
    /// The distance to the nearest site.
    pub to_site: f32,
    /// How much further away the second nearest site is. It is 0 on the region's edge.
    pub to_edge: f32,
    /// A pseudo-random number from 0 to 1 that is the same all over the region.
    pub random: f32,
}

/// Worley noise, with one site in each cell of a lattice of `cells` × `cells`.
pub(super) fn worley_noise(uv: Vec2, cells: i32, seed: u32) -> WorleySample {
    let position = uv * cells as f32;
    let mut nearest = f32::MAX;
    let mut second_nearest = f32::MAX;
    let mut random = 0.0;
    for row in -1..=1 {
        for column in -1..=1 {
            let cell = position.floor().as_ivec2() + ivec2(column, row);
            let wrapped = cell.rem_euclid(IVec2::splat(cells));
            let site = cell.as_vec2() + vec2(hash(wrapped, seed), hash(wrapped, seed + 1));
            let distance = position.distance(site);
            second_nearest = second_nearest.min(distance.max(nearest));
            if distance < nearest {
                nearest = distance;
                random = hash(wrapped, seed + 2);
            }
        }
    }
    WorleySample { to_site: nearest, to_edge: second_nearest - nearest, random }
}
