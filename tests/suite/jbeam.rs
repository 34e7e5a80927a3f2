//! JBeam vehicles as people share them: in folders and zips, with configurations and stray files.

mod cars;

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;

/// A braced box of 200 kg that is 4 m long and faces -X. Its `load` weighs 10 kg or 500.
const CART: &str = r#"{
"cart": {
  "slotType": "main",
  "slots": [["type", "default", "description"], ["load", "light", "Load"]],
  "refNodes": [["ref:", "back:", "left:", "up:"], ["a", "e", "c", "b"]],
  "nodes": [["id", "posX", "posY", "posZ"], {"nodeWeight": 25},
    ["a", -2, -1, 0], ["b", -2, -1, 1], ["c", -2, 1, 0], ["d", -2, 1, 1],
    ["e", 2, -1, 0], ["f", 2, -1, 1], ["g", 2, 1, 0], ["h", 2, 1, 1]],
  "beams": [["id1:", "id2:"], {"beamDeform": 20000},
    ["a", "b"], ["a", "c"], ["a", "d"], ["b", "c"], ["b", "d"], ["c", "d"],
    ["e", "f"], ["e", "g"], ["e", "h"], ["f", "g"], ["f", "h"], ["g", "h"],
    ["a", "e"], ["b", "f"], ["c", "g"], ["d", "h"], ["a", "f"], ["b", "e"], ["c", "h"], ["d", "g"],
    ["a", "g"], ["c", "e"], ["b", "h"], ["d", "f"]]
},
"light": {
  "slotType": "load",
  "nodes": [["id", "posX", "posY", "posZ"], ["t", 0, 0, 0.5, {"nodeWeight": 10}]],
  "beams": [["id1:", "id2:"], ["t", "a"], ["t", "d"], ["t", "f"], ["t", "g"]]
},
"heavy": {
  "slotType": "load",
  "nodes": [["id", "posX", "posY", "posZ"], ["t", 0, 0, 0.5, {"nodeWeight": 500}]]
}
}"#;
const HEAVY: &str = r#"{"format": 2, "parts": {"load": "heavy"}}"#;
/// A load of 40 kg that is not among the cart's own parts, and the configuration that asks for it.
const SHARED: &str = r#"{"shared": {"slotType": "load",
  "nodes": [["id", "posX", "posY", "posZ"], ["t", 0, 0, 0.5, {"nodeWeight": 40}]]}}"#;
const WITH_SHARED: &str = r#"{"format": 2, "parts": {"load": "shared"}}"#;
const FRONTAL: &str = "(time: 0.1, action: Crash(kind: Front, speed: 50))";

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A project with `files`, each of which is a path and a text.
fn project_with(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

fn info(project: &Project, path: &str) -> Output {
    project.run(&["info", path, "--json"])
}

#[track_caller]
fn mass(project: &Project, path: &str) -> f64 {
    info(project, path).json()["mass"].as_f64().unwrap()
}

/// Writes `test.ron`. `settings` are further fields of its family.
fn write_scenario(project: &Project, file: &str, settings: &str, force: &str) {
    let text = format!(
        r#"(kind: "scenario", version: 2, duration: 0.6, forces: [{force}], expectations: [],
        family: (asset: File(file: "{file}"), {settings}
            parts: [(name: "Body", material: (name: "Car frame"), density: 160)]))"#
    );
    project.write("test.ron", text);
}

fn run(project: &Project, file: &str, settings: &str, force: &str) -> Output {
    write_scenario(project, file, settings, force);
    project.command("run test.ron --json")
}

