use std::fs;

use glam::dvec3;

use super::{
    expression::{Failure, evaluate},
    *,
};
use crate::asset::Authored;

fn parsed(text: &str) -> Value {
    syntax::parse("a".as_ref(), text).unwrap()
}

#[test]
fn the_text_is_json_with_the_games_liberties() {
    let value = parsed(
        "a = [1-2,,+007 5. 1e3 -Infinity 1#INF00] /* } */ \"b\\q\": {c:true}, // \"\n a_1: null",
    );
    let numbers = Vec::from_iter(value.get("a").items().iter().filter_map(Value::number));
    assert_eq!(numbers, [1.0, -2.0, 7.0, 5.0, 1e3, f64::NEG_INFINITY, f64::INFINITY]);
    assert_eq!(value.get("b\\q").get("c"), &Value::Bool(true));
    assert_eq!(parsed("{a: 1, a: 2} rubbish").get("a"), &Value::Number(2.0));
}

#[test]
fn bad_text_is_refused_by_its_line() {
    let deep = format!("a: {}", "[".repeat(100_000));
    for (text, line, cause) in [
        ("{\na: [1,\n.5]}", 3, "\".5]}\" stands where a value"),
        ("{\na: [1\n\n", 2, "This [ is never closed"),
        ("{a: [1\n}", 2, "\"}\" stands where a value"),
        ("{a: 1\n\"b\" 2}", 2, "the colon after \"b\""),
        ("{\n/* a", 2, "comment is never closed"),
        ("{\na: 'b'}", 2, "where a value"),
        (&deep, 1, "more than 64 deep"),
    ] {
        let error = syntax::parse("a".as_ref(), text).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
    }
}

#[test]
fn expressions_follow_lua() {
    let worked = |text: &str| {
        evaluate(text, &|name| if name == "$x" { Value::Number(3.0) } else { Value::Nil })
    };
    for (text, expected) in [
        ("2 + 3 * $x", 11.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("-7 % 3 - 1 - 1", 0.0),
        ("$y == nil and 1 or $y", 1.0),
        ("$y and $y + 1 or 5", 5.0),
        ("not (0 > 1) and 0 or 9", 0.0),
        ("case($x ~= 3, 10, 20) + case(2, 1, 2, 3) + case(9, 100, 200)", 222.0),
        ("clamp(max(1, $x, 2), 0, 2.5) + round(cos(pi))", 1.5),
        ("('1' .. 5) * 2", 30.0),
    ] {
        assert_eq!(worked(text), Ok(Value::Number(expected)), "{text}");
    }
    for text in ["$y + 1", "1 +", "include('a.csv')", "os.exit()", "(1", "1 2"] {
        assert!(matches!(worked(text), Err(Failure::Unknown(_))), "{text}");
    }
    for text in ["(".repeat(500), "-".repeat(500), "1+".repeat(2000), "2^".repeat(500)] {
        assert_eq!(worked(&text), Err(Failure::PastALimit));
    }
}

/// Each file by its path under `vehicles`. The first is opened, or its folder if it is no `.pc`.
fn vehicle(files: &[(&str, &str)]) -> Result<Authored, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(files.iter().map(|it| folder.path().join("vehicles").join(it.0)));
    for (path, (_, text)) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    opened(if has_extension(&paths[0], "pc") { &paths[0] } else { paths[0].parent().unwrap() })
}

fn opened(path: &Path) -> Result<Authored, FileError> {
    assert!(is_jbeam(path));
    let Target::Fractured(asset, _) = read(path, &mut Sources::default())? else { panic!() };
    Ok(asset.authored().unwrap().clone())
}

const CAR: &str = r#"car: {slotType: "main", scalenodeWeight: 2,
    slots: [["type", "default", "description"], ["end", "light", "", {nodeOffset: {x: 0.5, y: "$reach"}}], ["tow", "hook", ""]],
    variables: [["name", "default", "min", "max"], ["$reach", 1, 3, 0]],
    nodes: [["id", "posX", "posY", "posZ"], ["a", 0, 0, 0], {nodeWeight: 10}, ["b", 0, 1, 0, {nodeWeight: "7"}], ["c", 0, 0, 1]],
    beams: [["id1:", "id2:"], {beamSpring: 1000}, ["a", "b"], ["a", "gone"], ["a", "lost", {optional: true}], ["b", "c", {disable: true}]]}
light: {slotType: "end",
    nodes: [["id", "posX", "posY", "posZ"], ["l", 1, 0, 0], ["r", -1, 0, 0], ["c", 0, 0, 2]],
    beams: [["id1:", "id2:"], ["l", "r"], {beamSpring: "", beamType: "|SUPPORT"}, ["l", "c"]],
    quads: [["id1:", "id2:", "id3:", "id4:"], ["a", "l", "c", "r"]]}
heavy: {slotType: ["other", "end"], nodes: [["id", "posX", "posY", "posZ"], ["h", 0, 0, 0, {nodeWeight: 500}]]}"#;

