//! A game's logs of damage: snapshots, series and folders.

use serde_json::json;

use super::*;

/// The JSON of all 27 sections. Each entry of `damage` is a cell, its beam damage and its collision damage.
fn sections(damage: &[(usize, f64, f64)]) -> Value {
    let section = |index: usize| {
        let (_, beam, collision) =
            damage.iter().copied().find(|&(cell, ..)| cell == index).unwrap_or_default();
        json!({ "sectionBeamDamage": beam, "sectionCollisionDamage": collision })
    };
    (0..27).map(section).collect()
}

/// The snapshots of a drive with a knock on the front left in two steps, a repair, and a wreck at
/// the rear right.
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

fn json_lines(snapshots: &[Value]) -> String {
    snapshots.iter().map(|snapshot| format!("{snapshot}\r\n")).collect()
}

fn csv_table(snapshots: &[Value]) -> String {
    let mut text = "Time,speed".to_owned();
    for cell in 0..27 {
        text += &format!(",beam_{cell},collision_{cell}");
    }
    text.push('\n');
    for snapshot in snapshots {
        text += &format!("{},{}", snapshot["time"], snapshot["speed"]);
        for section in snapshot["sections"].as_array().unwrap() {
            text +=
                &format!(",{},{}", section["sectionBeamDamage"], section["sectionCollisionDamage"]);
        }
        text.push('\n');
    }
    text
}

