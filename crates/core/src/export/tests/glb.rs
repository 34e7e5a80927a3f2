use blastlab_geometry::{ChunkId, MaterialSlot, Role};
use glam::{Quat, Vec3, vec3};
use gltf::animation::{Interpolation, util::ReadOutputs};

use super::*;
use crate::{
    export::{dent_history::History, skin::most_shapes},
    formats::two_cubes,
    material::RuleSet,
    sim::{Folds, Tick},
};

const ANIMATED: Format = Format::Glb { preset: Preset::Plain, animation: true };

#[test]
fn an_export_opens_again_as_the_asset_that_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    for (case, preset) in [
        (shape(Shape::Wall, Pattern::Radial, 60), Preset::Plain),
        (shape(Shape::Wall, Pattern::Voronoi, 1), Preset::Blender),
        (shape(Shape::Tower, Pattern::Bricks, 80), Preset::Godot),
        (shape(Shape::Bridge, Pattern::Voronoi, 30), Preset::Unreal),
        (shape(Shape::Sedan, Pattern::Voronoi, 70), Preset::Unity),
    ] {
        export(&case, &path, Format::Glb { preset, animation: false });
        let (asset, (again, parts)) = (asset_of(&case), reopened(&path));
        assert_valid(&again);
        assert_eq!(counts(&again), counts(&asset));
        assert_eq!(parts, case.scenario.family.asset.part_names());
        for (old, new) in asset.support_chunks().iter().zip(again.support_chunks()) {
            assert_eq!((old.part, old.solids.len()), (new.part, new.solids.len()));
            assert!((new.volume() / old.volume() - 1.0).abs() < 1e-3);
            assert!(new.centroid().distance(old.centroid()) < 1e-4);
            let outside = |it: &blastlab_geometry::Chunk| -> f64 {
                it.surface.outside().map(|polygon| it.surface.face_of(polygon).area()).sum()
            };
            assert!((outside(new) - outside(old)).abs() < 1e-4);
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
    let bytes = export(&shape(Shape::Wall, Pattern::Voronoi, 5), &path, Format::ALL[0])
        .files
        .remove(0)
        .bytes;
    let with = |old: &str, new: &str| {
        let (mut bytes, length) = (bytes.to_vec(), old.len());
        let place = bytes.windows(length).position(|it| it == old.as_bytes()).unwrap();
        bytes[place..place + length].copy_from_slice(new.as_bytes());
        std::fs::write(&path, bytes).unwrap();
        open_geometry(&path)
    };
    assert!(matches!(with("Blastlab", "Blender ").unwrap().target(), Ok(Target::Mesh(_))));
    for (old, new, cause) in [
        (r#""version":1"#, r#""version":3"#, "newer format version 3"),
        (r#""bonds":[{"chunk":0"#, r#""bonds":[{"chunk":9"#, "bond 0"),
        (r#""part":0"#, r#""part":1"#, "node 1"),
        (r#""colliders":[1]"#, r#""colliders":[ ]"#, "chunk 0"),
    ] {
        assert!(with(old, new).unwrap_err().cause().contains(cause), "{cause}");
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
                let Some(other) = polygon.neighbour.map(|it| &asset.chunk(it).surface) else {
                    continue;
                };
                let facing = other.polygons.iter().filter(|it| it.neighbour == Some(id));
                for twin in facing.flat_map(|it| other.corners_of(it)) {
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

/// Each node's translation, rotation and scale, as the glTF specification has them played.
fn played(file: &gltf::Gltf, seconds: f32) -> Vec<(Vec3, Quat, Vec3)> {
    let at_rest = file.nodes().map(|it| it.transform().decomposed());
    let mut poses =
        Vec::from_iter(at_rest.map(|(t, r, s)| (t.into(), Quat::from_array(r), s.into())));
    for channel in file.animations().flat_map(|it| it.channels()) {
        let reader = channel.reader(|_| file.blob.as_deref());
        let times = Vec::from_iter(reader.read_inputs().unwrap());
        let from = times.partition_point(|&it| it <= seconds) - 1;
        let to = (from + 1).min(times.len() - 1);
        let is_held = to == from || channel.sampler().interpolation() == Interpolation::Step;
        let share = if is_held { 0.0 } else { (seconds - times[from]) / (times[to] - times[from]) };
        let blend = |keys: Vec<[f32; 3]>| Vec3::from(keys[from]).lerp(keys[to].into(), share);
        let pose = &mut poses[channel.target().node().index()];
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => pose.0 = blend(keys.collect()),
            ReadOutputs::Scales(keys) => pose.2 = blend(keys.collect()),
            ReadOutputs::Rotations(keys) => {
                let keys = Vec::from_iter(keys.into_f32().map(Quat::from_array));
                assert!(keys[from].dot(keys[to]) >= 0.0);
                pose.1 = keys[from].slerp(keys[to], share);
            }
            ReadOutputs::MorphTargetWeights(_) => {}
        }
    }
    poses
}

/// Returns how many keys the file has, for each chunk and tick.
fn assert_plays_as_simulated(case: &Case) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let package = export(case, &folder.path().join("a.glb"), ANIMATED);
    let file = gltf::Gltf::from_slice(&package.files[0].bytes).unwrap();
    let run = Runner::new(&Progress::default()).recording(case, Tick(u32::MAX), 1.0).unwrap();
    assert!(run.latest().totals.pieces > 1);
    assert_eq!(counts(&reopened(&folder.path().join("a.glb")).0), counts(&run.asset));

    let chunk_of = |node: &gltf::Node| {
        ChunkId::at(node.name().unwrap().rsplit('_').next().unwrap().parse().unwrap())
    };
    let y_up = |it: DVec3| vec3(it.x as f32, it.z as f32, -it.y as f32);
    for tick in (0..=run.latest_tick().0).map(Tick) {
        let (poses, frame) = (played(&file, tick.seconds() as f32), run.frame(tick));
        assert!(poses.iter().all(|pose| pose.2.element_product() > 0.0), "Godot inverts each");
        let shown = file.nodes().skip(1).filter(|it| poses[it.index()].2 == Vec3::ONE);
        let shown = Vec::from_iter(shown.map(|it| (chunk_of(&it), poses[it.index()])));
        assert!(shown.iter().map(|it| it.0).eq(run.asset.chunk_ids().filter(|&it| frame.has(it))));
        for (id, (place, turn, _)) in shown {
            let pose = frame.pose_of(id);
            let centroid = pose.to_world(run.asset.chunk(id).centroid());
            assert!(place.distance(y_up(run.asset.place_in_source + centroid)) < 1e-3);
            for axis in DVec3::AXES {
                assert!(
                    (turn * y_up(axis)).distance(y_up(pose.turn_to_world(axis)))
                        < 0.5_f32.to_radians()
                );
            }
        }
    }
    let keys: usize =
        file.animations().flat_map(|it| it.samplers()).map(|it| it.input().count()).sum();
    keys as f64 / f64::from(run.latest_tick().0) / run.asset.support_chunks().len() as f64
}

#[test]
fn the_animation_stays_within_a_millimetre_and_half_a_degree_with_few_keys() {
    for (name, duration) in [("wall", 2.0), ("car-front", 1.2)] {
        let mut case = sample(name, duration);
        let cut = Fracture { chunks: 120, ..case.scenario.family.asset.fracture().unwrap() };
        case.scenario.family.asset.set_fracture(cut);
        case.scenario.family.body = BodyKind::Fracturing;
        case.scenario.assign(case.library.by_name("Plaster").unwrap());
        // Unthinned, it would be 2.
        assert!(assert_plays_as_simulated(&case) < 1.3, "{name}");
    }
}

#[test]
fn smaller_chunks_take_the_place_of_their_parent_when_the_engine_destroys_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut case = of_blast(&two_cubes(false), folder.path());
    let blast = "(time: 0.05, action: ShockWave((center: (0.5, 0.0, 0.5), damage: 1000.0, inner_radius: 5.0, outer_radius: 6.0, push: 0.0)))";
    case.scenario.forces = ["0.05", "0.1", "0.15"]
        .map(|time| ron::from_str(&blast.replace("0.05", time)).unwrap())
        .into();
    (case.scenario.duration, case.configuration.rules) = (0.5, RuleSet::O3de);
    case.library =
        crate::material::Library::new(vec![crate::material::Material::new("Frail")]).into();
    case.scenario.assign(&case.library.materials[0]);
    assert_plays_as_simulated(&case);
    let bytes = export(&case, &folder.path().join("a.glb"), ANIMATED).files.remove(0).bytes;
    assert_eq!(gltf::Gltf::from_slice(&bytes).unwrap().nodes().len(), 1 + 2 + 2);

    // Once another program has saved the file, the hidden chunks are still no part of the mesh.
    let name_at = bytes.windows(8).position(|window| window == b"Blastlab").unwrap();
    let resaved = [&bytes[..name_at], b"Blender ", &bytes[name_at + 8..]].concat();
    std::fs::write(folder.path().join("b.glb"), resaved).unwrap();
    let link = open_geometry(&folder.path().join("b.glb")).unwrap();
    let Ok(Target::Mesh(mesh)) = link.target() else { panic!() };
    let roles = Vec::from_iter(mesh.parts.iter().map(|part| part.role));
    assert_eq!(roles, [Role::Drawn, Role::Drawn, Role::Hidden, Role::Hidden]);
}

#[test]
fn a_run_in_which_nothing_moves_has_no_clip_and_says_so() {
    let (folder, mut case) =
        (tempfile::tempdir().unwrap(), shape(Shape::Wall, Pattern::Voronoi, 9));
    (case.scenario.duration, case.scenario.family.anchors) = (0.2, Some(Anchors::base()));
    let package = export(&case, &folder.path().join("a.glb"), ANIMATED);
    assert_eq!(gltf::Gltf::from_slice(&package.files[0].bytes).unwrap().animations().len(), 0);
    assert!(package.notes[0].starts_with("Nothing moves"));
}

#[test]
fn the_dents_play_within_a_millimetre_as_morph_targets() {
    let (folder, mut case) = (tempfile::tempdir().unwrap(), sample("car-front-left", 0.9));
    case.scenario.family.asset.set_fracture(Fracture::new(Pattern::Voronoi, 30));
    let package = export(&case, &folder.path().join("a.glb"), ANIMATED);
    let file = gltf::Gltf::from_slice(&package.files[0].bytes).unwrap();
    let run = Runner::new(&Progress::default()).recording(&case, Tick(u32::MAX), 1.0).unwrap();
    let skin = file.nodes().find(|it| it.name() == Some("test_skin")).unwrap();
    let mut channels = file.animations().flat_map(|it| it.channels());
    let channel = channels
        .find(|it| it.target().property() == gltf::animation::Property::MorphTargetWeights)
        .unwrap();
    let reader = channel.reader(|_| file.blob.as_deref());
    let Some(ReadOutputs::MorphTargetWeights(weights)) = reader.read_outputs() else { panic!() };
    let (times, weights) =
        (Vec::from_iter(reader.read_inputs().unwrap()), Vec::from_iter(weights.into_f32()));

    let primitive = skin.mesh().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let rests = Vec::from_iter(reader.read_positions().unwrap().map(Vec3::from));
    let targets = Vec::from_iter(
        reader.read_morph_targets().map(|it| Vec::from_iter(it.0.unwrap().map(Vec3::from))),
    );
    assert!(targets.len() < 20 && weights.len() == times.len() * targets.len());
    let mut deepest = 0.0_f32;
    for tick in (0..run.latest_tick().0).map(Tick) {
        let (seconds, frame) = (tick.seconds() as f32, run.frame(tick));
        let key = times.partition_point(|&it| it <= seconds) - 1;
        let share = (seconds - times[key]) / (times[key + 1] - times[key]);
        let weight = |target: usize| [key, key + 1].map(|it| weights[it * targets.len() + target]);
        let folds = Folds::of(frame.dents.as_ref().unwrap());
        for (vertex, rest) in rests.iter().enumerate().step_by(7) {
            let blend = |it: usize| {
                targets[it][vertex] * (weight(it)[0] + (weight(it)[1] - weight(it)[0]) * share)
            };
            let (baked, real) = (
                (0..targets.len()).map(blend).sum::<Vec3>(),
                folds.move_of(vec3(rest.x, -rest.z, rest.y).as_dvec3()),
            );
            assert!(baked.distance(vec3(real.x, real.z, -real.y)) < 1e-3, "{tick:?}");
            deepest = deepest.max(baked.length());
        }
        let place = frame.poses[0].translation;
        assert!(
            played(&file, seconds)[skin.index()].0.distance(vec3(place.x, place.z, -place.y))
                < 1e-3
        );
    }
    assert!(deepest > 0.7);
    assert_eq!(
        export(
            &case,
            &folder.path().join("a.glb"),
            Format::Glb { preset: Preset::Plain, animation: false }
        )
        .files[0]
            .fate,
        Fate::Foreign
    );
}

#[test]
fn a_detailed_skin_gets_fewer_shapes_and_one_with_no_room_for_them_is_refused() {
    // 384 MiB are 16 777 216 times the 24 bytes of a vertex in a shape.
    assert_eq!([10_000, 1_600_000, 4_194_304].map(most_shapes), [Ok(48), Ok(10), Ok(4)]);
    assert!(most_shapes(4_194_305).unwrap_err().contains("is 4194304"));
}

#[test]
fn a_history_that_is_short_of_room_keeps_within_the_error_that_it_states() {
    let mut case = sample("car-front-left", 0.7);
    case.scenario.family.asset.set_fracture(Fracture::new(Pattern::Voronoi, 30));
    let run = Runner::new(&Progress::default()).recording(&case, Tick(u32::MAX), 1.0).unwrap();
    let dents =
        (0..=run.latest_tick().0).map(|tick| run.frame(Tick(tick)).dents.as_deref().unwrap());
    let dents = Vec::from_iter(dents);
    let corners = Vec::from_iter((0..Folds::of(dents[0]).corners.len()).step_by(5));
    let room_for_four = 4 * 16 * corners.len();
    let history = History::of(&dents, &corners, room_for_four);
    let (keys, error) = history.keys(48);
    assert!(keys.iter().all(|key| key.1 < 4) && (0.002..0.6).contains(&error), "{error}");

    for &[(start, from), (end, to)] in keys.array_windows() {
        let [from, to] = [from, to].map(|moment| Folds::of(history.dents_at(moment)).corners);
        for tick in start.0..=end.0 {
            let share = (tick - start.0) as f32 / (end.0 - start.0) as f32;
            let real = Folds::of(dents[tick as usize]).corners;
            for &corner in &corners {
                let played = from[corner].lerp(to[corner], share);
                assert!((played - real[corner]).truncate().length() <= error);
            }
        }
    }
}

#[test]
fn the_blender_preset_has_each_hull_on_a_child_of_the_node_that_collides_with_it() {
    const EXTENSION: &str = "KHR_physics_rigid_bodies";
    let (folder, case) = (tempfile::tempdir().unwrap(), shape(Shape::Tower, Pattern::Voronoi, 12));
    let path = folder.path().join("a.glb");
    export(&case, &path, Format::Glb { preset: Preset::Blender, animation: false });
    let json = json_of(&path);
    assert!(json["extensions"][EXTENSION].is_object());

    let node = |index: &Value| &json["nodes"][index.as_u64().unwrap() as usize];
    let primitive =
        |mesh: &Value| &json["meshes"][mesh.as_u64().unwrap() as usize]["primitives"][0];
    let mut most_hulls = 0;
    for chunk in json["nodes"][0]["children"].as_array().unwrap().iter().map(node) {
        let (extras, mass) = (&chunk["extras"], &chunk["extensions"][EXTENSION]["motion"]["mass"]);
        assert_eq!(mass.is_null(), extras["anchored"] == true);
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
