//! Tests on real files of other people's, which are not part of the repository.

use blastlab::{formats, material::Property};

use super::*;

fn data(name: &str) -> PathBuf {
    let folder = std::env::var_os("BLASTLAB_TEST_DATA").expect("BLASTLAB_TEST_DATA is not set");
    let path = std::path::absolute(Path::new(&folder).join(name)).unwrap();
    assert!(path.is_file(), "{} is missing", path.display());
    path
}

/// The materials that ship with O3DE's Blast gem.
const GEM: [(&str, [f32; 6]); 6] = [
    ("Indestructable_Default", [999_999.0, 999_999.0, 1.0, 1.0, 1.0, 1.0]),
    ("Brittle", [10.0, 1.0, 1.0, 1.0, 1.0, 1.0]),
    ("Soft", [100.0, 1.0, 1.0, 100.0, 1.0, 1.0]),
    ("Firm", [250.0, 10.0, 1.0, 100.0, 1.0, 1.0]),
    ("Hard", [500.0, 10.0, 1.0, 100.0, 1.0, 1.0]),
    ("Strong", [1000.0, 10.0, 10.0, 100.0, 1.0, 1.0]),
];

fn values(material: &blastlab::material::Material) -> Vec<f32> {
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
    let (project, library) =
        (Project::new(), data("o3de/library_blastdamagematerial.blastmaterial"));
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
        .map(|it| it.unwrap().path())
        .collect();
    files.retain(|it| {
        it.extension().is_some_and(|it| it == "blastmaterial" || it == "blastconfiguration")
    });
    assert_eq!(files.len(), 12);
    for file in files {
        let (original, name) =
            (file.to_str().unwrap(), file.file_name().unwrap().to_str().unwrap());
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
    let (project, mut checked) = (Project::new(), std::collections::HashMap::new());
    let mut truth =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(data("meshes/truth.tsv")).unwrap();
    for row in truth.deserialize::<std::collections::HashMap<String, String>>() {
        let row = row.unwrap();
        let (name, unit) = (&row["file"], row["metres_per_unit"].parse().unwrap_or(1.0_f64));
        let number = |key: &str| row[key].parse::<f64>().unwrap();
        let asset = project
            .run(&[
                "fracture",
                data(&format!("meshes/{name}")).to_str().unwrap(),
                "--chunks",
                "100",
                "-o",
                "a.ron",
                "--json",
            ])
            .json();
        let found = |key: &str| asset[key].as_f64().unwrap();
        assert!((80.0..=120.0).contains(&found("chunks")), "{name}");
        assert_eq!(asset["mesh"]["triangles"].as_f64(), Some(number("triangles")), "{name}");

        let (mut sides, mut extents) = (
            [0, 1, 2].map(|axis| asset["size"][axis].as_f64().unwrap()),
            ["extent_x", "extent_y", "extent_z"].map(number),
        );
        [&mut sides, &mut extents].into_iter().for_each(|it| it.sort_by(f64::total_cmp));
        assert!(
            sides
                .iter()
                .zip(extents)
                .all(|(side, extent)| (side / (extent * unit) - 1.0).abs() < 0.05),
            "{name}"
        );
        if row["volume_reliable"] == "yes" {
            assert!(
                (found("volume") / (number("volume") * unit.powi(3)) - 1.0).abs() < 0.005,
                "{name}"
            );
        }
        checked.insert(name.clone(), [sides[0], sides[1], sides[2], found("volume")]);
    }
    assert_eq!(checked.len(), 15);
    assert!(
        checked["car_sedan.fbx"]
            .iter()
            .zip(checked["car_sedan.gltf"])
            .all(|(a, b)| (a / b - 1.0).abs() < 1e-3)
    );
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
            fs::read(project.path("a.glb")).unwrap().windows(atlas.len()).any(|it| it == atlas),
            "{name}"
        );
    }
    let cells = fracture("cube_fragments.glb", &["--chunks", "8"]);
    assert_eq!((&cells["chunks"], &cells["pieces"]), (&8.into(), &1.into()));

    // The file's JSON states how many triangles Draco has packed.
    let draco = gltf::Gltf::from_slice_without_validation(
        &fs::read(data("art/chassis-draco.glb")).unwrap(),
    )
    .unwrap();
    let primitives = draco.nodes().filter_map(|it| it.mesh()).flat_map(|it| it.primitives());
    let triangles: usize = primitives.map(|it| it.indices().unwrap().count() / 3).sum();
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

/// The run of a crumpling vehicle that is all of *Car frame*.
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
    let mut truth =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(data("vehicles/truth.tsv")).unwrap();
    for row in truth.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap)
    {
        let file = data(&format!("vehicles/{}/{}", row["vehicle"], row["config"]));
        for path in [&file, file.parent().unwrap()] {
            let info = project.run(&["info", path.to_str().unwrap(), "--json"]).json();
            let keys =
                ["nodes", "beams", "hydros", "triangles", "mass_kg", "size_x", "size_y", "size_z"];
            let found = [
                "/nodes",
                "/beams",
                "/hydros",
                "/triangles",
                "/mass",
                "/size/0",
                "/size/1",
                "/size/2",
            ];
            for (key, pointer) in keys.into_iter().zip(found) {
                let difference = info.pointer(pointer).unwrap().as_f64().unwrap()
                    - row[key].parse::<f64>().unwrap();
                assert!(difference.abs() < 1e-6, "{key} of {}", path.display());
            }
        }
        if row["vehicle"].starts_with("template") {
            let runs = [15, 35, 56]
                .map(|it| crash(&project, &format!("File(file: {file:?})"), "Front", it));
            assert_eq!(
                runs.each_ref().map(|it| it["assessment"]["damageSeverity"].as_u64().unwrap()),
                [1, 2, 3]
            );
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
    let (mut runs, mut misses) = (0, Vec::new());
    for mesh in
        ["meshes/car_sedan.gltf", "meshes/kenney_truck.glb", "cases/meshes/offset-crash/mesh.obj"]
    {
        let asset =
            format!("Mesh(file: {:?}, import: (size: 4.6), fracture: (chunks: 8))", data(mesh));
        for ((kind, location), speed) in
            kinds.into_iter().flat_map(|it| [15, 50, 80, 120].map(|speed| (it, speed)))
        {
            let found =
                crash(&project, &asset, kind, speed)["assessment"]["mostDamagedLocation"].take();
            misses.extend((found != location).then_some((mesh, kind, speed, found)));
            runs += 1;
        }
    }
    assert!(100 * misses.len() <= 3 * runs, "{misses:?}");
}
