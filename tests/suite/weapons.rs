//! The stock weapons on the starter library and on cars, and a project's own weapons.

use super::*;

/// A scenario in which one weapon fires `rounds` at a small wall that has no weight.
fn burst_at_a_wall(weapon: &str, rounds: u32, duration: f64) -> String {
    format!(
        r#"(kind: "scenario", version: 3, duration: {duration}, self_weight: false,
        family: (asset: BuiltIn(shape: Wall, size: (1, 0.1, 1), pattern: Voronoi, chunks: 12),
            parts: [(name: "Wall", material: (name: "Cover"), density: 1000)]),
        forces: [(time: 0.1, name: {weapon:?}, rounds: {rounds},
            action: Weapon(point: (0.1, -0.05, 0.6), direction: (0, 1, 0)))])"#
    )
}

#[test]
fn the_stock_weapons_rank_the_starter_materials_as_anyone_expects() {
    const MATERIALS: [&str; 8] =
        ["Glass", "Plaster", "Wood", "Brick", "Concrete", "Stone", "Reinforced concrete", "Steel"];
    const NEVER: u32 = 0;
    // Each count is the material's Health over what its thresholds leave of the weapon's damage.
    const TABLE: [(&str, f64, [u32; 8]); 6] = [
        ("Pistol", 0.2, [1, 4, NEVER, NEVER, NEVER, NEVER, NEVER, NEVER]),
        ("Shotgun", 0.75, [1, 2, 4, NEVER, NEVER, NEVER, NEVER, NEVER]),
        ("Rifle", 0.1, [1, 1, 2, 3, NEVER, NEVER, NEVER, NEVER]),
        ("Grenade", 1.0, [1, 1, 1, 1, 2, 3, NEVER, NEVER]),
        ("Rocket", 2.0, [1, 1, 1, 1, 1, 1, 1, 5]),
        ("Tank shell", 3.0, [1, 1, 1, 1, 1, 1, 1, 5]),
    ];
    for rules in ["documented", "o3de"] {
        let project = Project::under(rules);
        // In the engine a shell is two calls, so only the guns have the same counts there.
        let weapons = if rules == "o3de" { &TABLE[..3] } else { &TABLE[..] };
        for &(weapon, interval, counts) in weapons {
            for (material, expected) in MATERIALS.into_iter().zip(counts) {
                let duration = 0.15 + f64::from(expected) * interval;
                project.write("burst.ron", burst_at_a_wall(weapon, expected.max(1), duration));
                let run =
                    project.run(&["run", "burst.ron", "--material", material, "--json"]).json();
                let case = format!("{weapon} on {material} under {rules}: {run}");
                if expected == NEVER {
                    assert_eq!(run["mean_health"], 1.0, "{case}");
                } else {
                    let last_round = 0.1 + f64::from(expected - 1) * interval;
                    assert!(
                        (run["first_break"].as_f64().unwrap() - last_round).abs() < 0.01,
                        "{case}"
                    );
                    assert!(run["mass_loose"].as_f64().unwrap() > 0.0, "{case}");
                }
            }
        }
    }
}

fn configuration(version: u32, more: &str) -> String {
    format!("(kind: \"configuration\", version: {version}, library: {STARTER:?},\n{more})")
}

#[test]
fn a_bad_weapon_is_refused_by_its_file_and_line() {
    let project = Project::with_a_small_wall();
    for (good, bad, complaint) in [
        ("pellets: 9", "pellets: 0", "Pellets is 0; it must be from 1 to 100"),
        ("pellets: 9", "pellets: 4000000000", "Pellets is 4000000000"),
        ("pellets: 9", "pellets: -1", ""),
        ("spread: 1.5", "spread: 90", "Spread is 90"),
        ("penetration: 0.35", "penetration: -1", "Penetration is -1"),
        ("damage: 150.0", "damage: NaN", "Damage is NaN"),
        ("rate_of_fire: 600.0", "rate_of_fire: 0", "Rate of fire is 0"),
        ("blast_damage: 16000.0", "blast_damage: inf", "Blast damage is inf"),
    ] {
        let place = project.edit("blastlab.ron", good, bad);
        // A syntax error has a column too.
        let expected =
            if complaint.is_empty() { place.trim_end().to_owned() } else { place + complaint };
        for line in ["check .", "run scenarios/small.ron"] {
            let output = project.command(line);
            assert!(
                output.status > 0 && output.stderr.contains(&expected),
                "{bad}: {}",
                output.stderr
            );
        }
        project.edit("blastlab.ron", bad, good);
    }

    project.write("burst.ron", burst_at_a_wall("Rifle", 0, 1.0));
    project.command("run burst.ron").assert_ends(2, "burst.ron:4: Rounds is 0");
    let place = project.edit("scenarios/small.ron", "time: 0.2,", "time: 0.2, rounds: 2,");
    project
        .command("check scenarios/small.ron")
        .assert_ends(1, &(place + "Only a weapon has rounds"));
}

