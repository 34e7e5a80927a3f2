//! Targets that a project stores: where they are counted, who checks them, and what solving keeps.

use serde_json::json;

use super::*;

const WEAPONS: &str = r#"[
    (name: "Dart", force: Bullet(damage: 100)),
    (name: "Slug", force: Bullet(damage: 450)),
    (name: "Puff", force: ShockWave(damage: 1000, inner_radius: 0.3, outer_radius: 0.45)),
]"#;

fn wall(material: &str, size: &str, chunks: u32, rest: &str) -> String {
    format!(
        r#"(kind: "scenario", version: 3, duration: 0.6, seed: 1, {rest} family: (
        asset: BuiltIn(shape: Wall, size: ({size}), pattern: Voronoi, chunks: {chunks}),
        parts: [(name: "Wall", material: (name: "{material}"), density: 500)]))"#
    )
}

/// A fine and a coarse wall of Clay, and a wall of Flint. Peat is on no asset.
fn yard() -> Project {
    let project = Project(tempfile::tempdir().unwrap());
    project.write(
        "blastlab.ron",
        format!("// Ours.\n(kind: \"configuration\", version: 3, library: \"library.ron\", weapons: {WEAPONS})"),
    );
    project.write(
        "library.ron",
        r#"(kind: "library", version: 3, materials: [
        (name: "Clay", health: 850, min_damage_threshold: 50, max_damage_threshold: 5000),
        (name: "Flint", health: 2000, min_damage_threshold: 400, max_damage_threshold: 5000),
        (name: "Peat", health: 250, min_damage_threshold: 60, max_damage_threshold: 5000)])"#,
    );
    project.write("scenarios/fine.ron", wall("Clay", "1, 0.1, 1", 60, ""));
    project.write("scenarios/coarse.ron", wall("Clay", "4, 0.1, 2", 8, ""));
    project.write("scenarios/flint.ron", wall("Flint", "1, 0.1, 1", 30, ""));
    project
}

/// The scenario, the lowest and the highest count of each cell of one material and weapon.
fn counts(output: &Output, material: &str, weapon: &str) -> Value {
    let json = output.json();
    let cells = json["cells"].as_array().unwrap().iter();
    let own = cells.filter(|cell| cell["material"] == material && cell["weapon"] == weapon);
    own.map(|cell| json!([cell["scenario"], cell["low"], cell["high"]])).collect()
}

#[test]
fn a_material_is_counted_on_the_assets_that_use_it_and_fails_by_the_worst() {
    let project = yard();
    project.write("t.csv", "material,Dart,Puff\nClay,9,1 to 9\n");
    let table = project.command("balance . --targets t.csv --json");
    // 850 / 100 and 2000 / 450, rounded up, whatever the cut.
    assert_eq!(counts(&table, "Clay", "Dart"), json!([["coarse", 9, 9], ["fine", 9, 9]]));
    assert_eq!(counts(&table, "Flint", "Slug"), json!([["flint", 5, 5]]));
    assert_eq!(counts(&table, "Peat", "Dart").as_array().unwrap().len(), 3);

    // The coarse chunks are a metre wide, so their far bonds are out of the small blast's reach.
    let puff = counts(&table, "Clay", "Puff");
    assert_eq!((&puff[0][2], &puff[1]), (&Value::Null, &json!(["fine", 1, 1])));
    assert_eq!(table.status, 1);
    project.command("balance scenarios/fine.ron --targets t.csv").assert_ends(0, "");
}

#[test]
fn on_an_asset_of_several_materials_each_is_counted_and_solved_by_its_own_bonds() {
    let project = yard();
    project.write("stack.obj", renamed_parts::cubes(&[("Base", 0.0), ("Top", 1.0)]));
    project.write(
        "scenarios/flint.ron",
        r#"(kind: "scenario", version: 3, duration: 0.1, self_weight: false, family: (
        asset: Mesh(file: "../stack.obj", fracture: (chunks: 30)), parts: [
        (name: "Base", material: (name: "Peat"), density: 500),
        (name: "Top", material: (name: "Flint"), density: 500)]))"#,
    );
    project.write("t.csv", "material,Slug\nFlint,7\nPeat,2\n");
    let table = project.command("balance . --targets t.csv --json");
    assert_eq!(counts(&table, "Flint", "Slug"), json!([["flint", 5, 5]]));
    assert_eq!(counts(&table, "Peat", "Slug"), json!([["flint", 1, 1]]));
    project.command("balance . --targets t.csv --apply").assert_ends(0, "");
}

