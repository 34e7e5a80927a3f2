//! A JBeam vehicle's wheels, suspension and visible meshes, and how it crashes.

use blastlab_core::{
    document::{AssetSource, Configuration, LinkedContent, Scenario},
    project::{Samples, is_fresh, open_geometry},
    sim::Simulation,
};
use blastlab_geometry::{Asset, Bounds, MaterialSlot};
use glam::{DVec3, Vec4, dvec3};

use super::*;

const JBEAM: &str = include_str!("../../vehicles/buggy/buggy.jbeam");
const DAE: &str = include_str!("../../vehicles/buggy/buggy.dae");
const FILES: [(&str, &str); 4] = [
    ("buggy/buggy.jbeam", JBEAM),
    ("buggy/buggy.dae", DAE),
    ("buggy/default.pc", include_str!("../../vehicles/buggy/default.pc")),
    ("buggy/main.materials.json", include_str!("../../vehicles/buggy/main.materials.json")),
];
/// The rear tyres are 200/50 R16, on axles 0.3 m up, so the ground is this far below the files' origin.
const SUNK: f64 = 0.0032;

fn asset_at(project: &Project, path: &str) -> (Asset, Vec<String>) {
    let link = open_geometry(&project.path(path)).unwrap();
    let Ok(LinkedContent::Fractured(asset, parts)) = link.target() else { panic!() };
    (asset.clone(), parts.clone())
}

/// The box of all that is drawn of a part, where the files have it.
fn drawn_bounds(project: &Project, part: &str) -> Bounds {
    let (asset, parts) = asset_at(project, "buggy");
    let chunks = asset.support_chunks().iter().filter(|chunk| parts[chunk.part.index()] == part);
    let points = chunks.flat_map(|chunk| &chunk.surface.positions);
    Bounds::around(points.map(|point| point - DVec3::Z * SUNK))
}

fn shows_the_shell(project: &Project) -> bool {
    let (asset, _) = asset_at(project, "buggy");
    let mut polygons = asset.support_chunks().iter().flat_map(|chunk| &chunk.surface.polygons);
    polygons.any(|polygon| polygon.slot == MaterialSlot::Bare)
}

#[track_caller]
fn assert_spans(bounds: Bounds, min: [f64; 3], max: [f64; 3]) {
    let is_near = |found: DVec3, expected: [f64; 3]| found.distance(expected.into()) < 1e-5;
    assert!(is_near(bounds.min, min) && is_near(bounds.max, max), "{bounds:?}");
}

fn crash(project: &Project, kind: &str, speed: u32) -> Value {
    let force = format!("(time: 0.1, action: Crash(kind: {kind}, speed: {speed}))");
    run(project, "buggy", "", &force).json()
}

#[test]
fn wheels_have_their_rows_sizes_and_stand_ins_that_of_the_named_tyre() {
    let project = project_with(&FILES);
    let (asset, parts) = asset_at(&project, "buggy");
    assert_eq!(parts, ["Body", "Wheels", "Glass", "Bumpers"]);
    let [rear_left, _, front_left, front_right] = &asset.jbeam_vehicle().unwrap().wheels[..] else {
        panic!()
    };
    // The axle's middle is 0.75 m out, and the offset is away from its second node.
    for (wheel, x) in [(front_left, 0.8), (front_right, -0.8)] {
        assert!(wheel.center.distance(dvec3(x, -1.0, 0.3 + SUNK)) < 1e-9, "{wheel:?}");
        assert_eq!([wheel.radius, wheel.rim_radius, wheel.width], [0.3, 0.19, 0.2]);
    }
    assert!((rear_left.radius - (8.0 * 0.0254 + 0.1)).abs() < 1e-9);
    assert!(rear_left.center.x > 0.74 && (rear_left.center.y - 1.3).abs() < 1e-9);

    // Each front wheel has 24 nodes of 0.5 kg and 24 of 0.25. A stand-in has 16 kg, and an axle of 12.
    let info = info(&project, "buggy").json();
    assert_eq!(
        [&info["wheels"], &info["nodes"], &info["mass"], &info["wheel_mass"]],
        [&Value::from(4), &34.into(), &1020.0.into(), &92.0.into()]
    );
    assert_eq!(info["warnings"].to_string().matches("stand-ins").count(), 1);
}

