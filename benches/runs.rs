//! Times fracturing, exports and whole runs: against Manifold, rapier's step, real time and asset size.
//!
//! Names on the command line pick parts, as in `cargo bench --bench runs -- wall crash`.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{fs, path::Path, process::Command, time::Instant};

use blastlab::{formats, material::Library};
use blastlab_runtime::stress_solver::{Deflection, Load, StoppingCriteria, StressSolver};
use glam::DVec3;
use rayon::ThreadPoolBuilder;

use self::common::{BenchResult, Fractured};

/// The allocator that the program uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Does `work` several times. Returns the least time in seconds, and the last result.
fn timed<T>(attempts: u8, mut work: impl FnMut() -> BenchResult<T>) -> BenchResult<(f64, T)> {
    let mut best = f64::MAX;
    for attempt in 1..=attempts {
        let clock = Instant::now();
        let result = work()?;
        best = best.min(clock.elapsed().as_secs_f64());
        if attempt == attempts {
            return Ok((best, result));
        }
    }
    Err("no attempt was made".into())
}

/// Fractures a real mesh on one thread, and compares that with Manifold.
fn fracture() -> BenchResult {
    let Some(mesh) = common::spot_mesh() else {
        println!("fracture: spot.obj is not in BLASTLAB_TEST_DATA");
        return Ok(());
    };
    let scenario = common::mesh_scenario(&mesh, 900)?;
    let one_thread = ThreadPoolBuilder::new().num_threads(1).build()?;
    let (seconds, asset) = timed(5, || Ok(one_thread.install(|| Fractured::new(&scenario))?))?;
    let chunks = asset.centers().len();
    let bonds = asset.bonds().len();
    println!(
        "fracture of spot.obj, one thread: {seconds:.3} s for {chunks} chunks and {bonds} bonds"
    );

    match manifold_seconds(&mesh, chunks) {
        Some(peer) => {
            println!("  Manifold: {peer:.3} s of CPU time, {:.1} times as long", peer / seconds)
        }
        None => println!("  To compare, set PYTHON to one that has manifold3d and scipy."),
    }
    Ok(())
}

/// `None` if Python or one of the script's packages is missing.
fn manifold_seconds(mesh: &Path, chunks: usize) -> Option<f64> {
    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output = Command::new(python)
        .arg("benches/manifold.py")
        .arg(mesh)
        .arg(chunks.to_string())
        .output()
        .ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}

/// Runs the sample wall, and compares that with the part of it that rapier takes.
fn wall() -> BenchResult {
    let library = formats::load_library("libraries/starter.ron")?;
    let scenario = formats::load_scenario("assets/scenarios/wall.ron")?;
    let (fracture, _) = timed(9, || Ok(Fractured::new(&scenario)?))?;

    let mut best = f64::MAX;
    let mut physics_in_best = 0.0;
    for _ in 0..15 {
        let asset = Fractured::new(&scenario)?;
        let (seconds, run) = timed(1, || Ok(asset.run(&scenario, &library, || ())?))?;
        if seconds < best {
            best = seconds;
            physics_in_best = run.latest().time_in_physics.as_secs_f64();
        }
    }
    for (name, seconds) in [("wall", best), ("  with its fracture", best + fracture)] {
        println!(
            "{name}: {seconds:.3} s, {:.2} times rapier's step, {:.1} times as fast as real time",
            seconds / physics_in_best,
            scenario.duration / seconds
        );
    }
    Ok(())
}

/// The least seconds for each stage of the building's run, before anything strikes it.
struct BuildingTimes {
    fracture: f64,
    first_solve: f64,
    start: f64,
    quiet_tick: f64,
}

impl BuildingTimes {
    fn measure(library: &Library, chunks: u32) -> BenchResult<Self> {
        let mut scenario = common::building(chunks)?;
        scenario.duration = 0.5;
        let (fracture, asset) = timed(5, || Ok(Fractured::new(&scenario)?))?;

        let centers = asset.centers();
        let bonds = asset.bonds();
        let weights = vec![Load { linear: DVec3::NEG_Z, angular: DVec3::ZERO }; centers.len()];
        let lever = bonds.iter().map(|bond| bond.point.distance(centers[bond.near])).sum::<f64>()
            / bonds.len() as f64;
        let (first_solve, ()) = timed(9, || {
            let effort = StoppingCriteria { tolerance: 1e-3, iteration_cap: 1000 };
            StressSolver::new(&centers, &bonds, lever).solve(
                &weights,
                &mut Deflection::default(),
                effort,
            );
            Ok(())
        })?;

        let mut start = f64::MAX;
        let mut quiet_tick = f64::MAX;
        for _ in 0..9 {
            let mut instants = vec![Instant::now()];
            asset.run(&scenario, library, || instants.push(Instant::now()))?;
            // The first span is the start of the run, and each further one is a tick.
            let mut spans = instants.array_windows().map(|&[from, to]| (to - from).as_secs_f64());
            if let Some(first) = spans.next() {
                start = start.min(first);
            }
            quiet_tick = spans.fold(quiet_tick, f64::min);
        }
        Ok(Self { fracture, first_solve, start, quiet_tick })
    }
}

