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
