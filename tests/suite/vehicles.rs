use super::*;

#[test]
fn a_run_gives_an_assessment_that_assess_agrees_with() {
    let project = Project::new();
    let output =
        project.run(&["run", "scenarios/car-front-left.ron", "--json", "--set", "speed=35"]);
    fs::write(project.path("run.json"), &output.stdout).unwrap();
    let (run, again) = (output.json(), project.run(&["assess", "run.json", "--json"]).json());
    for key in ["sections", "damagedLocations", "mostDamagedLocation", "totalDamage"] {
        assert_eq!(run["assessment"][key], again[key], "{key}");
    }

    let assessment = &run["assessment"];
    let sections = assessment["sections"].as_array().unwrap().iter();
    let beam: f64 = sections.map(|cell| cell["sectionBeamDamage"].as_f64().unwrap()).sum();
    assert!((assessment["overallDamage"].as_f64().unwrap() / beam - 1.0).abs() < 1e-12);
    assert_eq!(
        (&assessment["damageName"], &assessment["damageSeverity"]),
        (&"Moderate".into(), &2.into())
    );
    assert_eq!(run["impacts"][0]["location"], "Front Left");
    assert!((run["impacts"][0]["speed"].as_f64().unwrap() - 35.0).abs() < 0.5);
}

#[test]
fn the_severity_bands_come_from_the_configuration() {
    let project = Project::new();
    project.edit("blastlab.ron", "severe: 30000.0", "severe: 1e6");
    let output = project.run(&["run", "scenarios/car-front.ron", "--json"]);
    assert_eq!(
        (output.status, &output.json()["assessment"]["damageName"]),
        (1, &"Moderate".into())
    );

    let place = project.edit("blastlab.ron", "severe: 1e6", "severe: 5");
    project
        .run(&["check", "."])
        .assert_ends(1, &format!("{place}Severe must not begin below Moderate"));
}

#[test]
fn a_crash_needs_a_vehicle() {
    let project = Project::new();
    project.edit("scenarios/car-rear.ron", "front: MinusY,", "");
    project.run(&["run", "scenarios/car-rear.ron"]).assert_ends(2, "A crash needs a vehicle");
}

#[test]
fn the_body_is_switched_and_only_a_crumpling_one_has_the_figures_of_a_crash_test() {
    let project = Project::new();
    let expectation =
        "expectations: [Impact(time: 1.5, figure: DynamicCrush, min: 0.6, max: 0.85),";
    project.edit("scenarios/car-front.ron", "expectations: [", expectation);
    let run = |flags: &str| {
        project.command(&format!("run scenarios/car-front.ron --json --set {flags}")).json()
    };
    let [crumpling, slow, fracturing] = ["body=crumpling", "speed=20", "body=fracturing"].map(run);
    for key in ["crush", "dynamic_crush", "cabin_intrusion", "peak_g", "delta_v", "stopping_time"] {
        assert!(
            crumpling["impacts"][0][key].is_f64() && fracturing["impacts"][0][key].is_null(),
            "{key}"
        );
    }
    let verdicts =
        [&crumpling, &slow, &fracturing].map(|it| it["expectations"][0]["passed"] == true);
    assert_eq!(verdicts, [true, false, false]);
    assert!(fracturing["expectations"][0]["observed"].as_str().unwrap().starts_with("not checked"));
    project
        .command("run scenarios/wall.ron --set body=crumpling")
        .assert_ends(2, "needs a scenario with a vehicle");
}

#[test]
fn a_dented_vehicle_does_not_pass_as_standing() {
    let project = Project::new();
    project.edit(
        "scenarios/car-rear.ron",
        "expectations: [",
        "expectations: [StandsUntil(time: 0.5), StandsUntil(time: 1),",
    );
    for part in ["Glass", "Bumpers"] {
        project.edit(
            "scenarios/car-rear.ron",
            &format!("name: {part:?},"),
            &format!("name: {part:?}, acts_as: Panel,"),
        );
    }
    let run = project.command("run scenarios/car-rear.ron --json").json();
    assert_eq!([0, 1].map(|it| run["expectations"][it]["passed"] == true), [true, false]);
    assert_eq!(run["bonds_broken"], 0);
}

#[test]
fn a_figure_is_held_to_in_every_impact_and_not_judged_in_the_middle_of_one() {
    let project = Project::new();
    let pole = "forces: [(time: 1.6, action: Crash(kind: Pole, speed: 32, angle: 90)),";
    project.edit("scenarios/car-front.ron", "forces: [", pole);
    let limit =
        |time: f64| format!("Impact(time: {time}, figure: CabinIntrusion, min: 0, max: 0.1),");
    let limits = format!("expectations: [{}", [0.62, 1.2, 2.2].map(limit).concat());
    project.edit("scenarios/car-front.ron", "expectations: [", &limits);
    let found = project.command("run scenarios/car-front.ron --json").json()["expectations"].take();
    assert_eq!([0, 1, 2].map(|it| found[it]["passed"] == true), [false, true, false], "{found}");
    assert_eq!(found[0]["observed"], "not checked: an impact is still going on");
}

#[test]
fn a_jbeam_vehicle_whose_beams_break_is_a_wreck_and_its_baseline_names_the_file() {
    let project = Project::new();
    project.write("cart.ron", include_str!("../frozen/v2/cart.ron"));
    project.write("cart/cart.jbeam", include_str!("../frozen/v2/cart/cart.jbeam"));
    project.command("check cart").assert_ends(0, "");
    project.command("run cart.ron --save-baseline b.json").assert_ends(0, "");
    project.edit("cart/cart.jbeam", "\"beamDeform\"", "\"beamStrength\"");
    let run = project.command("run cart.ron --baseline b.json --json").json();
    assert_eq!(run["assessment"]["damageName"], "Severe");
    assert!(run["baseline"]["causes"][0].as_str().unwrap().starts_with("Asset, geometry"));
}
