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
