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

use self::common::{BenchResult, obj_of, torus};

/// A command line with its input file.
struct TimedCommand {
    file_name: &'static str,
    file_text: String,
    line: &'static str,
}

/// Runs a wall. `more_fields` is RON for the scenario's forces, and for any other fields.
fn wall(material: &str, chunks: u32, seconds: f64, more_fields: &str) -> TimedCommand {
    let file_text = format!(
        r#"(kind: "scenario", version: 2, duration: {seconds}, seed: 1, {more_fields}, family: (
            asset: BuiltIn(shape: Wall, size: (6, 0.25, 3), pattern: Voronoi, chunks: {chunks}),
            parts: [(name: "Wall", material: (name: "{material}"), density: 2400)]))"#
    );
    TimedCommand { file_name: "job.ron", file_text, line: "run job.ron" }
}

/// Runs a wall whose bonds all break in the first tick. `debris_field` is RON, and may be empty.
fn collapse(chunks: u32, debris_field: &str) -> TimedCommand {
    let blast = "ShockWave(center: (0, 0, 0), damage: 1e9, inner_radius: 100, outer_radius: 101)";
    wall("Glass", chunks, 0.5, &format!("{debris_field} forces: [(time: 0, action: {blast})]"))
}

/// Runs a wall that is shot at all over, twenty times a second.
fn bullets(count: u32) -> TimedCommand {
    const BULLET: &str = "direction: (0, 1, 0), speed: 800, mass: 0.01, radius: 0.004";
    let mut random = Pcg64::seed_from_u64(1);
    let mut shots = String::new();
    for shot in 0..count {
        let time = f64::from(shot) / 20.0;
        let x = random.random_range(-3.0..3.0);
        let z = random.random_range(0.2..3.0);
        shots += &format!(
            "(time: {time}, action: Projectile(target: ({x:.2}, -0.125, {z:.2}), {BULLET})),"
        );
    }
    wall("Concrete", 400, f64::from(count) / 20.0, &format!("forces: [{shots}]"))
}

/// Fractures a mesh, which is given as the triangles of each part.
fn mesh(parts: &[Vec<[DVec3; 3]>]) -> TimedCommand {
    TimedCommand {
        file_name: "job.obj",
        file_text: obj_of(parts),
        line: "fracture job.obj --chunks 400 -o job.ron",
    }
}

/// Fractures `count` cubes that overlap at random in a space of two metres. Each cube is a part.
fn overlapping_cubes(count: u32) -> TimedCommand {
    let mut random = Pcg64::seed_from_u64(1);
    let mut parts = Vec::new();
    for _ in 0..count {
        let corner = DVec3::from(std::array::from_fn(|_| random.random_range(0.0..2.0)));
        parts.push(cube(corner));
    }
    mesh(&parts)
}

/// The triangles of a cube of half a metre, from its lowest corner.
fn cube(corner: DVec3) -> Vec<[DVec3; 3]> {
    let square = |start: DVec3, first: DVec3, second: DVec3| {
        [
            [start, start + first, start + first + second],
            [start, start + first + second, start + second],
        ]
    };
    let mut triangles = Vec::new();
    for axis in 0..3 {
        let [normal, across, up] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] / 2.0);
        triangles.extend(square(corner, up, across));
        triangles.extend(square(corner + normal, across, up));
    }
    triangles
}

/// Adds a reversed copy of each triangle.
fn double_sided(front: Vec<[DVec3; 3]>) -> Vec<[DVec3; 3]> {
    let back = front.iter().map(|&[a, b, c]| [a, c, b]).collect();
    [back, front].concat()
}

/// The least time of three attempts, or of one if that takes more than ten seconds.
fn seconds_for(program: &OsStr, job: &TimedCommand, folder: &Path) -> BenchResult<f64> {
    let mut best = f64::MAX;
    for _ in 0..3 {
        // `fracture` would refuse to replace the file of the job before.
        _ = fs::remove_file(folder.join("job.ron"));
        fs::write(folder.join(job.file_name), &job.file_text)?;
        let mut command = Command::new(program);
        command
            .args(job.line.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null());

        let clock = Instant::now();
        if !command.status()?.success() {
            return Err(format!("`{}` failed", job.line).into());
        }
        best = best.min(clock.elapsed().as_secs_f64());
        if best > 10.0 {
            break;
        }
    }
    Ok(best)
}

fn main() -> BenchResult {
    let with_budget = |chunks: u32| collapse(chunks, "debris: (most_moving: 500),");
    let pairs = [
        ("total collapse, 2000 and 20 000 chunks", [collapse(2000, ""), collapse(20_000, "")]),
        ("the same with at most 500 moving pieces", [2000, 20_000].map(with_budget)),
        ("100 and 1000 bullets", [100, 1000].map(bullets)),
        ("50 000 and 500 000 triangles", [mesh(&[torus(158)]), mesh(&[torus(500)])]),
        ("30 and 300 overlapping boxes", [30, 300].map(overlapping_cubes)),
        ("one-sided and double-sided", [mesh(&[torus(50)]), mesh(&[double_sided(torus(50))])]),
    ];
    let folder = tempfile::tempdir()?;
    let program = OsStr::new(env!("CARGO_BIN_EXE_blastlab"));
    for (name, [small_job, large_job]) in &pairs {
        let small = seconds_for(program, small_job, folder.path())?;
        let large = seconds_for(program, large_job, folder.path())?;
        println!("{name}: {small:.2} and {large:.2} s, {:.1} times as long", large / small);

        // An older build may lack what a job needs, and is then left out.
        if let Some(other_program) = std::env::var_os("BLASTLAB_OTHER")
            && let Ok(other) = seconds_for(&other_program, large_job, folder.path())
        {
            println!("  the other build: {other:.2} s, {:.1} times as long again", other / large);
        }
    }
    Ok(())
}
