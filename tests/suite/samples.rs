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
fn the_starter_materials_stand_as_a_wall_and_differ_under_the_same_hits() {
    let project = Project::new();
    let weakest_first =
        ["Glass", "Plaster", "Brick", "Concrete", "Stone", "Wood", "Reinforced concrete", "Steel"];
    let broken = weakest_first.map(|material| {
        let run =
            project.run(&["run", "scenarios/wall.ron", "--material", material, "--json"]).json();
        assert_eq!(run["expectations"][0]["passed"], true, "{material} does not stand");
        100.0 * run["bonds_broken"].as_f64().unwrap() / run["bonds"].as_f64().unwrap()
    });
    assert!(broken.windows(2).all(|pair| pair[0] > pair[1] + 2.0), "{broken:?}");
}
