//! A GLB of chunks at rest, and how it opens again.

use blastlab_geometry::{Chunk, MaterialSlot};

use super::*;

#[test]
fn an_export_opens_again_as_the_asset_that_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    for (case, preset) in [
        (shape(Shape::Wall, Pattern::Radial, 60), ColliderPreset::Plain),
        (shape(Shape::Wall, Pattern::Voronoi, 1), ColliderPreset::Blender),
        (shape(Shape::Tower, Pattern::Bricks, 80), ColliderPreset::Godot),
        (shape(Shape::Bridge, Pattern::Voronoi, 30), ColliderPreset::Unreal),
        (shape(Shape::Sedan, Pattern::Voronoi, 70), ColliderPreset::Unity),
    ] {
        export(&case, &path, Format::Glb { preset, animation: false });
        let asset = asset_of(&case);
        let again = reopened(&path);
        assert_valid(&again);
        assert_eq!(counts(&again), counts(&asset));
        let link = open_geometry(&path).unwrap();
        let Ok(LinkedContent::Fractured(_, parts)) = link.target() else { panic!() };
        assert_eq!(*parts, case.scenario.family().asset.part_names());
        for (old, new) in asset.support_chunks().iter().zip(again.support_chunks()) {
            assert_eq!((old.part, old.solids.len()), (new.part, new.solids.len()));
            assert!((new.volume() / old.volume() - 1.0).abs() < 1e-3);
            assert!(new.centroid().distance(old.centroid()) < 1e-4);
            let outside_area = |chunk: &Chunk| -> f64 {
                chunk.surface.outside().map(|polygon| chunk.surface.face_of(polygon).area()).sum()
            };
            assert!((outside_area(new) - outside_area(old)).abs() < 1e-4);
        }
        for (old, new) in asset.bonds().iter().zip(again.bonds()) {
            assert_eq!(
                (old.chunk, old.other, old.area as f32),
                (new.chunk, new.other, new.area as f32)
            );
            assert!(old.normal.distance(new.normal) + old.centroid.distance(new.centroid) < 1e-5);
        }
    }
}