#[test]
fn a_row_is_counted_on_the_cut_that_its_material_brings() {
    let project = yard();
    project.edit("library.ron", "\"Peat\",", "\"Peat\", pattern: Slices,");
    project.write("scenarios/fine.ron", wall("Clay", "3, 0.1, 3", 400, "self_weight: false,"));
    let table = project.command("balance scenarios/fine.ron --json");

    project.edit("scenarios/fine.ron", "Voronoi", "Slices");
    project.edit("scenarios/fine.ron", "Clay", "Peat");
    let made_by_hand = project.command("balance scenarios/fine.ron --json");
    assert_eq!(counts(&table, "Peat", "Puff"), counts(&made_by_hand, "Peat", "Puff"));
}

#[test]
fn the_aim_moves_on_until_there_is_a_hole_or_the_cover_is_gone() {
    let project = yard();
    project.write("scenarios/fine.ron", wall("Peat", "2, 0.05, 2", 100, "self_weight: false,"));
    let slugs = |flag: &str| {
        let table = project.command(&format!("balance scenarios/fine.ron {flag} --json"));
        let cell = counts(&table, "Peat", "Slug")[0].take();
        [1, 2].map(|end| cell[end].as_u64().unwrap())
    };
    // One slug frees one chunk, which has a hundredth of the 4 m². A circle of 0.8 m has the area of
    // 12.6 chunks, and touches those of a circle that is about one chunk wider.
    let [fewest, most] = slugs("--hole 0.8");
    assert!(fewest >= 12 && most <= 32, "{fewest} to {most}");
    for flag in ["--cover 30", "--share 30"] {
        let [fewest, most] = slugs(flag);
        assert!(fewest >= 15 && most <= 40, "{flag}: {fewest} to {most}");
    }
}

#[test]
fn applied_targets_are_stored_met_in_real_runs_and_checked_by_run() {
    let project = yard();
    project.write("t.csv", "material,Dart,Slug\nPeat,7,2\nFlint,never,3 to 4\n");
    project.command("balance scenarios/fine.ron --targets t.csv --apply").assert_ends(0, "");
    let configuration = project.read("blastlab.ron");
    assert!(configuration.contains("// Ours.") && configuration.contains("\"3 to 4\""));

    let is_loose_after = |rounds: u32| {
        let shots = format!(
            r#"forces: [(time: 0.1, name: "Dart", rounds: {rounds},
            action: Weapon(point: (0.23, -0.05, 0.61), direction: (0, 1, 0)))],"#
        );
        project.write("shots.ron", wall("Peat", "1, 0.1, 1", 45, &shots));
        let run = project.command("run shots.ron --set seed=77 --set duration=2 --json").json();
        fs::remove_file(project.path("shots.ron")).unwrap();
        run["mass_loose"].as_f64().unwrap() > 0.0
    };
    assert_eq!([6, 7].map(is_loose_after), [false, true]);

    let passed = project.command("run .");
    assert!(
        passed.status == 0 && passed.stdout.contains("Targets met: 4 of 4"),
        "{}",
        passed.stdout
    );

    project.edit("blastlab.ron", "damage: 100.0", "damage: 200.0");
    let failed = project.command("run . --json --markdown r.md --html r.html --junit r.xml");
    assert_eq!(failed.status, 1);
    let runs = failed.json();
    let fine = runs.as_array().unwrap().iter().find(|run| run["scenario"] == "fine").unwrap();
    let missed = Vec::from_iter(
        fine["targets"].as_array().unwrap().iter().filter(|cell| cell["met"] == false),
    );
    assert!(
        missed.len() == 1 && missed[0]["material"] == "Peat" && missed[0]["hits"] == 4,
        "{fine}"
    );
    for (report, miss) in
        [("r.md", "4, not 7"), ("r.xml", "4, not 7"), ("r.html", "1 of 4 targets missed")]
    {
        assert!(project.read(report).contains(miss), "{report}");
    }
    project.command("run scenarios/fine.ron").assert_ends(0, "");
}

#[test]
fn a_table_removes_no_stored_target_that_it_leaves_empty_or_has_no_column_for() {
    let project = yard();
    for table in ["material,Dart,Slug,Puff\nClay,9,2,1 to never\n", "material,Dart,Slug\nClay,8,\n"]
    {
        project.write("t.csv", table);
        let applied = project.command("balance . --targets t.csv --apply");
        assert!(applied.stdout.contains("Targets met: 3 of 3"), "{}", applied.stdout);
    }
}