#[test]
fn a_project_keeps_the_guns_that_it_lists_and_otherwise_has_the_stock_ones() {
    let project = Project::with_a_small_wall();
    project.write("scenarios/burst.ron", burst_at_a_wall("Rifle", 1, 0.2));
    let source_of_damage = |configuration_text: &str| {
        project.write("blastlab.ron", configuration_text);
        let run = project.command("run scenarios/burst.ron --json").json();
        ["shock_wave", "bullet"].into_iter().find(|&key| run["damage"][key].as_f64().unwrap() > 0.0)
    };
    assert_eq!(source_of_damage(&configuration(2, "")), Some("bullet"));
    let own = r#"weapons: [(name: "Rifle", force: ShockWave(damage: 1000, inner_radius: 0.3, outer_radius: 0.45))]"#;
    assert_eq!(source_of_damage(&configuration(2, own)), Some("shock_wave"));

    project.command("convert blastlab.ron saved.ron").assert_ends(0, "");
    let saved = project.read("saved.ron");
    assert!(saved.contains("version: 3"), "{saved}");
    assert_eq!(source_of_damage(&saved), Some("shock_wave"));
}

#[test]
fn check_notes_the_guns_that_are_small_explosions_and_no_other_weapon() {
    let project = Project::with_a_small_wall();
    assert_eq!(project.command("check .").stderr, "");

    let weapons = r#"weapons: [
        (name: "Sniper", force: ShockWave(damage: 1000, outer_radius: 0.45)),
        (name: "Breaching charge", icon: Grenade, force: ShockWave(damage: 9000, outer_radius: 0.4)),
        (name: "Mine", force: ShockWave(damage: 9000, outer_radius: 2))]"#;
    project.write("blastlab.ron", configuration(2, weapons));
    let output = project.command("check .");
    output.assert_ends(0, "blastlab.ron:2: Sniper is a small explosion");
    assert!(output.stderr.starts_with("note: ") && output.stderr.lines().count() == 1);
}

/// Runs `forces` on the parked, crumpling sedan, whose left side is at X = 0.9.
fn on_the_sedan(forces: &str, duration: f64) -> Value {
    let project = Project::with_a_small_wall();
    let parts = [
        ("Body", "Car body", 216),
        ("Frame", "Car frame", 288),
        ("Glass", "Car glass", 240),
        ("Bumpers", "Car bumper", 480),
        ("Wheels", "Car tyre", 280),
    ];
    let parts = parts.map(|(part, material, density)| {
        format!("(name: {part:?}, material: (name: {material:?}), density: {density})")
    });
    let scenario = format!(
        r#"(kind: "scenario", version: 3, duration: {duration}, seed: 1, forces: [{forces}],
        family: (asset: BuiltIn(shape: Sedan, size: (1.8, 4.6, 1.42), pattern: Voronoi, chunks: 200),
            front: MinusY, body: Crumpling, parts: [{}]))"#,
        parts.join(", ")
    );
    project.write("car.ron", scenario);
    project.command("run car.ron --json").json()
}

const DOOR: &str = "(0.9, 0, 0.6)";
const WINDOW: &str = "(0.78, -0.1, 1.12)";

fn shot(weapon: &str, rounds: u32, point: &str) -> String {
    format!(
        "(time: 0.1, name: {weapon:?}, rounds: {rounds}, action: Weapon(point: {point}, direction: (-1, 0, 0)))"
    )
}

#[test]
fn a_bullet_breaks_a_cars_window_or_marks_its_door_and_a_magazine_is_minor() {
    for (weapon, rounds, point) in [
        ("Pistol", 1, WINDOW),
        ("Pistol", 1, DOOR),
        ("Pistol", 15, DOOR),
        ("Rifle", 30, DOOR),
        ("Shotgun", 4, DOOR),
    ] {
        let run = on_the_sedan(&shot(weapon, rounds, point), 3.1);
        let case = format!("{rounds} of {weapon} at {point}: {run}");
        assert_eq!(run["assessment"]["damageName"], "Minor", "{case}");
        assert_eq!(run["pieces"] != 1, point == WINDOW, "{case}");
        let impact = &run["impacts"][0];
        assert!(impact["cause"] == "bullet" && impact["location"] == "Left Center", "{case}");
        assert!(impact["crush"].as_f64().unwrap_or(0.0) < 0.001, "{case}");
    }
}

#[test]
fn a_shell_and_a_grenade_dent_a_car() {
    for (weapon, cause) in [("Tank shell", "shell"), ("Grenade", "shock_wave")] {
        let run = on_the_sedan(&shot(weapon, 1, DOOR), 0.5);
        assert_eq!(run["assessment"]["damageName"], "Severe", "{run}");
        let impact = &run["impacts"][0];
        assert!(impact["cause"] == cause && impact["crush"].as_f64().unwrap() > 0.03, "{run}");
    }
}

#[test]
fn a_brick_and_a_fast_slug_break_a_cars_window_and_a_pebble_does_not() {
    for (speed, mass, radius, breaks) in [
        (20.0, 3.0, 0.08, true),
        (850.0, 0.046, 0.0064, true),
        (12.0, 8.0, 0.2, true),
        (15.0, 0.02, 0.01, false),
    ] {
        let ball = format!(
            "(time: 0.3, action: Projectile(target: {WINDOW}, direction: (-1, 0, 0), speed: {speed}, mass: {mass}, radius: {radius}))"
        );
        let run = on_the_sedan(&ball, 0.6);
        assert_eq!(run["pieces"] != 1, breaks, "{mass} kg: {run}");
        assert!(!breaks || run["impacts"][0]["location"] == "Left Center", "{mass} kg: {run}");
    }
}
