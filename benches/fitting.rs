//! The table in docs/validation.md: `blastlab fit`, judged by `run` on seeds that the fit has not tried.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{fs, path::Path, process::Command, time::Instant};

use serde_json::Value;

use self::common::BenchResult;

const UNSEEN_SEEDS: std::ops::Range<u32> = 101..108;

/// Someone else's mesh, and the blast that it is tested with.
struct MeshSubject {
    file: &'static str,
    /// The length of the mesh's longest side, in metres.
    size: u32,
    material: &'static str,
    density: u32,
    blast_center: (f64, f64, f64),
    blast_damage: u32,
}

const MESHES: [MeshSubject; 3] = [
    MeshSubject {
        file: "spot.obj",
        size: 3,
        material: "Concrete",
        density: 2400,
        blast_center: (0.6, -0.6, 2.0),
        blast_damage: 14_000,
    },
    MeshSubject {
        file: "kaykit_wall_doorway.glb",
        size: 4,
        material: "Brick",
        density: 1900,
        blast_center: (1.2, -0.5, 2.8),
        blast_damage: 8000,
    },
    MeshSubject {
        file: "kaykit_pillar.obj",
        size: 8,
        material: "Stone",
        density: 2600,
        blast_center: (0.0, -1.0, 6.8),
        blast_damage: 20_000,
    },
];

impl MeshSubject {
    fn scenario_text(&self, file: &Path) -> String {
        let Self { size, material, density, blast_center, blast_damage, .. } = self;
        format!(
            r#"(kind: "scenario", version: 2, duration: 3, seed: 1, family: (
            asset: Mesh(file: {file:?}, import: (size: {size}), fracture: (chunks: 400)),
            anchors: (plane: (side: MinusZ)),
            parts: [(name: "All", material: (name: {material:?}), density: {density})]),
            forces: [(time: 0.5, action: ShockWave(
                center: {blast_center:?}, damage: {blast_damage},
                inner_radius: 0.5, outer_radius: 1.9, push: 2600))])"#
        )
    }
}

struct TimedOutput {
    json: Value,
    seconds: f64,
}

/// Runs a command line with `--json` in the project's folder.
fn blastlab(project: &Path, line: &str) -> BenchResult<TimedOutput> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blastlab"));
    command.args(line.split(' ')).arg("--json").current_dir(project);
    let clock = Instant::now();
    let output = command.output()?;
    let Ok(json) = serde_json::from_slice(&output.stdout) else {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    };
    Ok(TimedOutput { json, seconds: clock.elapsed().as_secs_f64() })
}

/// The median loose mass in percent over the unseen seeds, and on how many of them the asset falls.
fn summary_over_seeds(project: &Path, arguments: &str) -> BenchResult<String> {
    let mut loose = Vec::new();
    let mut falls = 0;
    for seed in UNSEEN_SEEDS {
        let run = blastlab(project, &format!("run {arguments} --set seed={seed}"))?.json;
        loose.push(100.0 * run["mass_loose"].as_f64().ok_or("no loose mass")?);
        falls += usize::from(run["stand"]["stands"] != true);
    }
    loose.sort_by(f64::total_cmp);
    let remark = if falls > 0 { format!(" ({falls} fall)") } else { String::new() };
    Ok(format!("{:.0}{remark}", loose[loose.len() / 2]))
}

/// The name of each row, and the text of its scenario of 400 chunks.
fn scenarios() -> BenchResult<Vec<(&'static str, String)>> {
    let sample = |name: &str| -> BenchResult<String> {
        let text = fs::read_to_string(format!("assets/{name}.ron"))?;
        Ok(text.replace("chunks: 500", "chunks: 400"))
    };
    let mut scenarios = vec![
        ("wall", sample("scenarios/wall")?),
        ("tower, gust", sample("scenarios/tower")?),
        ("tower, blast", sample("o3de/scenarios/tower")?),
        ("bridge, blast and weight", sample("scenarios/bridge")?),
        ("bridge, blast", sample("o3de/scenarios/bridge")?),
    ];
    if let Some(spot) = common::spot_mesh() {
        for mesh in &MESHES {
            scenarios.push((mesh.file, mesh.scenario_text(&spot.with_file_name(mesh.file))));
        }
    }
    Ok(scenarios)
}

/// Fits three variations of the scenario to the scenario itself.
fn print_row(project: &Path, name: &str, text: &str) -> BenchResult {
    fs::write(project.join("like.ron"), text)?;
    let mut cells = vec![summary_over_seeds(project, "like.ron")?];
    let run_seconds = blastlab(project, "run like.ron")?.seconds;

    let mut times = Vec::new();
    for (chunks, rules) in [(150, "documented"), (1500, "documented"), (400, "o3de")] {
        fs::write(
            project.join("own.ron"),
            text.replace("chunks: 400", &format!("chunks: {chunks}")),
        )?;
        let fit = format!("fit own.ron --like like.ron --rules {rules} -o fitted.ron");
        let fit_seconds = blastlab(project, &fit)?.seconds;
        times.push(format!("{fit_seconds:.1} ({:.0})", fit_seconds / run_seconds));

        let arguments = format!("own.ron --set rules={rules}");
        let before = summary_over_seeds(project, &arguments)?;
        let after = summary_over_seeds(project, &format!("{arguments} --library fitted.ron"))?;
        cells.push(format!("{before} → {after}"));
    }
    println!("| {name} | {} | {} |", cells.join(" | "), times.join(", "));
    Ok(())
}

fn main() -> BenchResult {
    let folder = tempfile::tempdir()?;
    let project = folder.path();
    Command::new(env!("CARGO_BIN_EXE_blastlab")).arg("new").arg(project).output()?;

    println!("| Asset | At 400 | 150 chunks | 1500 chunks | `o3de` at 400 | Seconds (runs) |");
    for (name, text) in scenarios()? {
        print_row(project, name, &text)?;
    }
    Ok(())
}
