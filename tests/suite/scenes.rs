//! Scenarios of several objects, through the commands.

use super::*;

/// A blast breaks the second of two walls. A third stands behind them as scenery.
const YARD: &str = r#"(
    kind: "scenario", version: 3, duration: 0.3, seed: 1,
    objects: [
        (
            name: "North",
            family: (
                asset: BuiltIn(shape: Wall, size: (3, 0.25, 2), pattern: Voronoi, chunks: 24),
                parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)],
            ),
        ),
        // This one is struck.
        (name: "East", position: (6, 0, 0), turn: 90, copy_of: "North"),
        (name: "Rock", position: (0, 8, 0), fixed: true, copy_of: "North"),
    ],
    forces: [
        (time: 0.2, action: ShockWave(center: (6.2, 0, 1.5), damage: 14000, outer_radius: 1.2)),
    ],
    expectations: [
        StandsUntil(time: 0.3),
        Of(object: "East", expect: BondsBroken(time: 0.3, min_percent: 1, max_percent: 100)),
    ],
)
"#;
const YARD_FILE: &str = "scenarios/yard.ron";

fn yard() -> Project {
    let project = Project::with_a_small_wall();
    project.write(YARD_FILE, YARD);
    project
}

fn object<'a>(run: &'a Value, name: &str) -> &'a Value {
    run["objects"].as_array().unwrap().iter().find(|object| object["name"] == name).unwrap()
}

#[test]
fn each_object_has_its_own_figures_and_expectations() {
    let project = yard();
    let output = project.command("run scenarios/yard.ron --json");
    output.assert_ends(0, "");
    let run = output.json();
    assert_eq!(run["bonds_broken"], 0);
    assert_eq!(object(&run, "North")["mass_loose"], 0.0);
    assert!(object(&run, "East")["bonds_broken"].as_u64().unwrap() > 0);
    assert!(run["expectations"][1]["description"].as_str().unwrap().starts_with("East: "));

    let of_east = project.command("run scenarios/yard.ron --json --object East").json();
    assert_eq!(of_east["bonds_broken"], object(&run, "East")["bonds_broken"]);
    assert_eq!((&of_east["hash"], &of_east["passed"]), (&run["hash"], &run["passed"]));
    project.command("run scenarios/yard.ron --object Eest").assert_ends(2, "did you mean `East`");
}

#[test]
fn a_stored_scenario_is_a_scene_of_one_object() {
    let run = Project::with_a_small_wall().command("run scenarios/small.ron --json").json();
    assert_eq!(run["objects"].as_array().unwrap().len(), 1);
    assert!(run["mass_loose"].as_f64().unwrap() > 0.0);
    assert_eq!(object(&run, "Wall")["mass_loose"], run["mass_loose"]);
}

#[test]
fn a_scene_that_cannot_run_is_refused_at_its_line() {
    for (old, new, complaint) in [
        ("position: (6, 0, 0)", "position: (1, 0, 0)", "East overlaps North near ("),
        ("name: \"Rock\"", "name: \"east\"", "Two objects are called \"east\""),
        ("turn: 90", "velocity: (1, 0, 0)", "East is anchored, so it cannot move"),
        ("position: (6, 0, 0)", "position: (6, 0, -1)", "East is in the ground"),
        ("fixed: true", "fixed: true, velocity: (1, 0, 0)", "Rock is fixed, so it cannot move"),
        ("copy_of: \"North\"", "copy_of: \"Rock\"", "No object above this one is called \"Rock\""),
        ("object: \"East\"", "object: \"West\"", "There is no object \"West\""),
        ("density: 2400", "density: -1", "North: Density is -1"),
    ] {
        let project = yard();
        let place = project.edit(YARD_FILE, old, new);
        project.command("run scenarios/yard.ron").assert_ends(2, &format!("{place}{complaint}"));
        let checked = project.command("check scenarios/yard.ron");
        assert!(checked.status != 0 && checked.stderr.contains(complaint), "{}", checked.stderr);
    }
}

