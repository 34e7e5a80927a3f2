//! A refit keeps what the user has set, and no fit that fails ends well.

use super::*;

const VARIANT: &str = "Concrete (small)";

/// A project in which the small wall is made of [`VARIANT`]. `flags` are added to the `fit` command.
fn with_a_variant(flags: &str) -> Project {
    let project = Project::with_a_small_wall();
    project.write("scenarios/model.ron", SMALL_WALL.replace("(3, 0.25, 2)", "(4, 0.5, 3)"));
    let fit = project.command(&format!("fit scenarios/small.ron --apply{flags}"));
    assert!(fit.stdout.contains(VARIANT), "{}{}", fit.stdout, fit.stderr);
    project
}

fn with_a_variant_of_format_2(flags: &str) -> Project {
    let project = with_a_variant(flags);
    let text = project.read(STARTER).replace("version: 3", "version: 2");
    let start = text.find("fitted: (").unwrap();
    let last_field = start + text[start..].find("least_bearing").unwrap();
    let end = last_field + text[last_field..].find("),").unwrap() + 2;
    project.write(STARTER, [&text[..start], &text[end..]].concat());
    project
}

/// Replaces the line of `key` in the material called `name`.
fn set(project: &Project, name: &str, key: &str, value: &str) {
    let text = project.read(STARTER);
    let material = text.find(&format!("name: \"{name}\"")).unwrap();
    let start = material + text[material..].find(&format!(" {key}: ")).unwrap();
    let end = start + text[start..].find('\n').unwrap();
    project.write(STARTER, format!("{} {key}: {value},{}", &text[..start], &text[end..]));
}

fn variant(project: &Project) -> Value {
    let library = project.run(&["info", STARTER, "--json"]).json();
    library["materials"]
        .as_array()
        .unwrap()
        .iter()
        .find(|material| material["name"] == VARIANT)
        .unwrap()
        .clone()
}

#[test]
fn a_variant_follows_its_parent_with_no_refit_and_keeps_what_was_set_by_hand() {
    let project = with_a_variant("");
    let fitted = variant(&project);
    let toughness = |material: &Value| {
        material["health"].as_f64().unwrap() * material["force_divider"].as_f64().unwrap()
    };

    set(&project, VARIANT, "max_damage_threshold", "7777");
    for (key, value) in
        [("health", "10000"), ("max_damage_threshold", "20000"), ("stress_angular_factor", "0.09")]
    {
        set(&project, "Concrete", key, value);
    }
    let now = variant(&project);
    assert_eq!((&now["health"], &now["max_damage_threshold"]), (&10_000.0.into(), &7777.0.into()));
    assert_eq!(now["stress_angular_factor"], 0.09);
    assert!((toughness(&now) / toughness(&fitted) - 2.0).abs() < 0.01, "the parent's has doubled");
    assert!(!project.command("check .").stderr.contains("out of date"));

    set(&project, "Concrete", "min_damage_threshold", "1");
    assert_eq!(project.command("run scenarios/small.ron --json").json()["stand"]["stands"], true);
}

#[test]
fn a_variant_takes_the_hits_of_its_parent_and_has_its_targets() {
    let project = with_a_variant(" --like scenarios/model.ron");
    set(&project, "Concrete", "min_damage_threshold", "900");
    project.write("t.csv", "material,Rifle\nConcrete,5\n");
    let table = project.command("balance . --targets t.csv --json").json();
    let row = |material: &str, key: &str| {
        let cells = table["cells"].as_array().unwrap().iter();
        let guns =
            cells.filter(|cell| ["Pistol", "Rifle"].map(Value::from).contains(&cell["weapon"]));
        Value::from_iter(
            guns.filter(|cell| cell["material"] == material).map(|cell| cell[key].clone()),
        )
    };
    for (material, key) in [("Concrete", "hits"), (VARIANT, "hits"), (VARIANT, "target")] {
        assert_eq!(row(material, key), serde_json::json!([null, 5]), "{key} of {material}");
    }
}

