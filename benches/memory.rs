//! The peak heap memory of a large mesh, of folders of logs and of the building, all in MB.
//!
//! Counting slows allocation down, so nothing here is timed.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::fs;

use blastlab_core::project::load_logs;
use blastlab_geometry::Progress;
use peak_alloc::PeakAlloc;
use serde_json::json;

use self::common::{BenchResult, Fractured};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

struct BuildingPeaks {
    /// The peak until the asset is fractured and the run has started.
    at_start: f32,
    /// The peak until the whole run is recorded.
    at_end: f32,
}

fn peaks_of_building(chunks: u32) -> BenchResult<BuildingPeaks> {
    let library = common::library()?;
    let scenario = common::building(chunks)?;
    HEAP.reset_peak_usage();
    let mut at_start = None;
    Fractured::new(&scenario)?.run(&scenario, &library, || {
        at_start.get_or_insert_with(|| HEAP.peak_usage_as_mb());
    })?;
    Ok(BuildingPeaks { at_start: at_start.unwrap_or_default(), at_end: HEAP.peak_usage_as_mb() })
}

/// The peak for reading `count` logs. Each has 50 snapshots, which is about 70 kB of JSON lines.
fn peak_of_logs(count: usize) -> BenchResult<f32> {
    let snapshot = |time: u32| {
        let cell = json!({ "sectionBeamDamage": time, "sectionCollisionDamage": time });
        format!("{}\n", json!({ "time": time, "sections": vec![cell; 27] }))
    };
    let text: String = (0..50).map(snapshot).collect();
    let folder = tempfile::tempdir()?;
    for number in 0..count {
        fs::write(folder.path().join(format!("{number}.jsonl")), &text)?;
    }

    HEAP.reset_peak_usage();
    let (summary, _) = load_logs(folder.path(), &Default::default(), &Progress::default());
    assert_eq!(summary.logs.len(), count);
    Ok(HEAP.peak_usage_as_mb())
}

/// The peak for reading a [torus](common::torus) and cutting it into 400 chunks.
fn peak_of_mesh(steps: u32) -> BenchResult<f32> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("torus.obj");
    fs::write(&file, common::obj_of(&[common::torus(steps)]))?;

    HEAP.reset_peak_usage();
    Fractured::new(&common::mesh_scenario(&file, 400)?)?;
    Ok(HEAP.peak_usage_as_mb())
}

fn print_growth(name: &str, small: f32, large: f32) {
    println!("{name}: {small:.0} and {large:.0} MB, {:.1} times as much", large / small);
}

fn main() -> BenchResult {
    print_growth("50,000 and 500,000 triangles", peak_of_mesh(158)?, peak_of_mesh(500)?);

    let few = peak_of_logs(1000)?;
    let many = peak_of_logs(10_000)?;
    let bytes_per_log = (many - few) * 1_048_576.0 / 9000.0;
    println!(
        "1,000 and 10,000 logs: {few:.1} and {many:.1} MB, {bytes_per_log:.0} bytes for each further one"
    );

    let small = peaks_of_building(1000)?;
    let large = peaks_of_building(10_000)?;
    println!("building of 1,000 and of 10,000 chunks:");
    print_growth("  fractured and started", small.at_start, large.at_start);
    print_growth("  with the collapse recorded", small.at_end, large.at_end);
    Ok(())
}