#[test]
fn an_export_is_a_plain_mesh_once_another_program_has_saved_it_and_refused_if_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let bytes =
        export(&shape(Shape::Wall, Pattern::Voronoi, 5), &path, PLAIN_GLB).files.remove(0).bytes;
    let opened_with = |old: &str, new: &str| {
        let mut bytes = bytes.to_vec();
        let length = old.len();
        let place = bytes.windows(length).position(|window| window == old.as_bytes()).unwrap();
        bytes[place..place + length].copy_from_slice(new.as_bytes());
        std::fs::write(&path, bytes).unwrap();
        open_geometry(&path)
    };
    assert!(matches!(
        opened_with("Blastlab", "Blender ").unwrap().target(),
        Ok(LinkedContent::Mesh(_))
    ));
    for (old, new, cause) in [
        (r#""version":1"#, r#""version":3"#, "newer format version 3"),
        (r#""bonds":[{"chunk":0"#, r#""bonds":[{"chunk":9"#, "bond 0"),
        (r#""part":0"#, r#""part":1"#, "node 1"),
        (r#""colliders":[1]"#, r#""colliders":[ ]"#, "chunk 0"),
    ] {
        assert!(opened_with(old, new).unwrap_err().cause().contains(cause), "{cause}");
    }
}

#[test]
fn both_sides_of_a_cut_have_one_texture_and_a_walls_face_has_it_upright() {
    let asset = asset_of(&shape(Shape::Wall, Pattern::Voronoi, 20));
    let mut cuts = 0;
    for id in asset.support_ids() {
        let surface = &asset.chunk(id).surface;
        for polygon in &surface.polygons {
            for (corner, point) in
                surface.corners_of(polygon).iter().zip(surface.points_of(polygon))
            {
                if polygon.slot != MaterialSlot::Interior && polygon.plane.normal.y < -0.9 {
                    assert!(corner.uv.distance(glam::dvec2(point.x, point.z).as_vec2()) < 1e-5);
                }
                let Some(other) = polygon.neighbour.map(|other| &asset.chunk(other).surface) else {
                    continue;
                };
                let facing = other.polygons.iter().filter(|cut| cut.neighbour == Some(id));
                for twin in facing.flat_map(|cut| other.corners_of(cut)) {
                    if other.positions[twin.position as usize].distance(point) < 1e-6 {
                        assert!(twin.uv.distance(corner.uv) < 1e-4);
                        cuts += 1;
                    }
                }
            }
        }
    }
    assert!(cuts > 100);
}

#[test]
fn the_blender_preset_has_each_hull_on_a_child_of_the_node_that_collides_with_it() {
    const EXTENSION: &str = "KHR_physics_rigid_bodies";
    let folder = tempfile::tempdir().unwrap();
    let case = shape(Shape::Tower, Pattern::Voronoi, 12);
    let path = folder.path().join("a.glb");
    export(&case, &path, Format::Glb { preset: ColliderPreset::Blender, animation: false });
    let json = json_of(&path);
    let friction = &json["extensions"][EXTENSION]["physicsMaterials"][0]["dynamicFriction"];
    assert_eq!(friction.as_f64().unwrap() as f32, 0.6);

    let node = |index: &Value| &json["nodes"][index.as_u64().unwrap() as usize];
    let primitive =
        |mesh: &Value| &json["meshes"][mesh.as_u64().unwrap() as usize]["primitives"][0];
    let mut most_hulls = 0;
    for chunk in json["nodes"][0]["children"].as_array().unwrap().iter().map(node) {
        let extras = &chunk["extras"];
        let body = &chunk["extensions"][EXTENSION];
        assert!(body["motion"].is_null(), "a body with a motion would fall");
        assert_eq!(body["collider"]["physicsMaterial"], 0);
        let mut hulls = Vec::new();
        for holder in
            [chunk].into_iter().chain(chunk["children"].as_array().unwrap().iter().map(node))
        {
            let hull = &holder["extensions"][EXTENSION]["collider"]["geometry"]["node"];
            if !hull.is_null() {
                assert!(holder["children"].as_array().unwrap().contains(hull));
                let corners = primitive(&node(hull)["mesh"]);
                assert_eq!(corners["mode"], 0, "faces would be rendered");
                hulls.push(&corners["attributes"]);
            }
        }
        most_hulls = most_hulls.max(hulls.len());
        let colliders = extras["colliders"].as_array().unwrap().iter();
        assert_eq!(hulls, Vec::from_iter(colliders.map(|mesh| &primitive(mesh)["attributes"])));
    }
    assert!(most_hulls > 1);
}

#[test]
fn merged_hulls_are_no_more_than_asked_and_hold_all_of_the_former_ones() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let case = shape(Shape::Tower, Pattern::Voronoi, 6);
    let asset = asset_of(&case);
    assert!(asset.support_chunks().iter().any(|chunk| chunk.solids.len() > 2));

    let volume_with = |most: u32| -> f64 {
        let options = Options { most_hulls: most.try_into().ok(), ..Options::default() };
        export_with(&case, &path, PLAIN_GLB, options);
        let again = reopened(&path);
        for (old, new) in asset.support_chunks().iter().zip(again.support_chunks()) {
            assert_eq!(new.solids.len(), old.solids.len().min(most as usize));
            for corner in old.solids.iter().flat_map(|solid| solid.corners()) {
                assert!(new.solids.iter().any(|hull| hull.height_of(corner) < 1e-2));
            }
        }
        let hulls = again.support_chunks().iter().flat_map(|chunk| &chunk.solids);
        hulls.map(|hull| hull.mass_properties().mass).sum()
    };
    assert!(volume_with(2) < volume_with(1));
}

#[test]
fn the_intact_mesh_is_a_hidden_extra_that_leaves_the_asset_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let case = shape(Shape::Wall, Pattern::Voronoi, 20);
    export_with(&case, &path, PLAIN_GLB, Options { intact: true, ..Options::default() });
    assert_eq!(counts(&reopened(&path)), counts(&asset_of(&case)));

    let file = Gltf::open(&path).unwrap();
    let intact = node_named(&file, "test_intact");
    assert!((area_of(&file, &intact) / box_area(&asset_of(&case)) - 1.0).abs() < 1e-4);
    let extensions = &json_of(&path)["nodes"][intact.index()]["extensions"];
    assert_eq!(extensions["KHR_node_visibility"]["visible"], false);
}
