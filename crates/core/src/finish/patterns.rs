//! The outsides and insides of the common materials, point by point.

use glam::{IVec2, Vec2, Vec3, vec2, vec3};

use super::noise::{chance, cloudy, pebble, smooth};

pub(super) struct Spot {
    /// What the material's own colour is multiplied by.
    pub tone: Vec3,
    /// In pixels.
    pub height: f32,
}

fn grey(tone: f32, height: f32) -> Spot {
    Spot { tone: Vec3::splat(tone), height }
}

/// From 0 at `from` to 1 at `to`.
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// A little warmer above 0, and a little cooler below.
fn warmed(amount: f32) -> Vec3 {
    Vec3::ONE + vec3(0.5, 0.0, -0.8) * amount
}

/// In courses that are each shifted by half a block: which block it is, and how far from a joint,
/// as a share of the whole.
fn block_at(point: Vec2, [across, up]: [i32; 2]) -> (IVec2, f32) {
    let (counts, course) = (vec2(across as f32, up as f32), (point.y * up as f32).floor());
    let place = point * counts + vec2(0.5 * (course % 2.0), 0.0);
    let within = place - place.floor();
    (
        place.floor().as_ivec2().rem_euclid(IVec2::new(across, up)),
        (within.min(1.0 - within) / counts).min_element(),
    )
}

pub(super) fn plain(point: Vec2) -> Spot {
    let grain = cloudy(point, [32, 32], 1);
    grey(0.9 + 0.16 * grain, 2.0 * grain)
}

pub(super) fn cast_concrete(point: Vec2) -> Spot {
    let (pore, fine) = (pebble(point, 64, 3), smooth(point, [256, 256], 7));
    let pit = if pore.kind < 0.1 {
        1.0 - ramp(pore.to_middle, 0.05, 0.08 + 2.0 * pore.kind)
    } else {
        0.0
    };
    let stains = 0.2 * cloudy(point, [4, 4], 11) + 0.1 * cloudy(point, [20, 2], 19);
    grey((1.0 + stains + 0.06 * fine) * (1.0 - 0.45 * pit), 0.12 * fine - 0.8 * pit)
}

pub(super) fn aggregate(point: Vec2) -> Spot {
    let bent = point + 0.008 * vec2(smooth(point, [40, 40], 2), smooth(point, [40, 40], 3));
    let (stone, sand) = (pebble(bent, 20, 5), smooth(point, [200, 200], 9));
    let size = 0.3 + 0.4 * (7.0 * stone.kind).fract();
    let is_stone = ramp(stone.to_edge.min(size - stone.to_middle + 0.12), 0.1, 0.17);
    let own = warmed(0.35 * (13.0 * stone.kind).fract() - 0.08) * (0.38 + 0.75 * stone.kind);
    Spot {
        tone: (warmed(0.1) * (1.04 + 0.18 * sand)).lerp(own * (1.0 + 0.08 * sand), is_stone),
        height: 1.5 * is_stone + 0.3 * sand + 7.0 * cloudy(point, [10, 10], 13),
    }
}

pub(super) fn brickwork(point: Vec2) -> Spot {
    /// Grey, on a brick's red.
    const MORTAR: Vec3 = vec3(0.85, 3.6, 6.2);
    let ((brick, to_joint), grain) = (block_at(point, [6, 18]), cloudy(point, [48, 48], 4));
    let is_brick = ramp(to_joint + 0.0012 * grain, 0.002, 0.0045);
    let fired = (0.62 + 0.5 * chance(brick, 1)) * warmed(-0.35 * chance(brick, 2));
    let stain = 1.0 + 0.22 * grain + 0.15 * cloudy(point, [3, 3], 8);
    Spot { tone: MORTAR.lerp(fired, is_brick) * stain, height: 0.8 * is_brick + 0.5 * grain }
}

pub(super) fn clay(point: Vec2) -> Spot {
    let (speck, grain) = (pebble(point, 60, 2), cloudy(point, [24, 24], 6));
    let fleck = (1.0 - ramp(speck.to_middle, 0.12, 0.25)) * (speck.kind - 0.6);
    Spot { tone: vec3(1.1, 1.3, 1.15) * (1.0 + 0.3 * grain + 1.1 * fleck), height: 3.5 * grain }
}

pub(super) fn ashlar(point: Vec2) -> Spot {
    let ((block, to_joint), grain) = (block_at(point, [3, 6]), cloudy(point, [24, 24], 4));
    let is_stone = ramp(to_joint + 0.002 * grain, 0.001, 0.006);
    let own = (0.8 + 0.3 * chance(block, 5)) * warmed(0.16 * chance(block, 6) - 0.08);
    let stain = 1.0 + 0.2 * grain + 0.14 * cloudy(point, [4, 3], 9);
    Spot { tone: own * stain * (0.5 + 0.5 * is_stone), height: 1.4 * is_stone + 1.6 * grain }
}

pub(super) fn crystals(point: Vec2) -> Spot {
    let (crystal, beds) = (pebble(point, 110, 8), cloudy(point, [3, 12], 3));
    let tone = if crystal.kind < 0.1 { 0.55 } else { 0.9 + 0.3 * crystal.kind };
    Spot {
        tone: warmed(0.15 * beds) * tone * (1.0 + 0.2 * beds),
        height: 0.4 * crystal.kind + 9.0 * cloudy(point, [8, 8], 17),
    }
}

pub(super) fn planks(point: Vec2) -> Spot {
    let (plank, to_joint) = block_at(point, [1, 8]);
    let own = point + vec2(chance(plank, 3), chance(plank, 4));
    let rings = (9.0 * smooth(own, [2, 16], 5)).rem_euclid(1.0);
    let (fibres, is_wood) = (cloudy(own, [4, 96], 7), ramp(to_joint, 0.0005, 0.003));
    let tone = (0.78 + 0.3 * chance(plank, 8)) * (1.05 - 0.25 * rings * rings + 0.22 * fibres);
    Spot {
        tone: warmed(0.1 * rings) * tone * (0.35 + 0.65 * is_wood),
        height: is_wood + 0.3 * fibres,
    }
}

pub(super) fn fibres(point: Vec2) -> Spot {
    let fibres = cloudy(point, [3, 56], 2);
    Spot { tone: vec3(1.2, 1.45, 1.7) * (1.0 + 0.45 * fibres), height: 2.2 * fibres }
}

pub(super) fn torn_metal(point: Vec2) -> Spot {
    let (facet, grain) = (pebble(point, 140, 4), cloudy(point, [16, 16], 5));
    grey(0.85 + 0.25 * facet.kind + 0.12 * grain, 0.5 * facet.kind + 3.0 * grain)
}