#[test]
fn a_refit_shows_its_changes_first_and_keeps_what_was_set_by_hand() {
    let project = with_a_variant("");
    set(&project, VARIANT, "health", "7777");
    set(&project, VARIANT, "force_divider", "0.5");
    project.edit("scenarios/small.ron", "chunks: 24", "chunks: 16");
    let before = project.read(STARTER);
    let shown = project.command("refit --dry-run").stdout;
    assert!(shown.contains("7777, kept"), "{shown}");
    assert_eq!(project.read(STARTER), before);

    for (former, chunks) in [("chunks: 16", "chunks: 12"), ("chunks: 12", "chunks: 30")] {
        project.edit("scenarios/small.ron", former, chunks);
        project.command("refit").assert_ends(0, "");
        let now = variant(&project);
        assert_eq!((&now["health"], &now["force_divider"]), (&7777.0.into(), &0.5.into()));
    }
    project.edit("scenarios/small.ron", "chunks: 30", "chunks: 24");
    project.command("refit --replace").assert_ends(0, "");
    assert_eq!(variant(&project)["health"], 5000.0);
}

#[test]
fn a_variant_of_format_2_keeps_its_own_health_but_follows_its_parents() {
    for (edited, expected) in [(VARIANT, 7777.0), ("Concrete", 7777.0), ("neither", 5000.0)] {
        let project = with_a_variant_of_format_2("");
        if edited != "neither" {
            set(&project, edited, "health", "7777");
        }
        set(&project, "Concrete", "stress_angular_factor", "0.09");
        let refit = project.command("refit");
        assert_eq!(variant(&project)["health"], expected, "{edited}");
        assert_eq!(refit.stdout.contains("kept as set by hand"), edited == VARIANT);
    }
}

#[test]
fn a_variant_of_format_2_keeps_a_divider_that_no_fit_gave_it() {
    let project = with_a_variant_of_format_2("");
    set(&project, VARIANT, "force_divider", "0.5");
    set(&project, "Concrete", "health", "6000");
    project.command("refit").assert_ends(0, "");
    let now = variant(&project);
    assert_eq!((&now["health"], &now["force_divider"]), (&6000.0.into(), &0.5.into()));
}

/// The project's variant is out of date, and has a divider of 0.5 whose origin cannot be told.
fn assert_divider_needs_the_users_word(project: &Project) {
    let before = project.read(STARTER);
    let refit = project.command("refit");
    refit.assert_ends(1, "Force divider of \"Concrete (small)\" is 0.5");
    refit.assert_ends(1, "refit --replace");
    assert_eq!(project.read(STARTER), before);

    assert!(project.command("refit --replace").stdout.contains("Fitted again"));
    assert_ne!(variant(project)["force_divider"], 0.5);
}

#[test]
fn a_divider_of_format_2_is_not_overwritten_unasked_after_the_asset_has_changed() {
    let project = with_a_variant_of_format_2("");
    set(&project, VARIANT, "force_divider", "0.5");
    project.edit("scenarios/small.ron", "chunks: 24", "chunks: 16");
    assert_divider_needs_the_users_word(&project);
}

#[test]
fn a_divider_of_format_2_is_not_overwritten_unasked_after_the_parents_has_changed() {
    let project = with_a_variant_of_format_2("");
    set(&project, VARIANT, "force_divider", "0.5");
    set(&project, "Concrete", "force_divider", "0.3");
    assert_divider_needs_the_users_word(&project);
}

#[test]
fn a_divider_of_format_2_is_not_overwritten_unasked_if_the_reference_is_a_file() {
    let project = with_a_variant_of_format_2(" --like scenarios/model.ron");
    set(&project, VARIANT, "force_divider", "0.5");
    set(&project, "Concrete", "stress_angular_factor", "0.09");
    assert_divider_needs_the_users_word(&project);
}

#[test]
fn a_fit_keeps_a_threshold_of_format_2_whose_origin_cannot_be_told() {
    let project = with_a_variant_of_format_2("");
    set(&project, VARIANT, "min_damage_threshold", "3333");
    project.edit("scenarios/small.ron", "chunks: 24", "chunks: 16");
    project.command("refit").assert_ends(1, "Minimum damage threshold");

    project.command("fit scenarios/small.ron --apply").assert_ends(0, "");
    assert_eq!(variant(&project)["min_damage_threshold"], 3333.0);
    assert_eq!(project.command("refit").stdout.trim(), "No variant was fitted again");
}

