mod blast;
mod fbx;
mod glb;
mod looks;
mod origin;

use std::path::Path;

use blastlab_geometry::{
    Anchors, BuiltIn, Fracture, Pattern, Shape, test_support::validator::assert_valid,
};
use glam::DVec3;
use serde_json::{Value, json};

use super::{names::*, *};
use crate::{
    document::{AssetSource, MeshAsset, Scenario, Target},
    project::{Samples, open_geometry},
};

fn sample(name: &str, duration: f64) -> Case {
    let mut scenario = Samples::scenario(name).unwrap().content;
    scenario.duration = duration;
    case_of(scenario)
}

fn case_of(scenario: Scenario) -> Case {
    let library = Samples::library().unwrap().content.into();
    Case { name: "test".to_owned(), scenario, library, configuration: Default::default() }
}

fn shape(shape: Shape, pattern: Pattern, chunks: u32) -> Case {
    let library = Samples::library().unwrap().content;
    let mut scenario = Scenario::plain_wall(&library);
    scenario.family.set_shape(BuiltIn::new(shape, Fracture::new(pattern, chunks)), &library);
    case_of(scenario)
}

/// A scenario of the `.blast` with these bytes, which are written into `folder`.
fn of_blast(bytes: &[u8], folder: &Path) -> Case {
    std::fs::write(folder.join("source.blast"), bytes).unwrap();
    of_fractured(&folder.join("source.blast"))
}

/// A scenario of a `.blast` or an exported GLB.
fn of_fractured(path: &Path) -> Case {
    let file = open_geometry(path).unwrap();
    case_of(Scenario::of_asset(AssetSource::File { file }, 1, &Samples::library().unwrap().content))
}

/// A scenario that cuts the mesh with this text into 8 chunks. The file is written into `folder`.
fn of_mesh(text: &str, name: &str, folder: &Path) -> Case {
    std::fs::write(folder.join(name), text).unwrap();
    let file = open_geometry(&folder.join(name)).unwrap();
    let fracture = Fracture::new(Pattern::Voronoi, 8);
    let mesh = MeshAsset { file, import: Default::default(), fracture };
    case_of(Scenario::of_asset(AssetSource::Mesh(mesh), 1, &Samples::library().unwrap().content))
}

/// The JSON of a GLB.
fn json_of(path: &Path) -> Value {
    let bytes = std::fs::read(path).unwrap();
    serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap()
}

fn asset_of(case: &Case) -> Asset {
    case.scenario.build_asset(&Progress::default()).unwrap()
}

fn guard() -> Guard {
    Guard::new(&[], Owner::new("export", "asset"), crate::disk::Permission::Unasked)
}

fn export(case: &Case, path: &Path, format: Format) -> Package {
    let request = Request { path: path.to_owned(), format };
    let package = request.prepare(case, None, &guard(), &Progress::default()).unwrap();
    package.transaction().commit().unwrap();
    package
}

fn reopened(path: &Path) -> (Asset, Vec<String>) {
    match open_geometry(path).unwrap().target().unwrap() {
        Target::Fractured(asset, parts) => (asset.clone(), parts.clone()),
        _ => panic!("{} is not taken as fractured", path.display()),
    }
}

fn counts(asset: &Asset) -> [usize; 4] {
    [asset.support_chunks().len(), asset.bonds().len(), asset.anchor_count(), asset.piece_count()]
}

#[test]
fn names_of_any_kind_become_plain_and_stay_apart() {
    assert_eq!(plain("  Old wall (v2).final ", "asset"), "Old_wall_v2_final");
    assert_eq!(plain("../<&>\"\0", "asset"), "asset");
    assert_eq!([plain("壁", ""), plain("門", "")], ["u58c1", "u9580"]);
    assert_eq!(plain(&"é".repeat(500), "").len(), 36);
    let mut names = UniqueNames::default();
    assert_eq!(["a", "A", "a_2", "a"].map(|it| names.take(it)), ["a", "A_2", "a_2_2", "a_3"]);
}

#[test]
fn another_reader_finds_each_chunk_of_an_fbx_at_its_pivot_with_its_volume() {
    let (folder, case) = (tempfile::tempdir().unwrap(), shape(Shape::Tower, Pattern::Voronoi, 40));
    let (package, asset) =
        (export(&case, &folder.path().join("a.fbx"), Format::Fbx), asset_of(&case));
    let scene = ufbx::load_memory(&package.files[0].bytes, Default::default()).unwrap();
    assert_eq!(
        (scene.settings.unit_meters, scene.settings.axes.up),
        (1.0, ufbx::CoordinateAxis::PositiveZ)
    );
    assert_eq!(scene.meshes.len(), asset.support_chunks().len());
    let vector = |it: ufbx::Vec3| DVec3::new(it.x, it.y, it.z);
    for (mesh, chunk) in scene.meshes.iter().zip(asset.support_chunks()) {
        let pivot = vector(mesh.element.instances[0].local_transform.translation);
        let (mut volume, mut moment) = (0.0, DVec3::ZERO);
        for face in &mesh.faces {
            let corner =
                |index: u32| vector(mesh.vertex_position[(face.index_begin + index) as usize]);
            for [a, b, c] in (2..face.num_indices).map(|it| [0, it - 1, it].map(corner)) {
                let share = a.dot(b.cross(c)) / 6.0;
                (volume, moment) = (volume + share, moment + (a + b + c) * share / 4.0);
            }
        }
        assert!(pivot.distance(chunk.centroid()) < 1e-9 && (moment / volume).length() < 1e-3);
        assert!((volume / chunk.volume() - 1.0).abs() < 1e-3);
        assert!(mesh.materials.last().unwrap().element.name.ends_with("_inside"));
    }
}

#[test]
fn a_file_that_changes_while_the_list_is_read_stops_all_of_the_export() {
    let (folder, case) = (tempfile::tempdir().unwrap(), shape(Shape::Wall, Pattern::Voronoi, 4));
    let request = Request { path: folder.path().join("a.blast"), format: Format::Blast };
    let package = request.prepare(&case, None, &guard(), &Progress::default()).unwrap();
    std::fs::write(folder.path().join("a.fbx"), "someone's").unwrap();
    assert!(
        package.transaction().commit().unwrap_err().cause().contains("changed in the meantime")
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
