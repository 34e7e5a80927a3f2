use super::*;

#[test]
fn every_sample_meets_its_expectations() {
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    for rules in ["documented", "o3de"] {
        let project = Project::under(rules);
        project.run(&["check", shipped.to_str().unwrap()]).assert_ends(0, "");
        // The copies that `new` wrote, which shows that the samples are embedded too.
        let runs = project.command("run . --json").json();
        let runs = runs.as_array().unwrap();
        assert_eq!(runs.len(), fs::read_dir(shipped.join("scenarios")).unwrap().count());
        for run in runs {
            assert!(run["passed"] == true && run["rules"] == rules, "{run}");
            assert!(run["expectations"].as_array().unwrap().len() >= 2, "{run}");
            assert_eq!(run["solver"]["ticks_cut_short"], 0, "{run}");
        }
    }
}

#[test]
fn each_starter_material_yields_to_its_weapon_and_not_to_a_weaker_one() {
    let rock = "name: \"Rock\", action: Projectile(target: SPOT, direction: (0, 1, 0), speed: 15, mass: 0.5, radius: 0.04)";
    let project = Project::new();
    for (material, size, cut, yields_to, withstands) in [
        ("Glass", [1.2, 0.004, 1.5], "Radial, chunks: 100", &["Rock", "Pistol"][..], &[][..]),
        ("Wood", [3.0, 0.05, 2.0], "Splinters, chunks: 200", &["Grenade"], &["Rock", "Pistol"]),
        ("Brick", [2.0, 0.22, 1.5], "Bricks, chunks: 120", &["Rifle"], &["Rock", "Pistol"]),
        ("Concrete", [3.0, 0.25, 3.0], "Voronoi, chunks: 200", &["Rocket"], &["Rifle", "Grenade"]),
        ("Steel", [3.0, 0.02, 2.0], "Slices, chunks: 50", &[], &["Rocket"]),
    ] {
        for weapon in yields_to.iter().chain(withstands) {
            let shot =
                format!("name: {weapon:?}, action: Weapon(point: SPOT, direction: (0, 1, 0))");
            let [width, depth, height] = size;
            let force = (if *weapon == "Rock" { rock } else { &shot })
                .replace("SPOT", &format!("(0.05, {}, {})", -depth / 2.0, 0.55 * height));
            let times = if *weapon == "Rifle" { &[0.1, 0.15, 0.2][..] } else { &[0.1] };
            let forces: String = times.iter().map(|it| format!("(time: {it}, {force}),")).collect();
            project.write(
                "hit.ron",
                format!(
                    r#"(kind: "scenario", version: 2, duration: 0.3, forces: [{forces}], family: (
                asset: BuiltIn(shape: Wall, size: ({width}, {depth}, {height}), pattern: {cut}),
                parts: [(name: "Wall", material: (name: "Cover"), density: 1)]))"#
                ),
            );
            for seed in 1..=4 {
                let line = format!("run hit.ron --material {material} --set seed={seed} --json");
                let run = project.command(&line).json();
                let loose = run["mass_loose"].as_f64().unwrap();
                let case = format!("{weapon} frees {loose} of {material}, seed {seed}");
                assert_eq!(run["stand"]["stands"], true, "{case}");
                assert_eq!(loose > 0.0, yields_to.contains(weapon), "{case}");
                assert!(*weapon != "Rifle" || loose < 0.1, "{case}");
            }
        }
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
            100.0 * run["bonds_broken"].as_f64().unwrap() / run["bonds"].as_f64().unwrap()
        };
        let weakest_first =
            ["Glass", "Plaster", "Brick", "Concrete", "Stone", "Reinforced concrete", "Steel"];
        let shares @ [glass, .., steel] = weakest_first.map(broken);
        assert!(shares.windows(2).all(|pair| pair[0] > pair[1] + 3.0), "{shares:?}, {seed}");
        // Wood loses from 13 to 50 % by the seed, so it has no fixed place in the order.
        assert!((steel + 3.0..glass - 3.0).contains(&broken("Wood")), "{seed}");
    }
}
