//! Runs of vehicles: their assessments, impacts, crash figures and baselines.

use super::*;

#[test]
fn a_run_gives_an_assessment_that_assess_agrees_with() {
    let project = Project::new();
    let output =
        project.run(&["run", "scenarios/car-front-left.ron", "--json", "--set", "speed=35"]);
    project.write("run.json", &output.stdout);
    let run = output.json();
    let again = project.run(&["assess", "run.json", "--json"]).json();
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
        [&crumpling, &slow, &fracturing].map(|run| run["expectations"][0]["passed"] == true);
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
    assert_eq!([0, 1].map(|index| run["expectations"][index]["passed"] == true), [true, false]);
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
    assert_eq!(
        [0, 1, 2].map(|index| found[index]["passed"] == true),
        [false, true, false],
        "{found}"
    );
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

/// Writes `car.ron`: the sample sedan with only these forces, and no expectations.
fn write_car(project: &Project, duration: f64, forces: &str) {
    let sample = project.read("scenarios/car-front.ron");
    let family = &sample[..sample.find("forces:").unwrap()];
    let family = family.replace("duration: 3.0", &format!("duration: {duration}"));
    project.write("car.ron", format!("{family} forces: [{forces}], expectations: [])"));
}

#[test]
fn a_mesh_of_the_sedan_rates_like_the_built_in_one() {
    let project = Project::new();
    project.edit("scenarios/car-front.ron", "chunks: 500", "chunks: 20");
    project.command("export scenarios/car-front.ron -o sedan.glb").assert_ends(0, "");
    for crash in ["SideLeft, speed: 32", "Front, speed: 56", "Roof, speed: 25", "Rear, speed: 4"] {
        write_car(&project, 0.4, &format!("(time: 0.1, action: Crash(kind: {crash}))"));
        let built_in = project.read("car.ron");
        // As in any mesh that is made a vehicle, all panels are of the frame's material.
        let body = r#"[(name: "Body", material: (name: "Car frame"), density: 160),
            (name: "Glass", material: (name: "Car glass"), density: 160),
            (name: "Bumpers", material: (name: "Car bumper"), density: 160),
            (name: "Wheels", material: (name: "Car tyre"), density: 160)]"#;
        let family = format!(
            r#"(asset: File(file: "sedan.glb"), front: MinusY, body: Crumpling, parts: {body})"#
        );
        let forces = &built_in[built_in.find("forces:").unwrap()..];
        project.write(
            "mesh.ron",
            format!(r#"(kind: "scenario", version: 2, duration: 0.4, family: {family}, {forces}"#),
        );

        let [built_in, mesh] = ["car", "mesh"].map(|name| {
            project.command(&format!("run {name}.ron --json")).json()["assessment"].take()
        });
        for key in ["damageName", "mostDamagedLocation"] {
            assert_eq!(mesh[key], built_in[key], "{crash}");
        }
        let [expected, found] = [built_in, mesh].map(|run| run["overallDamage"].as_f64().unwrap());
        assert!((found - expected).abs() <= 0.2 * expected, "{crash}: {found} {expected}");
    }
}

fn places_of_impacts(json: &Value) -> Vec<&str> {
    let impacts = json["impacts"].as_array().unwrap();
    impacts.iter().map(|impact| impact["location"].as_str().unwrap()).collect()
}

#[test]
fn each_crash_is_one_impact_in_the_run_in_its_log_and_in_the_reports() {
    let project = Project::new();
    // The sedan drops back on its wheels half a second after the first crash.
    let crashes = "(time: 0.3, action: Crash(kind: Front, speed: 56)), \
                   (time: 1.7, action: Crash(kind: Rear, speed: 30))";
    write_car(&project, 2.2, crashes);
    let run = project.command("run car.ron --csv log.csv --markdown r.md --json").json();
    let log = project.command("assess log.csv --json").json();
    let summary = "Front, Severe; then Rear, Moderate";
    for json in [&run, &log] {
        assert_eq!(places_of_impacts(json), ["Front", "Rear"]);
        assert_eq!(json["summary"], summary);
    }
    assert!(project.read("r.md").contains(summary));
}

#[test]
fn a_blast_has_a_location_and_a_baseline_that_has_none_for_it_still_holds() {
    let project = Project::new();
    let grenade = r#"(time: 0.1, name: "Grenade", action: Weapon(point: (-1.9, 0, 0.2), direction: (1, 0, 0)))"#;
    write_car(&project, 0.4, grenade);
    project.edit(
        "car.ron",
        "expectations: [",
        "expectations: [MostDamaged(time: 0.4, is: RightCenter)",
    );
    let run = project.command("run car.ron --save-baseline b.json --repeats 0 --json").json();
    assert_eq!(run["assessment"]["totalDamage"], 0.0);
    assert_eq!(run["assessment"]["mostDamagedLocation"], "Right Center");
    assert_eq!((&run["summary"], &run["passed"]), (&"Right Center, Severe".into(), &true.into()));

    // Release 0.2 saved no location for damage without a collision.
    let key = "\"mostDamagedLocation\"";
    project.edit("b.json", &format!("{key}: \"Right Center\""), &format!("{key}: null"));
    let again = project.command("run car.ron --baseline b.json --repeats 0 --json").json();
    assert_eq!(again["baseline"]["differences"], serde_json::json!([]));
}

#[test]
fn overall_damage_or_crush_leads_a_changed_crash_and_a_trace_of_intrusion_is_no_alarm() {
    let project = Project::new();
    write_car(&project, 0.6, "(time: 0.2, action: Crash(kind: Front, speed: 15))");
    project.command("run car.ron --save-baseline b.json --repeats 0").assert_ends(0, "");
    project.edit("libraries/starter.ron", "health: 90.0", "health: 60.0");
    let changed = project.command("run car.ron --baseline b.json --repeats 0 --json").json();
    let differences = changed["baseline"]["differences"].as_array().unwrap();
    let first = differences[0]["what"].as_str().unwrap();
    assert!(["Overall damage", "Dynamic crush, m"].contains(&first), "{first}");

    let intrusion =
        differences.iter().find(|difference| difference["what"] == "Cabin intrusion, m").unwrap();
    let [old, new, change] = ["old", "new", "change"].map(|key| intrusion[key].as_f64().unwrap());
    assert!(old < 0.01 && (change - 100.0 * (new - old).abs() / 0.1).abs() < 1e-9, "{intrusion}");
}

#[test]
fn what_release_0_1_saved_of_a_vehicle_fails_with_the_reason() {
    let project = Project::new();
    let frozen =
        |name: &str| format!("{}/tests/frozen/release-0.1/{name}", env!("CARGO_MANIFEST_DIR"));
    // Release 0.1 gave this cell 3640.
    let section = "expectations: [Section(time: 3, cell: 17, channel: Beam, min: 2730, max: 4550),";
    let roof = fs::read_to_string(frozen("scenarios/car-roof.ron")).unwrap();
    project.write("car-roof.ron", roof.replace("expectations: [", section));
    let baseline = frozen("baseline.json");
    let output = project.run(&["run", "car-roof.ron", "--baseline", &baseline, "--repeats", "0"]);
    assert_eq!(output.status, 1);
    for reason in ["if the expectation dates from release 0.1", "Blastlab 0.1 counted a vehicle's"]
    {
        assert!(output.stdout.contains(reason), "{}", output.stdout);
    }
}

#[test]
#[ignore = "a long sweep"]
fn a_toy_is_crushed_at_the_end_that_was_struck() {
    let project = Project::new();
    write_car(&project, 0.2, "(time: 0.1, action: Crash(kind: Front, speed: 56))");
    project.edit("car.ron", "(1.8, 4.6, 1.42)", "(0.018, 0.046, 0.014)");
    let toy = project.command("run car.ron --json").json()["assessment"].take();
    assert_eq!(toy["mostDamagedLocation"], "Front");
    assert!(toy["overallDamage"].as_f64().unwrap() < 1e6);
}
