//! What a QA pipeline uses: batches of runs, baselines, reports, and the search of `tune`.

use super::*;

const COVER: &str = "scenarios/cover.ron";

#[test]
fn tune_finds_the_health_for_two_capped_hits_and_keeps_thresholds_in_order() {
    let project = Project::new();
    let found = project.run(&["tune", COVER, "--vary", "health=0..3000", "--json"]).json();
    let [low, high] = [0, 1].map(|end| found["ranges"][0][end].as_f64().unwrap());
    assert!(
        (800.0..805.0).contains(&low) && low < 1000.0 && (1000.0..=1200.0).contains(&high),
        "{low} {high}"
    );
    project
        .run(&["run", COVER, "--set", &format!("health={}", found["suggested"][0])])
        .assert_ends(0, "");
    project.run(&["tune", COVER, "--vary", "health=10..20"]).assert_ends(1, "");
    project.run(&["tune", COVER, "--vary", "helth"]).assert_ends(2, "did you mean `health`");
}

#[test]
fn a_baseline_shows_the_largest_change_first_and_outlasts_a_failed_run() {
    let project = Project::new();
    let run = |more: &[&str]| {
        project.run(&[&["run", COVER, "--json", "--baseline", "b.json"], more].concat())
    };
    run(&[]).assert_ends(2, "no such baseline");
    project.run(&["run", COVER, "--save-baseline", "b.json"]).assert_ends(0, "");
    assert_eq!(run(&[]).json()["baseline"]["identical"], true);

    let changed = run(&["--set", "health=2000", "--save-baseline", "b.json"]);
    changed.assert_ends(1, "It is kept");
    let changes: Vec<f64> = changed.json()["baseline"]["differences"]
        .as_array()
        .unwrap()
        .iter()
        .map(|difference| difference["change"].as_f64().unwrap())
        .collect();
    assert!(
        changes[0] == 100.0 && changes.len() > 2 && changes.is_sorted_by(|a, b| a >= b),
        "{changes:?}"
    );
    run(&[]).assert_ends(0, "");
}

#[test]
fn reports_keep_names_as_text_and_a_broken_scenario_stops_no_other() {
    const NAME: &str = "<b a='1'>&amp;";
    let project = Project::new();
    let odd_file = format!("{NAME}.ron").replace(['<', '>'], if cfg!(windows) { "" } else { "<" });
    project.write(&odd_file, project.read(COVER).replace("Pistol", NAME));
    project.edit("blastlab.ron", "\"Pistol\"", &format!("\"{NAME}\""));
    project.write("broken.ron", "(kind: \"scenario\", version: 1, durration: 1)");
    let output = project.run(&[
        "run",
        "broken.ron",
        &odd_file,
        "--set",
        "health=5000",
        "--junit",
        "j.xml",
        "--html",
        "r.html",
    ]);
    output.assert_ends(2, "broken.ron:1");
    assert!(output.stdout.contains("0 of 2 passed"));

    let junit = project.read("j.xml");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let count = |tag: &str| junit.descendants().filter(|node| node.has_tag_name(tag)).count();
    assert_eq!((count("testsuite"), count("error"), count("failure")), (2, 1, 1));
    let mut names = junit.descendants().filter_map(|node| node.attribute("name"));
    assert!(names.any(|name| name.contains(NAME)));

    let html = project.read("r.html");
    assert!(
        html.contains("&lt;b a=")
            && html.contains("<svg")
            && !html.contains("<b a=")
            && !html.contains("src=\"http")
    );
}