#[test]
fn a_snapshot_is_rated_by_the_sum_of_its_beam_damage() {
    let project = Project::new();
    project.write("a.json", sections(&[(6, 9000.0, 1.0), (7, 1000.0, 0.0)]).to_string());
    let rating = |log: Value| {
        json!([log["overallDamage"], log["damageName"], log["damageSeverity"], log["impacts"]])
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
    let project = Project::new();
    let drive = drive();
    let expected = json!([
        { "time": 1.0, "end": 1.3, "speed": 0.0, "location": "Front Left",
          "overallDamage": 500.5, "damageName": "Minor", "damageSeverity": 1 },
        { "time": 5.0, "end": 5.0, "speed": 49.0, "location": "Rear Right",
          "overallDamage": 30_000.0, "damageName": "Severe", "damageSeverity": 3 },
    ]);
    let german =
        format!("\u{feff}Drive 7\n\n{}", csv_table(&drive).replace(',', ";").replace('.', ","));
    for (name, text) in [
        ("list.json", format!("{:#}", json!(drive))),
        ("lines.jsonl", json_lines(&drive)),
        ("lines.json", json_lines(&drive)),
        ("plain.csv", csv_table(&drive)),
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
        project.write("a.jsonl", json_lines(&steps.map(snapshot)));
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
    let places = |json: &Value| {
        Vec::from_iter(
            json["impacts"].as_array().unwrap().iter().map(|impact| impact["location"].clone()),
        )
    };
    assert!(!places(&run).is_empty());
    assert_eq!(
        (places(&log), &log["damageName"]),
        (places(&run), &run["assessment"]["damageName"])
    );
}

#[test]
fn a_bad_series_is_refused_by_its_place() {
    let project = Project::new();
    let drive = drive();
    let good = json_lines(&drive);
    let csv = csv_table(&drive);
    for (name, text, complaint) in [
        ("a.jsonl", good.replace("500.5", "nan"), "a.jsonl:3: Cell 6: sectionBeamDamage"),
        (
            "a.jsonl",
            good.replace("500.5", "-500.5"),
            "a.jsonl:3: Cell 6: sectionBeamDamage is negative",
        ),
        (
            "a.json",
            sections(&[(20, 0.0, -1.0)]).to_string(),
            "Cell 20: sectionCollisionDamage is negative",
        ),
        (
            "a.csv",
            csv.replace("500.5", "-500.5"),
            "a.csv:4: Column O (beam_6): \"-500.5\" is negative",
        ),
        // Only the last row can have been cut off.
        ("a.csv", csv.replacen(",0.0\n", "\n", 1), "a.csv:2: Column BD (collision_26)"),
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
    project.write("night/late/c.jsonl", json_lines(&drive()));
    project.write("night/d.csv", csv_table(&drive()[..3]));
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
    let cell = |statistic: &str| night[statistic][6]["sectionCollisionDamage"].as_f64().unwrap();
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
        project.write("a.jsonl", json_lines(&Vec::from_iter((0..100).map(snapshot))));
        project.command("assess a.jsonl --json")
    };
    let hit_at = |first: f64, step: f64| if step >= first { 5000.0 } else { 0.0 };
    let jitter = assess(&|step| [hit_at(10.0, step) * (1.0 - step % 2.0 / 500.0), 0.0]).json();
    assert_eq!((&jitter["overallDamage"], &jitter["repairs"]), (&json!(5000.0), &json!(0)));
    let creep = assess(&|step| [hit_at(10.0, step) + 0.01 * step, hit_at(30.0, step)]).json();
    let times =
        Vec::from_iter(creep["impacts"].as_array().unwrap().iter().map(|impact| &impact["time"]));
    assert_eq!(times, [1.0, 3.0]);
    assess(&|step| [step % 2.0 * 5000.0, 0.0]).assert_ends(2, "one vehicle to a file");
}

/// Damage that some cells take in one step of a log.
#[derive(Clone, Copy)]
struct LoggedHit {
    step: u32,
    cells: &'static [usize],
    /// The beam damage that each of the cells takes.
    beam: f64,
    /// The collision damage that each of the cells takes.
    collision: f64,
}

fn hit(step: u32, cells: &'static [usize], beam: f64, collision: f64) -> LoggedHit {
    LoggedHit { step, cells, beam, collision }
}

/// The snapshots of five seconds with these hits, at ten steps a second.
fn drive_with(hits: &[LoggedHit]) -> Vec<Value> {
    let mut totals = Vec::from_iter((0..27).map(|cell| (cell, 0.0, 0.0)));
    let mut snapshots = Vec::new();
    for step in 0..50 {
        for hit in hits.iter().filter(|hit| hit.step == step) {
            for &cell in hit.cells {
                let (_, beam, collision) = &mut totals[cell];
                *beam += hit.beam;
                *collision += hit.collision;
            }
        }
        let time = f64::from(step) / 10.0;
        snapshots.push(json!({ "time": time, "speed": 10, "sections": sections(&totals) }));
    }
    snapshots
}

const FRONT: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7, 8];
const FRONT_BUMPER: &[usize] = &[0, 3, 6];
const REAR_BUMPER: &[usize] = &[18, 21, 24];
const REAR: &[usize] = &[18, 19, 20, 21, 22, 23, 24, 25, 26];
const LEFT_DOOR: &[usize] = &[15, 16, 17];
const RIGHT_DOOR: &[usize] = &[9, 10, 11];
const SILLS: &[usize] = &[9, 15];
const ROOF: &[usize] = &[14, 17];

fn assess_drive(project: &Project, hits: &[LoggedHit]) -> Value {
    project.write("a.jsonl", json_lines(&drive_with(hits)));
    project.command("assess a.jsonl --json").json()
}

#[test]
fn two_crashes_are_told_one_by_one_and_the_published_score_stays() {
    let project = Project::new();
    // Each face has a blow on its bumper, and a lighter one all over.
    let hits = [
        hit(5, FRONT, 4000.0, 1000.0),
        hit(5, FRONT_BUMPER, 0.0, 3000.0),
        hit(20, REAR, 2000.0, 800.0),
        hit(20, REAR_BUMPER, 0.0, 2400.0),
    ];
    let log = assess_drive(&project, &hits);
    // Bottom: 21 600³ / (81 × 4000) against Front: 18 000³ / (81 × 4000).
    assert_eq!(log["mostDamagedLocation"], "Bottom");
    assert_eq!(log["summary"], "Front, Severe; then Rear, Moderate");
    let text = project.command("assess a.jsonl").stdout;
    assert_eq!(text.lines().next(), Some("Front, Severe; then Rear, Moderate"));

    project.write("night/a.jsonl", project.read("a.jsonl"));
    let night = project.command("assess night --json").json();
    assert_eq!(night["locations"], json!({ "Front": 1 }));
}

#[test]
fn damage_without_a_collision_is_located_by_the_structure() {
    let project = Project::new();
    let door = [(15, 9000.0, 0.0), (16, 9000.0, 0.0), (17, 9000.0, 0.0)];
    project.write("night/blast.json", sections(&door).to_string());
    let place = |flags: &str| {
        let found = project.command(&format!("{flags} night/blast.json --json")).json();
        json!([found["mostDamagedLocation"], found["mostDamagedBy"], found["totalDamage"]])
    };
    assert_eq!(place("assess"), json!(["Left Center", "beam", 0.0]));
    assert_eq!(place("info"), json!(["Left Center", "beam", 0.0]));
    assert_eq!(place("assess --channel collision"), json!([null, "collision", 0.0]));
    assert_eq!(
        project.command("assess night --json").json()["locations"],
        json!({ "Left Center": 1 })
    );
}

#[test]
fn a_landing_a_sag_and_a_tumble_belong_to_their_crash() {
    let project = Project::new();
    // The number of impacts, and the line that sums them up.
    let summary = |hits: &[LoggedHit]| {
        let log = assess_drive(&project, hits);
        (log["impacts"].as_array().unwrap().len(), log["summary"].as_str().unwrap().to_owned())
    };
    let crash = hit(5, FRONT, 5000.0, 3000.0);
    let landing = hit(10, SILLS, 40.0, 1300.0);
    let sag = hit(45, LEFT_DOOR, 2.0, 0.0);
    assert_eq!(summary(&[crash, landing, sag]), (1, "Front, Severe".to_owned()));

    // A blast throws the car up, and its only collision is the landing.
    let blast = hit(5, LEFT_DOOR, 90_000.0, 0.0);
    let hard_landing = hit(13, REAR_BUMPER, 2000.0, 1500.0);
    assert_eq!(summary(&[blast, hard_landing]), (1, "Left Center, Severe".to_owned()));

    // The landing does not join the next crash to the first, although that follows it closely.
    let knock = hit(13, REAR, 300.0, 500.0);
    assert_eq!(
        summary(&[crash, landing, knock]),
        (2, "Front, Severe; then Rear, Minor".to_owned())
    );

    let impact_count =
        |hits: &[LoggedHit]| assess_drive(&project, hits)["impacts"].as_array().unwrap().len();
    let roll = [5, 8, 11].map(|step| hit(step, LEFT_DOOR, 2000.0, 2000.0));
    let after_a_flight = hit(18, RIGHT_DOOR, 1500.0, 1500.0);
    assert_eq!(impact_count(&[&roll[..], &[after_a_flight]].concat()), 1);
    let wheels_touch = hit(8, SILLS, 40.0, 1300.0);
    assert_eq!(impact_count(&[roll[0], wheels_touch, roll[2], after_a_flight]), 1);
    assert_eq!(impact_count(&[roll[2], after_a_flight]), 2);
    let on_the_roof = hit(5, ROOF, 3000.0, 3000.0);
    let on_the_wheels = hit(12, SILLS, 1000.0, 2000.0);
    assert_eq!(impact_count(&[on_the_roof, on_the_wheels]), 1);

    // A body that is still settling does not hide the next blast.
    let mut two_blasts = vec![blast, hit(12, RIGHT_DOOR, 5000.0, 0.0)];
    two_blasts.extend((6..12).map(|step| hit(step, LEFT_DOOR, 1.0, 0.0)));
    let (_, line) = summary(&two_blasts);
    assert_eq!(line, "Left Center, Severe; then Right Center, Moderate");
}

#[test]
fn a_log_that_was_cut_off_is_read_up_to_the_cut() {
    let project = Project::new();
    let drive = drive();
    let whole = [
        ("a.jsonl", json_lines(&drive)),
        ("a.json", format!("{:#}\n", json!(drive))),
        ("a.csv", csv_table(&drive)),
    ];
    for (name, text) in whole {
        // The last snapshot, which has the wreck, takes more than 150 bytes in each form.
        for (lost, padding) in (20..150).step_by(11).zip(["", "\0\0\0\0", "\n"].into_iter().cycle())
        {
            project.write(name, format!("{}{padding}", &text[..text.len() - lost]));
            let output = project.run(&["assess", name, "--json"]);
            output.assert_ends(0, "The log is cut off here; it is read up to the cut, at 4.9 s");
            assert_eq!(output.json()["overallDamage"], 500.5, "{name} less {lost} bytes");
        }
        project.write(name, text.trim_end());
        let output = project.run(&["assess", name, "--json"]);
        assert_eq!((&*output.stderr, &output.json()["overallDamage"]), ("", &json!(30_500.5)));
    }

    project.write("a.jsonl", json_lines(&drive) + "\0\0\0\0");
    project.command("assess a.jsonl").assert_ends(0, "a.jsonl:7: The log is cut off here");

    // The last cell has lost digits, and 90 would be a repair.
    let csv = csv_table(&drive_with(&[hit(5, &[26], 0.0, 9000.0)]));
    project.write("night/a.csv", csv.strip_suffix("00.0\n").unwrap());
    let output = project.command("assess night/a.csv --json");
    output.assert_ends(0, "a.csv:51: The log is cut off");
    assert_eq!(output.json()["repairs"], 0);
    project.command("assess night").assert_ends(0, "a.csv:51: The log is cut off");
}

#[test]
fn vehicles_that_share_a_log_are_kept_apart() {
    let project = Project::new();
    let van = drive_with(&[hit(5, FRONT, 1000.0, 1000.0)]);
    let taxi = drive_with(&[hit(3, FRONT, 800.0, 800.0), hit(30, REAR_BUMPER, 100.0, 100.0)]);
    let mut both = Vec::from_iter(van.into_iter().zip(taxi).flat_map(|(van, taxi)| [van, taxi]));
    project.write("unnamed.jsonl", json_lines(&both));
    project
        .command("assess unnamed.jsonl")
        .assert_ends(0, "as if the snapshots were of several vehicles");

    let names = || ["van", "taxi"].into_iter().cycle();
    let rows = csv_table(&both);
    let rows = rows.lines().zip(["Vehicle ID"].into_iter().chain(names()));
    project.write("a.csv", String::from_iter(rows.map(|(row, name)| format!("{name},{row}\n"))));
    for (snapshot, name) in both.iter_mut().zip(names()) {
        snapshot["vehicle"] = name.into();
    }
    project.write("a.jsonl", json_lines(&both));
    for name in ["a.jsonl", "a.csv"] {
        let worst = project.run(&["assess", name, "--json"]);
        worst.assert_ends(0, r#"2 vehicles (overall damage: "van" 9000, "taxi" 7500)"#);
        assert_eq!(worst.json()["overallDamage"], 9000.0);
        let taxi = project.run(&["assess", name, "--vehicle", "taxi", "--json"]);
        assert_eq!((&*taxi.stderr, &taxi.json()["overallDamage"]), ("", &json!(7500.0)));
        project
            .run(&["assess", name, "--vehicle", "bus"])
            .assert_ends(2, r#"it has "taxi", "van""#);
    }
}

#[test]
fn times_and_speeds_are_read_in_the_unit_that_their_title_names() {
    let project = Project::new();
    let drive = drive_with(&[hit(20, FRONT, 100.0, 100.0)]);
    for (time, speed, expected, warning) in [
        ("Time (s)", "speed (km/h)", json!([2.0, 10.0]), ""),
        ("time_ms", "Speed [m/s]", json!([0.002, 36.0]), ""),
        ("time", "speed_mph", json!([2.0, 16.09344]), ""),
        ("time", "speed_limit", json!([2.0, null]), ""),
        ("time", "speed (knots)", json!([2.0, null]), "the speeds are left out"),
    ] {
        project.write(
            "a.csv",
            csv_table(&drive).replacen("Time,speed", &format!("{time},{speed}"), 1),
        );
        let renamed = json_lines(&drive).replace("\"time\"", &format!("{time:?}"));
        project.write("a.jsonl", renamed.replace("\"speed\":10", &format!("{speed:?}:\"10\"")));
        for name in ["a.csv", "a.jsonl"] {
            let output = project.run(&["assess", name, "--json"]);
            output.assert_ends(0, warning);
            assert_eq!(output.stderr.is_empty(), warning.is_empty());
            let impact = &output.json()["impacts"][0];
            assert_eq!(json!([impact["time"], impact["speed"]]), expected, "{name}: {speed}");
        }
    }
}

#[test]
fn info_and_check_read_a_log_in_every_form() {
    let project = Project::new();
    let drive = drive();
    let forms = [
        ("a.jsonl", json_lines(&drive)),
        ("a.json", json!(drive).to_string()),
        ("a.csv", csv_table(&drive)),
    ];
    for (name, text) in forms {
        project.write(name, text);
        project.run(&["check", name]).assert_ends(0, "");
        let log = project.run(&["info", name, "--json"]).json();
        assert_eq!(
            json!([log["kind"], log["end"], log["summary"]]),
            json!(["log", 5.0, "Front Left, Minor; then Rear Right, Severe"])
        );
    }
    project.command("convert libraries/starter.ron table.csv").assert_ends(0, "");
    assert_eq!(project.command("info table.csv --json").json()["kind"], "library");
}
