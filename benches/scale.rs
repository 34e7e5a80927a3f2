//! How the cost of whole commands grows with the job. With `BLASTLAB_OTHER` set to another build of
//! the program, the larger job is also timed with that.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{
    ffi::OsStr,
    fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use glam::DVec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use self::common::{Outcome, obj_of, torus};

/// A file's name and text, and the command that it is for.
struct Job(&'static str, String, &'static str);

fn wall(material: &str, chunks: u32, seconds: f64, rest: &str) -> Job {
    let text = format!(
        r#"(kind: "scenario", version: 2, duration: {seconds}, seed: 1, {rest}, family: (
            asset: BuiltIn(shape: Wall, size: (6, 0.25, 3), pattern: Voronoi, chunks: {chunks}),
            parts: [(name: "Wall", material: (name: "{material}"), density: 2400)]))"#
    );
    Job("job.ron", text, "run job.ron")
}

/// Every bond breaks in the first tick.
fn collapse(chunks: u32, budget: &str) -> Job {
    let blast = "ShockWave(center: (0, 0, 0), damage: 1e9, inner_radius: 100, outer_radius: 101)";
    wall("Glass", chunks, 0.5, &format!("{budget} forces: [(time: 0, action: {blast})]"))
}

/// Twenty a second, all over the wall.
fn bullets(count: u32) -> Job {
    let mut random = Pcg64::seed_from_u64(1);
    let shots = (0..count).map(|shot| {
        let (time, x, z) = (f64::from(shot) / 20.0, random.random_range(-3.0..3.0), random.random_range(0.2..3.0));
        format!("(time: {time}, action: Projectile(target: ({x:.2}, -0.125, {z:.2}), direction: (0, 1, 0), speed: 800, mass: 0.01, radius: 0.004)),")
    });
    wall(
        "Concrete",
        400,
        f64::from(count) / 20.0,
        &format!("forces: [{}]", String::from_iter(shots)),
    )
}

fn mesh(parts: &[Vec<[DVec3; 3]>]) -> Job {
    Job("job.obj", obj_of(parts), "fracture job.obj --chunks 400 -o job.ron")
}

/// Cubes of half a metre, each a part, anywhere in a room of two.
fn heap(count: u32) -> Job {
    let mut random = Pcg64::seed_from_u64(1);
    let cube = |_| {
        let start = DVec3::from([(); 3].map(|()| random.random_range(0.0..2.0)));
        let faces = (0..3).flat_map(|axis| {
            let [normal, across, up] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] / 2.0);
            [(start, up, across), (start + normal, across, up)]
        });
        Vec::from_iter(
            faces.flat_map(|(at, a, b)| [[at, at + a, at + a + b], [at, at + a + b, at + b]]),
        )
    };
    mesh(&Vec::from_iter((0..count).map(cube)))
}

/// The least of three attempts, unless one is slow.
fn seconds_for(program: &OsStr, Job(file, text, line): &Job, folder: &Path) -> Outcome<f64> {
    let mut best = f64::MAX;
    for _ in 0..3 {
        _ = fs::remove_file(folder.join("job.ron"));
        fs::write(folder.join(file), text)?;
        let (mut command, clock) = (Command::new(program), Instant::now());
        command
            .args(line.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if !command.status()?.success() {
            return Err(format!("`{line}` failed").into());
        }
        best = best.min(clock.elapsed().as_secs_f64());
        if best > 10.0 {
            break;
        }
    }
    Ok(best)
}

fn main() -> Outcome {
    let two_sided = |front: Vec<[DVec3; 3]>| {
        [Vec::from_iter(front.iter().map(|&[a, b, c]| [a, c, b])), front].concat()
    };
    let capped = |chunks: u32| collapse(chunks, "debris: (most_moving: 500),");
    let pairs = [
        ("total collapse, 2000 and 20 000 chunks", [2000, 20_000].map(|it| collapse(it, ""))),
        ("the same with at most 500 moving pieces", [2000, 20_000].map(capped)),
        ("100 and 1000 bullets", [100, 1000].map(bullets)),
        ("50 000 and 500 000 triangles", [158, 500].map(|it| mesh(&[torus(it)]))),
        ("30 and 300 overlapping boxes", [30, 300].map(heap)),
        ("one-sided and double-sided", [torus(50), two_sided(torus(50))].map(|it| mesh(&[it]))),
    ];
    let (folder, own) = (tempfile::tempdir()?, OsStr::new(env!("CARGO_BIN_EXE_blastlab")));
    for (name, [small, large]) in &pairs {
        let (few, many) =
            (seconds_for(own, small, folder.path())?, seconds_for(own, large, folder.path())?);
        println!("{name}: {few:.2} and {many:.2} s, {:.1} times as long", many / few);
        if let Some(Ok(other)) =
            std::env::var_os("BLASTLAB_OTHER").map(|it| seconds_for(&it, large, folder.path()))
        {
            println!("  the other build: {other:.2} s, {:.1} times as long again", other / many);
        }
    }
    Ok(())
}
