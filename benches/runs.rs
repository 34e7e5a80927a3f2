//! Fracturing and whole runs: against Manifold, rapier's share, real time and their own size.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{process::Command, time::Instant};

use blastlab::formats;
use blastlab_core::sim::stress_solver::{Deflection, Effort, Load, StressSolver};
use glam::DVec3;

use self::common::{Fractured, Outcome};

/// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The least time of a few attempts, and the last one's result.
fn timed<T>(attempts: u8, mut work: impl FnMut() -> Outcome<T>) -> Outcome<(f64, T)> {
    let mut best = f64::MAX;
    for left in (0..attempts).rev() {
        let clock = Instant::now();
        let result = work()?;
        best = best.min(clock.elapsed().as_secs_f64());
        if left == 0 {
            return Ok((best, result));
        }
    }
    Err("no attempt was made".into())
}

fn fracture() -> Outcome {
    let Some(mesh) = common::real_mesh() else {
        println!("fracture: spot.obj is not in BLASTLAB_TEST_DATA");
        return Ok(());
    };
    let scenario = common::mesh_scenario(&mesh, 900)?;
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let (seconds, asset) = timed(5, || Ok(one_thread.install(|| Fractured::new(&scenario))?))?;
    let chunks = asset.centers().len();
    println!(
        "fracture of spot.obj, one thread: {seconds:.3} s for {chunks} chunks and {} bonds",
        asset.links().len()
    );

    let python = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output =
        Command::new(python).arg("benches/manifold.py").arg(mesh).arg(chunks.to_string()).output();
    match output.ok().and_then(|it| String::from_utf8_lossy(&it.stdout).trim().parse::<f64>().ok())
    {
        Some(peer) => {
            println!("  Manifold: {peer:.3} s of CPU time, {:.1} times as long", peer / seconds)
        }
        None => println!("  To compare, set PYTHON to one that has manifold3d and scipy."),
    }
    Ok(())
}

fn wall() -> Outcome {
    let (library, scenario) = (
        formats::load_library("libraries/starter.ron")?,
        formats::load_scenario("assets/scenarios/wall.ron")?,
    );
    let (fracture, _) = timed(9, || Ok(Fractured::new(&scenario)?))?;
    let mut best = (f64::MAX, 0.0);
    for _ in 0..15 {
        let asset = Fractured::new(&scenario)?;
        let (seconds, run) = timed(1, || Ok(asset.run(&scenario, &library, || ())?))?;
        if seconds < best.0 {
            best = (seconds, run.time_in_physics().as_secs_f64());
        }
    }
    for (name, seconds) in [("wall", best.0), ("  with its fracture", best.0 + fracture)] {
        println!(
            "{name}: {seconds:.3} s, {:.2} times rapier's step, {:.1} times as fast as real time",
            seconds / best.1,
            scenario.duration / seconds
        );
    }
    Ok(())
}

fn growth() -> Outcome {
    let library = common::library()?;
    let times = |chunks: u32| -> Outcome<[f64; 4]> {
        let mut scenario = common::building(chunks)?;
        scenario.duration = 0.5;
        let (fracture, asset) = timed(5, || Ok(Fractured::new(&scenario)?))?;
        let (centers, links) = (asset.centers(), asset.links());
        let weights = vec![Load { linear: DVec3::NEG_Z, angular: DVec3::ZERO }; centers.len()];
        let lever = links.iter().map(|it| it.point.distance(centers[it.near])).sum::<f64>()
            / links.len() as f64;
        let (solve, ()) = timed(9, || {
            let effort = Effort { tolerance: 1e-3, iteration_cap: 1000 };
            StressSolver::new(&centers, &links, lever).solve(
                &weights,
                &mut Deflection::default(),
                effort,
            );
            Ok(())
        })?;
        let (mut start, mut quiet) = (f64::MAX, f64::MAX);
        for _ in 0..9 {
            let mut clocks = vec![Instant::now()];
            asset.run(&scenario, &library, || clocks.push(Instant::now()))?;
            let mut spans = clocks.array_windows().map(|&[from, to]| (to - from).as_secs_f64());
            start = spans.next().map_or(start, |it| it.min(start));
            quiet = spans.fold(quiet, f64::min);
        }
        Ok([fracture, solve, start, quiet])
    };
    let (small, large) = (times(1000)?, times(10_000)?);
    println!("building of 1,000 and of 10,000 chunks:");
    for (index, name) in
        ["fracture", "first solve, with its set-up", "the whole start of a run", "a quiet tick"]
            .into_iter()
            .enumerate()
    {
        let [small, large] = [small, large].map(|it| 1e3 * it[index]);
        println!("  {name}: {small:.4} and {large:.4} ms, {:.1} times as long", large / small);
    }
    Ok(())
}

