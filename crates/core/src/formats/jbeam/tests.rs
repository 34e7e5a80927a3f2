//! JBeam's syntax and expressions, and how parts become one vehicle.

use std::fs;

use blastlab_geometry::AuthoredVehicle;
use glam::dvec3;

use super::{
    expression::{EvalError, evaluate},
    value::Value,
    *,
};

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
        assert_eq!(syntax::index_parts("a".as_ref(), text, 10).err(), Some(error));
    }
}

#[test]
fn expressions_follow_lua() {
    let evaluated = |text: &str| {
        let variables = parsed(r#""$x": 3, "$t": {list: [4, 5]}"#);
        evaluate(text, &|name, _| Ok(variables.get(name).clone()))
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
        ("$t.list[2] + $t['list'][$x - 2] + ($x..\"0\")", 39.0),
    ] {
        assert_eq!(evaluated(text), Ok(Value::Number(expected)), "{text}");
    }
    for text in ["$y + 1", "1 +", "include('a.csv')", "os.exit()", "(1", "1 2", "$x.y"] {
        assert!(matches!(evaluated(text), Err(EvalError::NoValue(_))), "{text}");
    }
    for text in ["(".repeat(500), "-".repeat(500), "1+".repeat(2000), "2^".repeat(500)] {
        assert!(matches!(evaluated(&text), Err(EvalError::PastALimit(_))));
    }
}

/// Writes each file at its path under `vehicles`. Opens the first if it is a `.pc`, or else its folder.
fn vehicle(files: &[(&str, &str)]) -> Result<AuthoredVehicle, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let paths =
        Vec::from_iter(files.iter().map(|(name, _)| folder.path().join("vehicles").join(name)));
    for (path, (_, text)) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    opened(if has_extension(&paths[0], "pc") { &paths[0] } else { paths[0].parent().unwrap() })
}

fn opened(path: &Path) -> Result<AuthoredVehicle, FileError> {
    assert!(is_jbeam(path));
    let LinkedContent::Fractured(asset, _) = read(path, &mut Sources::default())? else { panic!() };
    Ok(asset.jbeam_vehicle().unwrap().clone())
}

#[track_caller]
fn assert_warns(vehicle: &AuthoredVehicle, words: &str) {
    assert!(vehicle.remarks.iter().any(|remark| remark.contains(words)), "{:#?}", vehicle.remarks);
}

