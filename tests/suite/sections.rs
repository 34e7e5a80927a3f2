//! The assessment of sections, against figures recorded from BeamNG's module.

use blastlab::sections::{
    Assessment, Cell, Channel, Grid, Location, Reference, SeverityBands, Snapshot,
};
use serde_json::{from_value, json};

use super::*;

/// The list of cases under `key` in a file of `tests/recordings`.
fn recorded(file: &str, key: &str) -> Vec<Value> {
    let text =
        fs::read_to_string(format!("{}/tests/recordings/{file}", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let cases = serde_json::from_str::<Value>(&text).unwrap()[key].as_array().unwrap().clone();
    assert!(cases.len() >= 9);
    cases
}

fn deserialized<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    from_value(value.clone()).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: &Value, about: &str) {
    let expected = expected.as_f64().unwrap();
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs() + 1e-11,
        "{about}: {found} for {expected}"
    );
}

/// A snapshot with `values` on one channel. The other has a value that must not show in any result.
fn snapshot_on(channel: Channel, values: [f64; 27]) -> Snapshot {
    let other = [123.0; 27];
    if channel == Channel::Beam {
        Snapshot::new(values, other)
    } else {
        Snapshot::new(other, values)
    }
}

#[test]
fn the_locations_have_the_recorded_cells_and_order() {
    let ours = Location::ALL.map(|location| {
        let cells: Vec<usize> = location.cells().map(Cell::index).collect();
        json!([location.name(), cells])
    });
    let theirs: Vec<Value> = recorded("locations.json", "locations")
        .iter()
        .map(|location| json!([location["name"], location["cells"]]))
        .collect();
    assert_eq!(ours.as_slice(), theirs);
}

#[test]
fn the_grid_has_the_recorded_cells() {
    for case in recorded("cell_boxes.json", "boxes") {
        let grid = Grid::new(deserialized(&case["center"]), deserialized(&case["size"]))
            .with_axes(deserialized(&case["axes"]));
        let check = |found: [f64; 3], expected: &Value| {
            for axis in 0..3 {
                assert_near(found[axis], &expected[axis], &case["name"].to_string());
            }
        };
        check(grid.cut_depth(), &case["cutDepth"]);
        for cell in Cell::all() {
            let expected = &case["cells"][cell.index()];
            assert_eq!(
                json!([cell.index(), cell.coordinates()]),
                json!([expected["index"], expected["grid"]])
            );
            check(grid.center_of(cell), &expected["worldCenter"]);
            let [min, max] = grid.local_bounds(cell);
            check(min, &expected["localMin"]);
            check(max, &expected["localMax"]);
            // The cells of a box with no height lie on each other.
            if !grid.size().contains(&0.0) {
                assert_eq!(grid.cell_at(deserialized(&expected["worldCenter"])), cell);
            }
        }
    }
}

#[test]
fn severity_is_as_recorded() {
    for case in recorded("severity.json", "cases") {
        let severity = SeverityBands::default().severity_of(deserialized(&case["damage"]));
        assert_eq!(
            json!([severity.name(), severity.level()]),
            json!([case["damageName"], case["damageSeverity"]]),
            "{case}"
        );
    }
}

/// Compares the assessment of one recorded case with the figures under its key `reading`.
fn assert_metrics_as_recorded(case: &Value, channel: Channel, reference: Reference, reading: &str) {
    let old: [f64; 27] = deserialized(&case["old"]);
    let new: [f64; 27] = deserialized(&case["new"]);
    let assessment = Assessment::with_reference(
        &snapshot_on(channel, old),
        &snapshot_on(channel, new),
        channel,
        reference,
    );
    let most_damaged = json!(assessment.most_damaged().map(Location::name));
    assert_eq!(most_damaged, case[reading]["mostDamagedLocation"], "{}", case["name"]);

    for location in Location::ALL {
        let metrics = assessment.metrics(location);
        let about = format!("{} {location:?}", case["name"]);
        let real = &case["real"]["locations"][location.name()];
        let scored = &case[reading]["locations"][location.name()];
        assert_near(metrics.total, &real["totalDamage"], &about);
        assert_near(metrics.maximum, &real["maxCellDamage"], &about);
        assert_near(metrics.average, &real["averageCellDamage"], &about);
        assert_near(metrics.intensity, &scored["intensity"], &about);
        assert_near(metrics.score, &scored["damageScore"], &about);
        // The module's variation is wrong where nothing rose, and where something fell.
        if metrics.total == 0.0 {
            assert_eq!(metrics.variation, 0.0);
        } else if location.cells().all(|cell| new[cell.index()] >= old[cell.index()]) {
            assert_near(metrics.variation, &real["damageVariation"], &about);
        }
    }
}

#[test]
fn every_metric_is_as_recorded_on_either_channel() {
    for case in recorded("snapshots.json", "cases") {
        for channel in [Channel::Beam, Channel::Collision] {
            assert_metrics_as_recorded(&case, channel, Reference::OwnMaximum, "ownMax");
            assert_metrics_as_recorded(&case, channel, Reference::GlobalMaximum, "globalMax");
        }
    }
}

fn assess_beams(old: [f64; 27], new: [f64; 27]) -> Assessment {
    Assessment::between(
        &snapshot_on(Channel::Beam, old),
        &snapshot_on(Channel::Beam, new),
        Channel::Beam,
    )
}