#[test]
fn a_blast_is_solved_for_a_hole_that_reaches_into_its_falloff() {
    let project = yard();
    project.edit(
        "blastlab.ron",
        "inner_radius: 0.3, outer_radius: 0.45",
        "inner_radius: 0.1, outer_radius: 1.2",
    );
    project.edit(
        "library.ron",
        "health: 2000, min_damage_threshold: 400",
        "health: 700, min_damage_threshold: 20",
    );
    project.write("scenarios/flint.ron", wall("Flint", "2, 0.05, 2", 150, "self_weight: false,"));
    project.write("t.csv", "material,Puff\nFlint,1\n");
    project.command("balance . --hole 1 --targets t.csv").assert_ends(1, "");
    project.command("balance . --hole 1 --targets t.csv --apply").assert_ends(0, "");
    assert!(project.command("run .").stdout.contains("Targets met: 1 of 1"));
}

#[test]
fn solving_does_not_fell_another_asset_and_changes_nothing_for_the_target_that_would() {
    let project = yard();
    // Ten tonnes on a few bonds give each more than a dart's 100 N·s in a tick.
    project.write("scenarios/keep.ron", wall("Flint", "2.6, 2.6, 3", 40, ""));
    assert_eq!(project.command("run scenarios/keep.ron --json").json()["stand"]["stands"], true);
    project.write("t.csv", "material,Dart\nFlint,12\n");

    let solved = project.command("balance scenarios/flint.ron --targets t.csv -o new.ron --json");
    let json = solved.json();
    assert_eq!((solved.status, &json["materials"]), (1, &json!([])));
    assert!(json["conflicts"][0]["cause"].as_str().unwrap().contains("weight of keep"), "{json}");
}

#[test]
fn solving_names_the_expectation_that_it_breaks_in_another_scenario() {
    let project = yard();
    let three_slugs = r#"forces: [(time: 0.1, name: "Slug", rounds: 3,
        action: Weapon(point: (0, -0.05, 0.5), direction: (0, 1, 0)))],
        expectations: [StandsUntil(time: 0.9)],"#;
    project.write(
        "scenarios/shot.ron",
        wall("Flint", "1, 0.1, 1", 30, three_slugs).replace("0.6", "1"),
    );
    project.command("run .").assert_ends(0, "");

    for (hits, status) in [(4, 0), (2, 1)] {
        project.write("t.csv", format!("material,Slug\nFlint,{hits}\n"));
        let solved = project.command("balance scenarios/flint.ron --targets t.csv --apply --json");
        let breaks = solved.json()["breaks"].to_string();
        assert_eq!(
            (solved.status, breaks.contains("shot: Stands until 0.9 s")),
            (status, status == 1)
        );
        assert_eq!(project.command("run .").status, status);
    }
}

#[test]
fn tune_offers_a_value_that_keeps_the_targets_and_holds_on_other_seeds() {
    let project = yard();
    let slugs = r#"forces: [(time: 0.1, name: "Slug", rounds: 2,
        action: Weapon(point: (0, -0.05, 0.5), direction: (0, 1, 0)))],
        expectations: [StandsUntil(time: 0.55)],"#;
    project.write("scenarios/shot.ron", wall("Clay", "1, 0.1, 1", 30, slugs));
    project.edit(
        "blastlab.ron",
        "weapons:",
        r#"targets: [(material: (name: "Clay"), weapon: "Dart", hits: "9 to 15")], weapons:"#,
    );

    // Two slugs need a Health above 900, and the target allows at most 1500.
    let found = project.command("tune scenarios/shot.ron --vary health=100..20000 --json").json();
    let offered = found["offered"].as_f64().unwrap();
    assert!(offered > 900.0 && offered <= 1500.0 && found["breaks"] == json!([]), "{found}");
    project
        .command(&format!("run scenarios/shot.ron --set health={offered} --seeds 20"))
        .assert_ends(0, "");
}

#[test]
fn a_bad_target_is_refused_at_its_line() {
    let good = r#"(material: (name: "Clay"), weapon: "Dart", hits: 9)"#;
    for (old, new, cause) in [
        ("\"Dart\", hits", "\"Drat\", hits", "no weapon"),
        ("name: \"Clay\"", "name: \"Clod\"", "no material"),
        ("hits: 9", "hits: 0", "whole number"),
        ("hits: 9", "hits: 2.5", "whole number"),
        ("hits: 9", "hits: \"5 to 3\"", "ends below"),
        ("hits: 9", "hits: 9, until: Hole(-1)", "diameter"),
        (good, &format!("{good}, {good}"), "already"),
        ("\"fine\"", "\"fien\"", "no scenario"),
    ] {
        let project = yard();
        let stored = format!("\ntargets: [\n{good},\n],\ntest_assets: [\n\"fine\",\n], weapons:");
        project.edit("blastlab.ron", "weapons:", &stored);
        let place = project.edit("blastlab.ron", old, new);
        for command in ["run .", "balance ."] {
            let output = project.command(command);
            output.assert_ends(2, &place);
            output.assert_ends(2, cause);
        }
        assert_ne!(project.command("check .").status, 0, "{new}");
    }
}
