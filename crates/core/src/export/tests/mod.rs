//! Helpers for the tests of exports, and the tests that belong to no one format.

mod animation;
mod blast;
mod fbx;
mod glb;
mod looks;
mod origin;

use std::path::Path;

use blastlab_geometry::{
    Anchors, BuiltIn, Fracture, Pattern, Shape, test_support::validator::assert_valid,
};
use glam::{DVec3, dvec3};
use serde_json::{Value, json};

use super::{
    names::{UniqueNames, portable_name},
    *,
};
use crate::{
    document::{AssetSource, LinkedContent, MeshAsset, Scenario},
    project::{Samples, open_geometry},
};

const PLAIN_GLB: Format = Format::Glb { preset: ColliderPreset::Plain, animation: false };
const ANIMATED_GLB: Format = Format::Glb { preset: ColliderPreset::Plain, animation: true };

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

fn from_ufbx(vector: ufbx::Vec3) -> DVec3 {
    dvec3(vector.x, vector.y, vector.z)
}

fn y_up(point: DVec3) -> DVec3 {
    dvec3(point.x, point.z, -point.y)
}

/// The JSON of a GLB.
fn json_of(path: &Path) -> Value {
    let bytes = std::fs::read(path).unwrap();
    serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap()
}

fn asset_of(case: &Case) -> Asset {
    case.scenario.build_asset(&Progress::default()).unwrap()
}

fn guard() -> OutputGuard {
    OutputGuard::new(&[], OutputOwner::new("export", "asset"), crate::project::Permission::Unasked)
}

/// Prepares an export, and writes it.
fn export(case: &Case, path: &Path, format: Format) -> Package {
    let request = Request { path: path.to_owned(), format };
    let package = request.prepare(case, None, &guard(), &Progress::default()).unwrap();
    package.transaction().commit().unwrap();
    package
}

/// The asset in a `.blast` or an exported GLB.
fn reopened(path: &Path) -> Asset {
    match open_geometry(path).unwrap().target().unwrap() {
        LinkedContent::Fractured(asset, _) => asset.clone(),
        _ => panic!("{} is not taken as fractured", path.display()),
    }
}

/// The numbers of support chunks, bonds, anchors and pieces.
fn counts(asset: &Asset) -> [usize; 4] {
    [asset.support_chunks().len(), asset.bonds().len(), asset.anchor_count(), asset.piece_count()]
}

#[test]
fn names_of_any_kind_become_plain_and_stay_apart() {
    assert_eq!(portable_name("  Old wall (v2).final ", "asset"), "Old_wall_v2_final");
    assert_eq!(portable_name("../<&>\"\0", "asset"), "asset");
    assert_eq!([portable_name("壁", ""), portable_name("門", "")], ["u58c1", "u9580"]);
    assert_eq!(portable_name(&"é".repeat(500), "").len(), 36);
    let mut names = UniqueNames::default();
    assert_eq!(["a", "A", "a_2", "a"].map(|name| names.claim(name)), ["a", "A_2", "a_2_2", "a_3"]);
}

#[test]
fn a_file_that_changes_while_the_list_is_read_stops_all_of_the_export() {
    let folder = tempfile::tempdir().unwrap();
    let case = shape(Shape::Wall, Pattern::Voronoi, 4);
    let request = Request { path: folder.path().join("a.blast"), format: Format::Blast };
    let package = request.prepare(&case, None, &guard(), &Progress::default()).unwrap();
    std::fs::write(folder.path().join("a.fbx"), "someone's").unwrap();
    assert!(
        package.transaction().commit().unwrap_err().cause().contains("changed in the meantime")
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
