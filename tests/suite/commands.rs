//! The basics of `new`, `info`, `check` and `run`: their output, flags and exit statuses.

use super::*;

const WALL: &str = "scenarios/wall.ron";

/// Runs the wall for one second, which is long enough for its projectile to land, with `more` arguments.
fn run_briefly(project: &Project, more: &[&str]) -> Output {
    project.run(&[&["run", WALL, "--json", "--set", "duration=1"], more].concat())
}

#[test]
fn new_writes_a_sound_project_and_never_over_one() {
    let project = Project::new();
    project.run(&["check", "."]).assert_ends(0, "");
    project.edit(STARTER, "Glass", "Mine");
    project.run(&["new", "."]).assert_ends(2, "exists already");
    assert!(project.read(STARTER).contains("Mine"));
}

#[test]
fn an_empty_project_has_materials_and_weapons_but_no_scenarios() {
    let project = Project::new();
    project.command("new game --empty --rules o3de").assert_ends(0, "");
    project.command("check game").assert_ends(0, "");
    assert_eq!(fs::read_dir(project.path("game/scenarios")).unwrap().count(), 0);
    let info = project.command("info game --json").json();
    assert!(info["rules"] == "o3de" && info["materials"].as_array().unwrap().len() > 5, "{info}");
    assert!(project.read("game/blastlab.ron").contains("Grenade"));
    project.command("run game").assert_ends(2, "scenario");
}

#[test]
fn info_describes_each_kind_of_file() {
    let project = Project::new();
    let library = project.run(&["info", STARTER, "--json"]).json();
    let concrete = &library["materials"][4];
    assert_eq!((&concrete["name"], &concrete["force_divider"]), (&"Concrete".into(), &0.08.into()));
    assert_eq!(concrete["id"].as_str().unwrap().len(), 36);
    assert!(project.run(&["info", STARTER]).stdout.contains("Reinforced concrete"));

    let configuration = project.run(&["info", "blastlab.ron", "--json"]).json();
    assert_eq!(configuration["library"], STARTER);
    assert_eq!(configuration["stress_solver_iterations"], 180);

    let wall = project.run(&["info", WALL, "--json"]).json();
    assert_eq!((&wall["chunks"], &wall["pieces"]), (&400.into(), &1.into()));
    assert!((wall["volume"].as_f64().unwrap() - 6.0 * 0.25 * 3.0).abs() < 1e-6);
}

#[test]
fn check_tells_problems_from_files_that_cannot_be_read() {
    let project = Project::new();
    let place = project.edit(STARTER, "health: 140.0", "health: -1");
    project
        .run(&["check", STARTER])
        .assert_ends(1, &format!("{place}Material \"Glass\": Health is negative"));
    project.run(&["check", WALL]).assert_ends(1, &place);

    project.edit(STARTER, "health: -1", "health: oops");
    let output = project.run(&["check", "."]);
    output.assert_ends(2, &place);
    assert_eq!(output.stderr.lines().count(), 1, "{}", output.stderr);
    project.run(&["check", "nowhere.ron"]).assert_ends(2, "nowhere.ron: Cannot be read");
}

