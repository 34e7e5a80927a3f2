//! The table in docs/fitting.md: `blastlab fit`, judged by `run` on seeds that it has not tried.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{fs, path::Path, process::Command, time::Instant};

use serde_json::Value;

use self::common::Outcome;

const UNSEEN_SEEDS: std::ops::Range<u32> = 101..108;

/// The JSON that a command prints in the project's folder, and the seconds that it took.
fn blastlab(project: &Path, line: &str) -> Outcome<(Value, f64)> {
    let (mut command, clock) = (Command::new(env!("CARGO_BIN_EXE_blastlab")), Instant::now());
    let output = command.args(line.split(' ')).arg("--json").current_dir(project).output()?;
    let json = serde_json::from_slice(&output.stdout);
    let json = json.map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok((json, clock.elapsed().as_secs_f64()))
}

/// The median of the loose mass in percent, and on how many seeds it does not stand.
fn showing(project: &Path, arguments: &str) -> Outcome<String> {
    let (mut loose, mut falls) = (Vec::new(), 0);
    for seed in UNSEEN_SEEDS {
        let (run, _) = blastlab(project, &format!("run {arguments} --set seed={seed}"))?;
        loose.push(100.0 * run["mass_loose"].as_f64().ok_or("no loose mass")?);
        falls += usize::from(run["stand"]["stands"] != true);
    }
    loose.sort_by(f64::total_cmp);
    let remark = if falls > 0 { format!(" ({falls} fall)") } else { String::new() };
    Ok(format!("{:.0}{remark}", loose[loose.len() / 2]))
}

/// Each with its name, and the text of a scenario of 400 chunks.
fn scenarios() -> Outcome<Vec<(&'static str, String)>> {
    let sample = |name: &str| -> Outcome<String> {
        let text = fs::read_to_string(format!("assets/{name}.ron"))?;
        Ok(text.replace("chunks: 500", "chunks: 400"))
    };
    let mut found = vec![
        ("wall", sample("scenarios/wall")?),
        ("tower, gust", sample("scenarios/tower")?),
        ("tower, blast", sample("o3de/scenarios/tower")?),
        ("bridge, blast and weight", sample("scenarios/bridge")?),
        ("bridge, blast", sample("o3de/scenarios/bridge")?),
    ];
    let Some(spot) = common::real_mesh() else { return Ok(found) };
    for (name, size, material, density, center, damage) in [
        ("spot.obj", 3, "Concrete", 2400, (0.6, -0.6, 2.0), 14_000),
        ("kaykit_wall_doorway.glb", 4, "Brick", 1900, (1.2, -0.5, 2.8), 8000),
        ("kaykit_pillar.obj", 8, "Stone", 2600, (0.0, -1.0, 6.8), 20_000),
    ] {
        let file = spot.with_file_name(name);
        found.push((name, format!(
            r#"(kind: "scenario", version: 2, duration: 3, seed: 1, family: (
            asset: Mesh(file: {file:?}, import: (size: {size}), fracture: (chunks: 400)),
            anchors: (plane: (side: MinusZ)),
            parts: [(name: "All", material: (name: {material:?}), density: {density})]),
            forces: [(time: 0.5, action: ShockWave(
                center: {center:?}, damage: {damage}, inner_radius: 0.5, outer_radius: 1.9, push: 2600))])"#
        )));
    }
    Ok(found)
}

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let project = folder.path();
    Command::new(env!("CARGO_BIN_EXE_blastlab")).arg("new").arg(project).output()?;
    let [run, table] =
        ["run", "balance"].map(|it| blastlab(project, &format!("{it} scenarios/wall.ron")));
    let (run, table) = (run?.1, table?.1);
    println!("The wall's balance table: {table:.1} s, as long as {:.0} runs\n", table / run);

    println!("| Asset | At 400 | 150 chunks | 1500 chunks | `o3de` at 400 | Seconds (runs) |");
    for (name, text) in scenarios()? {
        fs::write(project.join("like.ron"), &text)?;
        let (mut cells, mut times) = (vec![showing(project, "like.ron")?], Vec::new());
        let (_, run) = blastlab(project, "run like.ron")?;
        for (chunks, rules) in [(150, "documented"), (1500, "documented"), (400, "o3de")] {
            let own = text.replace("chunks: 400", &format!("chunks: {chunks}"));
            fs::write(project.join("own.ron"), own)?;
            let fit = format!("fit own.ron --like like.ron --rules {rules} -o fitted.ron");
            let (_, seconds) = blastlab(project, &fit)?;
            times.push(format!("{seconds:.1} ({:.0})", seconds / run));
            let before = format!("own.ron --set rules={rules}");
            let after = showing(project, &format!("{before} --library fitted.ron"))?;
            cells.push(format!("{} → {after}", showing(project, &before)?));
        }
        println!("| {name} | {} | {} |", cells.join(" | "), times.join(", "));
    }
    Ok(())
}
