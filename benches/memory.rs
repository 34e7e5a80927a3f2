//! The most heap memory that the building, a large mesh and folders of logs take. Counting slows allocation, so nothing here is timed.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use blastlab_core::formats::load_logs;
use blastlab_geometry::Progress;
use peak_alloc::PeakAlloc;
use serde_json::json;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// In MB: until the run has started, and until it is all recorded.
fn peaks(chunks: u32) -> common::Outcome<[f32; 2]> {
    let (library, scenario) = (common::library()?, common::building(chunks)?);
    HEAP.reset_peak_usage();
    let mut started = None;
    let on_tick = || _ = started.get_or_insert_with(|| HEAP.peak_usage_as_mb());
    common::Fractured::new(&scenario)?.run(&scenario, &library, on_tick)?;
    Ok([started.unwrap_or_default(), HEAP.peak_usage_as_mb()])
}

/// In MB, for so many logs of 50 snapshots, which is about 70 kB of JSON lines each.
fn peak_of_logs(count: usize) -> common::Outcome<f32> {
    let snapshot = |time: u32| {
        let cell = json!({ "sectionBeamDamage": time, "sectionCollisionDamage": time });
        format!("{}\n", json!({ "time": time, "sections": vec![cell; 27] }))
    };
    let (folder, text) = (tempfile::tempdir()?, String::from_iter((0..50).map(snapshot)));
    (0..count)
        .try_for_each(|it| std::fs::write(folder.path().join(format!("{it}.jsonl")), &text))?;
    HEAP.reset_peak_usage();
    let (summary, _) = load_logs(folder.path(), &Default::default(), &Progress::default());
    assert_eq!(summary.logs.len(), count);
    Ok(HEAP.peak_usage_as_mb())
}

/// In MB, to read a torus and cut it into 400 chunks.
fn peak_of_a_mesh(steps: u32) -> common::Outcome<f32> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("torus.obj");
    std::fs::write(&file, common::obj_of(&[common::torus(steps)]))?;
    HEAP.reset_peak_usage();
    common::Fractured::new(&common::mesh_scenario(&file, 400)?)?;
    Ok(HEAP.peak_usage_as_mb())
}

fn main() -> common::Outcome {
    let (coarse, fine) = (peak_of_a_mesh(158)?, peak_of_a_mesh(500)?);
    println!(
        "50,000 and 500,000 triangles: {coarse:.0} and {fine:.0} MB, {:.1} times as much",
        fine / coarse
    );
    let (few, many) = (peak_of_logs(1000)?, peak_of_logs(10_000)?);
    println!(
        "1,000 and 10,000 logs: {few:.1} and {many:.1} MB, {:.0} bytes for each further one",
        (many - few) * 1_048_576.0 / 9000.0
    );
    let (small, large) = (peaks(1000)?, peaks(10_000)?);
    println!("building of 1,000 and of 10,000 chunks:");
    for (index, name) in
        ["fractured and started", "with the collapse recorded"].into_iter().enumerate()
    {
        println!(
            "  {name}: {:.0} and {:.0} MB, {:.1} times as much",
            small[index],
            large[index],
            large[index] / small[index]
        );
    }
    Ok(())
}