#[test]
fn todays_configurations_choose_the_parts() {
    let project =
        project_with(&[("vehicles/cart/cart.jbeam", CART), ("vehicles/cart/Base.pc", HEAVY)]);
    for configuration in [
        r#"{"load": "heavy"}"#,
        r#"{"format": 4, "vehicles": [{"model": "cart", "parts": {"load": "heavy"}}]}"#,
        r#"{"format": 4, "vehicles": [{"parts": {}, "linkedPCFile": "/vehicles/cart/base.pc"}]}"#,
        r#"{"format": 2, "partsTree": {"children": {"load": {"chosenPartName": "heavy"}}}}"#,
    ] {
        for path in ["vehicles/cart/saved.pc", "vehicles/cart/configs/saved.pc"] {
            project.write(path, configuration);
            assert_eq!(mass(&project, path), 700.0, "{configuration}");
        }
    }
    for (vehicles, status, words) in [
        (r#"{"parts": {}}, {"model": "trailer"}"#, 0, "is read, without: \"trailer\""),
        (
            r#"{"partsTree": {"children": {"lode": {"chosenPartName": "heavy"}}}}"#,
            0,
            "has: \"lode\"",
        ),
        (r#"{"linkedPCFile": "/vehicles/van/Base.pc"}"#, 2, "not among this vehicle's files"),
        (r#"{"linkedPCFile": "/vehicles/cart/saved.pc"}"#, 2, "lead back here"),
        ("", 2, "at least one vehicle"),
    ] {
        project.write(
            "vehicles/cart/saved.pc",
            format!(r#"{{"format": 4, "vehicles": [{vehicles}]}}"#),
        );
        info(&project, "vehicles/cart/saved.pc").assert_ends(status, words);
    }
    project.write("vehicles/cart/saved.pc", "");
    info(&project, "vehicles/cart/saved.pc").assert_ends(0, "saved.pc has no `parts`");
}

#[test]
fn a_folder_gets_the_configuration_that_it_names_in_any_letter_case() {
    let named = r#"{"default_pc": "long"}"#;
    let project = project_with(&[
        ("case/cart.jbeam", CART),
        ("case/Info.json", named),
        ("case/Long.PC", HEAVY),
        ("default/cart.jbeam", CART),
        ("default/Default.pc", HEAVY),
        ("download/mod/vehicles/cart/parts/cart.jbeam", CART),
        ("download/mod/vehicles/cart/info.json", named),
        ("download/mod/vehicles/cart/long.pc", HEAVY),
        ("download/mod/vehicles/other/addon.jbeam", SHARED),
        ("gone/cart.jbeam", CART),
        ("gone/info.json", named),
    ]);
    for folder in ["case", "default", "download", "download/mod", "download/mod/vehicles"] {
        assert_eq!(mass(&project, folder), 700.0, "{folder}");
    }
    assert_eq!(mass(&project, "gone"), 210.0);
    info(&project, "gone").assert_ends(0, "there is no long.pc");
}

#[test]
fn a_zipped_mod_opens_and_crashes_as_its_folder_does() {
    let files = [
        ("vehicles/cart/cart.jbeam", CART),
        ("vehicles/cart/info.json", r#"{"default_pc": "shared"}"#),
        ("vehicles/cart/shared.pc", WITH_SHARED),
        ("vehicles/cart/heavy.pc", HEAVY),
        ("vehicles/common/shared.jbeam", SHARED),
        ("__MACOSX/vehicles/cart/._cart.jbeam", "\0\u{5}\u{16}\u{7}"),
    ];
    let project = project_with(&files);
    project.write("mod.zip", zipped(&files));
    for path in ["mod.zip", "mod.zip/vehicles/cart"] {
        assert_eq!(info(&project, path).json(), info(&project, "vehicles/cart").json());
        assert_eq!(mass(&project, path), 240.0);
    }
    assert_eq!(mass(&project, "mod.zip/vehicles/cart/heavy.pc"), 700.0);
    let of_folder = run(&project, "vehicles/cart", "", FRONTAL).json();
    assert!(of_folder["hash"].is_string());
    for path in ["mod.zip", "mod.zip/vehicles/cart/shared.pc"] {
        assert_eq!(run(&project, path, "", FRONTAL).json()["hash"], of_folder["hash"]);
    }

    project
        .write("windows.ZIP", zipped(&[(r"Cart\cart.jbeam", CART), (r"Cart\default.pc", HEAVY)]));
    assert_eq!(mass(&project, "windows.ZIP"), 700.0);
}

#[test]
fn shared_parts_come_from_a_common_zip_beside_the_vehicle() {
    let files = [("vehicles/cart/cart.jbeam", CART), ("vehicles/cart/default.pc", WITH_SHARED)];
    let project = project_with(&files);
    project.write("vehicles/cart.zip", zipped(&files));
    info(&project, "vehicles/cart.zip").assert_ends(0, "common.zip): \"shared\"");
    project.write("vehicles/common.zip", zipped(&[("vehicles/common/a/shared.jbeam", SHARED)]));
    assert_eq!([mass(&project, "vehicles/cart.zip"), mass(&project, "vehicles/cart")], [240.0; 2]);
}

#[test]
fn a_zip_that_is_no_single_vehicle_says_what_to_do() {
    let project = Project::new();
    let two = zipped(&[("vehicles/cart/a.jbeam", CART), ("vehicles/van/a.jbeam", CART)]);
    project.write("two.zip", &two);
    project.write("cut.zip", &two[..two.len() / 2]);
    project.write("photos.zip", zipped(&[("a.txt", "a")]));
    info(&project, "two.zip").assert_ends(2, "several vehicles; open one of \"two.zip");
    assert_eq!(mass(&project, "two.zip/vehicles/van"), 210.0);
    info(&project, "two.zip/vehicles/van/none.pc").assert_ends(2, "no such file");
    info(&project, "cut.zip").assert_ends(2, "damaged or cut off");
    info(&project, "photos.zip").assert_ends(2, "no .jbeam file");
}

#[test]
fn a_broken_file_is_a_warning_unless_the_vehicle_needs_it() {
    let project = project_with(&[
        ("cart/cart.jbeam", CART),
        ("cart/._cart.jbeam", "\0\u{5}\u{16}\u{7}"),
        ("cart/draft.jbeam", &format!("{{\"first\": {{\"a\": oops}},\n{}", &SHARED[1..])),
        ("cart/shared.pc", WITH_SHARED),
    ]);
    let cart = info(&project, "cart").json();
    assert_eq!(cart["mass"], 210.0);
    let warnings = cart["warnings"].as_array().unwrap();
    assert!(warnings[0].as_str().unwrap().starts_with("draft.jbeam:1: "), "{warnings:?}");
    assert!(!cart.to_string().contains("._"));
    info(&project, "cart/shared.pc").assert_ends(2, "draft.jbeam:1: ");

    let place = project.edit("cart/cart.jbeam", "\"nodeWeight\": 25", "\"nodeWeight\" 25");
    info(&project, "cart").assert_ends(2, &place);
}

#[test]
fn a_scenario_without_a_front_takes_that_of_the_ref_nodes_and_one_with_a_front_keeps_it() {
    let project = project_with(&[("cart/cart.jbeam", CART)]);
    assert_eq!(info(&project, "cart").json()["front"], "MinusX");
    let unsaid = run(&project, "cart", "", FRONTAL).json();
    project.command("check test.ron").assert_ends(0, "");
    assert!(unsaid["impacts"][0]["location"].as_str().unwrap().starts_with("Front"));

    let stated = run(&project, "cart", "front: MinusX, body: Crumpling,", FRONTAL);
    assert!(stated.json()["hash"] == unsaid["hash"] && !stated.stderr.contains("refNodes"));
    let sideways = run(&project, "cart", "front: MinusY, body: Crumpling,", FRONTAL);
    assert_ne!(sideways.json()["hash"], unsaid["hash"]);
    sideways.assert_ends(0, "`refNodes` face MinusX");
    project.command("check test.ron").assert_ends(0, "`refNodes` face MinusX");
}

#[test]
fn a_node_without_collision_passes_through_the_wall() {
    // The load is on a boom 2 m ahead of the cart. Were it to collide, its 10 kg would be driven
    // all the way back before the cart's 200 kg met the wall.
    let crush = |option: &str| {
        let boom = format!(r#"["t", -4, 0, 0.5, {{"nodeWeight": 10, {option}}}]"#);
        let cart = CART.replace(r#"["t", 0, 0, 0.5, {"nodeWeight": 10}]"#, &boom);
        let cart = cart.replace(r#"["t", "a"]"#, r#"{"beamDeform": 2000}, ["t", "a"]"#);
        let run = run(&project_with(&[("cart/cart.jbeam", &cart)]), "cart", "", FRONTAL).json();
        run["impacts"][0]["dynamic_crush"].as_f64().unwrap()
    };
    assert!(crush("") > 1.0, "{}", crush(""));
    for option in [r#""collision": false"#, r#""staticCollision": false"#] {
        assert!(crush(option) < 0.5, "{}", crush(option));
    }
}

#[test]
fn fixed_nodes_hold_against_a_projectile_and_a_crash_says_that_it_frees_them() {
    let shed = CART.replace("\"nodeWeight\"", "\"fixed\": true, \"nodeWeight\"");
    let project = project_with(&[("cart/cart.jbeam", CART), ("shed/shed.jbeam", &shed)]);
    let ball = "(time: 0.2, action: Projectile(target: (-2, -1, 1), direction: (0, 1, 0),
        speed: 40, mass: 200, radius: 0.3))";
    let beam_damage = |file: &str| {
        let run = run(&project, file, "", ball).json();
        let sections = run["assessment"]["sections"].as_array().unwrap().iter();
        sections.map(|section| section["sectionBeamDamage"].as_f64().unwrap()).sum::<f64>()
    };
    assert!(beam_damage("cart") > 0.0);
    assert_eq!(beam_damage("shed"), 0.0);
    run(&project, "shed", "", FRONTAL).assert_ends(0, "fixed nodes (9)");
}

#[test]
fn files_past_the_limits_are_refused_by_their_unpacked_size() {
    let project = project_with(&[("many/cart.jbeam", CART)]);
    for number in 0..9 {
        let file = fs::File::create(project.path(&format!("many/{number}.jbeam"))).unwrap();
        file.set_len(15 << 20).unwrap();
    }
    info(&project, "many").assert_ends(2, "limit of 128 MiB");

    // The unpacked size is 24 bytes into an entry of the zip's directory.
    let mut zip = zipped(&[("cart.jbeam", CART)]);
    let size = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (stated, words) in [(17_u32 << 20, "limit of 16 MiB"), (100, "Cannot be unpacked")] {
        zip[size..size + 4].copy_from_slice(&stated.to_le_bytes());
        project.write("mod.zip", &zip);
        info(&project, "mod.zip").assert_ends(2, words);
    }
}

#[test]
fn only_the_values_of_the_parts_in_use_count_against_their_limit() {
    let bulky =
        format!(r#"{{"shared": {{"slotType": "load", "data": [{}]}}}}"#, "0,".repeat(2_000_000));
    let project = project_with(&[
        ("cart/cart.jbeam", CART),
        ("cart/bulky.jbeam", &bulky),
        ("cart/shared.pc", WITH_SHARED),
    ]);
    assert_eq!(mass(&project, "cart"), 210.0);
    info(&project, "cart/shared.pc").assert_ends(2, "limit of 2000000 values");
}
