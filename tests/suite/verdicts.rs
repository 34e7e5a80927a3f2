//! Runs fail or warn where a silent pass would mislead, and reports reveal no private paths.

use super::*;

fn scenarios_in_baseline(project: &Project, baseline: &str) -> Value {
    project.run(&["info", baseline, "--json"]).json()["scenarios"].take()
}

#[test]
fn a_vanished_scenario_fails_the_baseline_of_a_whole_project_until_that_is_accepted() {
    let project = Project::with_a_small_wall();
    project.write("scenarios/other.ron", SMALL_WALL);
    project.command("run . --repeats 0 --save-baseline b.json").assert_ends(0, "");
    project.write("scenarios/farm/gate.ron", SMALL_WALL);
    project
        .command("run scenarios/farm --repeats 0 --save-baseline b.json --replace")
        .assert_ends(0, "");
    project
        .command("run scenarios/farm --baseline b.json")
        .assert_ends(0, "\"other\", which was not run");
    fs::remove_file(project.path("scenarios/other.ron")).unwrap();

    project.command("run scenarios/small.ron --baseline b.json").assert_ends(0, "");
    let run = project.command("run . --baseline b.json --markdown r.md --junit r.xml");
    run.assert_ends(1, "\"other\"");
    assert!(project.read("r.md").starts_with("## ❌ 1 of 3 runs failed"));
    assert!(project.read("r.xml").contains("failures=\"1\""));
    project.command("run . --repeats 0 --save-baseline b.json --replace").assert_ends(0, "");
    project.command("run . --baseline b.json").assert_ends(0, "");
}

#[test]
fn a_run_goes_by_its_path_also_in_a_baseline_of_release_0_2() {
    for is_of_release_0_2 in [false, true] {
        let project = Project::with_a_small_wall();
        project.write("scenarios/city/wall.ron", SMALL_WALL);
        project.command("run scenarios/city/wall.ron --repeats 0 --save-baseline b.json");
        if is_of_release_0_2 {
            project.edit("b.json", "\"named_by_path\": true,", "");
            project.edit("b.json", "city/wall", "wall");
        }
        project.write("scenarios/cave/wall.ron", SMALL_WALL.replace("(3,", "(8,"));
        let compare = || project.command("run scenarios/city/wall.ron --baseline b.json --json");
        assert_eq!(compare().json()["baseline"]["identical"], true);
        project.command("run scenarios/cave/wall.ron --repeats 0 --save-baseline b.json");
        assert_eq!(
            scenarios_in_baseline(&project, "b.json"),
            serde_json::json!(["city/wall", "cave/wall"])
        );
        assert_eq!(compare().json()["baseline"]["identical"], true);
    }
}

#[test]
fn shards_that_save_into_one_baseline_at_once_keep_each_others_runs() {
    const SHARDS: usize = 6;
    let project = Project::with_a_small_wall();
    for number in 1..SHARDS {
        project.write(&format!("scenarios/copy{number}.ron"), SMALL_WALL);
    }
    std::thread::scope(|scope| {
        for shard in 1..=SHARDS {
            let outputs = format!("--save-baseline b.json --csv {shard}.csv");
            let command = format!("run . --shard {shard}/{SHARDS} --repeats 0 {outputs}");
            let project = &project;
            scope.spawn(move || project.command(&command).assert_ends(0, ""));
        }
    });
    assert_eq!(scenarios_in_baseline(&project, "b.json").as_array().unwrap().len(), SHARDS);
    assert_eq!(project.read(".blastlab-outputs").matches(".csv").count(), SHARDS);
}

#[test]
fn reports_hold_no_absolute_paths() {
    let project = Project::with_a_small_wall();
    let elsewhere = tempfile::tempdir().unwrap();
    let wall = "BuiltIn(shape: Wall, size: (3, 0.25, 2), pattern: Voronoi, chunks: 24)";
    let outside = elsewhere.path().join("private folder/far.obj");
    for (name, mesh) in [("near", Path::new("../art/gone.obj")), ("far", &outside)] {
        let asset = format!("Mesh(file: {mesh:?}, fracture: (pattern: Voronoi, chunks: 8))");
        project.write(&format!("scenarios/{name}.ron"), SMALL_WALL.replace(wall, &asset));
    }
    let root = project.0.path().to_str().unwrap();
    project.run(&["run", root, "--markdown", "r.md", "--html", "r.html", "--junit", "r.xml"]);
    for report in ["r.md", "r.html", "r.xml"] {
        let text = project.read(report).replace('\\', "");
        assert!(text.contains("art/gone.obj") && text.contains("far.obj"), "{text}");
        let elsewhere = elsewhere.path().file_name().unwrap().to_str().unwrap();
        assert!(
            !text.contains(root) && !text.contains(elsewhere) && !text.contains("private"),
            "{text}"
        );
    }
}

#[test]
fn converting_for_the_engine_names_the_scenarios_that_fall_there() {
    let project = Project::with_a_small_wall();
    project.write("scenarios/weightless.ron", SMALL_WALL.replace("seed: 1", "self_weight: false"));
    let stands = |name: &str| {
        let run = project.command(&format!("run scenarios/{name}.ron --set rules=o3de --json"));
        run.json()["stand"]["stands"].take()
    };
    assert_eq!((stands("small"), stands("weightless")), (false.into(), true.into()));
    let convert = project.command(&format!("convert {STARTER} out.blastmaterial"));
    convert.assert_ends(0, "The scenario small does not stand under O3DE's rules");
    assert!(!convert.stderr.contains("weightless"));
}

#[test]
fn a_health_of_zero_under_the_engines_rules_is_warned_of() {
    let project = Project::with_a_small_wall();
    let run = |rules: &str| project.command(&format!("run . --set health=0 --set rules={rules}"));
    assert!(run("o3de").stderr.contains("never breaks"));
    assert!(!run("documented").stderr.contains("never breaks"));
}

#[test]
fn a_tables_names_mean_the_same_however_they_are_spelt_and_its_sums_are_no_materials() {
    let project = Project::with_a_small_wall();
    let ids_in = |table: &str| {
        project.write("sheet.csv", table);
        let library = project.command("info sheet.csv --json").json();
        Vec::from_iter(
            library["materials"].as_array().unwrap().iter().map(|material| material["id"].clone()),
        )
    };
    let plain = ids_in("name,health\nOld brick,5\nGr\u{e8}s,7\n");
    assert_eq!(ids_in("name,health\nOld\u{a0}brick,5\nGre\u{300}s,7\nTotal,12\n"), plain);
}
