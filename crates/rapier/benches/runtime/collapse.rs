//! The runtime's share of each tick while the wall comes down in a rapier world.

use std::sync::Arc;

use blastlab_rapier::{Host, wall_sample};
use blastlab_runtime::{GameAsset, LevelError, ObjectHandle, Transform, glam::dvec3};

use crate::common::{BenchResult, highest, shot_at, timed, verdict};

/// In microseconds.
const MEAN_GOAL: f64 = 1000.0;
const WORST_GOAL: f64 = 5000.0;
/// A run repeats to the bit, so each tick's shortest time of this many runs counts.
const RUNS: usize = 5;

/// Deals what is due at the start of a tick.
type Script = fn(&mut Host, ObjectHandle, u32) -> Result<(), LevelError>;

fn sample(host: &mut Host, wall: ObjectHandle, tick: u32) -> Result<(), LevelError> {
    if tick == wall_sample::BALL_TICK {
        host.launch(wall_sample::ball());
    } else if tick == wall_sample::BLAST_TICK {
        host.level.hit(wall, &wall_sample::BLAST)?;
    }
    Ok(())
}

fn rockets_at_the_foot(host: &mut Host, wall: ObjectHandle, tick: u32) -> Result<(), LevelError> {
    let across = match tick {
        30 => -2.0,
        60 => 2.0,
        90 => 0.0,
        _ => return Ok(()),
    };
    host.level.fire(wall, "Rocket", shot_at(dvec3(across, 0.5, 0.125)))
}

#[derive(Default)]
struct Run {
    /// The microseconds of each tick in which the level had anything to do.
    runtime_times: Vec<f64>,
    physics_times: Vec<f64>,
    mass_loose: f64,
    save_bytes: usize,
    /// The size of each record of changes.
    record_bytes: Vec<usize>,
}

pub fn measure(asset: &Arc<GameAsset>) -> BenchResult {
    let scripts: [(&str, Script); 2] = [
        ("The sample's ball and blast", sample),
        ("Three rockets at the foot", rockets_at_the_foot),
    ];
    for (name, script) in scripts {
        let mut best = run(asset, script)?;
        for _ in 1..RUNS {
            let again = run(asset, script)?;
            if again.record_bytes != best.record_bytes {
                return Err("the run does not repeat".into());
            }
            keep_shorter(&mut best.runtime_times, &again.runtime_times);
            keep_shorter(&mut best.physics_times, &again.physics_times);
        }
        print(name, &best);
    }
    Ok(())
}

fn run(asset: &Arc<GameAsset>, script: Script) -> BenchResult<Run> {
    let mut host = Host::default();
    let wall = host.add(asset, Transform::default())?;
    let mut run = Run::default();
    for tick in 1..=wall_sample::TICKS {
        let (events, hit_time) =
            timed(|| script(&mut host, wall, tick).map(|()| host.level.take_events()));
        for event in events? {
            host.apply(event);
        }

        let (report, physics_time) = timed(|| host.step_physics());
        if host.level.is_idle() && report.is_empty() {
            continue;
        }
        let (events, step_time) =
            timed(|| host.level.advance(&report.as_step()).map(|()| host.level.take_events()));
        for event in events? {
            host.apply(event);
        }

        run.runtime_times.push(hit_time + step_time);
        run.physics_times.push(physics_time);
        run.record_bytes.extend(host.level.take_changes().iter().map(|(_, record)| record.len()));
    }
    Ok(Run {
        mass_loose: host.level.mass_loose(wall)?,
        save_bytes: host.level.save(wall)?.len(),
        ..run
    })
}

fn keep_shorter(times: &mut [f64], others: &[f64]) {
    for (time, &other) in times.iter_mut().zip(others) {
        *time = time.min(other);
    }
}

fn print(name: &str, run: &Run) {
    let ticks = run.runtime_times.len();
    let mean_of = |times: &[f64]| times.iter().sum::<f64>() / ticks as f64;
    let mean = mean_of(&run.runtime_times);
    let worst = highest(run.runtime_times.iter().copied());

    println!("\n{name}: {:.1} % loose, {ticks} busy ticks", run.mass_loose * 100.0);
    println!("  the runtime's mean tick   {mean:>6.0} µs   {}", verdict(mean, MEAN_GOAL));
    println!("  its worst tick            {worst:>6.0} µs   {}", verdict(worst, WORST_GOAL));
    println!("  the physics' mean tick    {:>6.0} µs", mean_of(&run.physics_times));
    println!("  the save at the end       {:>6} bytes", run.save_bytes);
    println!(
        "  all records of changes    {:>6} bytes, in {} records of up to {}",
        run.record_bytes.iter().sum::<usize>(),
        run.record_bytes.len(),
        run.record_bytes.iter().max().unwrap_or(&0)
    );
}
