//! Times scenes: crashes against real time, and what objects cost that nothing touches.

use std::time::Instant;

use blastlab::{formats, material::Library, project::Scenario, sim::Simulation};
use blastlab_core::{
    document::SceneObject,
    sim::{AssetCache, Setup},
};
use blastlab_geometry::Progress;
use glam::dvec3;
use rayon::ThreadPoolBuilder;

type BenchResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The allocator that the program uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ATTEMPTS: usize = 3;

/// The least seconds of several attempts. The fracture is left out, as copies and reruns share it.
struct RunTimes {
    start: f64,
    ticks: f64,
}

impl RunTimes {
    fn measure(scenario: &Scenario, library: &Library, threads: usize) -> BenchResult<Self> {
        let setups = Setup::of_each(scenario, library, &Default::default())?;
        let objects = AssetCache::default().place(scenario, setups, &Progress::default())?;
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;

        let mut best = Self { start: f64::MAX, ticks: f64::MAX };
        for _ in 0..ATTEMPTS {
            pool.install(|| {
                let clock = Instant::now();
                let mut simulation = Simulation::of_scene(objects.clone());
                let start = clock.elapsed().as_secs_f64();
                while !simulation.is_finished() {
                    simulation.step();
                }
                best.start = best.start.min(start);
                best.ticks = best.ticks.min(clock.elapsed().as_secs_f64() - start);
            });
        }
        Ok(best)
    }

    fn total(&self) -> f64 {
        self.start + self.ticks
    }
}

fn samples(library: &Library) -> BenchResult {
    for (name, threads) in [("car-to-car", 1), ("car-through-wall", 2), ("street", 2)] {
        let scenario = formats::load_scenario(format!("assets/scenarios/{name}.ron"))?;
        let seconds = RunTimes::measure(&scenario, library, threads)?.total();
        let speed = scenario.duration / seconds;
        println!(
            "{name}, threads {threads}: {seconds:.3} s, {speed:.1} times as fast as real time"
        );
    }
    Ok(())
}

/// The sample wall, with copies of it so far away that none of its debris reaches them.
fn walls(count: u32) -> BenchResult<Scenario> {
    let mut scenario = formats::load_scenario("assets/scenarios/wall.ron")?;
    for number in 1..count {
        let mut copy = SceneObject::of(scenario.family().clone());
        let (row, column) = (f64::from(number / 10), f64::from(number % 10));
        copy.placement.position = dvec3(10.0 * column, -200.0 - 5.0 * row, 0.0);
        scenario.add_object(copy);
    }
    Ok(scenario)
}

fn untouched_objects(library: &Library) -> BenchResult {
    let [one, ten, hundred] =
        [1, 10, 100].map(|count| RunTimes::measure(&walls(count)?, library, 1));
    let (one, ten, hundred) = (one?, ten?, hundred?);
    for (count, times) in [(1, &one), (10, &ten), (100, &hundred)] {
        println!("{count} walls: start {:.3} s, ticks {:.3} s", times.start, times.ticks);
    }
    println!("  ticks with 99 untouched walls: {:.2} times those alone", hundred.ticks / one.ticks);
    println!("  100 walls: {:.1} times 10, with the start", hundred.total() / ten.total());
    Ok(())
}

fn main() -> BenchResult {
    let library = formats::load_library("libraries/starter.ron")?;
    samples(&library)?;
    untouched_objects(&library)
}
