//! Baselines that tell noise from change, and `run`'s seeds, shards and summaries.

use super::*;

const COVER: &str = "scenarios/cover.ron";

/// The first run in the project's `b.json`.
fn saved_run(project: &Project) -> Value {
    serde_json::from_str::<Value>(&project.read("b.json")).unwrap()["runs"][0].take()
}

#[test]
#[ignore = "a long sweep"]
fn noise_passes_and_a_change_fails_with_its_cause_and_its_ranges() {
    let project = Project::new();
    let run = |more: &str| {
        project.command(&format!(
            "run scenarios/car-front.ron --set duration=1 --set body=fracturing --json {more}"
        ))
    };
    run("--save-baseline b.json");
    let saved = saved_run(&project);
    let repeats = saved["repeats"].as_array().unwrap().iter();
    let broken =
        Vec::from_iter(repeats.chain([&saved]).map(|run| run["bonds_broken"].as_f64().unwrap()));
    assert_eq!(broken.len(), 8);

    let mut library =
        blastlab::formats::load_library(project.path("libraries/starter.ron")).unwrap();
    let body = library.materials.iter().position(|material| material.name == "Car body").unwrap();
    let health = library.materials[body].health;
    let mut with_health = |health: f32, flags: &str| {
        library.materials[body].health = health;
        blastlab::formats::save_library(project.path("edited.ron"), &library).unwrap();
        run(&format!("--library edited.ron --baseline b.json {flags}")).json()["baseline"].take()
    };
    let noise = with_health(health * 1.001, "--tolerance 1");
    assert!(noise["identical"] == false && noise["passed"] == true, "{noise}");

    let change = with_health(health / 4.0, "--repeats 2");
    let cause = format!("Material Car body, Health: {health} → {}", health / 4.0);
    assert!(
        change["passed"] == false && change["causes"] == serde_json::json!([cause]),
        "{change}"
    );
    let mut differences = change["differences"].as_array().unwrap().iter();
    let bonds = differences.find(|difference| difference["what"] == "Bonds broken").unwrap();
    let ends = [f64::min, f64::max].map(|pick| broken.iter().copied().reduce(pick).unwrap());
    assert_eq!(bonds["old_range"], serde_json::json!(ends));
    assert!(bonds["new_range"][0].as_f64().unwrap() > ends[1], "{bonds}");
}

#[test]
fn a_run_that_breaks_nothing_is_not_repeated_and_a_smooth_one_only_twice() {
    let project = Project::new();
    for (line, repeats) in
        [("duration=0.5", 0), ("duration=0.8", 2), ("duration=0.8 --repeats 0", 0)]
    {
        project.command(&format!("run scenarios/wall.ron --save-baseline b.json --set {line}"));
        assert_eq!(saved_run(&project)["repeats"].as_array().unwrap().len(), repeats, "{line}");
    }
}

#[test]
fn the_causes_name_settings_forces_and_meshes() {
    let project = Project::new();
    let tetrahedron = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
    project.write("rock.obj", tetrahedron);
    project.write(
        "rock.ron",
        r#"(kind: "scenario", version: 2, duration: 0.1, seed: 1, family: (
        asset: Mesh(file: "rock.obj", fracture: (chunks: 5)),
        parts: [(name: "Mesh", material: (name: "Stone"), density: 2000)]),
        forces: [(time: 0, name: "Bang", action: ShockWave(center: (0, 0, 0), damage: 1, outer_radius: 1))])"#,
    );
    project.command("run rock.ron --save-baseline b.json").assert_ends(0, "");
    project.edit("rock.obj", "v 1 0 0", "v 0.9 0 0");
    project.edit("rock.ron", "damage: 1,", "damage: 2.5,");
    project.edit("rock.ron", "2000", "2100");
    let text = project.command("run rock.ron --baseline b.json --set seed=4").stdout;
    assert!(text.lines().next().unwrap().ends_with("and 3 other inputs changed."), "{text}");
    let causes =
        Vec::from_iter(text.lines().skip(2).take_while(|line| !line.is_empty()).map(str::trim));
    assert!(causes[0] == "Changed since the baseline" && causes[1].starts_with("Asset, geometry"));
    let others = [
        "Force Bang, ShockWave damage: 1 → 2.5",
        "Part Mesh, density: 2000 → 2100",
        "Scenario, seed: 1 → 4",
    ];
    assert_eq!(causes[2..], others);
}

#[test]
fn a_baseline_without_a_spread_still_compares_and_says_how_to_renew_it() {
    let project = Project::new();
    let mut old = project.run(&["run", COVER, "--json"]).json();
    old.as_object_mut().unwrap().remove("mass_loose");
    project.write("b.json", old.to_string());
    project.run(&["run", COVER, "--baseline", "b.json"]).assert_ends(0, "renew it");
    let changed =
        project.run(&["run", COVER, "--baseline", "b.json", "--set", "health=2000", "--json"]);
    assert_eq!(changed.json()["baseline"]["passed"], false);
}

