//! The rates in docs/validation.md: how often a baseline fails after an edit of 0.1 %, which it should
//! let pass, and after one of 20 %, which it should catch.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod common;

use std::{path::Path, process::Command};

use blastlab::{
    formats::{load_library, save_library},
    material::Property,
};
use serde_json::Value;

use self::common::BenchResult;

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

/// Multiplies one property of a material.
#[derive(Clone, Copy)]
struct PropertyEdit {
    property: Property,
    factor: f32,
}

fn edits_of(properties: &[Property], factors: [f32; 2]) -> Vec<PropertyEdit> {
    properties
        .iter()
        .flat_map(|&property| factors.map(|factor| PropertyEdit { property, factor }))
        .collect()
}

/// Runs a command line in the project's folder, and returns its standard output.
fn blastlab(project: &Path, line: &str) -> BenchResult<Vec<u8>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blastlab"));
    Ok(command.args(line.split(' ')).current_dir(project).output()?.stdout)
}

/// Runs the command line `run` with an edited library, and returns the `baseline` of its JSON.
fn compare_after(
    edit: PropertyEdit,
    material_name: &str,
    project: &Path,
    run: &str,
) -> BenchResult<Value> {
    let mut library = load_library("libraries/starter.ron")?;
    let material = library
        .materials
        .iter_mut()
        .find(|material| material.name == material_name)
        .ok_or("no material")?;
    material.set(edit.property, edit.factor * material.get(edit.property));
    save_library(project.join("edited.ron"), &library)?;

    let json = blastlab(project, &format!("{run} --library edited.ron --baseline b.json --json"))?;
    Ok(serde_json::from_slice::<Value>(&json)?["baseline"].take())
}

fn print_row(project: &Path, scenario: &str, material: &str) -> BenchResult {
    let small_edits = edits_of(Property::ALL, [0.999, 1.001]);
    let large_edits = edits_of(&[Property::Health, Property::ForceDivider], [0.8, 1.2]);
    let mut false_alarms = 0;
    let mut missed = Vec::new();
    for seed in SEEDS {
        let run = format!("run scenarios/{scenario} --set seed={seed}");
        blastlab(project, &format!("{run} --save-baseline b.json"))?;
        for &edit in &small_edits {
            if compare_after(edit, material, project, &run)?["passed"] != true {
                false_alarms += 1;
            }
        }
        for &edit in &large_edits {
            let comparison = compare_after(edit, material, project, &run)?;
            if comparison["passed"] != false {
                let change = comparison["differences"][0]["change"].as_f64().unwrap_or(0.0);
                missed.push(format!("{} × {}: {change:.1} %", edit.property.key(), edit.factor));
            }
        }
    }

    let small_count = SEEDS.len() * small_edits.len();
    let large_count = SEEDS.len() * large_edits.len();
    let caught = large_count - missed.len();
    println!(
        "| {scenario} | {false_alarms} of {small_count} | {caught} of {large_count} | {} |",
        missed.join(", ")
    );
    Ok(())
}

fn main() -> BenchResult {
    let project = tempfile::tempdir()?;
    blastlab(project.path(), "new .")?;
    println!(
        "| Scenario | False alarms | Caught | Missed, with the largest change beyond the spread |"
    );
    for (scenario, material) in SUBJECTS {
        print_row(project.path(), scenario, material)?;
    }
    Ok(())
}
