//! The most heap memory that the building takes. Counting slows allocation, so nothing here is timed.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use blastlab::internals::Fractured;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// In MB: until the run has started, and until it is all recorded.
fn peaks(chunks: u32) -> common::Outcome<[f32; 2]> {
    let (library, scenario) = (common::library()?, common::building(chunks)?);
    HEAP.reset_peak_usage();
    let mut started = None;
    let on_tick = || _ = started.get_or_insert_with(|| HEAP.peak_usage_as_mb());
    Fractured::new(&scenario)?.run(&scenario, &library, on_tick)?;
    Ok([started.unwrap_or_default(), HEAP.peak_usage_as_mb()])
}

fn main() -> common::Outcome {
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