#[test]
fn an_expectation_that_holds_on_its_own_seed_alone_is_fragile() {
    let project = Project::new();
    let pieces = |seed: u32| {
        let line = format!("run scenarios/wall.ron --set duration=1 --set seed={seed} --json");
        project.command(&line).json()["pieces"].take()
    };
    let own = pieces(1);
    let differing_seeds = [2, 3].into_iter().filter(|&seed| pieces(seed) != own).count();
    let exact = format!("expectations: [Pieces(time: 1, min: {own}, max: {own}),");
    project.edit("scenarios/wall.ron", "expectations: [", &exact);
    let run = project
        .command("run scenarios/wall.ron --set duration=1 --set seed=1 --seeds 3 --json")
        .json();
    let [exact, stands] = [0, 1].map(|index| &run["expectations"][index]);
    assert!(exact["fragile"] == true && exact["passed"] == false, "{exact}");
    assert!(exact["observed"].as_str().unwrap().contains(&format!("{differing_seeds} of 3 seeds")));
    assert!(stands["fragile"] == false && stands["passed"] == true, "{stands}");
}

#[test]
fn shards_share_the_runs_and_only_what_no_shard_has_is_reported_as_gone() {
    let project = Project::new();
    for name in ["a", "b", "c", "gone"] {
        project.write(&format!("few/{name}.ron"), project.read(COVER));
    }
    project.command("run few --save-baseline b.json --repeats 0").assert_ends(0, "");
    fs::remove_file(project.path("few/gone.ron")).unwrap();
    for (shard, names) in [("1/2", &["a", "c"][..]), ("2/2", &["b"]), ("5/5", &[])] {
        let output = project
            .command(&format!("run few --shard {shard} --baseline b.json --json --junit j.xml"));
        output.assert_ends(1, "\"gone\", but there is no such scenario");
        let runs = output.json();
        assert!(runs.as_array().unwrap().iter().map(|run| &run["scenario"]).eq(names), "{runs}");
        assert_eq!(project.read("j.xml").matches("<failure").count(), 1);
    }
    for shard in ["0/2", "3/2", "2", "1/0"] {
        project.command(&format!("run few --shard {shard}")).assert_ends(2, "I/N");
    }
}

#[test]
#[ignore = "a long sweep"]
fn the_summaries_open_with_the_verdict_and_keep_names_as_text() {
    let project = Project::new();
    project.write("[a](b)_@c.ron", project.read(COVER));
    project.command("run [a](b)_@c.ron --save-baseline b.json").assert_ends(0, "");
    let flags = "--set health=2000 --baseline b.json --markdown s.md --html r.html";
    project.command(&format!("run [a](b)_@c.ron {flags}")).assert_ends(1, "");
    let (summary, page) = (project.read("s.md"), project.read("r.html"));
    assert!(summary.starts_with("## ❌ 1 of 1 run failed"), "{summary}");
    assert!(summary.contains("**\\[a\\](b)\\_@\u{2060}c**"), "{summary}");
    let order = [
        "<h1",
        "Health rose from 1000 to 2000",
        "b.json",
        "Health: 1000 → 2000",
        "Failures",
        "All runs",
    ];
    assert!(order.map(|text| page.find(text).unwrap()).is_sorted());
}

#[test]
fn saving_keeps_the_other_runs_of_an_old_baseline_as_they_are() {
    let project = Project::with_a_small_wall();
    let old = include_str!("../frozen/release-0.1/baseline.json");
    project.write("b.json", old);
    project
        .command("run scenarios/small.ron --save-baseline b.json --repeats 0")
        .assert_ends(0, "");

    let runs_in = |text: &str| {
        serde_json::from_str::<Value>(text).unwrap()["runs"].as_array().unwrap().clone()
    };
    let mut saved = runs_in(&project.read("b.json"));
    assert_eq!(saved.pop().unwrap()["scenario"], "small");
    assert_eq!(saved, runs_in(old));
}

#[test]
fn counts_with_a_decimal_point_are_read_as_the_same_counts() {
    let project = Project::with_a_small_wall();
    let mut run = project.command("run . --json").json();
    for key in ["bonds_broken", "pieces"] {
        run[key] = run[key].as_f64().into();
    }
    project.write("b.json", run.to_string());
    let again = project.command("run . --baseline b.json --json").json();
    assert_eq!(again["baseline"]["identical"], true);
    assert_eq!(again["baseline"]["differences"], serde_json::json!([]));
}
