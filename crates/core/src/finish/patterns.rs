//! Procedural patterns for the outsides and insides of common materials.
//!
//! Each pattern maps a UV in the unit square to a [`Texel`], and tiles. Its constants only affect the
//! appearance. The last argument of each noise function is an arbitrary seed.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use super::noise::{fractal_noise, hash, value_noise, worley_noise};

pub(super) struct Texel {
    /// A linear factor on the material's colour. It is near 1 on average.
    pub tone: Vec3,
    /// The height for the normal map, in pixel widths.
    pub height: f32,
}

fn grey(tone: f32, height: f32) -> Texel {
    Texel { tone: Vec3::splat(tone), height }
}

/// A linear step: 0 up to `from`, and 1 from `to` on.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// A tone that is a little redder for a positive `amount`, and a little bluer for a negative one.
fn warmed(amount: f32) -> Vec3 {
    Vec3::ONE + vec3(0.5, 0.0, -0.8) * amount
}

/// Where a point lies in a wall of blocks.
struct BlockSample {
    /// The block's column and course.
    block: IVec2,
    /// The distance to the nearest joint, in UV units.
    to_joint: f32,
}

/// Samples a running bond, in which every other course is shifted by half a block.
fn running_bond(uv: Vec2, columns: i32, courses: i32) -> BlockSample {
    let counts = vec2(columns as f32, courses as f32);
    let course = (uv.y * courses as f32).floor();
    let position = uv * counts + vec2(0.5 * (course % 2.0), 0.0);
    let fraction = position - position.floor();
    BlockSample {
        block: position.floor().as_ivec2().rem_euclid(ivec2(columns, courses)),
        to_joint: (fraction.min(1.0 - fraction) / counts).min_element(),
    }
}

/// The inside of a material of no particular kind.
pub(super) fn plain(uv: Vec2) -> Texel {
    let grain = fractal_noise(uv, [32, 32], 1);
    grey(0.9 + 0.16 * grain, 2.0 * grain)
}

/// The outside of concrete, with stains and a few air pores.
pub(super) fn cast_concrete(uv: Vec2) -> Texel {
    let pore = worley_noise(uv, 64, 3);
    let fine = value_noise(uv, [256, 256], 7);
    let pit = if pore.random < 0.1 {
        1.0 - ramp(pore.to_site, 0.05, 0.08 + 2.0 * pore.random)
    } else {
        0.0
    };
    let stains = 0.2 * fractal_noise(uv, [4, 4], 11) + 0.1 * fractal_noise(uv, [20, 2], 19);
    grey((1.0 + stains + 0.06 * fine) * (1.0 - 0.45 * pit), 0.12 * fine - 0.8 * pit)
}

/// The inside of concrete: stones in sandy cement.
pub(super) fn aggregate(uv: Vec2) -> Texel {
    let warped = uv + 0.008 * vec2(value_noise(uv, [40, 40], 2), value_noise(uv, [40, 40], 3));
    let stone = worley_noise(warped, 20, 5);
    let sand = value_noise(uv, [200, 200], 9);

    let radius = 0.3 + 0.4 * (7.0 * stone.random).fract();
    let stone_mask = ramp(stone.to_edge.min(radius - stone.to_site + 0.12), 0.1, 0.17);
    let stone_tone =
        warmed(0.35 * (13.0 * stone.random).fract() - 0.08) * (0.38 + 0.75 * stone.random);
    let cement_tone = warmed(0.1) * (1.04 + 0.18 * sand);
    Texel {
        tone: cement_tone.lerp(stone_tone * (1.0 + 0.08 * sand), stone_mask),
        height: 1.5 * stone_mask + 0.3 * sand + 7.0 * fractal_noise(uv, [10, 10], 13),
    }
}