#[test]
fn solving_a_variant_of_format_2_does_not_take_its_threshold_for_a_fitted_one() {
    let project = with_a_variant_of_format_2("");
    set(&project, VARIANT, "min_damage_threshold", "1400");
    project.write("t.csv", format!("material,Grenade\n{VARIANT},6\n"));
    project.command("balance scenarios/small.ron --targets t.csv -o solved.ron").assert_ends(0, "");
    fs::copy(project.path("solved.ron"), project.path(STARTER)).unwrap();

    set(&project, "Concrete", "stress_angular_factor", "0.09");
    assert!(project.command("refit").stdout.contains("Fitted again"));
    assert_eq!(variant(&project)["min_damage_threshold"], 1400.0);
}

#[test]
fn a_variant_that_is_solved_with_its_parent_is_up_to_date() {
    let project = with_a_variant("");
    project.write("t.csv", format!("material,Grenade\nConcrete,9\n{VARIANT},6\n"));
    project.command("balance scenarios/small.ron --targets t.csv -o solved.ron").assert_ends(0, "");
    fs::copy(project.path("solved.ron"), project.path(STARTER)).unwrap();
    assert_eq!(project.command("refit").stdout.trim(), "No variant was fitted again");
}

#[test]
fn a_change_to_the_reference_puts_the_variant_out_of_date() {
    let project = with_a_variant(" --like scenarios/model.ron");
    let is_outdated = || project.command("check .").stdout.contains("1 variant out of date");
    project.edit("scenarios/model.ron", "duration", "description: \"Only words\", duration");
    assert!(!is_outdated());
    project.edit("scenarios/model.ron", "Concrete", "Steel");
    assert!(is_outdated());
    assert!(project.command("refit").stdout.contains("Fitted again"));
    assert!(!is_outdated());
}

#[test]
fn a_fit_that_leaves_the_asset_falling_fails_and_is_not_applied() {
    let project = Project::with_a_small_wall();
    // The second cube hangs in the air, where no material holds it.
    project.write("two.obj", renamed_parts::cubes(&[("Base", 0.0), ("Floating", 3.0)]));
    let asset = r#"Mesh(file: "../two.obj", fracture: (pattern: Voronoi, chunks: 8))"#;
    let wall = "BuiltIn(shape: Wall, size: (3, 0.25, 2), pattern: Voronoi, chunks: 24)";
    project.edit("scenarios/small.ron", wall, asset);
    let before = [STARTER, "scenarios/small.ron"].map(|name| project.read(name));
    project.command("fit scenarios/small.ron").assert_ends(1, "");
    project.command("fit scenarios/small.ron --apply").assert_ends(1, "not applied");
    assert_eq!([STARTER, "scenarios/small.ron"].map(|name| project.read(name)), before);
}

#[test]
fn a_refit_is_not_applied_if_a_value_set_by_hand_fells_the_asset() {
    let project = with_a_variant("");
    set(&project, VARIANT, "min_damage_threshold", "1");
    set(&project, VARIANT, "health", "2");
    project.edit("scenarios/small.ron", "chunks: 24", "chunks: 16");
    let before = project.read(STARTER);
    project.command("refit").assert_ends(1, "set by hand");
    assert_eq!(project.read(STARTER), before);
}

#[test]
fn every_report_and_every_command_names_a_variant_that_is_out_of_date() {
    let project = with_a_variant_of_format_2("");
    assert!(!project.command("run scenarios/small.ron --set health=50").stderr.contains("out of"));
    set(&project, "Concrete", "health", "50");
    let run = project
        .command("run scenarios/small.ron --json --markdown r.md --html r.html --junit r.xml");
    assert_eq!(run.json()["outdated_variants"][0]["name"], VARIANT);
    for report in ["r.md", "r.html", "r.xml"] {
        let text = project.read(report);
        assert!(text.contains(VARIANT) && text.contains("out of date, as its parent"), "{report}");
    }
    assert!(!project.read("r.md").contains('✅'));
    for command in ["export scenarios/small.ron -o a.glb", "balance scenarios/small.ron"] {
        project.command(command).assert_ends(0, "is out of date");
    }
}
