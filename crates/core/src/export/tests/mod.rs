//! Helpers for the tests of exports, and the tests that belong to no one format.

mod animation;
mod bakes;
mod blast;
mod fbx;
mod game;
mod glb;
mod looks;
mod origin;
mod scenes;

use std::path::Path;

use blastlab_geometry::{
    Anchors, BuiltIn, Fracture, Pattern, Shape, test_support::validator::assert_valid,
};
use glam::{DVec3, Vec3, dvec3};
use gltf::Gltf;
use serde_json::{Value, json};

use super::*;
use crate::{
    document::{AssetSource, LinkedContent, MeshAsset, Scenario},
    formats::scene::{UniqueNames, portable_name},
    project::{Samples, open_geometry},
    sim::Recording,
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
    scenario.family_mut().set_shape(BuiltIn::new(shape, Fracture::new(pattern, chunks)), &library);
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

/// A wall of this many chunks that is all glass, and that the sample's forces break within 2 seconds.
fn pane(chunks: u32) -> Case {
    let mut case = sample("wall", 2.0);
    case.scenario.family_mut().asset.set_fracture(Fracture::new(Pattern::Voronoi, chunks));
    case.scenario.assign(case.library.by_name("Glass").unwrap());
    case
}

fn run_of(case: &Case) -> Recording {
    Runner::new(&Progress::default())
        .recording(case, Tick(u32::MAX), 1.0)
        .unwrap()
        .objects
        .remove(0)
}

fn node_named<'a>(file: &'a Gltf, name: &str) -> gltf::Node<'a> {
    file.nodes().find(|node| node.name() == Some(name)).unwrap()
}

/// The area of all triangles of a node's mesh.
fn area_of(file: &Gltf, node: &gltf::Node<'_>) -> f64 {
    let mut area = 0.0;
    for primitive in node.mesh().unwrap().primitives() {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let points = Vec::from_iter(reader.read_positions().unwrap().map(Vec3::from));
        let indices = Vec::from_iter(reader.read_indices().unwrap().into_u32());
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| points[index as usize].as_dvec3());
            area += (b - a).cross(c - a).length() / 2.0;
        }
    }
    area
}

/// The area of the box round an asset, which is all the outside that a wall has.
fn box_area(asset: &Asset) -> f64 {
    let DVec3 { x, y, z } = asset.bounds().size();
    2.0 * (x * y + y * z + z * x)
}

fn asset_of(case: &Case) -> Asset {
    case.scenario.build_asset(&Progress::default()).unwrap()
}

fn guard() -> OutputGuard {
    OutputGuard::new(&[], OutputOwner::new("export", "asset"), crate::project::Permission::Unasked)
}

/// Prepares an export, and writes it.
fn export(case: &Case, path: &Path, format: Format) -> Package {
    export_with(case, path, format, Options::default())
}

fn export_with(case: &Case, path: &Path, format: Format, options: Options) -> Package {
    let request = Request { path: path.to_owned(), format, options };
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
fn requests_that_release_0_2_stored_still_load() {
    let animated = r#"(path: "a.glb", format: Glb(preset: Plain, animation: true))"#;
    assert_eq!(ron::from_str(animated), Ok(Request::new("a.glb".into(), ANIMATED_GLB)));
    let fbx = r#"(path: "a.fbx", format: Fbx)"#;
    assert_eq!(ron::from_str(fbx), Ok(Request::new("a.fbx".into(), Format::Fbx)));
}

#[test]
fn a_file_that_changes_while_the_list_is_read_stops_all_of_the_export() {
    let folder = tempfile::tempdir().unwrap();
    let case = shape(Shape::Wall, Pattern::Voronoi, 4);
    let request = Request::new(folder.path().join("a.blast"), Format::Blast);
    let package = request.prepare(&case, None, &guard(), &Progress::default()).unwrap();
    std::fs::write(folder.path().join("a.fbx"), "someone's").unwrap();
    assert!(
        package.transaction().commit().unwrap_err().cause().contains("changed in the meantime")
    );
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}
