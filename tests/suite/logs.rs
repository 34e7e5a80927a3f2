//! A game's logs of damage: snapshots, series and folders.

use serde_json::json;

use super::*;

/// Each of `damage` is a cell, with its beam and its collision damage.
fn sections(damage: &[(usize, f64, f64)]) -> Value {
    let cell = |index: usize| {
        let (_, beam, collision) =
            damage.iter().copied().find(|it| it.0 == index).unwrap_or_default();
        json!({ "sectionBeamDamage": beam, "sectionCollisionDamage": collision })
    };
    (0..27).map(cell).collect()
}

/// A knock on the front left in two steps, a repair, and a wreck at the rear right.
fn drive() -> Vec<Value> {
    let steps: [(f64, &[_]); 6] = [
        (0.0, &[]),
        (1.0, &[(6, 100.0, 40.0), (7, 0.0, 40.0)]),
        (1.3, &[(6, 500.5, 90.0), (7, 0.0, 90.0)]),
        (2.0, &[]),
        (4.9, &[]),
        (5.0, &[(18, 30_000.0, 7000.0), (19, 0.0, 7000.0)]),
    ];
    let snapshot = |(time, damage)| json!({ "time": time, "speed": 10.0 * time, "sections": sections(damage) });
    steps.map(snapshot).into()
}

fn lines(snapshots: &[Value]) -> String {
    snapshots.iter().map(|it| format!("{it}\r\n")).collect()
}

fn table(snapshots: &[Value]) -> String {
    let mut rows = vec![vec!["Time".to_owned(), "speed".to_owned()]];
    rows[0].extend((0..27).flat_map(|it| [format!("beam_{it}"), format!("collision_{it}")]));
    for snapshot in snapshots {
        let cells = snapshot["sections"].as_array().unwrap().iter();
        let cells = cells.flat_map(|it| [&it["sectionBeamDamage"], &it["sectionCollisionDamage"]]);
        rows.push(
            [&snapshot["time"], &snapshot["speed"]]
                .into_iter()
                .chain(cells)
                .map(Value::to_string)
                .collect(),
        );
    }
    rows.iter().map(|it| it.join(",") + "\n").collect()
}

#[test]
fn a_snapshot_is_rated_by_the_sum_of_its_beam_damage() {
    let project = Project::new();
    project.write("a.json", sections(&[(6, 9000.0, 1.0), (7, 1000.0, 0.0)]).to_string());
    let rating = |it: Value| {
        json!([it["overallDamage"], it["damageName"], it["damageSeverity"], it["impacts"]])
    };
    assert_eq!(
        rating(project.command("assess a.json --json").json()),
        json!([10_000.0, "Moderate", 2, null])
    );
    let since_itself = project.command("assess a.json --old a.json --json").json();
    assert_eq!(rating(since_itself), json!([0.0, "No damage", 0, null]));
}

#[test]
fn a_series_has_the_same_impacts_in_every_form_and_a_repair_takes_nothing_back() {
    let (project, drive) = (Project::new(), drive());
    let expected = json!([
        { "time": 1.0, "end": 1.3, "speed": 0.0, "location": "Front Left",
          "overallDamage": 500.5, "damageName": "Minor", "damageSeverity": 1 },
        { "time": 5.0, "end": 5.0, "speed": 49.0, "location": "Rear Right",
          "overallDamage": 30_000.0, "damageName": "Severe", "damageSeverity": 3 },
    ]);
    let german =
        format!("\u{feff}Drive 7\n\n{}", table(&drive).replace(',', ";").replace('.', ","));
    for (name, text) in [
        ("list.json", format!("{:#}", json!(drive))),
        ("lines.jsonl", lines(&drive)),
        ("lines.json", lines(&drive)),
        ("plain.csv", table(&drive)),
        ("german.csv", german),
    ] {
        project.write(name, text);
        let log = project.run(&["assess", name, "--json"]).json();
        assert_eq!(
            (&log["impacts"], &log["overallDamage"]),
            (&expected, &json!(30_500.5)),
            "{name}"
        );
    }
}

#[test]
fn a_log_that_may_split_a_crash_says_so() {
    let project = Project::new();
    let warns = |steps: [(f64, f64); 4]| {
        let snapshot =
            |(time, beam)| json!({ "time": time, "sections": sections(&[(6, beam, 0.0)]) });
        project.write("a.jsonl", lines(&steps.map(snapshot)));
        project.command("assess a.jsonl").stderr.contains("may count as two")
    };
    assert!(warns([(0.0, 0.0), (1.0, 400.0), (2.0, 900.0), (3.0, 900.0)]));
    assert!(!warns([(0.0, 0.0), (1.0, 400.0), (2.0, 400.0), (3.0, 900.0)]));
    assert!(!warns([(0.0, 0.0), (0.1, 400.0), (0.2, 900.0), (0.3, 900.0)]));
}

