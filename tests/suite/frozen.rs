//! Files as released versions saved them. They are never edited, and must always open whole.

use blastlab::formats;

use super::*;

fn frozen(name: &str) -> String {
    format!("{}/tests/frozen/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_version_1_project_opens_whole() {
    let project = Project::new();
    project.run(&["check", &frozen("v1")]).assert_ends(0, "");
    let configuration = formats::load_configuration(frozen("v1/blastlab.ron")).unwrap();
    assert_eq!(
        (&*configuration.library, configuration.stress_solver_iterations),
        ("libraries/masonry.ron", 250)
    );
    assert_eq!(configuration.severity_bands.moderate, 2e7);

    let library = project.run(&["info", &frozen("v1/libraries/masonry.ron"), "--json"]).json();
    let expected = serde_json::json!({
        "id": "5c1f0c52-8a3e-4b7d-9e21-0d6f4a7b3c90", "name": "Grès", "health": 4000.5,
        "force_divider": 0.25, "min_damage_threshold": 900.0, "max_damage_threshold": 2500.0,
        "stress_linear_factor": 1.5, "stress_angular_factor": 0.1, "color": "#c9a66b",
    });
    assert_eq!(library["materials"][0], expected);

    let scenario = project.run(&["info", &frozen("v1/scenarios/every-force.ron"), "--json"]).json();
    let count = |key: &str| scenario[key].as_array().unwrap().len();
    assert_eq!((count("parts"), count("forces"), count("expectations")), (2, 8, 3));
    // Their expectations hold only if the forces, and the vehicle's front and crash, were all read.
    project.run(&["run", &frozen("v1")]).assert_ends(0, "");
}

#[test]
fn the_other_files_of_version_1_open_whole() {
    let project = Project::new();
    let info =
        |name: &str| project.run(&["info", &frozen(&format!("v1/more/{name}")), "--json"]).json();
    let volume = |name: &str| (info(name)["volume"].as_f64().unwrap() * 1e3).round() / 1e3;
    assert_eq!(
        (volume("asset.ron"), volume("of-an-asset.ron"), volume("of-a-mesh.ron")),
        (8.0, 8.0, 1.0)
    );
    assert_eq!(info("baseline.json")["scenarios"], serde_json::json!(["every-force", "vehicle"]));
    assert_eq!(
        (&info("engine")["rules"], &info("engine")["stress_solver_iterations"]),
        (&"documented".into(), &70.into())
    );
    project.run(&["run", &frozen("v1/more/of-a-mesh.ron")]).assert_ends(0, "");
    project
        .run(&["convert", &frozen("v1/more/from-o3de.ron"), "back.blastmaterial"])
        .assert_ends(0, "");
    assert!(
        fs::read_to_string(project.path("back.blastmaterial"))
            .unwrap()
            .contains(r#"field="Flavour" value="nutty""#)
    );
}

#[test]
fn the_samples_of_the_first_release_still_meet_their_expectations() {
    Project::new().run(&["run", &frozen("release-0.1")]).assert_ends(0, "");
}

#[test]
fn the_files_of_version_2_open_whole() {
    let info = |name: &str| Project::new().run(&["info", &frozen(name), "--json"]).json();
    assert!((info("v2/asset.ron")["volume"].as_f64().unwrap() - 3.6).abs() < 1e-6);
    assert!((info("v2/of-a-mesh.ron")["size"][0].as_f64().unwrap() - 4.0).abs() < 1e-6);
}

#[test]
fn a_version_2_project_opens_whole_with_its_variant_up_to_date() {
    let project = Project::new();
    // The expectations hold only with both weapons read, and a variant that is out of date warns.
    let output = project.run(&["run", &frozen("v2/project")]);
    assert_eq!((output.status, &*output.stderr), (0, ""));
    let library = project.run(&["info", &frozen("v2/project/library.ron"), "--json"]).json();
    let parent = &library["materials"][0];
    let variant = &library["materials"][1];
    assert_eq!((&parent["density"], &parent["pattern"]), (&2700.0.into(), &"Slices".into()));
    assert_eq!(variant["variant"]["parent"], parent["id"]);
}

#[test]
fn cuts_by_part_interiors_and_an_export_of_version_2_open_whole() {
    let info = |name: &str| Project::new().run(&["info", &frozen(name), "--json"]).json();
    let hut = info("v2/hut.ron");
    assert!((hut["volume"].as_f64().unwrap() - (27.0 - 2.6_f64.powi(3) + 0.25)).abs() < 1e-3);
    assert_eq!(hut["chunks_by_depth"].as_array().unwrap().len(), 3);
    let interior = &info("v2/interiors.ron")["materials"][0]["interior"];
    assert_eq!((&interior["look"], &interior["size"]), (&"Wood".into(), &0.5.into()));
    assert!(interior["image"].as_str().unwrap().ends_with("crumb.png"));
    let export = info("v2/export.glb");
    assert_eq!(
        (&export["chunks"], &export["bonds"], &export["anchors"]),
        (&2.into(), &3.into(), &2.into())
    );
}

#[test]
fn a_crumpling_scenario_of_version_2_opens_whole() {
    let run = Project::new().run(&["run", &frozen("v2/cart.ron"), "--json"]).json();
    assert_eq!((&run["body"], &run["passed"]), (&"crumpling".into(), &true.into()), "{run}");
    assert_eq!(run["expectations"].as_array().unwrap().len(), 2);
}

#[test]
fn a_debris_budget_and_a_muted_force_of_version_2_open_whole() {
    let run = Project::new().run(&["run", &frozen("v2/debris.ron"), "--json"]).json();
    assert_eq!((&run["first_break"], &run["most_moving"]), (&0.5.into(), &6.into()));
}

#[test]
fn a_project_of_release_0_2_opens_whole() {
    let project = Project::new();
    let root = frozen("release-0.2");
    let check = project.run(&["check", &root]);
    assert_eq!((check.status, &*check.stdout), (0, "Checked 13 files: 0 problems\n"));
    let info = |name: &str| project.run(&["info", &format!("{root}/{name}"), "--json"]).json();
    for name in ["door.glb", "door-asset.ron"] {
        let door = info(name);
        assert_eq!(
            (&door["chunks"], &door["bonds"], &door["anchors"]),
            (&12.into(), &24.into(), &2.into())
        );
        assert!((door["volume"].as_f64().unwrap() - 1.0 * 0.1 * 2.0).abs() < 1e-6);
    }
    assert_eq!(info("baseline.json")["scenarios"].as_array().unwrap().len(), 10);

    // Saving the library again changes nothing in it, its variant's record included.
    project
        .run(&["convert", &format!("{root}/libraries/starter.ron"), "again.ron"])
        .assert_ends(0, "");
    let again = project.run(&["info", "again.ron", "--json"]).json();
    assert_eq!(again["materials"], info("libraries/starter.ron")["materials"]);

    let door = format!("{root}/scenarios/door.ron");
    let balance =
        project.run(&["balance", &door, "--targets", &format!("{root}/targets.csv"), "--json"]);
    let cells = balance.json()["cells"].take();
    let targets = cells.as_array().unwrap().iter().filter(|cell| !cell["target"].is_null());
    assert_eq!(targets.count(), 3);
}

#[test]
fn the_scenarios_of_release_0_2_match_its_baseline_but_for_what_blasts_throw_and_bumpers_take() {
    let root = frozen("release-0.2");
    let baseline = format!("{root}/baseline.json");
    let runs = Project::new().run(&["run", &root, "--baseline", &baseline, "--json"]).json();

    let mut differing = Vec::new();
    for run in runs.as_array().unwrap() {
        assert!(run["passed"] == true && run["baseline"]["found"] == true, "{run}");
        if run["baseline"]["passed"] == false {
            differing.push(run["scenario"].as_str().unwrap());
        }
    }
    // In release 0.2 the chunks that these blasts free stayed wedged, and broke the bonds around them.
    // Its cars had no bumpers.
    differing.sort_unstable();
    assert_eq!(
        differing,
        ["bridge", "car-front", "car-front-left", "coarse-wall", "house", "wall"]
    );
}

#[test]
fn a_version_3_project_opens_whole() {
    let project = Project::new();
    let root = frozen("v3");
    // A texture that is not found warns, and so does a variant whose digests no longer hold.
    let check = project.run(&["check", &root]);
    assert_eq!((check.status, &*check.stderr), (0, ""));
    let info = |name: &str| project.run(&["info", &format!("{root}/{name}"), "--json"]).json();
    let library = info("library.ron");
    let variant = &library["materials"][1]["variant"];
    assert!(variant["reference_digest"].is_string());
    assert!((variant["fitted"][1].as_f64().unwrap() - 0.129).abs() < 1e-6);
    assert_eq!(info("baseline.json")["scenarios"], serde_json::json!(["model", "yard/prop"]));
    // A tetrahedron with edges of 1, 1 and 2 m, in a GLB with version 2 of the extras.
    assert!((info("export.glb")["volume"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-6);
}

#[test]
fn the_bullets_shells_and_bursts_of_version_3_open_whole() {
    let run = Project::new().run(&["run", &frozen("v3-guns/guns.ron"), "--json"]).json();
    // A Health of 1000 takes three rounds of 400, which come 0.5 s apart from 0.1 s on.
    assert_eq!((&run["passed"], &run["first_break"]), (&true.into(), &1.1.into()), "{run}");
}

#[test]
fn the_expectations_on_cover_of_version_3_open_whole() {
    let run = Project::new().run(&["run", &frozen("v3-guns/cover.ron"), "--json"]).json();
    // A slice takes the top quarter off the wall.
    assert_eq!(run["expectations"][1]["description"], "68 to 82 % of cover left at 1.5 s");
    assert_eq!(run["passed"], true, "{run}");
}

#[test]
fn the_objects_of_a_scene_of_version_3_open_whole() {
    let run = Project::new().run(&["run", &frozen("v3-scene/yard.ron"), "--json"]).json();
    let objects = run["objects"].as_array().unwrap();
    let names: Vec<&Value> = objects.iter().map(|object| &object["name"]).collect();
    assert_eq!(names, ["Fence", "Side fence", "Backdrop", "Car"]);
    // A slice at three quarters of their height reaches the side fence and the scenery behind it.
    assert_eq!(run["passed"], true, "{run}");
    assert_eq!(objects[2]["mass_loose"], 0.0);
}

/// The scenarios of `plain-meshes`. Each would be another asset if its mesh were not taken literally.
const PLAIN_SCENARIOS: [&str; 3] =
    ["scenarios/gate.ron", "scenarios/wall.ron", "scenarios/blocks.ron"];
const PLAIN_MESHES: [&str; 3] = ["meshes/gate.obj", "meshes/wall.fbx", "meshes/blocks.obj"];

fn copy_of_plain_meshes(project: &Project, names: &[&str]) {
    for name in names {
        project.write(name, fs::read(frozen(&format!("plain-meshes/{name}"))).unwrap());
    }
}

fn assert_meshes_are_taken_literally(project: &Project, root: &str) {
    let [gate, wall, blocks] = PLAIN_SCENARIOS
        .map(|name| project.run(&["info", &format!("{root}/{name}"), "--json"]).json());

    // The gate's two groups are one part, and its collision mesh of 2 m³ counts too.
    let parts = gate["parts"].as_array().unwrap();
    let names: Vec<&Value> = parts.iter().map(|part| &part["name"]).collect();
    assert_eq!(names, ["Gate", "UCX_Gate"]);
    assert!((gate["volume"].as_f64().unwrap() - 4.0).abs() < 1e-6);
    // The wall's file says that it faces +X, which would turn its 0.5 m side from X to Y.
    assert!((wall["size"][0].as_f64().unwrap() - 0.5).abs() < 1e-6);
    // As pieces, the eight blocks would be bonded across their gaps. Only the lower four are anchored.
    assert_eq!((&blocks["chunks"], &blocks["bonds"]), (&8.into(), &4.into()));

    // The library has a variant for the gate, and one for the wall that is fitted like the gate.
    let check = project.run(&["check", root]);
    assert!(check.status == 0 && !check.stderr.contains("out of date"), "{}", check.stderr);
}

#[test]
fn plain_meshes_keep_their_parts_their_heading_and_their_variants() {
    assert_meshes_are_taken_literally(&Project::new(), &frozen("plain-meshes"));
}

#[test]
fn scenarios_with_plain_meshes_lose_nothing_if_they_are_saved_while_the_meshes_are_missing() {
    let project = Project(tempfile::tempdir().unwrap());
    copy_of_plain_meshes(&project, &["blastlab.ron", "library.ron"]);
    copy_of_plain_meshes(&project, &PLAIN_SCENARIOS);
    for name in PLAIN_SCENARIOS {
        fs::rename(project.path(name), project.path("scenarios/old.ron")).unwrap();
        project.run(&["convert", "scenarios/old.ron", name]).assert_ends(0, "");
        fs::remove_file(project.path("scenarios/old.ron")).unwrap();
        let saved = project.read(name);
        assert!(saved.contains("version: 3") && !saved.contains("plain_mesh"), "{saved}");
    }

    copy_of_plain_meshes(&project, &PLAIN_MESHES);
    assert_meshes_are_taken_literally(&project, ".");
    let hash_of = |path: &str| project.run(&["run", path, "--json"]).json()["hash"].take();
    for name in PLAIN_SCENARIOS {
        assert_eq!(hash_of(name), hash_of(&frozen(&format!("plain-meshes/{name}"))), "{name}");
    }
}

#[test]
fn dropping_one_of_the_migrated_settings_puts_the_variant_out_of_date() {
    let project = Project(tempfile::tempdir().unwrap());
    copy_of_plain_meshes(&project, &["blastlab.ron", "library.ron", "scenarios/gate.ron"]);
    copy_of_plain_meshes(&project, &PLAIN_MESHES);
    project
        .write("scenarios/old.ron", fs::read(frozen("plain-meshes/scenarios/wall.ron")).unwrap());
    project.command("convert scenarios/old.ron scenarios/wall.ron").assert_ends(0, "");

    project.edit("scenarios/wall.ron", "ignore_file_front: true,", "");
    project.command("check scenarios/wall.ron").assert_ends(0, "fitted to another asset");
}
