//! An export lies where its source does, so that it can stand in for the intact prop.

use blastlab_geometry::{Bounds, Import};
use glam::Vec3;

use super::*;

/// A door of 1 × 2 × 0.1 m in an OBJ, with Y up. `low` is its least corner.
fn door_at(low: DVec3, folder: &Path) -> Case {
    let mut obj = String::new();
    for corner in 0..8 {
        let steps =
            dvec3(f64::from(corner >> 2), f64::from(corner >> 1 & 1), f64::from(corner & 1));
        let point = low + steps * DOOR;
        obj += &format!("v {} {} {}\n", point.x, point.y, point.z);
    }
    obj += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
    of_mesh(&obj, "door.obj", folder)
}

const DOOR: DVec3 = dvec3(1.0, 2.0, 0.1);
/// The door's least corner, if its origin is halfway up its hinge.
const HINGED: DVec3 = dvec3(0.0, -1.0, 0.0);

/// The bounds of all that the scene draws, with the transforms as the JSON has them.
fn glb_bounds(path: &Path) -> Bounds {
    fn add_points(json: &Value, node: &Value, parent: DVec3, points: &mut Vec<DVec3>) {
        let vector = |value: &Value| serde_json::from_value(value.clone()).unwrap_or(DVec3::ZERO);
        let entry = |list: &str, index: &Value| &json[list][index.as_u64().unwrap() as usize];
        let place = parent + vector(&node["translation"]);
        if !node["mesh"].is_null() {
            for primitive in entry("meshes", &node["mesh"])["primitives"].as_array().unwrap() {
                let positions = entry("accessors", &primitive["attributes"]["POSITION"]);
                points.extend(["min", "max"].map(|end| place + vector(&positions[end])));
            }
        }
        for child in node["children"].as_array().into_iter().flatten() {
            add_points(json, entry("nodes", child), place, points);
        }
    }
    let json = json_of(path);
    let mut points = Vec::new();
    assert!(json["nodes"][0]["translation"].is_null(), "an engine would overwrite it");
    add_points(&json, &json["nodes"][0], DVec3::ZERO, &mut points);
    Bounds::around(points)
}

fn fbx_bounds(path: &Path) -> Bounds {
    let scene = ufbx::load_memory(&std::fs::read(path).unwrap(), Default::default()).unwrap();
    let mut points = Vec::new();
    for mesh in &scene.meshes {
        for &vertex in mesh.vertices.iter() {
            let point =
                ufbx::transform_position(&mesh.element.instances[0].geometry_to_world, vertex);
            points.push(y_up(from_ufbx(point)));
        }
    }
    Bounds::around(points)
}

#[track_caller]
fn assert_spans(bounds: Bounds, low: DVec3, size: DVec3) {
    assert!(bounds.min.distance(low) + bounds.max.distance(low + size) < 1e-3, "{bounds:?}");
}

#[test]
fn every_format_lies_where_the_source_does_and_keeps_that_when_it_is_exported_again() {
    for low in [HINGED, dvec3(600.0, 35.0, -700.0)] {
        let folder = tempfile::tempdir().unwrap();
        let case = door_at(low, folder.path());
        let path = |name: &str| folder.path().join(name);
        for preset in [
            ColliderPreset::Plain,
            ColliderPreset::Godot,
            ColliderPreset::Blender,
            ColliderPreset::Unity,
            ColliderPreset::Unreal,
        ] {
            export(&case, &path("a.glb"), Format::Glb { preset, animation: false });
            assert_spans(glb_bounds(&path("a.glb")), low, DOOR);
        }
        export(&case, &path("b.fbx"), Format::Fbx);
        assert_spans(fbx_bounds(&path("b.fbx")), low, DOOR);
        export(&case, &path("c.blast"), Format::Blast);
        assert_spans(fbx_bounds(&path("c.fbx")), low, DOOR);

        let asset = asset_of(&case);
        for name in ["a.glb", "c.blast"] {
            let again = of_fractured(&path(name));
            // A run still has it on the ground, with its bonds where they were.
            let read = asset_of(&again);
            assert_spans(read.bounds(), asset.bounds().min, asset.bounds().size());
            for bond in asset.bonds() {
                assert!(read.bonds().iter().any(|own| own.centroid.distance(bond.centroid) < 1e-3));
            }
            for id in asset.support_ids() {
                assert!(read.node_center(id).distance(asset.node_center(id)) < 1e-3);
            }
            export(&again, &path("again.glb"), PLAIN_GLB);
            assert_spans(glb_bounds(&path("again.glb")), low, DOOR);
        }
    }
}