#[test]
fn the_csv_of_a_run_has_that_runs_impacts() {
    let project = Project::new();
    let run = project
        .command("run scenarios/car-rear.ron --set duration=1.5 --csv run.csv --json")
        .json();
    let log = project.command("assess run.csv --json").json();
    let places = |it: &Value| {
        Vec::from_iter(it["impacts"].as_array().unwrap().iter().map(|it| it["location"].clone()))
    };
    assert!(!places(&run).is_empty());
    assert_eq!(
        (places(&log), &log["damageName"]),
        (places(&run), &run["assessment"]["damageName"])
    );
}

#[test]
fn a_bad_series_is_refused_by_its_place() {
    let (project, drive) = (Project::new(), drive());
    let (good, csv) = (lines(&drive), table(&drive));
    for (name, text, complaint) in [
        ("a.jsonl", good.replace("500.5", "nan"), "a.jsonl:3: Cell 6: sectionBeamDamage"),
        ("a.jsonl", good[..good.len() - 200].to_owned(), "a.jsonl:6: The log is cut short"),
        (
            "a.jsonl",
            good.replace("\"time\":2.0", "\"t\":2.0"),
            "a.jsonl:4: A snapshot in a series needs",
        ),
        (
            "a.jsonl",
            good.replace("\"time\":2.0", "\"time\":0.5"),
            "from 1.3 to 0.5 s at snapshot 4",
        ),
        ("a.csv", csv.replace("500.5", "NaN"), "a.csv:4: Column O (beam_6)"),
        ("a.csv", csv.replace("500.5", "500,5"), "a.csv:4: The row has more cells"),
        ("a.csv", csv.replace("beam_26", "beam26"), "a.csv:1: The column beam_26 is missing"),
    ] {
        project.write(name, text);
        project.run(&["assess", name]).assert_ends(2, complaint);
    }
}

#[test]
fn a_folder_is_summed_up_and_a_bad_file_stops_no_other() {
    let project = Project::new();
    project.write("night/a.json", sections(&[(6, 60.0, 30.0), (7, 0.0, 30.0)]).to_string());
    project.write("night/b.json", sections(&[]).to_string());
    project.write("night/late/c.jsonl", lines(&drive()));
    project.write("night/d.csv", table(&drive()[..3]));
    project.write("night/readme.txt", "Not a log");
    project.command("assess night").assert_ends(0, "");
    project.write("night/bad.json", "[");
    let output = project.command("assess night --json");
    output.assert_ends(2, "bad.json");
    let night = output.json();
    assert_eq!(
        (&night["count"], &night["locations"]),
        (&json!(4), &json!({ "Front Left": 2, "Rear Right": 1 }))
    );
    assert_eq!(night["severities"], json!({ "No damage": 1, "Minor": 2, "Severe": 1 }));
    let cell = |of: &str| night[of][6]["sectionCollisionDamage"].as_f64().unwrap();
    assert_eq!([cell("mean"), cell("worst")], [(30.0 + 90.0 + 90.0) / 4.0, 90.0]);
    project.command("assess libraries").assert_ends(2, "no logs");
}

#[test]
fn jitter_and_creep_are_no_damage_and_mixed_vehicles_are_refused() {
    let project = Project::new();
    let assess = |damage: &dyn Fn(f64) -> [f64; 2]| {
        let snapshot = |step: u32| {
            let [front, rear] = damage(step.into());
            json!({ "time": f64::from(step) / 10.0, "sections": sections(&[(6, front, 0.0), (18, rear, 0.0)]) })
        };
        project.write("a.jsonl", lines(&Vec::from_iter((0..100).map(snapshot))));
        project.command("assess a.jsonl --json")
    };
    let from = |step: f64, first: f64| f64::from(step >= first) * 5000.0;
    let jitter = assess(&|step| [from(step, 10.0) * (1.0 - step % 2.0 / 500.0), 0.0]).json();
    assert_eq!((&jitter["overallDamage"], &jitter["repairs"]), (&json!(5000.0), &json!(0)));
    let creep = assess(&|step| [from(step, 10.0) + 0.01 * step, from(step, 30.0)]).json();
    let times = Vec::from_iter(creep["impacts"].as_array().unwrap().iter().map(|it| &it["time"]));
    assert_eq!(times, [1.0, 3.0]);
    assess(&|step| [step % 2.0 * 5000.0, 0.0]).assert_ends(2, "one vehicle to a file");
}