/// How the building's times grow with ten times as many chunks.
fn growth() -> BenchResult {
    let library = common::library()?;
    let small = BuildingTimes::measure(&library, 1000)?;
    let large = BuildingTimes::measure(&library, 10_000)?;
    let print = |name: &str, small: f64, large: f64| {
        println!(
            "  {name}: {:.4} and {:.4} ms, {:.1} times as long",
            1e3 * small,
            1e3 * large,
            large / small
        );
    };
    println!("building of 1,000 and of 10,000 chunks:");
    print("fracture", small.fracture, large.fracture);
    print("first solve, with its set-up", small.first_solve, large.first_solve);
    print("the whole start of a run", small.start, large.start);
    print("a quiet tick", small.quiet_tick, large.quiet_tick);
    Ok(())
}

/// Runs the whole collapse of the large building, once.
fn collapse() -> BenchResult {
    let library = common::library()?;
    let scenario = common::building(10_000)?;
    let asset = Fractured::new(&scenario)?;
    let (seconds, run) = timed(1, || Ok(asset.run(&scenario, &library, || ())?))?;

    let totals = run.latest().totals;
    let physics = run.latest().time_in_physics.as_secs_f64();
    println!(
        "collapse, {} of {} bonds broken, {} pieces: {seconds:.2} s ({physics:.2} s in rapier), \
         {:.2} times as fast as real time",
        totals.bonds_broken,
        totals.bonds,
        totals.pieces,
        scenario.duration / seconds
    );
    Ok(())
}

/// Fractures the same triangles with and without their normals, UVs and texture.
fn attributes() -> BenchResult {
    let Some(mesh) = common::spot_mesh() else { return Ok(()) };
    let folder = tempfile::tempdir()?;
    let bare_mesh = folder.path().join("bare.obj");
    fs::write(&bare_mesh, positions_only(&fs::read_to_string(&mesh)?))?;
    let full_scenario = common::mesh_scenario(&mesh, 1000)?;
    let bare_scenario = common::mesh_scenario(&bare_mesh, 1000)?;

    // The two take turns, so that a busy spell of the machine slows both.
    let mut full = f64::MAX;
    let mut bare = f64::MAX;
    for _ in 0..7 {
        for (best, scenario) in [(&mut full, &full_scenario), (&mut bare, &bare_scenario)] {
            let (seconds, _) = timed(1, || Ok(Fractured::new(scenario)?))?;
            *best = best.min(seconds);
        }
    }
    println!(
        "fracture of spot.obj with its UVs: {full:.3} s, {:.2} times that without",
        full / bare
    );
    Ok(())
}

/// Strips an OBJ file down to its positions and faces.
fn positions_only(obj: &str) -> String {
    let mut bare = String::new();
    for line in obj.lines().filter(|line| line.starts_with("v ") || line.starts_with("f ")) {
        let words: Vec<&str> = line.split(' ').filter_map(|word| word.split('/').next()).collect();
        bare += &words.join(" ");
        bare.push('\n');
    }
    bare
}

/// Encodes two assets in each format, and compares that with fracturing them.
fn export() -> BenchResult {
    let library = common::library()?;
    let folder = tempfile::tempdir()?;
    let mut scenarios = vec![("the building", common::building(1000)?)];
    if let Some(mesh) = common::spot_mesh() {
        scenarios.push(("spot.obj", common::mesh_scenario(&mesh, 1000)?));
    }

    for (name, scenario) in scenarios {
        let (fracture, asset) = timed(7, || Ok(Fractured::new(&scenario)?))?;
        println!(
            "export of {name} in {} chunks, fractured in {fracture:.3} s",
            asset.centers().len()
        );
        for file in ["a.glb", "a.fbx", "a.blast"] {
            let (seconds, bytes) =
                timed(7, || asset.export(&scenario, &library, &folder.path().join(file)))?;
            println!(
                "  {file}: {seconds:.3} s for {} kB, {:.2} of the fracture",
                bytes / 1000,
                seconds / fracture
            );
        }
    }
    Ok(())
}

/// Runs the sample crash on one thread. It times the sample's own duration, the half second from the
/// first touch, and a second long after the sedan has come to rest.
fn crash() -> BenchResult {
    let library = formats::load_library("libraries/starter.ron")?;
    let mut scenario = formats::load_scenario("assets/scenarios/car-front.ron")?;
    let asset = Fractured::new(&scenario)?;
    let one_thread = ThreadPoolBuilder::new().num_threads(1).build()?;
    let sample_duration = scenario.duration;
    scenario.duration = 20.0;

    let mut whole = f64::MAX;
    let mut impact = f64::MAX;
    let mut at_rest = f64::MAX;
    for _ in 0..9 {
        let mut instants = vec![Instant::now()];
        one_thread.install(|| asset.run(&scenario, &library, || instants.push(Instant::now())))?;
        // When the run reached this simulated time.
        let reached = |seconds: f64| instants[(60.0 * seconds) as usize + 1];
        whole = whole.min((reached(sample_duration) - instants[0]).as_secs_f64());
        impact = impact.min((reached(1.09) - reached(0.59)).as_secs_f64());
        at_rest = at_rest.min((reached(20.0) - reached(19.0)).as_secs_f64());
    }
    println!(
        "crash of the sedan, one thread: {whole:.3} s, {:.1} times as fast as real time",
        sample_duration / whole
    );
    println!("  its first half second: {:.1} times as fast as real time", 0.5 / impact);
    println!("  a tick at rest: {:.2} µs", 1e6 * at_rest / 60.0);
    Ok(())
}

fn main() -> BenchResult {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts = [
        ("fracture", fracture as fn() -> BenchResult),
        ("attributes", attributes),
        ("export", export),
        ("wall", wall),
        ("crash", crash),
        ("growth", growth),
        ("collapse", collapse),
    ];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|argument| argument == name) {
            part()?;
        }
    }
    Ok(())
}
