//! The forces of `assets/scenarios/wall.ron`, for the example and the benchmark to replay.
//!
//! A scenario has Z up. Its point (x, y, z) is (x, z, −y) here.

use blastlab_runtime::{
    Hit, ShockWave, Tick,
    glam::{DVec3, dvec3},
};

use crate::Ball;

/// The length of the scenario.
pub const TICKS: u32 = 360;
/// The tick in which the ball is launched.
pub const BALL_TICK: u32 = 47;
/// The tick in which the blast goes off.
pub const BLAST_TICK: u32 = 132;

pub const BLAST: Hit = Hit::ShockWave(ShockWave {
    center: dvec3(1.7, 1.9, -0.6),
    damage: 14000.0,
    inner_radius: 0.5,
    outer_radius: 1.9,
    push: 2600.0,
});

/// A ball of 1200 kg at 45 m/s, which is one tick's flight from the wall.
pub fn ball() -> Ball {
    let target = dvec3(-1.5, 1.7, 0.125);
    let direction: DVec3 = dvec3(0.15, 0.0, -1.0).normalize();
    let velocity = direction * 45.0;
    let radius = 0.3;
    let position = target - direction * radius - velocity * Tick::SECONDS;
    Ball { position, velocity, mass: 1200.0, radius }
}
