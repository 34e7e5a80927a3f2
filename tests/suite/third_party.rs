//! Tests on real files of other people's, which are not part of the repository.

use std::collections::HashMap;

use blastlab::{
    formats,
    material::{Material, Property},
};

use super::*;

/// The path of a file under `BLASTLAB_TEST_DATA`, which must exist.
fn data(name: &str) -> PathBuf {
    let folder = std::env::var_os("BLASTLAB_TEST_DATA").expect("BLASTLAB_TEST_DATA is not set");
    let path = std::path::absolute(Path::new(&folder).join(name)).unwrap();
    assert!(path.is_file(), "{} is missing", path.display());
    path
}

/// The rows of a table of measurements that were made with other programs, each by its column titles.
fn truth_table(name: &str) -> Vec<HashMap<String, String>> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(data(name)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// The materials that ship with O3DE's Blast gem, with their values in the order of `Property::ALL`.
const GEM: [(&str, [f32; 6]); 6] = [
    ("Indestructable_Default", [999_999.0, 999_999.0, 1.0, 1.0, 1.0, 1.0]),
    ("Brittle", [10.0, 1.0, 1.0, 1.0, 1.0, 1.0]),
    ("Soft", [100.0, 1.0, 1.0, 100.0, 1.0, 1.0]),
    ("Firm", [250.0, 10.0, 1.0, 100.0, 1.0, 1.0]),
    ("Hard", [500.0, 10.0, 1.0, 100.0, 1.0, 1.0]),
    ("Strong", [1000.0, 10.0, 10.0, 100.0, 1.0, 1.0]),
];

fn values(material: &Material) -> Vec<f32> {
    Property::ALL.iter().map(|&property| material.get(property)).collect()
}

#[test]
#[ignore = "needs O3DE's files in BLASTLAB_TEST_DATA"]
fn o3de_libraries_open_with_their_values_and_ids() {
    let gem =
        formats::load_library(data("o3de/library_blastdamagematerial.blastmaterial")).unwrap();
    assert_eq!(gem.materials.len(), GEM.len());
    for (material, (name, expected)) in gem.materials.iter().zip(GEM) {
        assert_eq!((material.name.as_str(), values(material)), (name, expected.to_vec()));
        let single =
            formats::load_library(data(&format!("o3de/single_{name}.blastmaterial"))).unwrap();
        assert_eq!(
            (single.materials[0].id, values(&single.materials[0])),
            (material.id, expected.to_vec())
        );
    }

    let testing =
        formats::load_library(data("o3de/library_automated_testing.blastmaterial")).unwrap();
    assert_eq!(values(&testing.materials[0]), [10.0, 1.0, 0.0, 10.0, 1.0, 1.0]);
    assert_eq!(testing.materials[0].id.to_string(), "2f200947-553f-487f-b4ea-57f0ef5ae024");

    let project = Project::new();
    formats::save_library(project.path("gem.ron"), &gem).unwrap();
    assert_eq!(formats::load_library(project.path("gem.ron")).unwrap(), gem);
}

#[test]
#[ignore = "needs O3DE's files in BLASTLAB_TEST_DATA"]
fn the_wall_runs_with_an_o3de_library() {
    let project = Project::new();
    let library = data("o3de/library_blastdamagematerial.blastmaterial");
    let library = library.to_str().unwrap();
    project.run(&["check", library]).assert_ends(0, "");
    let broken = |material| {
        let run = project.run(&[
            "run",
            "scenarios/wall.ron",
            "--library",
            library,
            "--material",
            material,
            "--json",
        ]);
        run.json()["bonds_broken"].as_u64().unwrap()
    };
    assert_eq!(broken("Indestructable_Default"), 0);
    assert!(broken("Brittle") > 1000);
}

#[test]
#[ignore = "needs O3DE's files in BLASTLAB_TEST_DATA"]
fn o3de_files_keep_their_bytes_also_by_way_of_ron() {
    let project = Project::new();
    let mut files: Vec<PathBuf> = fs::read_dir(data("o3de/SOURCES.tsv").parent().unwrap())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.retain(|file| {
        file.extension().is_some_and(|extension| {
            extension == "blastmaterial" || extension == "blastconfiguration"
        })
    });
    assert_eq!(files.len(), 12);
    for file in files {
        let original = file.to_str().unwrap();
        let name = file.file_name().unwrap().to_str().unwrap();
        let ron = format!("{name}.ron");
        project.run(&["convert", original, &ron]).assert_ends(0, "");
        for source in [original, &ron] {
            project.run(&["convert", source, name]).assert_ends(0, "");
            assert!(fs::read(project.path(name)).unwrap() == fs::read(&file).unwrap(), "{source}");
            fs::remove_file(project.path(name)).unwrap();
        }
    }
}

#[test]
#[ignore = "needs the meshes in BLASTLAB_TEST_DATA"]
fn real_meshes_keep_their_measurements_when_they_are_fractured() {
    let project = Project::new();
    // For each file, its sides from the shortest on, and then its volume.
    let mut measured = HashMap::new();
    for row in truth_table("meshes/truth.tsv") {
        let name = &row["file"];
        let metres_per_unit = row["metres_per_unit"].parse().unwrap_or(1.0_f64);
        let expected = |key: &str| row[key].parse::<f64>().unwrap();
        let mesh = data(&format!("meshes/{name}"));
        let asset = project
            .run(&["fracture", mesh.to_str().unwrap(), "--chunks", "100", "-o", "a.ron", "--json"])
            .json();
        assert!((80.0..=120.0).contains(&asset["chunks"].as_f64().unwrap()), "{name}");
        assert_eq!(asset["mesh"]["triangles"].as_f64(), Some(expected("triangles")), "{name}");

        // The sides are sorted, since the import may turn the mesh upright.
        let mut sides = [0, 1, 2].map(|axis| asset["size"][axis].as_f64().unwrap());
        let mut extents = ["extent_x", "extent_y", "extent_z"].map(expected);
        sides.sort_by(f64::total_cmp);
        extents.sort_by(f64::total_cmp);
        for (side, extent) in sides.iter().zip(extents) {
            assert!((side / (extent * metres_per_unit) - 1.0).abs() < 0.05, "{name}");
        }

        let volume = asset["volume"].as_f64().unwrap();
        if row["volume_reliable"] == "yes" {
            assert!(
                (volume / (expected("volume") * metres_per_unit.powi(3)) - 1.0).abs() < 0.005,
                "{name}"
            );
        }
        measured.insert(name.clone(), [sides[0], sides[1], sides[2], volume]);
    }

    assert_eq!(measured.len(), 15);
    for (of_fbx, of_gltf) in measured["car_sedan.fbx"].iter().zip(measured["car_sedan.gltf"]) {
        assert!((of_fbx / of_gltf - 1.0).abs() < 1e-3);
    }
}

#[test]
#[ignore = "needs the art in BLASTLAB_TEST_DATA"]
fn real_art_keeps_its_textures_and_its_pieces() {
    let project = Project::new();
    let fracture = |name: &str, flags: &[&str]| {
        let mesh = data(&format!("art/{name}"));
        project
            .run(&[&["fracture", mesh.to_str().unwrap(), "-o", "a.ron", "--json"], flags].concat())
            .json()
    };
    let atlas = fs::read(data("art/citybits_texture.png")).unwrap();
    for name in ["building_A.obj", "building_A.fbx", "car_sedan.gltf"] {
        assert_eq!(
            fracture(name, &["--chunks", "20"])["warnings"],
            serde_json::json!([]),
            "{name}"
        );
        project.command("export a.ron -o a.glb").assert_ends(0, "");
        assert!(
            fs::read(project.path("a.glb"))
                .unwrap()
                .windows(atlas.len())
                .any(|bytes| bytes == atlas),
            "{name}"
        );
    }
    let cells = fracture("cube_fragments.glb", &["--chunks", "8"]);
    assert_eq!((&cells["chunks"], &cells["pieces"]), (&8.into(), &1.into()));

    // The file's JSON states how many triangles Draco has packed.
    let draco_bytes = fs::read(data("art/chassis-draco.glb")).unwrap();
    let draco = gltf::Gltf::from_slice_without_validation(&draco_bytes).unwrap();
    let primitives =
        draco.nodes().filter_map(|node| node.mesh()).flat_map(|mesh| mesh.primitives());
    let triangles: usize =
        primitives.map(|primitive| primitive.indices().unwrap().count() / 3).sum();
    assert_eq!(fracture("chassis-draco.glb", &["--chunks", "20"])["mesh"]["triangles"], triangles);

    let by_part = [
        "--chunks",
        "150",
        "--pattern",
        "bricks",
        "--part",
        "Pane=radial:30",
        "--part",
        "Frame=splinters",
    ];
    let [objects, slots] = [("window_wall.obj", "objects"), ("window_wall_slots.obj", "slots")]
        .map(|(name, from)| fracture(name, &[&by_part[..], &["--parts-from", from]].concat()));
    assert_eq!((&objects["bonds"], &objects["pieces"]), (&slots["bonds"], &1.into()));
}

/// Crashes `asset`, given as RON, as a crumpling vehicle that is all of *Car frame*. Returns the run's JSON.
fn crash(project: &Project, asset: &str, kind: &str, speed: u32) -> Value {
    let parts = r#"[(name: "Body", material: (name: "Car frame"), density: 160)]"#;
    let family = format!("(asset: {asset}, front: MinusY, body: Crumpling, parts: {parts})");
    let forces = format!("[(time: 0.1, action: Crash(kind: {kind}, speed: {speed}))]");
    project.write(
        "a.ron",
        format!(
            r#"(kind: "scenario", version: 2, duration: 0.7, family: {family}, forces: {forces})"#
        ),
    );
    project.command("run a.ron --json").json()
}

#[test]
#[ignore = "needs the vehicles in BLASTLAB_TEST_DATA"]
fn beamngs_vehicles_have_the_counts_of_its_own_loader_and_crumple() {
    let project = Project::new();
    for row in truth_table("vehicles/truth.tsv") {
        let file = data(&format!("vehicles/{}/{}", row["vehicle"], row["config"]));
        for path in [&file, file.parent().unwrap()] {
            let info = project.run(&["info", path.to_str().unwrap(), "--json"]).json();
            for (column, found) in [
                ("nodes", &info["nodes"]),
                ("beams", &info["beams"]),
                ("hydros", &info["hydros"]),
                ("triangles", &info["triangles"]),
                ("mass_kg", &info["mass"]),
                ("size_x", &info["size"][0]),
                ("size_y", &info["size"][1]),
                ("size_z", &info["size"][2]),
            ] {
                let difference = found.as_f64().unwrap() - row[column].parse::<f64>().unwrap();
                assert!(difference.abs() < 1e-6, "{column} of {}", path.display());
            }
        }

        if row["vehicle"].starts_with("template") {
            let asset = format!("File(file: {file:?})");
            let runs = [15, 35, 56].map(|speed| crash(&project, &asset, "Front", speed));
            let severities =
                runs.each_ref().map(|run| run["assessment"]["damageSeverity"].as_u64().unwrap());
            assert_eq!(severities, [1, 2, 3]);
            assert_eq!(runs[2]["impacts"][0]["location"], "Front");
        }
    }
}

#[test]
#[ignore = "needs the meshes in BLASTLAB_TEST_DATA"]
fn crashes_of_real_meshes_are_located_where_they_hit() {
    let project = Project::new();
    let kinds = [
        ("Front", "Front"),
        ("FrontLeft", "Front Left"),
        ("Pole", "Front Center"),
        ("SideRight", "Right Center"),
        ("Rear", "Rear"),
        ("Roof", "Top"),
    ];
    let mut runs = 0;
    let mut misses = Vec::new();
    for mesh in
        ["meshes/car_sedan.gltf", "meshes/kenney_truck.glb", "cases/meshes/offset-crash/mesh.obj"]
    {
        let asset =
            format!("Mesh(file: {:?}, import: (size: 4.6), fracture: (chunks: 8))", data(mesh));
        for (kind, location) in kinds {
            for speed in [15, 50, 80, 120] {
                let found =
                    crash(&project, &asset, kind, speed)["assessment"]["mostDamagedLocation"]
                        .take();
                if found != location {
                    misses.push((mesh, kind, speed, found));
                }
                runs += 1;
            }
        }
    }
    assert!(100 * misses.len() <= 3 * runs, "{misses:?}");
}

const TEMPLATE_CARS: [&str; 3] = ["template_sedan", "template_wagon", "template_pickup"];

fn template_car(name: &str) -> String {
    format!("File(file: {:?})", data(&format!("vehicles/{name}/default.pc")))
}

#[test]
#[ignore = "needs the vehicles in BLASTLAB_TEST_DATA"]
fn crashes_of_beamngs_cars_are_located_where_they_hit() {
    let project = Project::new();
    let kinds = [
        ("Front", "Front"),
        ("FrontLeft", "Front Left"),
        ("FrontRight", "Front Right"),
        ("Pole", "Front Center"),
        ("SideLeft", "Left Center"),
        ("SideRight", "Right Center"),
        ("Rear", "Rear"),
        ("Roof", "Top"),
    ];
    let mut runs = 0;
    let mut misses = Vec::new();
    for car in TEMPLATE_CARS {
        for (kind, location) in kinds {
            for speed in [15, 25, 35, 56, 80, 120] {
                let mut run = crash(&project, &template_car(car), kind, speed);
                let found = run["assessment"]["mostDamagedLocation"].take();
                if found != location {
                    misses.push((car, kind, speed, found));
                }
                runs += 1;
            }
        }
    }
    println!("{} of {runs} are right. The others: {misses:?}", runs - misses.len());
    assert!(100 * misses.len() <= 5 * runs, "{misses:?}");
}

/// Real cars leave a wall at 9 to 20 % of 56 km/h. The template's beams hardly spring back at all.
#[test]
#[ignore = "needs the vehicles in BLASTLAB_TEST_DATA"]
fn beamngs_cars_have_wheels_and_meshes_that_fit_and_do_not_bounce() {
    let project = Project::new();
    for car in TEMPLATE_CARS {
        let file = data(&format!("vehicles/{car}/default.pc"));
        let info = project.run(&["info", file.to_str().unwrap(), "--json"]).json();
        let warnings = info["warnings"].to_string();
        assert_eq!(info["wheels"], 4);
        // The configuration names tyres of 205/50 R15.
        assert!(
            warnings.contains("radius of 0.29 m") && !warnings.contains("Meshes"),
            "{warnings}"
        );

        let run = crash(&project, &template_car(car), "Front", 56);
        let rebound = run["impacts"][0]["delta_v"].as_f64().unwrap() / 56.0 - 1.0;
        assert!((0.0..0.2).contains(&rebound), "{car}: {rebound}");
    }
}
