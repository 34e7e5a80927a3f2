//! The sample scenarios and the starter materials do what they promise.

use super::*;

#[test]
fn every_sample_meets_its_expectations() {
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    for rules in ["documented", "o3de"] {
        let project = Project::under(rules);
        project.run(&["check", shipped.to_str().unwrap()]).assert_ends(0, "");

        // This runs the copies that `new` wrote, which shows that the samples are embedded too.
        let runs = project.command("run . --json").json();
        let runs = runs.as_array().unwrap();
        // A project for the engine comes without the three scenes.
        let left_out = if rules == "o3de" { 3 } else { 0 };
        assert_eq!(runs.len() + left_out, fs::read_dir(shipped.join("scenarios")).unwrap().count());
        for run in runs {
            assert!(run["passed"] == true && run["rules"] == rules, "{run}");
            assert!(run["expectations"].as_array().unwrap().len() >= 2, "{run}");
            assert_eq!(run["solver"]["ticks_cut_short"], 0, "{run}");
        }
    }
}

#[test]
#[ignore = "a long sweep"]
fn the_front_crashes_for_the_engine_meet_their_expectations_on_other_seeds() {
    Project::under("o3de")
        .command("run scenarios/car-front.ron scenarios/car-front-left.ron --seeds 8")
        .assert_ends(0, "");
}

/// A wall of one starter material, and what it must and must not lose chunks to.
struct Target {
    material: &'static str,
    /// Width, depth and height, in metres.
    size: [f64; 3],
    pattern: &'static str,
    chunks: u32,
    yields_to: &'static [&'static str],
    withstands: &'static [&'static str],
}

const TARGETS: [Target; 5] = [
    Target {
        material: "Glass",
        size: [1.2, 0.004, 1.5],
        pattern: "Radial",
        chunks: 100,
        yields_to: &["Rock", "Pistol"],
        withstands: &[],
    },
    Target {
        material: "Wood",
        size: [3.0, 0.05, 2.0],
        pattern: "Splinters",
        chunks: 200,
        yields_to: &["Grenade"],
        withstands: &["Rock", "Pistol"],
    },
    Target {
        material: "Brick",
        size: [2.0, 0.22, 1.5],
        pattern: "Bricks",
        chunks: 120,
        yields_to: &["Rifle"],
        withstands: &["Rock", "Pistol"],
    },
    Target {
        material: "Concrete",
        size: [3.0, 0.25, 3.0],
        pattern: "Voronoi",
        chunks: 200,
        yields_to: &["Rocket"],
        withstands: &["Rifle", "Grenade"],
    },
    Target {
        material: "Steel",
        size: [3.0, 0.02, 2.0],
        pattern: "Slices",
        chunks: 50,
        yields_to: &[],
        withstands: &["Rocket"],
    },
];

impl Target {
    /// A scenario in which `weapon` hits the wall near its middle. A rifle fires three times, and
    /// "Rock" is a thrown projectile and no weapon of the project.
    fn scenario(&self, weapon: &str) -> String {
        let Self { size: [width, depth, height], pattern, chunks, .. } = *self;
        let spot = format!("(0.05, {}, {})", -depth / 2.0, 0.55 * height);
        let action = if weapon == "Rock" {
            format!(
                "Projectile(target: {spot}, direction: (0, 1, 0), speed: 15, mass: 0.5, radius: 0.04)"
            )
        } else {
            format!("Weapon(point: {spot}, direction: (0, 1, 0))")
        };
        let times: &[f64] = if weapon == "Rifle" { &[0.1, 0.15, 0.2] } else { &[0.1] };
        let forces: String = times
            .iter()
            .map(|time| format!("(time: {time}, name: {weapon:?}, action: {action}),"))
            .collect();
        format!(
            r#"(kind: "scenario", version: 2, duration: 0.3, forces: [{forces}], family: (
                asset: BuiltIn(shape: Wall, size: ({width}, {depth}, {height}), pattern: {pattern}, chunks: {chunks}),
                parts: [(name: "Wall", material: (name: "Cover"), density: 1)]))"#
        )
    }
}

#[test]
fn each_starter_material_yields_to_its_weapon_and_not_to_a_weaker_one() {
    let project = Project::new();
    for target @ Target { material, yields_to, withstands, .. } in &TARGETS {
        for weapon in yields_to.iter().chain(*withstands) {
            project.write("hit.ron", target.scenario(weapon));
            for seed in 1..=4 {
                let line = format!("run hit.ron --material {material} --set seed={seed} --json");
                let run = project.command(&line).json();
                let loose = run["mass_loose"].as_f64().unwrap();
                let case = format!("{weapon} frees {loose} of {material}, seed {seed}");
                assert_eq!(run["stand"]["stands"], true, "{case}");
                assert_eq!(loose > 0.0, yields_to.contains(weapon), "{case}");
                // A rifle only chips.
                assert!(*weapon != "Rifle" || loose < 0.1, "{case}");
            }
        }
    }
}

fn percent_broken(run: &Value) -> f64 {
    100.0 * run["bonds_broken"].as_f64().unwrap() / run["bonds"].as_f64().unwrap()
}

/// Asserts that each percentage is more than 3 points below the one before it.
#[track_caller]
fn assert_ranked(percentages: &[f64], seed: &str) {
    let is_ranked = percentages.array_windows().all(|[weaker, stronger]| *weaker > stronger + 3.0);
    assert!(is_ranked, "{percentages:?}, {seed}");
}

#[test]
fn one_blast_ranks_all_the_starter_materials() {
    // The damage falls off over the whole wall, so each material breaks out to a radius of its own.
    const BLAST: &str = r#"(kind: "scenario", version: 2, duration: 0.2,
        family: (
            asset: BuiltIn(shape: Wall, size: (6, 0.25, 3), pattern: Voronoi, chunks: 400),
            parts: [(name: "Wall", material: (name: "Concrete"), density: 2400)]),
        forces: [(time: 0.1, action: ShockWave(
            center: (0, 0, 1.5), damage: 14000, inner_radius: 0, outer_radius: 3, push: 0))])"#;
    let weakest_first =
        ["Glass", "Plaster", "Wood", "Brick", "Concrete", "Stone", "Reinforced concrete", "Steel"];

    let project = Project::new();
    project.write("blast.ron", BLAST);
    for seed in ["seed=1", "seed=2", "seed=3"] {
        let broken = |material: &str| {
            percent_broken(
                &project
                    .run(&["run", "blast.ron", "--json", "--material", material, "--set", seed])
                    .json(),
            )
        };
        assert_ranked(&weakest_first.map(broken), seed);
    }
}

#[test]
#[ignore = "a long sweep"]
fn the_starter_materials_stand_as_a_wall_and_differ_under_the_same_hits() {
    let project = Project::new();
    for seed in ["seed=1", "seed=2", "seed=3", "seed=4", "seed=5"] {
        let broken = |material: &str| {
            let changes = ["--material", material, "--set", seed, "--set", "duration=4"];
            let run = project
                .run(&[&["run", "scenarios/wall.ron", "--json"], &changes[..]].concat())
                .json();
            assert_eq!(run["expectations"][0]["passed"], true, "{material} falls, {seed}");
            percent_broken(&run)
        };
        let weakest_first =
            ["Glass", "Plaster", "Brick", "Concrete", "Stone", "Reinforced concrete", "Steel"];
        let percentages @ [glass, .., steel] = weakest_first.map(broken);
        assert_ranked(&percentages, seed);
        // What Wood loses to these hits varies threefold with the seed. The blast above ranks it.
        assert_ranked(&[glass, broken("Wood"), steel], seed);
    }
}