/// The outside of a brick wall.
pub(super) fn brickwork(uv: Vec2) -> Texel {
    /// The tone that turns a brick's red into grey.
    const MORTAR: Vec3 = vec3(0.85, 3.6, 6.2);
    let BlockSample { block, to_joint } = running_bond(uv, 6, 18);
    let grain = fractal_noise(uv, [48, 48], 4);

    let brick_mask = ramp(to_joint + 0.0012 * grain, 0.002, 0.0045);
    let brick_tone = (0.62 + 0.5 * hash(block, 1)) * warmed(-0.35 * hash(block, 2));
    let stain = 1.0 + 0.22 * grain + 0.15 * fractal_noise(uv, [3, 3], 8);
    Texel {
        tone: MORTAR.lerp(brick_tone, brick_mask) * stain,
        height: 0.8 * brick_mask + 0.5 * grain,
    }
}

/// The inside of a brick, with light and dark flecks.
pub(super) fn clay(uv: Vec2) -> Texel {
    let speck = worley_noise(uv, 60, 2);
    let grain = fractal_noise(uv, [24, 24], 6);
    let fleck = (1.0 - ramp(speck.to_site, 0.12, 0.25)) * (speck.random - 0.6);
    Texel { tone: vec3(1.1, 1.3, 1.15) * (1.0 + 0.3 * grain + 1.1 * fleck), height: 3.5 * grain }
}

/// The outside of a wall of squared stones.
pub(super) fn ashlar(uv: Vec2) -> Texel {
    let BlockSample { block, to_joint } = running_bond(uv, 3, 6);
    let grain = fractal_noise(uv, [24, 24], 4);

    let stone_mask = ramp(to_joint + 0.002 * grain, 0.001, 0.006);
    let stone_tone = (0.8 + 0.3 * hash(block, 5)) * warmed(0.16 * hash(block, 6) - 0.08);
    let stain = 1.0 + 0.2 * grain + 0.14 * fractal_noise(uv, [4, 3], 9);
    Texel {
        tone: stone_tone * stain * (0.5 + 0.5 * stone_mask),
        height: 1.4 * stone_mask + 1.6 * grain,
    }
}

/// The inside of stone: small crystals in faint strata.
pub(super) fn crystals(uv: Vec2) -> Texel {
    let crystal = worley_noise(uv, 110, 8);
    let strata = fractal_noise(uv, [3, 12], 3);
    let brightness = if crystal.random < 0.1 { 0.55 } else { 0.9 + 0.3 * crystal.random };
    Texel {
        tone: warmed(0.15 * strata) * brightness * (1.0 + 0.2 * strata),
        height: 0.4 * crystal.random + 9.0 * fractal_noise(uv, [8, 8], 17),
    }
}

/// The outside of wood: level planks with growth rings.
pub(super) fn planks(uv: Vec2) -> Texel {
    let BlockSample { block: plank, to_joint } = running_bond(uv, 1, 8);
    // Each plank shows another part of the noise, so that the rings stop at its edges.
    let shifted = uv + vec2(hash(plank, 3), hash(plank, 4));
    let rings = (9.0 * value_noise(shifted, [2, 16], 5)).rem_euclid(1.0);
    let fibres = fractal_noise(shifted, [4, 96], 7);

    let wood_mask = ramp(to_joint, 0.0005, 0.003);
    let brightness = (0.78 + 0.3 * hash(plank, 8)) * (1.05 - 0.25 * rings * rings + 0.22 * fibres);
    Texel {
        tone: warmed(0.1 * rings) * brightness * (0.35 + 0.65 * wood_mask),
        height: wood_mask + 0.3 * fibres,
    }
}

/// The inside of wood, which is paler than its outside.
pub(super) fn fibres(uv: Vec2) -> Texel {
    let fibres = fractal_noise(uv, [3, 56], 2);
    Texel { tone: vec3(1.2, 1.45, 1.7) * (1.0 + 0.45 * fibres), height: 2.2 * fibres }
}

/// The inside of metal, with tiny facets.
pub(super) fn torn_metal(uv: Vec2) -> Texel {
    let facet = worley_noise(uv, 140, 4);
    let grain = fractal_noise(uv, [16, 16], 5);
    grey(0.85 + 0.25 * facet.random + 0.12 * grain, 0.5 * facet.random + 3.0 * grain)
}