fn collapse() -> Outcome {
    let (library, scenario) = (common::library()?, common::building(10_000)?);
    let asset = Fractured::new(&scenario)?;
    let (seconds, run) = timed(1, || Ok(asset.run(&scenario, &library, || ())?))?;
    let (totals, physics) = (run.totals(), run.time_in_physics().as_secs_f64());
    println!(
        "collapse, {} of {} bonds broken, {} pieces: {seconds:.2} s ({physics:.2} s in rapier), {:.2} times as fast as real time",
        totals.bonds_broken,
        totals.bonds,
        totals.pieces,
        scenario.duration / seconds
    );
    Ok(())
}

/// The same triangles, with and without their normals, UVs and texture.
fn attributes() -> Outcome {
    let Some(mesh) = common::real_mesh() else { return Ok(()) };
    let (text, folder) = (std::fs::read_to_string(&mesh)?, tempfile::tempdir()?);
    let positions_only = |line: &str| {
        Vec::from_iter(line.split(' ').filter_map(|it| it.split('/').next())).join(" ") + "\n"
    };
    let bare: String = text
        .lines()
        .filter(|it| it.starts_with("v ") || it.starts_with("f "))
        .map(positions_only)
        .collect();
    std::fs::write(folder.path().join("bare.obj"), bare)?;
    let [with, without] =
        [mesh, folder.path().join("bare.obj")].map(|it| common::mesh_scenario(&it, 1000));
    let (with, without) = (with?, without?);
    let mut best = [f64::MAX; 2];
    for (index, scenario) in [&with, &without].into_iter().enumerate().cycle().take(14) {
        best[index] = best[index].min(timed(1, || Ok(Fractured::new(scenario)?))?.0);
    }
    println!(
        "fracture of spot.obj with its UVs: {:.3} s, {:.2} times that without",
        best[0],
        best[0] / best[1]
    );
    Ok(())
}

fn export() -> Outcome {
    let (library, folder) = (common::library()?, tempfile::tempdir()?);
    let mesh = common::real_mesh().map(|it| common::mesh_scenario(&it, 1000)).transpose()?;
    for (name, scenario) in [("the building", Some(common::building(1000)?)), ("spot.obj", mesh)] {
        let Some(scenario) = scenario else { continue };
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

/// The sample's three seconds on one thread, and its half second from the first touch on.
fn crash() -> Outcome {
    let library = formats::load_library("libraries/starter.ron")?;
    let mut scenario = formats::load_scenario("assets/scenarios/car-front.ron")?;
    let (asset, one_thread) =
        (Fractured::new(&scenario)?, rayon::ThreadPoolBuilder::new().num_threads(1).build()?);
    let whole = scenario.duration;
    scenario.duration = 20.0;
    let mut best = [f64::MAX; 3];
    for _ in 0..9 {
        let mut clocks = vec![Instant::now()];
        one_thread.install(|| asset.run(&scenario, &library, || clocks.push(Instant::now())))?;
        let at = |seconds: f64| clocks[(60.0 * seconds) as usize + 1];
        let spans = [at(whole) - clocks[0], at(1.09) - at(0.59), at(20.0) - at(19.0)];
        best = [0, 1, 2].map(|it| best[it].min(spans[it].as_secs_f64()));
    }
    println!(
        "crash of the sedan, one thread: {:.3} s, {:.1} times as fast as real time",
        best[0],
        whole / best[0]
    );
    println!("  its first half second: {:.1} times as fast as real time", 0.5 / best[1]);
    println!("  a tick at rest: {:.2} µs", 1e6 * best[2] / 60.0);
    Ok(())
}

/// Names on the command line pick parts.
fn main() -> Outcome {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let parts = [
        ("fracture", fracture as fn() -> Outcome),
        ("attributes", attributes),
        ("export", export),
        ("wall", wall),
        ("crash", crash),
        ("growth", growth),
        ("collapse", collapse),
    ];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
        .try_for_each(|(_, part)| part())
}
