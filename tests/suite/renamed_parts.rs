//! A part that is renamed in the mesh keeps its material, or the user is asked.

use super::*;

/// An OBJ of cubes of 1 m, each with its name and the height of its underside.
pub fn cubes(parts: &[(&str, f64)]) -> String {
    const FACES: [[usize; 4]; 6] =
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let mut text = String::new();
    for (index, (name, height)) in parts.iter().enumerate() {
        text += &format!("o {name}\n");
        for corner in 0..8 {
            let [x, y, z] = [4, 2, 1].map(|bit| f64::from(u8::from(corner & bit != 0)));
            text += &format!("v {x} {} {z}\n", y + height);
        }
        for face in FACES {
            let [a, b, c, d] = face.map(|corner| 8 * index + corner + 1);
            text += &format!("f {a} {b} {c} {d}\n");
        }
    }
    text
}

const STACK: &str = r#"(kind: "scenario", version: 2, duration: 0.1, family: (
    asset: Mesh(file: "stack.obj", fracture: (pattern: Voronoi, chunks: 12, parts: {"Pane": Whole})),
    parts: [
        (name: "Wall", material: (name: "Brick"), density: 1900),
        (name: "Door", material: (name: "Wood"), density: 600),
        (name: "Pane", material: (name: "Glass"), density: 2500),
    ]))"#;

fn run_with_names(project: &Project, [wall, door, pane]: [&str; 3]) -> Output {
    project.write("stack.obj", cubes(&[(wall, 0.0), (door, 1.0), (pane, 2.0)]));
    project.command("run stack.ron --json")
}

#[test]
fn a_plainly_renamed_part_runs_as_it_did_with_its_material_and_its_cut() {
    let project = Project::with_a_small_wall();
    project.write("stack.ron", STACK);
    let original = run_with_names(&project, ["Wall", "Door", "Pane"]).json();
    for names in [
        ["Wall", "Door", "Window"],
        ["wall.001", "door.001", "pane.001"],
        ["SM_Wall", "Hatch", "SM_Pane_Large"],
    ] {
        let run = run_with_names(&project, names);
        assert!(run.stderr.contains("made of Glass, like \"Pane\""), "{}", run.stderr);
        let run = run.json();
        assert_eq!((&run["hash"], &run["stand"]), (&original["hash"], &original["stand"]));
    }
}

#[test]
fn parts_that_cannot_be_told_apart_are_not_guessed() {
    let project = Project::with_a_small_wall();
    project.write("stack.ron", STACK);
    let run = run_with_names(&project, ["Wall", "Hatch", "Window"]);
    run.assert_ends(
        2,
        r#"stack.ron:3: The mesh's parts were "Door", "Pane", and are now "Hatch", "Window""#,
    );
}

#[test]
fn parts_whose_numbers_have_shifted_are_not_taken_for_their_namesakes() {
    let project = Project::with_a_small_wall();
    let numbered =
        STACK.replace("Wall", "Cube").replace("Door", "Cube.001").replace("Pane", "Cube.002");
    project.write("stack.ron", numbered);
    assert!(run_with_names(&project, ["Cube", "Cube.001", "Cube.002"]).status == 0);
    run_with_names(&project, ["Cube.001", "Cube.002", "Cube.003"]).assert_ends(2, "which is which");
}
