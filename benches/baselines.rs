//! The rates in docs/baselines.md: how often a baseline fails for an edit of a hair, and for one of a fifth.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{path::Path, process::Command};

use blastlab::{
    formats::{load_library, save_library},
    material::Property,
};
use serde_json::Value;

use self::common::Outcome;

const SEEDS: [u32; 2] = [21, 22];
/// Each scenario with its settings, and the material that most of it is made of.
const SUBJECTS: [(&str, &str); 6] = [
    ("car-front-left.ron", "Car body"),
    ("car-rear.ron", "Car body"),
    ("car-front.ron --set body=fracturing", "Car body"),
    ("wall.ron", "Concrete"),
    ("tower.ron", "Brick"),
    ("bridge.ron", "Stone"),
];

fn blastlab(project: &Path, line: &str) -> Outcome<Vec<u8>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blastlab"));
    Ok(command.args(line.split(' ')).current_dir(project).output()?.stdout)
}

/// The `baseline` of the JSON of `run`, with one value of the library times `factor`.
fn after_edit(project: &Path, run: &str, name: &str, edit: (Property, f32)) -> Outcome<Value> {
    let (mut library, (property, factor)) = (load_library("libraries/starter.ron")?, edit);
    let material = library.materials.iter_mut().find(|it| it.name == name).ok_or("no material")?;
    material.set(property, factor * material.get(property));
    save_library(project.join("edited.ron"), &library)?;
    let json = blastlab(project, &format!("{run} --library edited.ron --baseline b.json --json"))?;
    Ok(serde_json::from_slice::<Value>(&json)?["baseline"].take())
}

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    let project = folder.path();
    blastlab(project, "new .")?;
    println!(
        "| Scenario | False alarms | Caught | Missed, with the largest change beyond the spread |"
    );
    for (scenario, material) in SUBJECTS {
        let (mut alarms, mut caught, mut missed) = (0, 0, Vec::new());
        let small = Property::ALL.iter().flat_map(|&it| [(it, 0.999), (it, 1.001)]);
        let large = [Property::Health, Property::ForceDivider].map(|it| [(it, 0.8), (it, 1.2)]);
        for seed in SEEDS {
            let run = format!("run scenarios/{scenario} --set seed={seed}");
            blastlab(project, &format!("{run} --save-baseline b.json"))?;
            for edit in small.clone() {
                alarms += usize::from(after_edit(project, &run, material, edit)?["passed"] != true);
            }
            for &edit @ (property, factor) in large.as_flattened() {
                let compared = after_edit(project, &run, material, edit)?;
                let change = compared["differences"][0]["change"].as_f64().unwrap_or(0.0);
                match compared["passed"] == false {
                    true => caught += 1,
                    false => missed.push(format!("{} × {factor}: {change:.1} %", property.key())),
                }
            }
        }
        let (small, large) = (SEEDS.len() * small.count(), caught + missed.len());
        println!(
            "| {scenario} | {alarms} of {small} | {caught} of {large} | {} |",
            missed.join(", ")
        );
    }
    Ok(())
}