#[test]
fn a_repair_counts_as_no_damage_in_every_metric() {
    let mut old = [0.0; 27];
    old[0] = 500.0;
    let mut new = [0.0; 27];
    new[1] = 90.0;
    new[2] = 100.0;
    assert_eq!(assess_beams(old, new), assess_beams([0.0; 27], new));
}

#[test]
fn no_input_gives_nan() {
    let awkward = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, 5e-324, 0.0];
    for old in awkward {
        for new in awkward {
            let assessment = assess_beams([old; 27], [new; 27]);
            assert!(assessment.total().is_finite(), "{old} to {new}");
            for location in Location::ALL {
                let metrics = assessment.metrics(location);
                let figures = [
                    metrics.total,
                    metrics.maximum,
                    metrics.average,
                    metrics.variation,
                    metrics.intensity,
                    metrics.score,
                ];
                assert!(
                    figures.iter().all(|figure| figure.is_finite()),
                    "{old} to {new}: {metrics:?}"
                );
            }
        }
    }
}

#[test]
fn a_tie_goes_to_the_first_location_however_its_cells_are_arranged() {
    // Added in the order of their cells, 0.1 + 0.2 + 0.3 is more than 0.3 + 0.2 + 0.1.
    for (left, right) in [([0.1, 0.2, 0.3], [0.3, 0.2, 0.1]), ([0.3, 0.2, 0.1], [0.1, 0.2, 0.3])] {
        let mut values = [0.0; 27];
        values[6..9].copy_from_slice(&left);
        values[0..3].copy_from_slice(&right);
        let assessment = Assessment::between(
            &Snapshot::default(),
            &snapshot_on(Channel::Beam, values),
            Channel::Beam,
        );
        assert_eq!(assessment.most_damaged(), Some(Location::FrontLeft));
    }
}

/// The JSON of a snapshot, as a list or, if `keyed`, as an object like a dumped Lua table. Cell N is on
/// line N + 2. Cell 6 has collision damage and cell 18 beam damage, both multiplied by `scale`.
fn snapshot_text(keyed: bool, scale: u32) -> String {
    let cell = |index: u32| {
        let key = if keyed { format!("\"{index}\": ") } else { String::new() };
        let beam = if index == 18 { 700 * scale } else { 0 };
        let collision = if index == 6 { 3000 * scale } else { 0 };
        format!("{key}{{\"sectionBeamDamage\": {beam}, \"sectionCollisionDamage\": {collision}}}")
    };
    let cells = (0..27).map(cell).collect::<Vec<_>>().join(",\n");
    if keyed { format!("{{\n{cells}\n}}") } else { format!("[\n{cells}\n]") }
}

#[test]
fn assess_scores_a_list_or_a_lua_table() {
    let project = Project::new();
    project.write("old.json", snapshot_text(true, 1));
    project.write("new.json", snapshot_text(false, 3));

    let result = project.run(&["assess", "new.json", "--old", "old.json", "--json"]).json();
    assert_eq!(
        (&result["mostDamagedLocation"], &result["totalDamage"]),
        (&json!("Front Left"), &json!(6000.0))
    );
    // 6000³ / (3² × 6000 × 1 000 000)
    assert_near(4.0, &result["damagedLocations"]["Front Left"]["damageScore"], "score");
    assert_eq!(result["damagedLocations"].as_object().unwrap().len(), 14);
    assert_eq!(result["sections"][18]["sectionBeamDamage"], 1400.0);

    let by_beams = project.run(&["assess", "old.json", "--channel", "beam"]);
    assert!(by_beams.stdout.starts_with("Most damaged: Rear Right"));
    let repaired = project.run(&["assess", "old.json", "--old", "new.json", "--json"]).json();
    assert_eq!(repaired["mostDamagedLocation"], Value::Null);
}

#[test]
fn a_bad_snapshot_is_refused_by_cell() {
    let project = Project::new();
    let list = snapshot_text(false, 1);
    let table = snapshot_text(true, 1);
    let last_cell = ",\n{\"sectionBeamDamage\": 0, \"sectionCollisionDamage\": 0}\n]";
    for (text, complaint) in [
        (
            list.replace("3000", "\"much\""),
            "bad.json:8: Cell 6: sectionCollisionDamage is not a usable number",
        ),
        (
            table.replace("700", "null"),
            "bad.json:20: Cell 18: sectionBeamDamage is not a usable number",
        ),
        (table.replace("700", "nan"), "bad.json:20: Cell 18: sectionBeamDamage is not"),
        (list.replace("\"sectionBeamDamage\": 700, ", ""), "Cell 18: sectionBeamDamage is missing"),
        (
            list.replace(last_cell, "]"),
            "Cell 26 is missing: a snapshot has 27 cells, 0 to 26, and this has 26",
        ),
        (list.replace("\n]", last_cell), "Cell 27: there is no such cell"),
        (table.replace("\"0\":", "\"27\":"), "Cell 27: there is no such cell"),
        (table.replace("\"4\":", "\"3\":"), "Cell 3: it is given twice"),
        ("42".to_owned(), "not a JSON snapshot"),
    ] {
        project.write("bad.json", text);
        project.run(&["assess", "bad.json"]).assert_ends(2, complaint);
    }
}
