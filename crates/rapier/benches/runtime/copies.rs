//! What it costs to load an asset, to place copies of it, and to leave them alone.

use std::sync::Arc;

use blastlab_runtime::{
    GameAsset, Level, Step, Tick, Transform,
    glam::{DQuat, DVec3},
};

use crate::common::{BenchResult, best, level_with, timed, verdict};

/// In microseconds.
const NEW_COPY_GOAL: f64 = 2000.0;
const FRAMES: usize = 10_000;

pub fn measure(file: &[u8]) -> BenchResult {
    let load = || GameAsset::from_bytes(file).map(Arc::new);
    let shared = load()?;
    let (level, wall) = level_with(&shared)?;
    println!(
        "\nThe file has {} bytes, and an untouched save {}",
        file.len(),
        level.save(wall)?.len()
    );
    println!("  reading the file       {:>7.1} µs", best(|| Ok(timed(load).1))?);

    let leaning = Transform { rotation: DQuat::from_rotation_x(0.1), ..Transform::default() };
    for (label, time) in [
        ("the first copy", best(|| time_to_add(&load()?, Transform::default()))?),
        ("a further copy", best(|| time_to_add(&shared, Transform::default()))?),
        ("a copy that leans", best(|| time_to_add(&shared, leaning))?),
    ] {
        println!("  {label:<22} {time:>7.1} µs   {}", verdict(time, NEW_COPY_GOAL));
    }

    for count in [1, 1000] {
        measure_level(&shared, count)?;
    }
    Ok(())
}

fn time_to_add(asset: &Arc<GameAsset>, placement: Transform) -> BenchResult<f64> {
    let mut level = Level::default();
    let (events, time) = timed(|| level.add(asset, placement).map(|_| level.take_events()));
    events?;
    Ok(time)
}

fn measure_level(asset: &Arc<GameAsset>, count: u32) -> BenchResult {
    let mut level = Level::default();
    for index in 0..count {
        let position = DVec3::X * (10.0 * f64::from(index));
        level.add(asset, Transform { position, rotation: DQuat::from_rotation_y(index.into()) })?;
    }
    level.take_events();
    if !level.is_idle() {
        return Err("an untouched level is not idle".into());
    }

    // An idle level needs no call. This is the cost for a host that calls it anyway.
    let frame_time = best(|| {
        let (result, time) = timed(|| quiet_frames(&mut level));
        result.map(|()| time / FRAMES as f64)
    })?;
    println!("  a frame, with {count:<8} {frame_time:>7.3} µs");
    Ok(())
}

fn quiet_frames(level: &mut Level) -> BenchResult {
    for _ in 0..FRAMES {
        level.advance(&Step { seconds: Tick::SECONDS, ..Step::default() })?;
        level.take_events();
    }
    Ok(())
}