#[test]
fn a_missing_library_or_material_is_reported_where_it_is_named() {
    let project = Project::new();
    project.write(STARTER, r#"(kind: "library", version: 1, materials: [(name: "Wax")])"#);
    // This edit changes nothing, and only finds the line.
    let place = project.edit(WALL, "material: (", "material: (");
    project
        .run(&["check", WALL])
        .assert_ends(1, &format!("{place}The library has no material \"Concrete\""));
    run_briefly(&project, &[]).assert_ends(2, &place);

    let place = project.edit("blastlab.ron", "starter", "gone");
    project.run(&["check", "."]).assert_ends(1, &format!("{place}There is no library"));
    run_briefly(&project, &[]).assert_ends(2, &place);
}

#[test]
fn run_refuses_values_that_the_rules_cannot_use() {
    let project = Project::new();
    let place = project.edit(STARTER, "force_divider: 0.08,", "force_divider: 0,");
    let output = run_briefly(&project, &[]);
    output.assert_ends(2, &format!("{place}Material \"Concrete\": Force divider is zero"));
    assert_eq!(output.stdout, "");
    assert!(
        run_briefly(&project, &["--material", "brick"]).json()["bonds_broken"].as_u64() > Some(0)
    );

    let place = project.edit("blastlab.ron", "180", "50001");
    run_briefly(&project, &[]).assert_ends(2, &format!("{place}Stress solver iterations is 50001"));
}

#[test]
fn bad_flags_are_refused_with_a_remedy() {
    let project = Project::new();
    for (flags, complaint) in [
        (["--set", "helth=5"], "did you mean `health`"),
        (["--set", "health"], "KEY=VALUE"),
        (["--set", "health=nan"], "not a finite number"),
        (["--set", "force_divider=0"], "is zero"),
        (["--set", "stress_solver_iterations=50001"], "0 to 50000"),
        (["--set", "duration=-1"], "Duration is -1"),
        (["--set", "rules=mine"], "documented"),
        (["--set", "speed=50"], "needs a scenario with a vehicle"),
        (["--material", "Stele"], "did you mean \"Steel\""),
        (["--library", WALL], "a library is needed"),
        (["--csv", STARTER], "is an input"),
    ] {
        run_briefly(&project, &flags).assert_ends(2, complaint);
    }
}

#[test]
fn set_and_library_change_the_run() {
    let project = Project::new();
    let broken =
        |flags: &[&str]| run_briefly(&project, flags).json()["bonds_broken"].as_u64().unwrap();
    let usual = broken(&[]);
    assert!(usual > 0 && broken(&["--set", "force_divider=0.01"]) > usual);
    assert_eq!(broken(&["--set", "health=1e9"]), 0);
    assert_eq!(broken(&["--set", "stress_solver_iterations=0"]), 0);

    let other = r#"(kind: "library", version: 1, materials: [(name: "Concrete", health: 1e9)])"#;
    project.write("other.ron", other);
    assert_eq!(broken(&["--library", "other.ron"]), 0);
    assert_ne!(
        run_briefly(&project, &["--set", "seed=2"]).json()["hash"],
        run_briefly(&project, &[]).json()["hash"]
    );
}

#[test]
fn extreme_but_legal_values_give_finite_runs() {
    let project = Project::new();
    for setting in
        ["health=3e38", "health=1e-38", "force_divider=1e-38", "stress_linear_factor=3e38"]
    {
        let run = run_briefly(&project, &["--set", setting]).json();
        assert!(
            run["mean_health"].is_f64() && run["solver"]["residual"].is_f64(),
            "{setting}: {run}"
        );
    }
}

#[test]
fn a_failed_expectation_ends_with_status_1() {
    let output = Project::new().run(&["run", WALL, "--json", "--material", "Steel"]);
    let passed: Vec<_> = output.json()["expectations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["passed"].clone())
        .collect();
    assert_eq!((output.status, passed), (1, vec![true.into(), false.into()]));
}

#[test]
fn a_run_and_its_report_name_the_forces_that_did_not_act() {
    let project = Project::new();
    project.edit(WALL, "time: 0.8,", "time: 0.8, muted: true,");
    let output = project.run(&["run", WALL, "--set", "duration=1", "--markdown", "report.md"]);
    for text in [output.stdout, project.read("report.md").replace('\\', "")] {
        assert!(text.contains("Projectile at 0.8 s is muted"), "{text}");
        assert!(text.contains("at 2.2 s comes after the end"), "{text}");
    }
}

#[test]
fn the_csv_has_every_tick_and_keeps_names_as_text() {
    let project = Project::new();
    fs::rename(project.path(WALL), project.path("=1+1, \"x\".ron")).unwrap();
    let run = project
        .run(&["run", "=1+1, \"x\".ron", "--set", "duration=1", "--csv", "out.csv", "--json"])
        .json();

    let mut reader = csv::Reader::from_path(project.path("out.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 61);
    assert_eq!((&*rows[0]["mean_health"], &*rows[60]["time"]), ("1.0", "1.0"));
    assert_eq!(rows[60]["bonds_broken"], run["bonds_broken"].to_string());
    assert_eq!(rows[60]["damage_projectile"], run["damage"]["projectile"].to_string());
    assert_eq!(rows[0]["scenario"], "'=1+1, \"x\"");
}

#[test]
fn the_hash_does_not_depend_on_the_threads() {
    let project = Project::new();
    let hash = |threads| {
        project.run_with(&[("RAYON_NUM_THREADS", threads)], &["run", WALL, "--json"]).json()["hash"]
            .clone()
    };
    assert_eq!([hash("2"), hash("7")], [hash("1"), hash("1")]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_editor_points_to_run() {
    let output = Project::new().run(&[]);
    output.assert_ends(2, "display");
    output.assert_ends(2, "blastlab run");
}