#[test]
fn options_carry_into_later_parts_and_a_later_node_replaces_an_earlier() {
    let car = vehicle(&[("car/a.jbeam", CAR)]).unwrap();
    assert_eq!(car.weights, [25.0, 14.0, 20.0, 20.0, 20.0]);
    assert_eq!(
        car.places[2..],
        [dvec3(0.0, 0.5, 2.0), dvec3(1.5, 0.5, 0.0), dvec3(-1.5, 0.5, 0.0)]
    );
    let beams = Vec::from_iter(car.beams.iter().map(|it| (it.ends, it.spring, it.slack)));
    assert_eq!(beams, [([0, 1], 1000.0, None), ([3, 4], 1000.0, None), ([3, 2], 4.3e6, Some(1.0))]);
    assert_eq!(car.triangles, [[0, 3, 2], [2, 4, 0]]);
    assert!(
        car.remarks[0].ends_with(": 1") && car.remarks[2].contains("\"hook\""),
        "{:?}",
        car.remarks
    );
}

#[test]
fn a_configuration_chooses_parts_and_sets_variables_and_common_parts_fill_in() {
    let with = |pc: &str| {
        let hook =
            r#"hook: {slotType: "tow", nodes: [["id", "posX", "posY", "posZ"], ["t", 0, 0, 0]]}"#;
        vehicle(&[("car/a.pc", pc), ("car/a.jbeam", CAR), ("common/hook.jbeam", hook)]).unwrap()
    };
    let heavy = with(r#"{parts: {end: "heavy"}, vars: {"$reach": 99}}"#);
    assert_eq!(
        (heavy.parts.join(" "), heavy.bounds().size().y),
        ("car heavy hook".to_owned(), 3.0)
    );
    let by_path = with(r#"{parts: {"/end/": "heavy", ned: "light"}}"#);
    assert!(
        by_path.parts[1] == "heavy"
            && by_path.remarks.iter().any(|it| it.ends_with("has: \"ned\""))
    );
    assert_eq!(with(r#"{parts: {end: "", tow: "none"}}"#).parts, ["car"]);
    assert_eq!(with(r#"{parts: {end: "hook", tow: "unknown"}}"#).parts, ["car", "light", "hook"]);
}

#[test]
fn what_would_change_the_vehicle_is_refused_by_its_place() {
    for (old, new, line, cause) in [
        (r#"["a", 0, 0, 0]"#, r#"["a", 0, "left", 0]"#, 4, "`posY` is not a number"),
        (
            r#"["a", 0, 0, 0]"#,
            r#"["a", 0, "$= $none + 1", 0]"#,
            4,
            "`posY` is missing, or its expression",
        ),
        (r#"["a", 0, 0, 0]"#, r#"["a", 0, 0]"#, 4, "`posZ` is missing"),
        (r#"["a", 0, 0, 0]"#, r#"["a", 0, Infinity, 0]"#, 4, "further out than"),
        ("nodeWeight: 10", "nodeWeight: 0", 4, "`nodeWeight` is 0"),
        ("beamSpring: 1000", "beamSpring: -1", 5, "cannot be negative"),
        ("beamSpring: 1000", "beamSpring: 1e30", 4, "far too light"),
        (r#"["a", "b"]"#, r#"["a"]"#, 5, "`id2:` must be the name"),
        (
            r#"light: {slotType: "end","#,
            r#"light: {slotType: "end", slots: [["type", "default"], ["end", "light"]],"#,
            6,
            "hold itself",
        ),
    ] {
        let error = vehicle(&[("car/a.jbeam", &CAR.replacen(old, new, 1))]).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{error}");
        assert!(error.path().ends_with("a.jbeam"));
    }
    let headless = vehicle(&[("car/a.jbeam", &CAR.replace("main", "body"))]);
    assert!(headless.unwrap_err().cause().contains("not a whole vehicle"));
}

#[test]
fn slots_that_multiply_are_stopped() {
    let part = |level: u8| {
        format!(
            r#"p{level}: {{slotType: "s{level}", slots: [["type", "default"], ["s{0}", "p{0}"], ["s{0}", "p{0}"]]}}"#,
            level + 1
        )
    };
    let text = String::from_iter((0..40).map(part)).replace("\"s0\"", "\"main\"");
    assert!(
        vehicle(&[("car/a.jbeam", &text)]).unwrap_err().cause().contains("limit of 2000 parts")
    );
}

#[test]
#[cfg(unix)]
fn nothing_is_read_from_outside_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [car, outside] = ["car", "outside"].map(|it| folder.path().join(it));
    [&car, &outside].into_iter().for_each(|it| fs::create_dir(it).unwrap());
    fs::write(car.join("a.jbeam"), CAR).unwrap();
    fs::write(car.join("info.json"), r#"{"default_pc": "../outside/b"}"#).unwrap();
    fs::write(outside.join("b.pc"), r#"{parts: {end: "heavy"}}"#).unwrap();
    fs::write(outside.join("hook.jbeam"), r#"hook: {slotType: "tow"}"#).unwrap();
    for (target, name) in [("hook.jbeam", "hook.jbeam"), ("b.pc", "default.pc"), ("", "more")] {
        std::os::unix::fs::symlink(outside.join(target), car.join(name)).unwrap();
    }
    let car = opened(&car).unwrap();
    assert_eq!(car.parts, ["car", "light"]);
    assert_eq!(car.remarks.iter().filter(|it| it.ends_with("is not followed")).count(), 3);
}

#[test]
fn a_part_that_is_in_two_files_is_named_with_both() {
    let car = vehicle(&[("car/a.jbeam", CAR), ("car/copy.jbeam", "light: {}")]).unwrap();
    assert!(
        car.remarks.iter().any(|it| it.contains("\"light\" is in both a.jbeam and copy.jbeam"))
    );
}
