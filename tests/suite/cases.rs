//! Small inputs that are easy to get wrong. The expected values are those that the files were built with.

use serde_json::json;

use super::*;

/// The absolute path of a file in `tests/cases`.
pub fn case(name: &str) -> String {
    format!("{}/tests/cases/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A JSON number, rounded to three decimals.
fn rounded(value: &Value) -> f64 {
    (value.as_f64().unwrap() * 1e3).round() / 1e3
}

fn size_of(json: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| rounded(&json["size"][axis]))
}

/// Fractures a mesh of `tests/cases` into `out.ron`, with `more` arguments.
fn fracture(project: &Project, name: &str, more: &[&str]) -> Output {
    project.run(
        &[&["fracture", &case(name), "--chunks", "8", "-o", "out.ron", "--json"], more].concat(),
    )
}

#[test]
fn each_mesh_has_its_size_and_volume() {
    let unit_cubes = [
        "custom-attribute.gltf",
        "second-scene-empty.gltf",
        "zero-accessor.gltf",
        "texture-buffer-missing.gltf",
        "quantization-float-positions.gltf",
        "skinned-under-scaled-armature.gltf",
        "invisible-node.gltf",
        "fbx-hidden.fbx",
        "fbx-bad-uv-index.fbx",
        "obj-edge-face.obj",
        "obj-loose-edge.obj",
        "obj-mtllib-without-name.obj",
        "obj-uv-index-past-end.obj",
        "obj-vt-one-number.obj",
        "stl-color.stl",
        "stl-trailing-nul.stl",
    ];
    // Each with its size and its volume.
    let others = [
        ("gpu-instancing.gltf", [3.0, 1.0, 1.0], 3.0),
        ("morph-default-weight.gltf", [1.0, 1.0, 2.0], 2.0),
        ("fbx-skinned.fbx", [1.0, 1.0, 3.0], 3.0),
        ("fbx-lod-group.fbx", [4.0, 0.5, 2.0], 4.0),
        ("fbx-front-x.fbx", [4.0, 0.5, 2.0], 4.0),
    ];
    let project = Project::new();
    for (name, size, volume) in
        unit_cubes.map(|name| (name, [1.0; 3], 1.0)).into_iter().chain(others)
    {
        let asset = fracture(&project, &format!("files/{name}"), &[]).json();
        assert_eq!((size_of(&asset), rounded(&asset["volume"])), (size, volume), "{name}");
    }

    let info = |name: &str| project.run(&["info", &case(name), "--json"]).json();
    assert_eq!(size_of(&info("meshes/fbx-front/mesh.fbx")), [1.8, 4.6, 1.4]);
    assert_eq!(info("files/obj-groups-in-object.obj")["parts"], json!(["Brick", "Glass"]));
    assert_eq!(info("files/parts1252.obj")["parts"], json!(["Tür", "Tör"]));
    assert_eq!(info("files/lowcount.stl")["triangles"], 200);
    assert_eq!(info("files/cr-comment.ron")["materials"][0]["health"], 5.0);
}

#[test]
fn a_collision_mesh_is_left_out_by_name_unless_it_is_kept() {
    let project = Project::new();
    for (name, extra, volumes) in [
        ("files/fbx-ucx.fbx", "UCX_Gate_00", [5.0, 8.0]),
        ("meshes/lod-collision/mesh.obj", "UCX_Wall_01", [3.0, 3.6]),
    ] {
        let without = fracture(&project, name, &[]);
        without.assert_ends(0, &format!("{extra} (collision)"));
        fracture(&project, name, &["--keep", extra]);
        let with = project.run(&["info", "out.ron", "--json"]);
        assert_eq!([without, with].map(|output| rounded(&output.json()["volume"])), volumes);
    }
}

#[test]
fn an_asset_of_version_1_keeps_its_parts_and_its_heading_even_when_it_is_saved_again() {
    let project = Project::new();
    for (name, parts, size) in [
        ("fbx-front-x.fbx", json!(["Wall"]), [0.5, 4.0, 2.0]),
        ("fbx-hidden.fbx", json!(["Cube", "Proxy"]), [6.0, 1.0, 1.0]),
        ("obj-groups-in-object.obj", json!(["Wall"]), [2.0, 1.0, 1.0]),
        ("parts1252.obj", json!(["T\u{fffd}r"]), [0.3, 0.1, 0.2]),
    ] {
        let mesh = case(&format!("files/{name}"));
        project.write(
            "old.ron",
            format!("(kind: \"asset\", version: 1, mesh: (file: {mesh:?}, fracture: (chunks: 4)))"),
        );
        project.run(&["convert", "old.ron", "again.ron"]).assert_ends(0, "");
        let asset = project.run(&["info", "again.ron", "--json"]).json();
        assert_eq!((&asset["mesh"]["parts"], size_of(&asset)), (&parts, size), "{name}");
    }
}

#[test]
fn no_damage_fails_for_the_force_that_did_it_and_for_no_other() {
    let project = Project::new();
    for (name, expected) in [
        ("roof-no-damage", json!([false])),
        ("two-blows", json!([false])),
        ("two-winds", json!([false, true])),
    ] {
        let run = project.run(&["run", &case(&format!("runs/{name}.ron")), "--json"]).json();
        let findings = run["expectations"].as_array().unwrap();
        assert_eq!(
            findings.iter().map(|finding| finding["passed"].clone()).collect::<Value>(),
            expected,
            "{name}"
        );
        assert!(findings[0]["observed"].as_str().unwrap().contains("did damage"), "{name}");
    }
}

#[test]
fn a_bullet_breaks_bonds_at_either_radius() {
    let runs = Project::new().run(&["run", &case("runs/bullet"), "--json"]).json();
    for run in 0..2 {
        assert!(runs[run]["bonds_broken"].as_u64().unwrap() > 0, "run {run}");
    }
}

#[test]
fn a_floating_part_fails_the_run_and_the_check_by_its_name() {
    for command in ["run", "check"] {
        let output = Project::new().run(&[command, &case("meshes/stands/scenario.ron")]);
        assert!(
            output.status == 1
                && (output.stdout + &output.stderr).contains("nothing holds up \"Block\"")
        );
    }
}

#[test]
fn input_past_a_limit_is_refused_where_it_passes_it() {
    let project = Project::new();
    // What follows the limit is not even well formed, so the message shows that it was not read.
    project.write("many.csv", format!("name,health\n{}\"", "a,1\n".repeat(100_001)));
    project.write(
        "many.ron",
        format!("(kind: \"library\", version: 1, materials: [{}?", "(),".repeat(100_001)),
    );
    project.write("many.blastmaterial", format!("<ObjectStream>{}<", "<a/>".repeat(1_000_000)));
    for name in ["many.csv", "many.ron", "many.blastmaterial"] {
        project.run(&["info", name]).assert_ends(2, "the limit of 100");
    }

    project.write("long.csv", format!("name,health\n{},5", "&".repeat(14 << 20)));
    project.run(&["convert", "long.csv", "long.blastmaterial"]).assert_ends(2, "limit of 64 MiB");
    assert!(!project.path("long.blastmaterial").exists());
}