const CAR: &str = r#"car: {slotType: "main", scalenodeWeight: 2,
    slots: [["type", "default", "description"], ["end", "light", "", {nodeOffset: {x: 0.5, y: "$reach", z: 0}}], ["tow", "hook", ""]],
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
    assert_eq!(car.masses, [25.0, 14.0, 20.0, 20.0, 20.0]);
    assert_eq!(
        car.positions[2..],
        [dvec3(0.0, 0.5, 2.0), dvec3(1.5, 0.5, 0.0), dvec3(-1.5, 0.5, 0.0)]
    );
    let beams = Vec::from_iter(car.beams.iter().map(|beam| (beam.ends, beam.spring, beam.slack)));
    assert_eq!(beams, [([0, 1], 1000.0, None), ([3, 4], 1000.0, None), ([3, 2], 4.3e6, Some(1.0))]);
    assert_eq!(car.triangles, [[0, 3, 2], [2, 4, 0]]);
    assert_warns(&car, "dropped as in the game: 1");
    assert_warns(&car, "common.zip): \"hook\"");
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
    assert_warns(&heavy, "a.jbeam:3: $reach is 99, outside its range, so 3 is used");
    let by_path = with(r#"{parts: {"/end/": "heavy", ned: "light"}}"#);
    assert!(
        by_path.parts[1] == "heavy"
            && by_path.remarks.iter().any(|remark| remark.ends_with("has: \"ned\""))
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
    let [car, outside] = ["car", "outside"].map(|name| folder.path().join(name));
    fs::create_dir(&car).unwrap();
    fs::create_dir(&outside).unwrap();
    fs::write(car.join("a.jbeam"), CAR).unwrap();
    fs::write(car.join("info.json"), r#"{"default_pc": "../outside/b"}"#).unwrap();
    fs::write(outside.join("b.pc"), r#"{parts: {end: "heavy"}}"#).unwrap();
    fs::write(outside.join("hook.jbeam"), r#"hook: {slotType: "tow"}"#).unwrap();
    for (target, name) in [("hook.jbeam", "hook.jbeam"), ("b.pc", "default.pc"), ("", "more")] {
        std::os::unix::fs::symlink(outside.join(target), car.join(name)).unwrap();
    }
    let car = opened(&car).unwrap();
    assert_eq!(car.parts, ["car", "light"]);
    assert_eq!(car.remarks.iter().filter(|remark| remark.ends_with("is not followed")).count(), 3);
}

#[test]
fn a_part_that_is_in_two_files_is_named_with_both() {
    let car = vehicle(&[("car/a.jbeam", CAR), ("car/copy.jbeam", "light: {}")]).unwrap();
    assert!(
        car.remarks
            .iter()
            .any(|remark| remark.contains("\"light\" is in both a.jbeam and copy.jbeam"))
    );
}

/// A main part whose two nodes keep the origin where the file has it, with `sections` in it, and
/// `other_parts`. `HEADER` stands for the header of a table of nodes.
fn frame_with(sections: &str, other_parts: &str) -> Result<AuthoredVehicle, FileError> {
    let text = format!(
        r#"frame: {{slotType: "main", nodes: [HEADER, ["a", -20, -20, 0], ["b", 20, 20, 0]], {sections}}}
        {other_parts}"#
    );
    vehicle(&[("frame/a.jbeam", &text.replace("HEADER", r#"["id", "posX", "posY", "posZ"]"#))])
}

/// A part for the slot type `name`, with one node of that name and weight.
fn weight(name: &str, weight: &str, sections: &str) -> String {
    format!(
        r#"{name}: {{slotType: "{name}", nodes: [HEADER, ["{name}", 0, 0, 1, {{nodeWeight: {weight}}}]], {sections}}}
        "#
    )
}

#[test]
fn nodes_are_shifted_and_turned_in_the_games_order() {
    for (options, expected) in [
        ("nodeMove1: {x: 0, y: 0, z: 2}", dvec3(-1.0, 2.0, 5.0)),
        ("nodeOffset12: {x: 1, y: 1, z: 0}", dvec3(-2.0, 3.0, 3.0)),
        ("nodeOffset: {x: 1, y: 1, z: 0}, ignoreNodeOffset: true", dvec3(-1.0, 2.0, 3.0)),
        ("nodeRotate: {x: 0, y: 0, z: 90}", dvec3(-2.0, -1.0, 3.0)),
        ("nodeRotate: {x: 0, y: 0, z: 90, px: 1, py: 1}", dvec3(0.0, -1.0, 3.0)),
        // About z to (-2, -1, 3), about x to (-2, -3, -1), and about y.
        ("nodeRotate: {x: 90, y: 90, z: 90}", dvec3(-1.0, -3.0, 2.0)),
        // A shift is turned by a rotation with its own number, or a lower one.
        ("nodeRotate: {x: 0, y: 0, z: 90}, nodeMove: {x: 5, y: 0, z: 0}", dvec3(-2.0, 4.0, 3.0)),
        ("nodeRotate1: {x: 0, y: 0, z: 90}, nodeMove: {x: 5, y: 0, z: 0}", dvec3(3.0, -1.0, 3.0)),
        // An offset goes by the side on which the node is written.
        (
            "nodeRotate1: {x: 0, y: 0, z: 180}, nodeOffset: {x: 5, y: 0, z: 0}",
            dvec3(-4.0, -2.0, 3.0),
        ),
        (r#"nodeMove2: {x: "$=1 + 1", y: 0, z: 0}"#, dvec3(1.0, 2.0, 3.0)),
    ] {
        let slots = format!(r#"slots: [["arm", "arm", "", {{{options}}}], ["next", "next", ""]]"#);
        let arm = r#"arm: {slotType: "arm", nodes: [HEADER, ["t", -1, 2, 3]]}"#;
        let frame = frame_with(&slots, &(weight("next", "1", "") + arm)).unwrap();
        assert_eq!(frame.positions[2..], [expected, dvec3(0.0, 0.0, 1.0)], "{options}");
    }
    let slots = r#"slots: [["arm", "arm", "", {nodeMove: {z: 2}}]]"#;
    let frame = frame_with(slots, &weight("arm", "1", "")).unwrap();
    assert_eq!(frame.positions[2].z, 1.0);
    assert_warns(&frame, "a.jbeam:2: `nodeMove` lacks a number");
}

#[test]
fn option_rows_among_slots_carry_on_and_a_disabled_slot_stays_empty() {
    let slots = r#"slots: [["type", "default", "description"], ["one", "one", "", {disable: true}],
        {nodeMove: {x: 0, y: 0, z: 2}}, ["two", "two", ""]]"#;
    let frame = frame_with(slots, &(weight("one", "1", "") + &weight("two", "2", ""))).unwrap();
    assert_eq!((frame.parts.join(" "), frame.positions[2].z), ("frame two".to_owned(), 3.0));
}

#[test]
fn a_slots_variables_are_evaluated_and_merged_with_those_outside_it() {
    let sections = r#"variables: [["name", "default", "min", "max"], ["$base", 100, 1, 999]],
        slots: [["outer", "outer", "", {variables: {"$w": "$=$base * 2", "$kept": 7}}], ["beside", "beside", ""]]"#;
    let inner_slot =
        r#"slots: [["inner", "inner", "", {variables: {"$w": "$=$w + $z", "$z": "$kept"}}]]"#;
    let parts = weight("outer", r#""$w""#, inner_slot)
        + &weight("inner", r#""$=$w + $kept / 7""#, "")
        + &weight("beside", r#""$=$w or 3""#, "");
    assert_eq!(frame_with(sections, &parts).unwrap().masses[2..], [200.0, 208.0, 3.0]);
}

#[test]
fn a_variable_is_that_of_the_earlier_slot_and_of_the_inner_part() {
    let declare = |default: &str| format!(r#"variables: [["name", "default"], ["$w", {default}]]"#);
    let slots = declare("1") + r#", slots: [["one", "one", ""], ["two", "two", ""]]"#;
    let two = weight("two", r#""$w""#, &declare("20"));
    let frame = frame_with(&slots, &(weight("one", "1", &declare(r#""$=5 * 2""#)) + &two)).unwrap();
    assert_eq!(frame.masses[3], 10.0);

    let holder = declare("10") + r#", slots: [["inner", "inner", ""]]"#;
    let parts = weight("one", "1", &holder) + &weight("inner", "1", &declare("30")) + &two;
    assert_eq!(frame_with(&slots, &parts).unwrap().masses[4], 30.0);
}

#[test]
fn one_part_in_two_slots_has_its_names_between_each_slots_prefix_and_suffix() {
    let sections = r#"slots2: [["name", "allowTypes", "denyTypes", "default", "description"],
            ["left", ["bin"], [], "bin", "", {variables: {"$prefix": "l_"}}],
            ["right", ["bin"], [], "bin", "", {variables: {"$prefix": "r_", "$suffix": 2}}]],
        beams: [["id1:", "id2:"], ["l_n", "r_n2"]]"#;
    let bin = r#"bin: {slotType: "bin", nodes: [HEADER, ["$.n", 0, 0, 1]], beams: [["id1:", "id2:"], ["$.n", "a"]]}"#;
    let frame = frame_with(sections, bin).unwrap();
    let ends: Vec<_> = frame.beams.iter().map(|beam| beam.ends).collect();
    assert_eq!(ends, [[2, 3], [2, 0], [3, 0]]);
}

#[test]
fn components_merge_and_stand_for_values_options_rows_and_sections() {
    let sections = r#"components: {body: {top: 1, load: 40, unused: "$=1 +"},
            heavy: {nodeWeight: "$>>components.body.load"},
            row: ["r", 0, 0, "$=$components.body.top + 1"], links: [["id1:", "id2:"], ["a", "r"]]},
        slots: [["rack", "rack", "", {variables: {"$more": 2}}]]"#;
    let rack = r#"rack: {slotType: "rack", components: {body: {top: 3, load: "$=$components.body.load + $more"}},
        nodes: [HEADER, "$>>components.heavy", "$>>components.row"], beams: "$>>components.links"}"#;
    let frame = frame_with(sections, rack).unwrap();
    assert_eq!((frame.positions[2].z, frame.masses[2], frame.beams[0].ends), (4.0, 42.0, [0, 2]));
    assert!(!frame.remarks.concat().contains("gives nothing"), "{:?}", frame.remarks);
}

#[test]
fn a_value_that_gives_nothing_is_named_and_leaves_the_earlier_option() {
    for value in ["$unknown", "$>>components.none", "$=vec3(1, 2, 3)", "$>>components.circle"] {
        let arm = format!(
            r#"arm: {{slotType: "arm", components: {{circle: "$>>components.circle"}},
            nodes: [HEADER, {{nodeWeight: 9, burnRate: "$irrelevant"}}, {{nodeWeight: "{value}"}}, ["t", 0, 0, 1]]}}"#
        );
        let frame = frame_with(r#"slots: [["arm", "arm", ""]]"#, &arm).unwrap();
        assert_eq!(frame.masses[2], 9.0);
        assert_warns(&frame, &format!("a.jbeam:3: {value:?} gives nothing"));
        assert!(!frame.remarks.concat().contains("irrelevant"));
    }
}

#[test]
fn components_that_multiply_or_chain_without_end_are_stopped() {
    let chain = |count: usize, uses: usize| {
        let link = |number: usize| {
            format!("c{number}: [{}]", format!(r#""$>>components.c{}" "#, number + 1).repeat(uses))
        };
        let components: String = (0..count).map(link).collect();
        let sections = format!(r#"components: {{{components}}}, beams: "$>>components.c0""#);
        frame_with(&sections, "").unwrap_err()
    };
    assert!(chain(20, 10).cause().contains("limit of 2000000 values"));
    assert!(chain(5000, 1).cause().contains("limit of 250 deep"));
    assert!(chain(100_001, 0).cause().contains("limit of 100000 components"));
}

#[test]
fn what_is_left_out_is_named_only_if_the_vehicle_has_it() {
    let beams = |options: &str| format!(r#"beams: [["id1:", "id2:"], {{{options}}}, ["a", "b"]]"#);
    let neutral = beams(r#"beamPrecompression: 1, breakGroup: "", deformLimit: "FLT_MAX""#);
    let plain = frame_with(&neutral, "").unwrap();
    assert_eq!(plain.remarks[0], "Left out: the game's own friction and law of yielding");
    for (sections, name) in [
        (beams("beamPrecompression: 0.9"), "precompression of stiff beams"),
        (beams(r#"breakGroup: ["door"]"#), "break groups"),
        (beams(r#"beamType: "|LBEAM""#), "L-beams"),
        (r#"beams: [["id1:", "id2:"], {include: "a.csv"}]"#.to_owned(), "CSV"),
        (r#"torsionbars: [["id1:"], ["a"]]"#.to_owned(), "torsion bars"),
    ] {
        assert_warns(&frame_with(&sections, "").unwrap(), name);
    }
}
