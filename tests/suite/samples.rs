use super::*;

#[test]
fn every_sample_meets_its_expectations() {
    let project = Project::new();
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    project.run(&["check", shipped.to_str().unwrap()]).assert_ends(0, "");
    for sample in fs::read_dir(shipped.join("scenarios")).unwrap() {
        // The copy that `new` wrote, which shows that the sample is embedded too.
        let copy = format!("scenarios/{}", sample.unwrap().file_name().display());
        let output = project.run(&["run", &copy, "--json"]);
        assert_eq!(output.status, 0, "{copy}: {}{}", output.json()["expectations"], output.stderr);
        let run = output.json();
        assert!(run["expectations"].as_array().unwrap().len() >= 2, "{copy}");
        assert_eq!(run["solver"]["ticks_cut_short"], 0, "{copy}");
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
        let shares @ [.., concrete, _, _, steel] = weakest_first.map(broken);
        assert!(shares.windows(2).all(|pair| pair[0] > pair[1] + 3.0), "{shares:?}, {seed}");
        // Wood loses from 6 to 29 % by the seed, so it has no fixed place in the order.
        assert!((steel + 3.0..concrete - 3.0).contains(&broken("Wood")), "{seed}");
    }
}
