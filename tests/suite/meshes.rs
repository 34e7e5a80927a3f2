//! Users' meshes, from `fracture` to runs and exports, with their textures and materials.

use super::*;

/// A block of 2 by 1 by 0.5 m.
const STEP: &str = include_str!("../frozen/v1/more/step.obj");

#[test]
fn a_fractured_mesh_is_described_run_and_follows_its_file() {
    let project = Project::new();
    project.write("step.obj", STEP);
    let fracture = |rest: &str| {
        project.command(&format!("fracture step.obj --chunks 30 --size 4 --json -o {rest}"))
    };
    let asset = fracture("step.ron").json();
    assert!((24..=36).contains(&asset["chunks"].as_u64().unwrap()) && asset["pieces"] == 1);
    assert!((asset["volume"].as_f64().unwrap() - 8.0).abs() < 1e-6);
    assert_eq!(project.command("info step.ron --json").json()["bonds"], asset["bonds"]);
    fracture(STARTER).assert_ends(2, "holds a library");
    fracture("thick.ron --thickness 5").assert_ends(2, "from 0.00004 to 4 m thick");

    let scenario = r#"(kind: "scenario", version: 1, duration: 0.1, family: (asset: File(file: "..\\step.ron"),
        parts: [(name: "Step", material: (name: "Steel"), density: 1000)]))"#;
    project.write("scenarios/step.ron", scenario);
    let run = project.command("run scenarios/step.ron --json").json();
    assert_eq!(run["chunks"], asset["chunks"]);
    let hash_with_seed = |seed: u32| {
        project.command(&format!("run scenarios/step.ron --json --set seed={seed}")).json()["hash"]
            .take()
    };
    assert_eq!(hash_with_seed(1), run["hash"]);
    assert_ne!(hash_with_seed(2), run["hash"]);

    project.write("step.obj", STEP.replace("0.5", "1"));
    let doubled = project.command("info scenarios/step.ron --json").json();
    assert!((doubled["volume"].as_f64().unwrap() - 16.0).abs() < 1e-6);
    project.write("step.obj", "o Nothing\nv 0 0 0");
    project.command("run scenarios/step.ron").assert_ends(2, "no triangles");
}

/// Writes `scenarios/step.ron`. The step's material has these MTL `statements`, and `settings` is RON for
/// more fields of the mesh.
fn write_painted_step(project: &Project, statements: &str, settings: &str) {
    project.write("meshes/step.obj", format!("mtllib step.mtl\nusemtl Paint\n{STEP}"));
    project.write("meshes/step.mtl", format!("newmtl Paint\n{statements}\n"));
    let scenario = format!(
        r#"(kind: "scenario", version: 2, duration: 0.1, family: (
            asset: Mesh(file: "../meshes/step.obj", {settings} fracture: (chunks: 3)),
            parts: [(name: "Step", material: (name: "Concrete"), density: 2400)]))"#
    );
    project.write("scenarios/step.ron", scenario);
}

#[test]
fn the_commands_use_a_located_texture_and_find_the_others_beside_it() {
    let project = Project::new();
    let statements = "map_Kd C:\\old\\paint.png\nmap_Ke C:\\old\\glow.png";
    fs::create_dir(project.path("art")).unwrap();
    image::RgbImage::new(3, 5).save(project.path("art/renamed.png")).unwrap();
    image::RgbImage::new(7, 2).save(project.path("art/glow.png")).unwrap();
    write_painted_step(&project, statements, "");
    project.command("check scenarios/step.ron").assert_ends(0, "paint.png has a plain colour");

    write_painted_step(
        &project,
        statements,
        r#"textures: {"C:\\old\\paint.png": "../art/renamed.png"},"#,
    );
    let output = project.command("export scenarios/step.ron -o step.glb");
    assert!(output.status == 0 && !output.stderr.contains("plain colour"), "{}", output.stderr);
    let glb = fs::read(project.path("step.glb")).unwrap();
    for name in ["art/renamed.png", "art/glow.png"] {
        let image = fs::read(project.path(name)).unwrap();
        assert!(glb.windows(image.len()).any(|bytes| bytes == image), "{name}");
    }
}

#[cfg(feature = "gui")]
#[test]
#[ignore = "needs EGL"]
fn a_picture_is_opaque_where_a_clear_material_is() {
    let project = Project::new();
    write_painted_step(&project, "Kd 1 0 0\nd 0", "");
    project
        .command("render scenarios/step.ron --time 0.1 --size 64x64 -o a.gif")
        .assert_ends(0, "");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut clip = options.read_info(fs::File::open(project.path("a.gif")).unwrap()).unwrap();
    let frame = clip.read_next_frame().unwrap().unwrap();
    assert!(frame.buffer.chunks(4).all(|pixel| pixel[3] == u8::MAX));
}

#[test]
fn a_cut_out_card_is_exported_with_only_its_own_double_sided_material() {
    let project = Project::new();
    project.write("leaf.gltf", include_str!("../cases/looks/leaf.gltf"));
    project.write("leaf.ron", include_str!("../cases/looks/leaf.ron"));
    project.command("export leaf.ron -o leaf.glb").assert_ends(0, "");
    let glb = fs::read(project.path("leaf.glb")).unwrap();
    let json: Value = serde_json::from_slice(&gltf::Glb::from_slice(&glb).unwrap().json).unwrap();
    let [material] = &json["materials"].as_array().unwrap()[..] else {
        panic!("{}", json["materials"])
    };
    assert!(material["alphaMode"] == "MASK" && material["doubleSided"] == true);
}