#[test]
fn a_scene_is_written_with_its_copies_and_runs_the_same() {
    let project = yard();
    project.command("convert scenarios/yard.ron scenarios/again.ron").assert_ends(0, "");
    assert_eq!(project.read("scenarios/again.ron").matches("copy_of: \"North\"").count(), 2);
    let hash_of = |file: &str| project.run(&["run", file, "--json"]).json()["hash"].clone();
    assert_eq!(hash_of("scenarios/again.ron"), hash_of(YARD_FILE));
}

#[test]
fn a_baseline_names_the_object_that_has_changed() {
    let project = yard();
    project.command("run scenarios/yard.ron --save-baseline base.json").assert_ends(0, "");
    let same = project.command("run scenarios/yard.ron --baseline base.json --object East");
    assert!(same.status == 0 && same.stdout.contains("Identical"), "{}", same.stdout);

    project.edit(YARD_FILE, "position: (6, 0, 0)", "position: (6, 1.2, 0)");
    let moved = project.command("run scenarios/yard.ron --baseline base.json");
    assert_eq!(moved.status, 1);
    assert!(moved.stdout.contains("East: Bonds broken: "), "{}", moved.stdout);
    assert!(!moved.stdout.contains("North: Bonds broken: "), "{}", moved.stdout);
}

#[test]
fn the_set_speed_decides_whether_the_car_gets_through_the_wall() {
    let project = Project::new();
    let at = |speed: u32| {
        let line = format!("run scenarios/car-through-wall.ron --json --set speed={speed}");
        project.command(&line).json()
    };
    let (slow, fast) = (at(5), at(70));
    assert_eq!(object(&slow, "Wall")["mass_loose"], 0.0);
    // The car's outline is about a tenth of the wall's.
    assert!(object(&fast, "Wall")["mass_loose"].as_f64().unwrap() > 0.08);
    let impact = &object(&fast, "Car")["impacts"][0];
    assert!((impact["speed"].as_f64().unwrap() - 70.0).abs() < 2.0, "{impact}");
    assert!(object(&fast, "Wall").get("assessment").is_none());
}

#[test]
fn a_scene_gives_the_same_hash_on_any_number_of_threads() {
    let project = Project::new();
    for sample in ["car-to-car", "car-through-wall"] {
        let file = format!("scenarios/{sample}.ron");
        let hash_on = |threads| {
            let arguments = ["run", &file, "--json", "--set", "duration=1"];
            project.run_with(&[("RAYON_NUM_THREADS", threads)], &arguments).json()["hash"].clone()
        };
        assert_eq!(hash_on("1"), hash_on("3"), "{sample}");
    }
}

#[test]
fn an_expectation_of_scenery_fails_and_a_dropped_object_stands_until_it_breaks() {
    let project = yard();
    project.edit(
        YARD_FILE,
        "StandsUntil(time: 0.3)",
        r#"Of(object: "Rock", expect: StandsUntil(time: 0.3))"#,
    );
    let run = project.command("run scenarios/yard.ron --json").json();
    assert_eq!(run["expectations"][0]["passed"], false);
    assert!(run["expectations"][0]["observed"].as_str().unwrap().contains("fixed scenery"));

    // In 0.3 s it falls by 0.44 m, and so meets nothing.
    let dropped = YARD
        .replace(r#"name: "North","#, r#"name: "North", position: (0, 0, 2),"#)
        .replace("parts: [", "anchors: (), parts: [");
    project.write(YARD_FILE, dropped);
    let run = project.command("run scenarios/yard.ron --json").json();
    assert_eq!(run["expectations"][0]["passed"], true, "{run}");
}

#[test]
fn a_speed_on_an_object_is_not_taken_for_a_misspelt_seed() {
    let project = yard();
    project.edit(YARD_FILE, "turn: 90", "speed: 50");
    project.command("run scenarios/yard.ron").assert_ends(2, "give a `velocity` in m/s");
}

#[test]
fn the_standard_batch_of_a_scene_is_of_its_first_vehicle() {
    let yard = format!("{}/tests/frozen/v3-scene/yard.ron", env!("CARGO_MANIFEST_DIR"));
    let flags = ["--crashes=30", "--no-weapons", "--set", "duration=0.1", "--json"];
    let output = Project::new().run(&[&["run", &yard][..], &flags].concat());
    output.assert_ends(0, r#"tests "Car" by itself"#);
    assert_eq!(output.json()[0]["body"], "crumpling");
}
