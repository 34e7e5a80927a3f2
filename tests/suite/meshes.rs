use super::*;

/// A block of 2 by 1 by 0.5 m.
const STEP: &str = include_str!("../frozen/v1/more/step.obj");

#[test]
fn a_fractured_mesh_is_described_run_and_follows_its_file() {
    let project = Project::new();
    fs::write(project.path("step.obj"), STEP).unwrap();
    let fracture = ["fracture", "step.obj", "--chunks", "30", "--size", "4", "--json", "-o"];
    let asset = project.run(&[&fracture[..], &["step.ron"]].concat()).json();
    assert!((24..=36).contains(&asset["chunks"].as_u64().unwrap()) && asset["pieces"] == 1);
    assert!((asset["volume"].as_f64().unwrap() - 8.0).abs() < 1e-6);
    assert_eq!(project.run(&["info", "step.ron", "--json"]).json()["bonds"], asset["bonds"]);
    project
        .run(&[&fracture[..], &["libraries/starter.ron"]].concat())
        .assert_ends(2, "holds a library");

    let scenario = r#"(kind: "scenario", version: 1, duration: 0.1, family: (asset: File(file: "..\\step.ron"),
        parts: [(name: "Step", material: (name: "Steel"), density: 1000)]))"#;
    fs::write(project.path("scenarios/step.ron"), scenario).unwrap();
    assert_eq!(
        project.run(&["run", "scenarios/step.ron", "--json"]).json()["chunks"],
        asset["chunks"]
    );
    let hash = |seed: &str| {
        project.run(&["run", "scenarios/step.ron", "--json", "--set", seed]).json()["hash"].take()
    };
    let plain = project.run(&["run", "scenarios/step.ron", "--json"]).json()["hash"].take();
    assert!(hash("seed=1") == plain && hash("seed=2") != plain);
    let thick = ["thick.ron", "--thickness", "5"];
    project.run(&[&fracture[..], &thick].concat()).assert_ends(2, "from 0.00004 to 4 m thick");

    fs::write(project.path("step.obj"), STEP.replace("0.5", "1")).unwrap();
    assert!(
        (project.run(&["info", "scenarios/step.ron", "--json"]).json()["volume"].as_f64().unwrap()
            - 16.0)
            .abs()
            < 1e-6
    );
    fs::write(project.path("step.obj"), "o Nothing\nv 0 0 0").unwrap();
    project.run(&["run", "scenarios/step.ron"]).assert_ends(2, "no triangles");
}