#[test]
fn an_output_replaces_no_library_and_no_input() {
    let project = Project::new();
    project.run(&["convert", "libraries/starter.ron", "table.csv"]).assert_ends(0, "");
    project.run(&["run", COVER, "--csv", "table.csv"]).assert_ends(2, "another name");
    project.run(&["run", COVER, "--junit", COVER]).assert_ends(2, "is an input");
    project.run(&["convert", "table.csv", "./table.csv"]).assert_ends(2, "is an input");
    project.run(&["check", "table.csv", COVER]).assert_ends(0, "");
    project.write("faulty.csv", "name,health\nOak,lots");
    project.run(&["run", COVER, "--csv", "faulty.csv"]).assert_ends(2, "another name");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_gl_a_picture_is_refused_clearly() {
    let project = Project::new();
    let output = project.run_with(
        &[("__EGL_VENDOR_LIBRARY_FILENAMES", "nowhere")],
        &["run", COVER, "--png", "a.png"],
    );
    output.assert_ends(2, "Pictures need OpenGL");
    assert!(output.stdout.contains("hash") && !project.path("a.png").exists());
}

#[test]
#[cfg(feature = "gui")]
#[ignore = "needs EGL"]
fn a_picture_is_drawn_with_no_display_and_shows_the_outcome() {
    let project = Project::new();
    let [fallen, standing] = ["health=1000", "health=9000"].map(|health| {
        project.run(&["run", COVER, "--set", health, "--png", "a.png"]);
        let picture = image::open(project.path("a.png")).unwrap().into_rgb8();
        assert_eq!(picture.width(), 1280);
        picture.into_raw()
    });
    let differing =
        fallen.iter().zip(&standing).filter(|&(&fallen, &standing)| fallen.abs_diff(standing) > 30);
    assert!(differing.count() > fallen.len() / 50);
}

#[test]
fn crashes_run_as_a_batch_under_the_names_that_the_window_gives_them() {
    let project = Project::new();
    project.edit("scenarios/car-front.ron", "chunks: 500", "chunks: 60");
    let runs = project.run(&["run", "scenarios/car-front.ron", "--crashes=30", "--json"]).json();
    assert_eq!(
        (runs.as_array().unwrap().len(), &runs[1]["scenario"]),
        (8, &"Offset left, 30 km/h".into())
    );
    assert!((runs[1]["impacts"][0]["speed"].as_f64().unwrap() - 30.0).abs() < 1.0);
    project.run(&["run", COVER, "--crashes"]).assert_ends(2, "A crash needs a vehicle");

    fs::copy(project.path("scenarios/car-front.ron"), project.path("van.ron")).unwrap();
    let both =
        ["run", "scenarios/car-front.ron", "van.ron", "--crashes=30", "--no-weapons", "--json"];
    let runs = project.run(&[&both[..], &["--set", "duration=0.75"]].concat()).json();
    assert_eq!(
        (&runs[6]["scenario"], &runs[6]["duration"]),
        (&"van, Offset left, 30 km/h".into(), &0.75.into())
    );
}

#[test]
fn the_reports_say_so_when_no_scenario_can_run() {
    let project = Project::new();
    let run = ["run", COVER, "--junit", "j.xml", "--html", "r.html", "--save-baseline", "b.json"];
    project.run(&run).assert_ends(0, "");
    let baseline = project.read("b.json");
    project.edit("libraries/starter.ron", "health", "helth");
    project.run(&run).assert_ends(2, "helth");
    assert!(project.read("j.xml").contains("<error") && project.read("r.html").contains("helth"));
    assert_eq!(project.read("b.json"), baseline);
}

#[test]
fn a_folder_stands_for_its_scenarios_whose_names_do_not_depend_on_each_other() {
    let project = Project::new();
    for folder in ["more/a", "more/b", "empty"] {
        fs::create_dir_all(project.path(folder)).unwrap();
    }
    project.write("more/a/cover.ron", "(");
    fs::copy(project.path(COVER), project.path("more/b/cover.ron")).unwrap();
    fs::copy(project.path("libraries/starter.ron"), project.path("more/spare.ron")).unwrap();
    let output = project.run(&["run", "more", "--json"]);
    assert!(output.json()[0]["scenario"] == "cover (2)" && !output.stderr.contains("spare"));
    project.run(&["run", "empty"]).assert_ends(2, "no scenarios");

    project.write("empty/scenarios", "");
    project.run(&["run", "empty"]).assert_ends(2, "Cannot be listed");
}

#[test]
fn tune_of_one_material_does_not_advise_setting_all() {
    let project = Project::new();
    let tune = ["tune", COVER, "--vary", "health=700..1400", "--of", "Cover"];
    let text = project.run(&tune).stdout;
    assert!(text.contains("set health of \"Cover\" to") && !text.contains("--set"), "{text}");
}

/// A project whose `car.ron` is the sample sedan, cut coarsely so that it runs quickly.
fn with_a_coarse_car() -> Project {
    let project = Project::new();
    project.write(
        "car.ron",
        project.read("scenarios/car-front.ron").replace("chunks: 500", "chunks: 60"),
    );
    project
}

#[test]
fn the_standard_batch_notices_an_edit_that_only_gunfire_shows_and_says_so_first() {
    let project = with_a_coarse_car();
    let batch = "run car.ron --crashes=0 --set duration=1.5 --repeats 0";
    project.command(&format!("{batch} --save-baseline b.json")).assert_ends(0, "");
    // A pistol's 150 no longer passes the body's threshold, which leaves at most the three shots at the windows.
    project.edit(STARTER, "min_damage_threshold: 30.0", "min_damage_threshold: 300.0");

    let changed =
        project.command(&format!("{batch} --baseline b.json --markdown s.md --html r.html"));
    changed.assert_ends(1, "");
    let summary = changed.stdout.lines().next().unwrap();
    let (percent, _) =
        summary.strip_prefix("Pistol shots do ").unwrap().split_once(" % less damage").unwrap();
    assert!((70..100).contains(&percent.parse().unwrap()), "{summary}");
    assert!(
        summary.contains(", because Car body's Minimum damage threshold rose from 30 to 300."),
        "{summary}"
    );
    for report in ["s.md", "r.html"].map(|name| project.read(name)) {
        assert!(report.find(summary).unwrap() < report.find("Failures").unwrap());
        assert!(report.contains("window") && report.contains("The cabin held."));
    }
    let runs = project.command(&format!("{batch} --baseline b.json --json")).json();
    assert_eq!(runs[0]["baseline"]["summary"], summary);
}

#[test]
fn a_baseline_of_crashes_alone_does_not_fail_the_shots_and_the_blast() {
    let project = with_a_coarse_car();
    let batch = "run car.ron --crashes=10 --set duration=0.55 --repeats 0";
    project.command(&format!("{batch} --no-weapons --save-baseline b.json")).assert_ends(0, "");
    let output = project.command(&format!("{batch} --baseline b.json --junit j.xml"));
    output.assert_ends(0, "");
    assert_eq!(project.read("j.xml").matches("<skipped").count(), 3);
    assert!(
        output.stdout.starts_with("Nothing differs from the baseline. The baseline has no shots"),
        "{}",
        output.stdout
    );
    assert!(output.stdout.trim_end().ends_with("5 of 5 passed, 3 more with nothing to check"));

    // A crash that the baseline lacks still fails.
    project
        .command(&format!("{} --baseline b.json", batch.replace("=10", "=12")))
        .assert_ends(1, "");
}

#[test]
fn the_batch_of_a_project_takes_each_vehicle_once_and_nothing_else() {
    let project = Project::with_a_small_wall();
    let sedan = with_a_coarse_car().read("car.ron");
    project.write("scenarios/a.ron", &sedan);
    project.write("scenarios/b.ron", &sedan);
    project.write("scenarios/van.ron", sedan.replace("Sedan", "Van"));
    let batch = "run . --crashes=0 --set duration=0.1 --json --repeats 0";
    let runs = project.command(&format!("{batch} --save-baseline b.json")).json();
    let names = Vec::from_iter(
        runs.as_array().unwrap().iter().map(|run| run["scenario"].as_str().unwrap()),
    );
    let tests = ["Pistol, 10 shots", "Rifle, 10 shots", "Grenade, 1 m away"];
    assert_eq!(names, ["a", "van"].map(|car| tests.map(|test| format!("{car}, {test}"))).concat());

    fs::remove_file(project.path("scenarios/van.ron")).unwrap();
    let gone = project.command(&format!("{batch} --baseline b.json"));
    gone.assert_ends(1, "\"van, Rifle, 10 shots\", but there is no such scenario");
}

#[test]
fn an_impact_loses_the_parts_on_the_side_that_it_strikes_and_each_only_once() {
    let project = Project::new();
    let sedan = project.read("scenarios/car-front.ron").replace("chunks: 500", "chunks: 150");
    let impacts = |body: &str, duration: f64, forces: &[String]| {
        let (family, _) = sedan.split_once("forces: [").unwrap();
        project.write("car.ron", format!("{family} forces: [{}])", forces.join(",")));
        let flags = format!("--set body={body} --set duration={duration} --json");
        project.command(&format!("run car.ron {flags}")).json()["impacts"].take()
    };
    let crash = |time: f64, kind: &str, speed: u32| {
        format!("(time: {time}, action: Crash(kind: {kind}, speed: {speed}))")
    };
    let has_lost =
        |impact: &Value, part: &str| impact["lost"].as_array().unwrap().contains(&part.into());

    for body in ["crumpling", "fracturing"] {
        let front = &impacts(body, 0.35, &[crash(0.1, "Front", 56)])[0];
        assert!(
            has_lost(front, "front bumper") && has_lost(front, "left headlamp"),
            "{body}: {}",
            front["lost"]
        );
        assert!(
            !has_lost(front, "rear bumper") && !has_lost(front, "rear left wheel"),
            "{body}: {}",
            front["lost"]
        );
        assert_eq!(front["cabin_held"], true, "{body}");

        let side = &impacts(body, 0.35, &[crash(0.1, "SideRight", 70)])[0];
        assert!(
            has_lost(side, "front right window") && side["cabin_held"] == false,
            "{body}: {}",
            side["lost"]
        );
    }

    let offset = &impacts("crumpling", 0.35, &[crash(0.1, "FrontLeft", 64)])[0];
    assert!(
        has_lost(offset, "front left wheel") && !has_lost(offset, "rear right wheel"),
        "{}",
        offset["lost"]
    );

    // Each blast is just large enough to reach one pane.
    let blast = |time: f64, center: &str| {
        format!(
            "(time: {time}, action: ShockWave(center: {center}, damage: 25, inner_radius: 0.55, outer_radius: 0.56))"
        )
    };
    let rear_left = "(0.8, 0.95, 1.15)";
    let blasts = impacts(
        "crumpling",
        1.2,
        &[blast(0.1, rear_left), blast(0.6, "(0, -0.7, 1.2)"), blast(1.1, rear_left)],
    );
    assert_eq!(blasts[0]["lost"], serde_json::json!(["rear left window"]));
    assert_eq!(blasts[1]["lost"], serde_json::json!(["windscreen"]));
    assert!(!has_lost(&blasts[2], "rear left window"));
}
