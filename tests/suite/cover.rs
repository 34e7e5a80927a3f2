//! The cover that is left, in each output of `run`.

use super::*;

/// A small wall, of which a slice takes off the top quarter. However that lands, it is lower than the rest.
fn sliced_wall(expectation: &str) -> Project {
    let project = Project::with_a_small_wall();
    let name = "scenarios/small.ron";
    project.edit(name, "duration: 0.3", "duration: 2");
    project.edit(name, "chunks: 24", "chunks: 80");
    project.edit(
        name,
        "ShockWave(center: (0, -0.2, 1.5), damage: 14000, outer_radius: 1.2)",
        "Triangle(a: (-9, -1, 1.5), b: (9, -1, 1.5), c: (0, 9, 1.5), damage: 14000)",
    );
    project.edit(name, "StandsUntil(time: 0.1)", expectation);
    project
}

#[test]
fn the_json_the_csv_and_the_report_agree_and_measuring_changes_no_run() {
    let project = sliced_wall("");
    let plain = project.command("run scenarios --json").json();
    let cover = plain["cover_left"].as_f64().unwrap();
    assert!((cover - 0.75).abs() < 0.05, "{cover}");

    let measured = project.command("run scenarios --json --csv ticks.csv --html page.html").json();
    assert_eq!(
        (&measured["hash"], &measured["cover_left"]),
        (&plain["hash"], &plain["cover_left"])
    );
    let csv = project.read("ticks.csv");
    let last_column = Vec::from_iter(csv.lines().map(|line| line.rsplit(',').next().unwrap()));
    assert_eq!(last_column[..2], ["cover_left", "1.0"]);
    assert!((last_column.last().unwrap().parse::<f64>().unwrap() - cover).abs() < 1e-12);
    assert!(project.read("page.html").contains("Cover left"));
}

#[test]
fn an_expectation_on_cover_passes_fails_and_is_refused_by_its_place() {
    let expecting = |min: u8, max: u8| {
        let expectation = format!("CoverLeft(time: 2, min_percent: {min}, max_percent: {max})");
        sliced_wall(&expectation).command("run scenarios")
    };
    expecting(70, 80).assert_ends(0, "");
    let too_little = expecting(90, 100);
    assert_eq!(too_little.status, 1);
    assert!(too_little.stdout.contains("FAIL    90 to 100 % of cover left at 2 s"));
    expecting(60, 40).assert_ends(2, "small.ron:10: ");
}

#[test]
fn a_baseline_compares_cover_in_points_if_it_has_any() {
    let project = sliced_wall("");
    let mut stored = project.command("run scenarios --json").json();
    let cover = stored["cover_left"].as_f64().unwrap();
    let compared_with = |stored: &Value| {
        project.write("b.json", stored.to_string());
        project.command("run scenarios --baseline b.json --repeats 0")
    };

    // Four and a half points are 6 % of what is left, but within the tolerance of 5.
    stored["cover_left"] = (cover + 0.045).into();
    compared_with(&stored).assert_ends(0, "");
    stored["cover_left"] = (cover + 0.06).into();
    let changed = compared_with(&stored);
    assert!(changed.status == 1 && changed.stdout.contains("Cover left, %"), "{}", changed.stdout);

    stored.as_object_mut().unwrap().remove("cover_left");
    compared_with(&stored).assert_ends(0, "");
}