#[test]
fn a_glb_far_from_its_origin_loses_no_precision_and_a_blast_says_that_it_is_centred() {
    let folder = tempfile::tempdir().unwrap();
    let low = dvec3(500_000.25, 12.0, -4_000_000.5);
    let case = door_at(low, folder.path());
    let path = |name: &str| folder.path().join(name);
    export(&case, &path("a.glb"), PLAIN_GLB);
    assert_spans(glb_bounds(&path("a.glb")), low, DOOR);
    let asset = asset_of(&case);
    let read = reopened(&path("a.glb"));
    for id in asset.support_ids() {
        assert!(read.chunk(id).centroid().distance(asset.chunk(id).centroid()) < 1e-5);
    }

    let notes = export(&case, &path("b.blast"), Format::Blast).notes;
    assert!(notes[0].ends_with("at (500000.750, 4000000.450, 12.000)"), "{notes:?}");
    assert_spans(fbx_bounds(&path("b.fbx")), dvec3(-0.5, 0.0, -0.05), DOOR);
}

#[test]
fn a_sheet_that_is_given_a_thickness_stays_on_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let sheet = "v 3 5 7\nv 4 5 7\nv 4 7 7\nv 3 7 7\nf 1 2 3 4\n";
    let path = folder.path().join("a.glb");
    export(&of_mesh(sheet, "sheet.obj", folder.path()), &path, PLAIN_GLB);
    // The thickness, a hundredth of the longest side, is put behind the face.
    assert_spans(glb_bounds(&path), dvec3(3.0, 5.0, 6.98), dvec3(1.0, 2.0, 0.02));
}

#[test]
fn a_size_scales_the_export_about_the_sources_origin_and_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = door_at(HINGED, folder.path());
    let path = folder.path().join("a.glb");
    assert_eq!(export(&case, &path, PLAIN_GLB).notes, [""; 0]);
    let AssetSource::Mesh(mesh) = &mut case.scenario.family_mut().asset else { panic!() };
    mesh.import = Import { size: Some(6.0), ..Import::default() };
    let notes = export(&case, &path, PLAIN_GLB).notes;
    assert!(notes[0].contains("scaled by 3 about the origin of door.obj"), "{notes:?}");
    assert_spans(glb_bounds(&path), 3.0 * HINGED, 3.0 * DOOR);
}

#[test]
fn an_animation_starts_where_the_source_is() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = door_at(HINGED, folder.path());
    let path = folder.path().join("a.glb");
    let blast = "(time: 0.1, action: ShockWave((center: (0, -0.3, 1), damage: 1e9,
        inner_radius: 5, outer_radius: 6, push: 5)))";
    case.scenario.forces = vec![ron::from_str(blast).unwrap()];
    case.scenario.duration = 0.4;
    case.scenario.assign(case.library.by_name("Plaster").unwrap());
    let package = export(&case, &path, ANIMATED_GLB);
    assert_spans(glb_bounds(&path), HINGED, DOOR);

    let file = gltf::Gltf::from_slice(&package.files[0].bytes).unwrap();
    let mut moving = 0;
    for channel in file.animations().flat_map(|clip| clip.channels()) {
        let outputs = channel.reader(|_| file.blob.as_deref()).read_outputs();
        if let Some(gltf::animation::util::ReadOutputs::Translations(mut keys)) = outputs {
            let (at_rest, _, _) = channel.target().node().transform().decomposed();
            assert!(Vec3::from(at_rest).distance(keys.next().unwrap().into()) < 1e-5);
            moving += 1;
        }
    }
    assert!(moving > 0);
}

#[test]
fn only_an_export_that_is_off_its_origin_needs_version_2_of_the_extras() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let extras_of = |case: Case| {
        export(&case, &path, PLAIN_GLB);
        let extras = json_of(&path)["nodes"][0]["extras"].take();
        (extras["version"].clone(), extras["base"].clone())
    };
    assert_eq!(extras_of(door_at(HINGED, folder.path())), (json!(2), json!([0.5, -1.0, 0.05])));
    let centred = door_at(dvec3(-0.5, 0.0, -0.05), folder.path());
    assert_eq!(extras_of(centred), (json!(1), Value::Null));
    assert_eq!(extras_of(shape(Shape::House, Pattern::Voronoi, 20)), (json!(1), Value::Null));
}
