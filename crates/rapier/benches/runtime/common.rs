//! The clock, the spots and the level that all parts of the benchmark share.

use std::{error::Error, hint::black_box, sync::Arc, time::Instant};

use blastlab_runtime::{
    GameAsset, Level, ObjectHandle, Shot, Transform,
    glam::{DVec3, dvec3},
};

pub type BenchResult<T = ()> = Result<T, Box<dyn Error>>;

/// Each job is done this often from the same state, and its shortest time counts. That leaves out
/// what other programs took.
pub const TRIES: usize = 15;

/// The result of `job`, and the microseconds that it took.
pub fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let clock = Instant::now();
    let result = black_box(job());
    (result, clock.elapsed().as_secs_f64() * 1e6)
}

/// The shortest of the times that `attempt` returns.
pub fn best(mut attempt: impl FnMut() -> BenchResult<f64>) -> BenchResult<f64> {
    let mut shortest = f64::INFINITY;
    for _ in 0..TRIES {
        shortest = shortest.min(attempt()?);
    }
    Ok(shortest)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn highest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

pub fn verdict(time: f64, goal: f64) -> String {
    format!("goal {goal}: {}", if time <= goal { "met" } else { "MISSED" })
}

/// A grid of 5 by 3 points on the front of the wall.
pub fn spots(asset: &GameAsset) -> Vec<DVec3> {
    let bounds = asset.bounds();
    let mut spots = Vec::new();
    for across in [0.1, 0.3, 0.5, 0.7, 0.9] {
        for up in [0.25, 0.5, 0.75] {
            spots.push(bounds.min + bounds.size() * dvec3(across, up, 1.0));
        }
    }
    spots
}

pub fn shot_at(point: DVec3) -> Shot {
    Shot { point, direction: DVec3::NEG_Z, distance: None }
}

/// A level with one untouched copy of the asset, whose first events have been taken.
pub fn level_with(asset: &Arc<GameAsset>) -> BenchResult<(Level, ObjectHandle)> {
    let mut level = Level::default();
    let object = level.add(asset, Transform::default())?;
    level.take_events();
    Ok((level, object))
}
