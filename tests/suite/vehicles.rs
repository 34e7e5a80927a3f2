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
