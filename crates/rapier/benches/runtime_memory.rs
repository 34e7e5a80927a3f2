//! The heap that copies of an exported wall take. This is a program of its own, because counting
//! allocations slows them down. It takes the same path as the benchmark `runtime`.

use std::{env, error::Error, fs, sync::Arc};

use blastlab_runtime::{
    GameAsset, Level, ObjectHandle, Shot, Step, Tick, Transform,
    glam::{DQuat, DVec3},
};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<(), Box<dyn Error>> {
    let Some(path) = env::args().skip(1).find(|argument| argument != "--bench") else {
        println!("Skipped: this benchmark needs the path of the exported `wall` sample.");
        return Ok(());
    };
    let file = fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
    println!("\nThe heap of a level with its asset");
    let heap_before = HEAP.current_usage();
    let report = |label: &str| {
        println!("  {label:<34} {:>5} kB", (HEAP.current_usage() - heap_before) / 1000);
    };

    let asset = Arc::new(GameAsset::from_bytes(&file)?);
    let mut level = Level::default();
    for index in 0..1000 {
        let position = DVec3::X * (10.0 * f64::from(index));
        level
            .add(&asset, Transform { position, rotation: DQuat::from_rotation_y(index.into()) })?;
        level.take_events();
        if index == 0 {
            report("one copy");
        }
    }
    report("1000 copies");

    let shot = Shot { point: DVec3::Y, direction: DVec3::NEG_Z, distance: None };
    for (weapon, label) in [("Grenade", "one of them damaged"), ("Rocket", "that one breached")] {
        level.fire(ObjectHandle::at(0), weapon, shot)?;
        level.take_events();
        level.advance(&Step { seconds: Tick::SECONDS, ..Step::default() })?;
        level.take_events();
        report(label);
    }
    Ok(())
}