#[test]
fn a_faulty_wheel_is_left_out_with_its_line() {
    for (old, new, words) in [
        (r#""rlo", "rli", "h2l""#, r#""none", "rli", "h2l""#, "The wheel has no axle"),
        (r#""rlo", "rli", "h2l""#, r#"7, "rli", "h2l""#, "The wheel's `node1:` must be"),
        (
            r#""h2l"],
    ["RR""#,
            r#""h2l", {"radius": 1e9}],
    ["RR""#,
            "The wheel's sizes",
        ),
    ] {
        let project = project_with(&FILES);
        let place = project.edit("buggy/buggy.jbeam", old, new);
        let output = info(&project, "buggy");
        assert_eq!(output.json()["wheels"], 3);
        output.assert_ends(0, &format!("{place}{words}"));
    }
}

#[test]
fn meshes_are_placed_by_their_objects_and_rows_and_hide_the_shell() {
    let project = project_with(&FILES);
    assert!(!shows_the_shell(&project));
    assert_spans(drawn_bounds(&project, "Body"), [-0.7, -2.0, 0.2], [0.7, 2.0, 1.1]);
    assert_spans(drawn_bounds(&project, "Glass"), [-0.6, -1.6, 1.1], [0.6, -1.4, 1.5]);
    assert_spans(drawn_bounds(&project, "Bumpers"), [-0.7, -2.1, 0.3], [0.7, 2.1, 0.5]);

    // As in BeamNG's template cars, this mesh fits only if its object's translation is subtracted.
    project.edit("buggy/buggy.dae", "<rotate>", "<translate>0 0 1.25</translate><rotate>");
    project.write("buggy/buggy.jbeam", JBEAM.replace(r#""z": 0.4}"#, r#""z": 1.65}"#));
    assert_spans(drawn_bounds(&project, "Bumpers"), [-0.7, -2.1, 0.3], [0.7, 2.1, 0.5]);
}

#[test]
fn a_mesh_that_is_missing_broken_or_misplaced_leaves_the_shell() {
    for (old, new, words) in [
        ("buggy_body", "other", "in their place: \"buggy_body\""),
        ("0.45 0.65", "0.45 65", "far from their nodes, and are left out: \"buggy_body\""),
        ("<p>3 0 2 1", "<p>8 0 2 1", "buggy.dae:20: A corner's index"),
        ("</COLLADA>", "", "cut off"),
    ] {
        let project = project_with(&FILES);
        project.edit("buggy/buggy.dae", old, new);
        info(&project, "buggy").assert_ends(0, words);
        assert!(shows_the_shell(&project), "{words}");
    }
}

#[test]
fn materials_give_the_colours_and_textures_in_a_folder_and_in_a_zip() {
    let project = project_with(&FILES);
    let look_of = |path: &str, name: &str| {
        let (asset, _) = asset_at(&project, path);
        asset.looks.iter().find(|look| look.name == name).unwrap().clone()
    };
    assert_eq!(look_of("buggy", "buggy_plastic").color, Vec4::new(0.2, 0.2, 0.2, 1.0));
    info(&project, "buggy").assert_ends(0, "\"paint.color.dds\"");

    let png = project.path("buggy/Paint.color.png");
    image::RgbImage::from_pixel(3, 2, [9, 9, 9].into()).save(&png).unwrap();
    let mut writer = ZipWriter::new_append(Cursor::new(zipped(&FILES))).unwrap();
    writer.start_file("buggy/paint.color.png", SimpleFileOptions::default()).unwrap();
    writer.write_all(&fs::read(png).unwrap()).unwrap();
    project.write("mod.zip", writer.finish().unwrap().into_inner());
    for path in ["buggy", "mod.zip"] {
        let paint = look_of(path, "buggy_paint");
        assert_eq!(paint.color, Vec4::new(0.1, 0.3, 0.8, 1.0));
        assert_eq!(paint.color_map.unwrap().texture.pixels.dimensions(), (3, 2));
    }
}

#[test]
fn the_meshes_materials_and_images_are_watched_guarded_and_in_the_baseline() {
    let project = project_with(&FILES);
    image::RgbImage::new(1, 1).save(project.path("buggy/paint.color.png")).unwrap();
    for name in ["buggy.dae", "main.materials.json", "paint.color.png"] {
        let link = open_geometry(&project.path("buggy")).unwrap();
        let path = project.path("buggy").join(name);
        assert!(is_fresh(&link));
        fs::OpenOptions::new().append(true).open(path).unwrap().write_all(b"\n").unwrap();
        assert!(!is_fresh(&link), "{name}");
    }
    write_scenario(&project, "buggy", "", FRONTAL);
    let image = fs::read(project.path("buggy/paint.color.png")).unwrap();
    let output = project.command("run test.ron --save-baseline buggy/main.materials.json");
    assert_eq!(output.status, 2, "{}", output.stderr);
    assert_eq!(project.command("render test.ron -o buggy/paint.color.png").status, 2);
    assert_eq!(fs::read(project.path("buggy/paint.color.png")).unwrap(), image);

    let digest = || {
        let source = AssetSource::File { file: open_geometry(&project.path("buggy")).unwrap() };
        source.jbeam_vehicle().unwrap().digest()
    };
    let before = digest();
    project.edit("buggy/buggy.dae", "0 -1.6 0", "0 -1.5 0");
    assert_ne!(digest(), before);
}

#[test]
fn glass_and_a_bumper_come_off_only_in_a_hard_crash_at_their_end() {
    let project = project_with(&FILES);
    let parts = r#"(name: "Glass", material: (name: "Car glass"), density: 160),
        (name: "Bumpers", material: (name: "Car bumper"), density: 160), (name: "Wheels""#;
    let pieces = |kind: &str, speed: u32| {
        let force = format!("(time: 0.1, action: Crash(kind: {kind}, speed: {speed}))");
        write_scenario(&project, "buggy", "", &force);
        let body = r#"(name: "Body", material: (name: "Car frame"), density: 160), "#;
        project.edit("test.ron", r#"(name: "Body""#, &format!("{body}{parts}"));
        project.command("run test.ron --json").json()["pieces"].as_u64().unwrap()
    };
    assert_eq!(pieces("Front", 5), 1);
    // The windscreen is at the front, so the rear has only its bumper to lose.
    assert_eq!(pieces("Rear", 60), 2);
    assert!(pieces("Front", 60) > 2);
}

/// Real cars leave a wall at 9 to 20 % of 56 km/h, and the built-in sedan rates Severe there.
#[test]
fn beams_that_would_be_elastic_far_past_steel_neither_bounce_nor_hide_the_damage() {
    let project = project_with(&FILES);
    project.edit("buggy/buggy.jbeam", r#""beamSpring": 4000000"#, r#""beamSpring": 1000000"#);
    project.edit("buggy/buggy.jbeam", r#""beamDeform": 30000"#, r#""beamDeform": "FLT_MAX""#);
    let run = crash(&project, "Front", 56);
    let rebound = run["impacts"][0]["delta_v"].as_f64().unwrap() / 56.0 - 1.0;
    assert!(rebound < 0.25, "{rebound}");
    assert_eq!(run["assessment"]["damageName"], "Severe");
}

#[test]
fn a_roof_that_could_swing_down_past_the_doors_stays_on_top() {
    // The roof stands on four pillars that lean, and nothing braces them.
    let roof = r#"["a", 0.5, -0.8, 1.7], ["b", -0.5, -0.8, 1.7], ["c", 0.5, 1.2, 1.7],
        ["d", -0.5, 1.2, 1.7], {"nodeWeight": 6"#;
    let pillars = r#"30000}, ["a", "b"], ["c", "d"], ["a", "c"], ["b", "d"], ["a", "d"], ["b", "c"],
        ["a", "t2l"], ["b", "t2r"], ["c", "t4l"], ["d", "t4r"],"#;
    let project = project_with(&FILES);
    let jbeam = JBEAM.replace(r#"{"nodeWeight": 6"#, roof).replace("30000},", pillars);
    project.write("buggy/buggy.jbeam", jbeam);
    let run = crash(&project, "Roof", 15);
    // The roof is 0.6 m above the doors.
    let crush = run["impacts"][0]["dynamic_crush"].as_f64().unwrap();
    assert!(crush < 0.55, "{crush}");
}

/// A weight of 100 kg on a spring of 10 kN/m, 1 m above the fixed frame. It is built to slide straight
/// up and down, and a breath of wind wakes it. Returns how far it sinks.
fn sag(options: &str) -> f64 {
    let strut = format!(
        r#"strut: {{slotType: "main",
        nodes: [["id", "posX", "posY", "posZ"], {{fixed: true, nodeWeight: 1e6}}, ["foot", 0, 0, 0],
            ["top", 0, 0, 2], ["a", 1, 0, 0], ["b", 0, 1, 0], ["load", 0, 0, 1, {{fixed: false, nodeWeight: 100}}]],
        beams: [["id1:", "id2:"], ["foot", "a"], ["foot", "b"], ["a", "b"],
            ["foot", "load", {{beamSpring: 10000, beamDamp: 0, {options}}}]],
        rails: {{guide: {{"links:": ["foot", "top"]}}}},
        slidenodes: [["id:", "railName"], ["load", "guide"]]}}"#
    );
    let project = project_with(&[("strut/strut.jbeam", &strut)]);
    let library = Samples::library().unwrap().content;
    let file = open_geometry(&project.path("strut")).unwrap();
    let mut scenario = Scenario::of_asset(AssetSource::File { file }, 1, &library);
    scenario.duration = 4.0;
    let wind = "[(time: 0.05, action: Wind((direction: (1, 0, 0), speed: 1, duration: 4)))]";
    scenario.forces = ron::from_str(wind).unwrap();
    let mut simulation = Simulation::new(&scenario, &library, &Configuration::default()).unwrap();
    let mut sunk = 0.0;
    while !simulation.is_finished() {
        simulation.step();
        let moved = simulation.frame().dents.as_ref().unwrap().displacements[4];
        assert!(moved.truncate().length() < 0.005, "{moved}");
        sunk = -moved.z;
    }
    sunk.into()
}

#[test]
fn a_strut_keeps_to_its_rail_and_has_its_preload_and_its_stop() {
    for (options, expected) in [
        ("", 981.0 / 10_000.0),
        ("precompressionRange: 0.04", 981.0 / 10_000.0 - 0.04),
        // The stop takes over at 5 cm, where the spring carries 500 N.
        (
            r#"beamType: "|BOUNDED", beamShortBound: 0.05, beamLimitSpring: 90000"#,
            0.05 + 481.0 / 1e5,
        ),
    ] {
        let sunk = sag(options);
        assert!((sunk - expected).abs() < 0.002, "{sunk} with {options}");
    }
}
